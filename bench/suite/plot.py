"""Draws Jibe's speed against Numba and against the fastest peer, for each kernel and size."""

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from .report import PEERS, figure, gain, gains, mean, of_kind, thread_label

STYLES = {"L1": ("o", "#0072b2"), "L2": ("s", "#e69f00"), "memory": ("^", "#009e73")}
RIVALS = {"Numba": ("numba",), "the fastest peer": PEERS}


def draw_panel(axes, runs, kernels, peers, limits):
    axes.axvspan(limits[0], 1, color="#fbeeee", linewidth=0)
    axes.axvline(1, color="#555555", linewidth=0.8)
    for size, (marker, colour) in STYLES.items():
        shown = [run for run in runs if run["size"] == size and gain(run, peers)]
        rows = [kernels.index(run["kernel"]) for run in shown]
        if shown:
            axes.scatter(gains(shown, peers), rows, 20, colour, marker, label=size, zorder=3)
    axes.axvline(mean(gains(runs, peers)), color="#555555", linestyle="--", label="geometric mean")
    axes.set_xscale("log")
    axes.set_xlim(limits)
    axes.xaxis.set_major_locator(LogLocator(base=4))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: f"{x:g}×" if x >= 1 else f"1/{1 / x:g}")
    )
    axes.grid(color="#dddddd", linewidth=0.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def draw(findings, path):
    """The format follows the file's extension."""
    runs = [run for run in of_kind(findings, "run") if gain(run)]
    if not runs:
        raise SystemExit("there are no run times to plot")
    forms = {run["kernel"]: run["form"] for run in runs}
    kernels = sorted(forms, key=lambda name: mean(gains(r for r in runs if r["kernel"] == name)))
    counts = sorted({run["threads"] for run in runs})
    panels = [(rival, count) for rival in RIVALS for count in counts]
    ratios = [1, *gains(runs), *gains(runs, PEERS)]
    limits = min(ratios) / 1.5, max(ratios) * 1.5

    matplotlib.rcParams.update({"font.size": 9, "svg.hashsalt": "jibe"})
    page = Figure((2 + 2.3 * len(panels), 1.8 + 0.2 * len(kernels)), layout="constrained")
    row = page.subplots(1, len(panels), sharey=True)
    for axes, (rival, count) in zip(row, panels, strict=True):
        alike = [run for run in runs if run["threads"] == count]
        draw_panel(axes, alike, kernels, RIVALS[rival], limits)
        average = figure(mean(gains(alike, RIVALS[rival])), "×")
        axes.set_title(f"against {rival}\n{thread_label(count)}: {average}", fontsize=10)
    row[0].set_yticks(range(len(kernels)), [f"{name} ({forms[name]})" for name in kernels])
    row[0].set_ylim(-0.7, len(kernels) - 0.3)
    page.suptitle("How many times as fast Jibe runs each kernel (shaded: slower)")
    page.legend(
        *row[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    page.savefig(path, dpi=110, metadata={"Date": None})

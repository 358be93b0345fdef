"""The findings as tables, for the terminal and for Markdown."""

from statistics import geometric_mean
from typing import NamedTuple

from .case import SIZES

NAMES = {"jibe": "Jibe", "numba": "Numba", "numpy": "NumPy", "torch": "PyTorch", "jax": "JAX"}
PEERS = tuple(NAMES)[1:]

MEAN_OVER_NUMBA, LEAST_OVER_NUMBA, MEAN_OVER_FASTEST = 2, 0.9, 1
MEAN_COMPILE, LEAST_COMPILE = 10, 5
LEAST_SCALING = 1.8
WORST_SHOWN = 10


class Table(NamedTuple):
    title: str
    header: tuple
    rows: list

    def as_text(self):
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return f"{self.title}\n" + "".join(f"{aligned(line, widths)}\n" for line in lines)

    def as_markdown(self):
        rule = ["---", *["--:"] * (len(self.header) - 1)]
        lines = ("| " + " | ".join(line) + " |\n" for line in (self.header, rule, *self.rows))
        return f"### {self.title}\n\n" + "".join(lines)


def aligned(cells, widths):
    rest = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))
    return "  ".join((cells[0].ljust(widths[0]), *rest)).rstrip()


def figure(value, unit=""):
    if value is None:
        return ""
    if value < 0.1:
        return f"{value:.2g}{unit}"
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}{unit}"


def of_kind(findings, kind):
    return [finding for finding in findings if finding["kind"] == kind]


def gain(finding, peers=("numba",)):
    """How many times as fast as the fastest of `peers` Jibe is, or None."""
    seconds = finding["seconds"]
    theirs = [seconds[peer] for peer in peers if peer in seconds]
    return min(theirs) / seconds["jibe"] if theirs and "jibe" in seconds else None


def gains(findings, peers=("numba",)):
    return [ratio for finding in findings if (ratio := gain(finding, peers))]


def mean(ratios):
    return geometric_mean(ratios) if ratios else None


def thread_label(count):
    return "1 thread" if count == 1 else f"{count} threads"


RUN_HEADER = ("kernel", "form", "size", "KiB", *NAMES.values(), "vs Numba", "vs fastest")


def run_title(threads):
    return f"Run time on {thread_label(threads)}, in microseconds"


def run_row(run):
    seconds = run["seconds"]
    times = [figure(seconds[who] * 1e6) if who in seconds else "" for who in NAMES]
    if "jibe" not in seconds:
        times[0] = "FAILED"
    ratios = figure(gain(run), "×"), figure(gain(run, PEERS), "×")
    return (run["kernel"], run["form"], run["size"], f"{run['bytes'] / 1024:.0f}", *times, *ratios)


def run_tables(findings):
    runs = of_kind(findings, "run")
    return [
        Table(
            run_title(count), RUN_HEADER, [run_row(run) for run in runs if run["threads"] == count]
        )
        for count in sorted({run["threads"] for run in runs})
    ]


def compile_table(compiles):
    by_kernel = {}
    for each in compiles:
        by_kernel.setdefault(each["kernel"], {}).setdefault(each["parallel"], each)

    def cells(each):
        if each is None:
            return "", "", ""
        seconds = each["seconds"]
        times = (
            figure(seconds[who] * 1e3) if who in seconds else "FAILED" for who in ("jibe", "numba")
        )
        return (*times, figure(gain(each), "×"))

    return Table(
        "First call, in milliseconds",
        ("kernel", "Jibe", "Numba", "vs Numba", "Jibe, parallel", "Numba, parallel", "vs Numba"),
        [
            (name, *cells(both.get(False)), *cells(both.get(True)))
            for name, both in by_kernel.items()
        ],
    )


def scaling_table(scalings):
    rows = [
        (each["kernel"], *(figure(each["gains"].get(who), "×") for who in ("jibe", "numba")))
        for each in scalings
    ]
    return Table("Two threads against one, at the largest size", ("kernel", "Jibe", "Numba"), rows)


def means_table(runs):
    groups = {"all": runs}
    for count in sorted({run["threads"] for run in runs}):
        alike = groups[thread_label(count)] = [run for run in runs if run["threads"] == count]
        for key, values in (("size", SIZES), ("form", ("loop", "expression"))):
            for value in values:
                groups[f"{thread_label(count)}, {value}"] = [r for r in alike if r[key] == value]
    rivals = [*((peer,) for peer in PEERS), PEERS]
    rows = [
        (label, str(len(gains(group))), *(figure(mean(gains(group, each)), "×") for each in rivals))
        for label, group in groups.items()
        if gains(group)
    ]
    header = ("cases", "count", *(f"vs {NAMES[peer]}" for peer in PEERS), "vs fastest")
    return Table("Jibe's speed in geometric mean", header, rows)


def worst_table(runs, label, peers):
    worst = sorted((run for run in runs if gain(run, peers)), key=lambda run: gain(run, peers))
    rows = [
        (
            run["kernel"],
            run["size"],
            str(run["threads"]),
            NAMES[min(set(peers) & set(run["seconds"]), key=run["seconds"].get)],
            figure(gain(run, peers), "×"),
        )
        for run in worst[:WORST_SHOWN]
    ]
    return Table(
        f"Worst cases against {label}", ("kernel", "size", "threads", "peer", "speed"), rows
    )


def targets_table(findings):
    runs = of_kind(findings, "run")
    # Numba is far slower to compile with `parallel`, so those compiles would flatter the mean.
    compiles = gains([each for each in of_kind(findings, "compile") if each["threads"] == 1])
    scalings = [each["gains"].get("jibe") for each in of_kind(findings, "scaling")]
    targets = (
        ("run time vs Numba, geometric mean", mean(gains(runs)), MEAN_OVER_NUMBA),
        ("run time vs Numba, worst", min(gains(runs), default=None), LEAST_OVER_NUMBA),
        ("run time vs fastest peer, geometric mean", mean(gains(runs, PEERS)), MEAN_OVER_FASTEST),
        ("first call on 1 thread vs Numba, geometric mean", mean(compiles), MEAN_COMPILE),
        ("first call on 1 thread vs Numba, worst", min(compiles, default=None), LEAST_COMPILE),
        ("two threads vs one, worst", min(filter(None, scalings), default=None), LEAST_SCALING),
    )
    rows = [
        (label, figure(value, "×"), f"{target}×", "met" if value >= target else "MISSED")
        for label, value, target in targets
        if value is not None
    ]
    failed = {each["kernel"] for each in of_kind(findings, "failure")}
    if failed:
        rows.append(
            ("kernels with a failure, which the figures omit", str(len(failed)), "0", "MISSED")
        )
    return Table("Targets", ("measure", "result", "target", ""), rows)


def summary_tables(findings):
    runs = of_kind(findings, "run")
    tables = (
        compile_table(of_kind(findings, "compile")),
        scaling_table(of_kind(findings, "scaling")),
        worst_table(runs, "Numba", ("numba",)),
        worst_table([run for run in runs if len(run["seconds"]) > 2], "the fastest peer", PEERS),
        means_table(runs),
        targets_table(findings),
    )
    return [table for table in tables if table.rows]


def failure_line(failure):
    where = f"{failure['during']}, {thread_label(failure['threads'])}"
    return f"FAILED {failure['kernel']} ({failure['who']}, {where}): {failure['message']}"


def as_markdown(heading, findings):
    tables = [*reversed(summary_tables(findings)), *run_tables(findings)]
    failures = "".join(f"    {failure_line(each)}\n" for each in of_kind(findings, "failure"))
    parts = [f"{heading}\n", *(table.as_markdown() for table in tables)]
    return "\n".join([*parts, f"### Failures\n\n{failures}"] if failures else parts)

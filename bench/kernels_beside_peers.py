"""Run time, compile time and scaling of whole kernels, beside Numba, NumPy, PyTorch and JAX."""

import argparse
import json
import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
from suite import report
from suite.case import SIZES
from suite.catalogue import load_cases
from suite.timing import BRIEF_SPINNING

COLUMN_WIDTHS = (18, 10, 6, 6, 8, 8, 8, 8, 8, 8, 10)


def add_list_option(parser, flag, choices, purpose):
    def parse(text):
        if not set(text.split(",")) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose among {','.join(choices)}")
        return text.split(",")

    parser.add_argument(
        flag, type=parse, default=list(choices), metavar=",".join(choices), help=purpose
    )


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="parts of the names of kernels, fields or forms")
    add_list_option(parser, "--sizes", SIZES, "where the data fits")
    add_list_option(parser, "--threads", ("1", "all"), "the CPUs to run on")
    add_list_option(parser, "--peers", report.PEERS, "Numba always runs")
    add_list_option(
        parser,
        "--report",
        ("run", "compile", "scaling"),
        "without compile, Numba uses a disk cache",
    )
    parser.add_argument("--held-out", action="store_true", help="run the held-out kernels instead")
    parser.add_argument(
        "--always-parallel",
        action="store_true",
        help="compile with parallel=True on one thread too",
    )
    parser.add_argument(
        "--seconds", type=float, default=0.014, help="the time to spend on each figure"
    )
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="write the tables")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw an .svg or .png")
    options = parser.parse_args()
    options.kernels = [
        name
        for name, case in load_cases(options.held_out).items()
        if not options.names
        or any(
            part in f"{name} {case.form} {case.kernel.__module__.rpartition('.')[2]}"
            for part in options.names
        )
    ]
    if not options.kernels:
        parser.error("no kernel has such a name")
    return options


def describe_machine(options):
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cpu_count = len(os.sched_getaffinity(0))
    peers = [peer for peer in report.PEERS if peer == "numba" or peer in options.peers]
    blas = np.show_config("dicts")["Build Dependencies"]["blas"]["name"]
    loaded = re.search(r"lib(mkl|openblas|blis)", Path("/proc/self/maps").read_text())
    return (
        f"{processor[1] if processor else 'Unknown processor'}, {cpu_count} CPUs. "
        + ", ".join(f"{report.NAMES[peer]} {version(peer)}" for peer in peers)
        + f". The peers' BLAS is {loaded[1] if loaded else blas}."
    )


def findings_on(cpus, options):
    """Runs a worker on these CPUs, which size each library's pool. A crash costs one kernel."""
    remaining = list(options.kernels)
    while remaining:
        request = {**vars(options), "kernels": remaining, "thread_count": len(cpus)}
        search_path = os.pathsep.join((str(Path(__file__).resolve().parent), *sys.path))
        with subprocess.Popen(
            [sys.executable, "-m", "suite.worker", json.dumps(request, default=str)],
            env={**os.environ, **BRIEF_SPINNING, "PYTHONPATH": search_path},
            preexec_fn=lambda: os.sched_setaffinity(0, cpus),
            stdout=subprocess.PIPE,
        ) as worker:
            kernel = None
            for line in worker.stdout:
                finding = json.loads(line)
                kernel = finding["kernel"]
                yield finding
        if worker.returncode == 0:
            return
        if kernel is None:
            raise SystemExit("the worker could not start")
        message = f"the process ended with status {worker.returncode}"
        yield {
            "kind": "failure",
            "kernel": kernel,
            "who": "any",
            "during": "any",
            "message": message,
        }
        remaining = remaining[remaining.index(kernel) + 1 :]


def measure(options):
    """All findings. Run times and failures are printed as they arrive."""
    cpus = sorted(os.sched_getaffinity(0))
    findings = []
    for count in sorted({1 if each == "1" else len(cpus) for each in options.threads}):
        if "run" in options.report:
            print(
                f"\n{report.run_title(count)}\n{report.aligned(report.RUN_HEADER, COLUMN_WIDTHS)}"
            )
        for finding in findings_on(cpus[-count:], options):
            finding["threads"] = count
            findings.append(finding)
            if finding["kind"] == "run":
                print(report.aligned(report.run_row(finding), COLUMN_WIDTHS))
            elif finding["kind"] == "failure":
                print(report.failure_line(finding))
    return findings


def main():
    sys.stdout.reconfigure(line_buffering=True)
    options = parse_options()
    which = "held-out kernels" if options.held_out else "kernels"
    heading = f"{len(options.kernels)} {which}. {describe_machine(options)}"
    print(heading)
    findings = measure(options)
    for table in report.summary_tables(findings):
        print(f"\n{table.as_text()}", end="")
    if options.markdown:
        options.markdown.write_text(report.as_markdown(heading, findings), encoding="utf-8")
    if options.plot:
        from suite import plot  # matplotlib takes a while to load

        plot.draw(findings, options.plot)
    return 1 if report.of_kind(findings, "failure") else 0


if __name__ == "__main__":
    sys.exit(main())

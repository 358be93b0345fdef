"""Each standard operator beside NumPy, from Python and from C, and fused expressions beside Numba.

Each figure is how many times faster Jibe is. Everything runs on one thread, as NumPy's own loops
do, and the clock is the CPU time of the process.
"""

import argparse
import os
import re
import statistics
import time
import timeit
from pathlib import Path

os.environ.update(JIBE_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import _fused_cases
import _operator_cases
import numba
import numpy as np

import jibe

TURN_SECONDS = 0.0005
ROW_SECONDS = 0.02
TARGET, SORTING_TARGET, FUSED_TARGET = 0.9, 0.5, 2
LABEL_WIDTH = 44


def python_runner(function, args, kwargs):
    """A function that makes the call a given number of times, and gives the seconds taken."""
    names = {f"arg{i}": arg for i, arg in enumerate(args)}
    spelled = ", ".join([*names, *(f"{name}={name}" for name in kwargs)])
    return timeit.Timer(
        f"function({spelled})",
        timer=time.process_time,
        globals=names | kwargs | {"function": function},
    ).timeit


def c_runner(operator, args, kwargs):
    def run(times):
        start = time.process_time()
        jibe.ops.bench.repeat(operator, times, *args, **kwargs)
        return time.process_time() - start

    return run


def best_times(*runners):
    """Seconds for one call by each. Turns share a slow moment of the machine among all."""
    best = [run(1) for run in runners]
    turns = max(1, min(12, int(ROW_SECONDS / max(best))))
    for _ in range(turns):
        for index, run in enumerate(runners):
            times = max(1, int(TURN_SECONDS / best[index]))
            best[index] = min(best[index], run(times) / times)
    return best


def agree(ours, theirs, tolerance):
    if isinstance(theirs, tuple | list):
        return all(agree(*pair, tolerance) for pair in zip(ours, theirs, strict=True))
    if np.shape(ours) != np.shape(theirs):
        return False
    if np.array_equal(ours, theirs):
        return True
    tolerance = max(tolerance, 1e-5 * (np.result_type(theirs) == np.float32))
    return np.max(np.abs(ours - theirs)) <= tolerance * np.max(np.abs(theirs))


def require(label, ours, theirs, tolerance):
    if not agree(ours, theirs, tolerance):
        raise SystemExit(f"wrong result: {label}")


def operator_ratios(name, spelled, inputs):
    args, kwargs = eval(f"(lambda *args, **kwargs: (args, kwargs))({spelled})", inputs)
    ours, theirs = getattr(jibe.ops.std, name), _operator_cases.numpy_function(name)
    essence, tolerance = _operator_cases.essence(name)
    found = essence(jibe.ops.bench.repeat(ours, 1, *args, **kwargs))
    wanted = essence(theirs(*args, **kwargs))
    require(f"{name}({spelled}) at {inputs['n']}", found, wanted, tolerance)
    del found, wanted
    peer, *times = best_times(
        python_runner(theirs, args, kwargs),
        python_runner(ours, args, kwargs),
        c_runner(ours, args, kwargs),
    )
    return [peer / taken for taken in times]


def print_row(label, ratios, note=""):
    print(f"{label:{LABEL_WIDTH}}", *(f"{ratio:9.2f}" for ratio in ratios), note, flush=True)


def print_heading(label, columns):
    print(f"\n{label:{LABEL_WIDTH}}", *(f"{column:>9}" for column in columns))


def time_operators(chosen, all_inputs):
    listed = [
        (name, args) for args, names in _operator_cases.CASES.items() for name in names.split()
    ]
    defined = {name for name in dir(jibe.ops.std) if not name.startswith("_")}
    columns = [f"{inputs['n']:.0e} {host}" for inputs in all_inputs for host in ("Py", "C")]
    print_heading("times faster than NumPy", columns)
    rows, missed = [], 0
    for name, spelled in listed:
        label = f"{name}({spelled.rstrip(',')})"
        if name in defined and chosen(label):
            rows.append(
                [r for inputs in all_inputs for r in operator_ratios(name, spelled, inputs)]
            )
            target = SORTING_TARGET if name in ("sort", "argsort") else TARGET
            missed += min(rows[-1]) < target
            print_row(label, rows[-1], f"MISSED {target}" if min(rows[-1]) < target else "")
    if rows:
        print_row("geometric mean", map(statistics.geometric_mean, zip(*rows, strict=True)))
        print(f"{missed} of {len(rows)} rows miss their target at some size.")
        print(f"`square` and `low_rank` have at most {_operator_cases.MAX_CUBIC_SIDE} rows.")
    if untimed := defined - {name for name, _ in listed}:
        print("Not timed:", *sorted(untimed))


def time_fused(chosen, all_inputs):
    functions = [each for each in _fused_cases.FUNCTIONS if chosen(f"fused {each.__name__}")]
    if not functions:
        return
    print_heading("times faster than Numba", [f"{inputs['n']:.0e}" for inputs in all_inputs])
    everything = []
    for function in functions:
        kernels, ratios = (numba.njit(function), jibe.njit(function)), []
        for inputs in all_inputs:
            code = function.__code__
            args = [inputs[name] for name in code.co_varnames[: code.co_argcount]]
            wanted = function(*args)
            require(function.__name__, kernels[1](*args), wanted, 1e-9)
            kernels[0](*args)
            peer, ours = best_times(*(python_runner(kernel, args, {}) for kernel in kernels))
            ratios.append(peer / ours)
        print_row(f"fused {function.__name__}", ratios)
        everything += ratios
    mean = statistics.geometric_mean(everything)
    print_row(
        "geometric mean",
        [mean],
        f"target {FUSED_TARGET}: {'met' if mean >= FUSED_TARGET else 'MISSED'}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", default="", help="a regular expression for their start")
    parser.add_argument("--sizes", nargs="+", type=int, default=[10, 10_000, 10_000_000])
    options = parser.parse_args()
    jibe.load_library(str(Path(__file__).parents[1] / "build" / "bench_repeat.so"))
    all_inputs = [_operator_cases.make_inputs(size) for size in options.sizes]
    with np.errstate(under="ignore"):
        time_operators(re.compile(options.rows).match, all_inputs)
    time_fused(re.compile(options.rows).match, all_inputs)


if __name__ == "__main__":
    main()

"""Lists, dicts, sets and strings beside Numba and CPython: run time, and the first call."""

import argparse
import functools
import re
import statistics
import time

import numba
from _container_cases import cases
from suite.timing import best_times

import jibe

MEAN_OVER_NUMBA, LEAST_OVER_NUMBA, FIRST_CALL_OVER_NUMBA = 2, 0.9, 10


def first_call(kernel, arguments):
    started = time.perf_counter()
    kernel(*arguments)
    return time.perf_counter() - started


def verdict(ratio, target):
    return f"{ratio:6.2f}x" + (" MISSED" if ratio < target else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the kernels that match")
    parser.add_argument("--sizes", type=int, nargs="+", default=[4_000, 400_000])
    parser.add_argument("--seconds", type=float, default=0.5, help="for each kernel at each size")
    options = parser.parse_args()
    for compiler in (jibe, numba):  # Neither pays below for loading LLVM or its own library.
        compiler.njit(lambda n: [n][0] + 1)(1)

    compiled, sooner = {}, []
    for size in options.sizes:
        print(f"\n{size:,} steps: Jibe's time, and its speed against Numba and CPython")
        over_numba = []
        for function, arguments in cases(size).items():
            if not re.search(options.pattern, function.__name__):
                continue
            note = ""
            if function not in compiled:
                compiled[function] = {"jibe": jibe.njit(function), "numba": numba.njit(function)}
                own, peer = (first_call(k, arguments) for k in compiled[function].values())
                sooner.append(peer / own)
                note = f"   first call {own * 1e3:5.1f} ms, "
                note += verdict(peer / own, FIRST_CALL_OVER_NUMBA)
            kernels = compiled[function] | {"cpython": function}
            calls = {name: functools.partial(each, *arguments) for name, each in kernels.items()}
            results = {name: call() for name, call in calls.items()}
            if any(result != results["cpython"] for result in results.values()):
                raise SystemExit(f"{function.__name__} gave different results: {results}")
            best = best_times(calls, options.seconds)
            over_numba.append(best["numba"] / best["jibe"])
            print(
                f"  {function.__name__:20} {best['jibe'] * 1e6:10.1f} us"
                f"  {verdict(over_numba[-1], LEAST_OVER_NUMBA)}"
                f"  {verdict(best['cpython'] / best['jibe'], 1)}{note}"
            )
        mean = statistics.geometric_mean(over_numba)
        print(f"  geometric mean against Numba: {verdict(mean, MEAN_OVER_NUMBA)}")
    mean = statistics.geometric_mean(sooner)
    print(f"\nfirst call against Numba's: {verdict(mean, FIRST_CALL_OVER_NUMBA)}")


if __name__ == "__main__":
    main()

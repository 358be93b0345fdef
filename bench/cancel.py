"""What it costs that kernels can be cancelled: each beside itself on a target where they cannot."""

import argparse
import functools
import statistics
import timeit

import numpy as np
from suite.case import SIZES
from suite.catalogue import load_cases
from suite.contenders import check, result_of
from suite.timing import best_times

import jibe

MOST_COST = 1.02
COPIES = 5  # of each kernel's code, as its place in memory alone can change its time


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def collatz(limit):
    steps = 0
    for start in range(1, limit):
        n = start
        while n != 1:
            n = 3 * n + 1 if n & 1 else n >> 1
            steps += 1
    return steps


def count_down(n):
    total = 0
    while n:
        total ^= n
        n -= 1
    return total


def logistic_map(n):
    x = 0.3
    for _ in range(n):
        x = 3.9 * x * (1 - x)
    return x


def xor_of_counters(n):
    total = 0
    for i in range(n):
        total ^= i
    return total


# These have the least work for each look, so they show the worst.
BARE_LOOPS = {
    fibonacci: 20,
    collatz: 500,
    count_down: 50_000,
    logistic_map: 20_000,
    xor_of_counters: 200_000,
}


def pair(function, arguments, **options):
    """Calls of fresh copies of both builds, and the best time of each build's first call."""
    calls, first = {}, {"cpu": np.inf, "uncancellable": np.inf}
    for copy in range(COPIES):
        for target in first:
            kernel = jibe.jit(target=target, **options)(function)
            call = calls[target, copy] = functools.partial(kernel, *arguments)
            first[target] = min(first[target], timeit.timeit(call, number=1))
    return calls, first["cpu"] / first["uncancellable"]


def ratio(calls, seconds):
    best = best_times(calls, seconds)
    with_looks, without = (
        min(best[target, copy] for copy in range(COPIES)) for target in ("cpu", "uncancellable")
    )
    return with_looks / without


def measure_case(case, size, seconds):
    inputs = case.inputs(np.random.default_rng(0), case.extents[list(SIZES).index(size)])
    out = case.out(*inputs) if case.out else None
    calls, first = pair(
        case.kernel, inputs if out is None else (*inputs, out), fastmath=case.fastmath
    )
    expected = result_of(calls["uncancellable", 0], out).copy()
    check(case, result_of(calls["cpu", 0], out), expected)
    return ratio(calls, seconds), first


def measure_bare_loop(function, argument, seconds):
    calls, first = pair(function, [argument])
    if calls["cpu", 0]() != function(argument):
        raise SystemExit(f"wrong result from {function.__name__}")
    return ratio(calls, seconds), first


def show(name, run, first, verdict=""):
    print(f"{name:28} {run:8.3f} {first:11.3f}{verdict}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="L1")
    parser.add_argument("--seconds", type=float, default=0.02, help="for each figure")
    options = parser.parse_args()
    jibe.register_target("uncancellable", options={"cancellable": False})
    print(f"{'time with / without':28} {'run':>8} {'first call':>11}")
    rows = []
    for name, case in (load_cases(False) | load_cases(True)).items():
        rows.append(measure_case(case, options.size, options.seconds))
        show(name, *rows[-1])
    run, first = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    verdict = "met" if run < MOST_COST else "MISSED"
    show("geometric mean", run, first, f"   run target < {MOST_COST} {verdict}")
    for function, argument in BARE_LOOPS.items():
        show(function.__name__, *measure_bare_loop(function, argument, options.seconds))


if __name__ == "__main__":
    main()

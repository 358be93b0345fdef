"""Compile time against a kernel's length, for a few shapes of code. It should grow linearly."""

import argparse
import time

import numpy as np

import jibe

LENGTHS = (100, 1_000, 10_000)
SECONDS_EACH = 0.5
LONGEST_WAIT = 60  # seconds
MOST_GROWTH = 2  # in time per line, from the shortest kernel to the longest


def arithmetic(k):
    return [f"a = a * 0.5 + b * {k % 7 + 1}.0 / 16.0", f"b = b * 0.25 - a * 0.125 + {k}.0"]


def loops(k):
    return ["for i in range(len(x)):", f"    x[i] = x[i] * 0.5 + y[i] * {k}.0"]


def branches(k):
    return [
        f"if x[(n + {k}) % len(x)] > a:",
        f"    y[{k % 16}] += b",
        "else:",
        f"    a = 0.5 * a + 0.125 * x[{k % 13}]",
    ]


def expressions(k):
    return [f"x[1:] = 0.5 * x[1:] + {k}.0 * y[:-1]"]


SHAPES = {shape.__name__: shape for shape in (arithmetic, loops, branches, expressions)}


def source_of(shape, length):
    body = [line for k in range(length // len(shape(0))) for line in shape(k)]
    lines = [*body, "return a + b + x[3] + y[5]"]
    return "def kernel(a, b, n, x, y):\n" + "".join(f"    {line}\n" for line in lines)


def arguments():
    return 0.5, 0.25, 3, np.linspace(0.0, 1.0, 16), np.ones(16)


def best_first_call(source):
    """Seconds from source text to a result, which is checked against CPython's."""
    namespace = {}
    exec(source, namespace)
    expected = namespace["kernel"](*arguments())
    times = []
    while sum(times) < SECONDS_EACH:
        start = time.perf_counter()
        result = jibe.compile(source).kernel(*arguments())
        times.append(time.perf_counter() - start)
        if result != expected:
            raise SystemExit(f"wrong result: {result}, not {expected}")
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--lines", nargs="+", type=int, default=LENGTHS)
    options = parser.parse_args()
    print(f"{'shape':12} {'lines':>7} {'ms':>10} {'µs a line':>10}")
    for name in options.shapes:
        per_line = []
        for length in sorted(options.lines):
            if per_line and per_line[-1] * length > LONGEST_WAIT:
                print(f"{name:12} {length:7} skipped: at that rate it takes over {LONGEST_WAIT} s")
                break
            seconds = best_first_call(source_of(SHAPES[name], length))
            per_line.append(seconds / length)
            print(
                f"{name:12} {length:7} {seconds * 1e3:10.1f} {per_line[-1] * 1e6:10.1f}", flush=True
            )
        growth = per_line[-1] / per_line[0]
        complete = len(per_line) == len(options.lines)
        verdict = "met" if complete and growth <= MOST_GROWTH else "MISSED"
        print(
            f"{'  growth in time a line':31} {growth:10.2f} x   target <= {MOST_GROWTH} {verdict}"
        )


if __name__ == "__main__":
    main()

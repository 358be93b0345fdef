"""Kernels as SciPy's callbacks, as ufuncs and as stencils. Each program runs under Numba too."""

import argparse
import ctypes
import math
import re
import time

import numba
import numpy as np
from scipy import LowLevelCallable, integrate, ndimage
from suite.timing import best_times

import jibe.numba

AS_FAST = 0.95
RANDOM = np.random.default_rng(0)
IMAGE, ROWS = RANDOM.random((300, 300)), RANDOM.random((10_000, 8))
SIGNAL = RANDOM.random(100_000)


def generic_filter(nb):
    @nb.cfunc("intc(CPointer(float64), intp, CPointer(float64), voidptr)")
    def spread(pointer, count, result, data):
        values = nb.carray(pointer, (count,))
        low = high = values[0]
        for x in values:
            low, high = min(low, x), max(high, x)
        result[0] = high - low
        return 1

    callback = LowLevelCallable(spread.ctypes)
    return lambda: ndimage.generic_filter(IMAGE, callback, size=5)


def generic_filter_mean(nb):
    @nb.cfunc("intc(CPointer(float64), intp, CPointer(float64), voidptr)")
    def mean(values, count, result, data):
        total = 0.0
        for i in range(count):
            total += values[i]
        result[0] = total / count
        return 1

    callback = LowLevelCallable(mean.ctypes)
    return lambda: ndimage.generic_filter(IMAGE, callback, size=3)


def quad(nb):
    integrand = nb.cfunc("float64(float64)")(lambda x: math.exp(-x / 50) * math.sin(x * x))
    callback = LowLevelCallable(integrand.ctypes)
    return lambda: integrate.quad(callback, 0, 40, limit=1000)[0]


def quad_rational(nb):
    integrand = nb.cfunc("float64(float64)")(lambda x: 1 / (1e-6 + x * x))
    callback = LowLevelCallable(integrand.ctypes)
    return lambda: integrate.quad(callback, -1, 2, limit=1000)[0]


def foreign_calls(nb):
    cbrt = ctypes.CDLL("libm.so.6").cbrt
    cbrt.argtypes, cbrt.restype = [ctypes.c_double], ctypes.c_double

    @nb.njit
    def total(a):
        found = 0.0
        for x in a:
            found += cbrt(x)
        return found

    return lambda: total(SIGNAL)


def blend_ufunc(nb):
    return nb.vectorize(["float64(float64, float64)"])(lambda a, b: a * 0.25 if a > b else b)


def ufunc(nb):
    blend, other = blend_ufunc(nb), SIGNAL[::-1].copy()
    return lambda: blend(SIGNAL, other)


def ufunc_with_scalar(nb):
    blend = blend_ufunc(nb)
    return lambda: blend(SIGNAL, 0.5)


def ufunc_of_ten(nb):
    blend, few = blend_ufunc(nb), SIGNAL[:10]
    return lambda: blend(few, few)


def ufunc_reduce(nb):
    blend = blend_ufunc(nb)
    return lambda: blend.reduce(ROWS, axis=1)


def generalized_ufunc(nb):
    @nb.guvectorize(["(float64[:], float64[:], float64[:])"], "(n),(n)->(n)")
    def weighted_sums(a, weights, out):
        total = 0.0
        for i in range(len(a)):
            total += a[i] * weights[i]
            out[i] = total

    return lambda: weighted_sums(ROWS, ROWS[0])


def stencil(nb):
    smooth = nb.stencil(lambda a: 0.25 * (a[-1, 0] + a[1, 0] + a[0, -1] + a[0, 1]))
    kernel = nb.njit(lambda a: smooth(a))
    return lambda: kernel(IMAGE)


PROGRAMS = [
    *(generic_filter, generic_filter_mean, quad, quad_rational, foreign_calls),
    *(ufunc, ufunc_with_scalar, ufunc_of_ten, ufunc_reduce, generalized_ufunc, stencil),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the programs that match")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each program")
    options = parser.parse_args()
    compilers = {"jibe": jibe.numba, "numba": numba}
    for nb in compilers.values():  # Neither pays below for loading LLVM or its own library.
        nb.njit(lambda n: n + 1)(1)

    print("Jibe's time, its speed against Numba, and how much sooner the first result comes")
    for program in (each for each in PROGRAMS if re.search(options.pattern, each.__name__)):
        calls, results, first = {}, {}, {}
        for name, nb in compilers.items():
            started = time.perf_counter()
            calls[name] = program(nb)
            results[name] = calls[name]()
            first[name] = time.perf_counter() - started
        if not np.allclose(results["jibe"], results["numba"], rtol=1e-9, atol=0):
            raise SystemExit(f"{program.__name__} gave different results")
        best = best_times(calls, options.seconds)
        ratio = best["numba"] / best["jibe"]
        print(
            f"  {program.__name__:22} {best['jibe'] * 1e6:9.2f} us {ratio:6.2f}x"
            f"{'' if ratio >= AS_FAST else ' MISSED':7} {first['numba'] / first['jibe']:6.1f}x"
        )


if __name__ == "__main__":
    main()

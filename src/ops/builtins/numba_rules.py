"""Python's functions and operators, where Numba's differ. Each replaces the one it is named for."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _is_inexact


def _is_single(x):
    return p.kind(x) == "scalar" and not p.is_weak(x) and x.dtype == np.float32


@jit(rules="numba")
def _numba_builtins_int(x=0, *base):
    if p.kind(x) != "scalar":
        return int(x, *base)
    return x if x.dtype.kind in "iu" else np.int64(x)


def _numba_builtins_float(x=0.0):
    return x if _is_single(x) else float(x)


def _numba_builtins_complex(*parts):
    if len(parts) > 0 and _is_single(parts[0]) and _is_single(parts[-1]):
        return np.complex64(complex(*parts))
    return complex(*parts)


@jit(rules="numba")
def _numba_builtins_round(number, ndigits=None):
    if p.kind(number) != "scalar" or _is_complex(number):
        p.refuse("round takes a real number, not {}; use np.round for an array", number)
    real = number if _is_inexact(number) else np.float64(number)
    return np.int64(p.math("rint", real)) if ndigits is None else np.round(real, ndigits)


@jit(rules="numba")
def _numba_builtins_sum(iterable, start=0):
    return sum(iterable, start)


@jit(rules="numba")
def _whole_power(base, exponent):
    """`base` to the size of `exponent`. A float takes a huge one as `pow` does."""
    left = np.uint64(abs(exponent))
    if _is_inexact(base):
        if left > 0x10000:
            return p.math("pow", base, base.dtype.type(left))
    result = base.dtype.type(1)
    while left:
        if left & 1:
            result *= base
        left >>= 1
        base *= base
    return result

"""Polynomials whose coefficients go from the highest power down."""

import numpy as np

from jibe import primitives as p
from ops.numpy.diagonals import _diagonal_view
from ops.numpy.elementwise.operands import _operand
from ops.numpy.linalg.solvers import _inexact_type


def polyval(coefficients, x):
    """The value at `x` of a polynomial, given from its highest power down."""
    coefficients, x = p.store(np.asarray(coefficients)), _operand(x)
    dtype = np.result_type(coefficients, x)
    value = dtype.type(0) if p.kind(x) == "scalar" else np.zeros_like(x, dtype)
    for coefficient in coefficients:
        value = value * x + coefficient
    return value


def vander(x, N=None, increasing=False):
    """A matrix with a row of the first `N` powers of each element, by default the highest first."""
    x = np.asarray(x)
    if x.ndim != 1:
        raise ValueError("vander takes a vector")
    powers = p.allocate((len(x), len(x) if N is None else N), np.result_type(x, np.int64))
    rising = powers[:, :: 1 if increasing else -1]
    for i in range(len(x) if powers.size else 0):
        rising[i, 0] = 1
        base = power = p.cast(x[i], powers.dtype)
        for j in range(1, rising.shape[1]):
            rising[i, j], power = power, power * base
    return powers


def _roots(coefficients):
    """They are the eigenvalues of the companion matrix, and a 0 for each zero at the end."""
    given = np.atleast_1d(coefficients)
    if given.ndim != 1:
        raise ValueError("roots takes a vector")
    given = np.trim_zeros(np.array(given, _inexact_type(given)), "f")
    trimmed = np.trim_zeros(given, "b")
    found = np.zeros(max(len(given) - 1, 0), given.dtype)
    degree = len(trimmed) - 1
    if degree > 0:
        companion = np.zeros((degree, degree), given.dtype)
        _diagonal_view(companion, -1)[...] = 1
        companion[0] = -trimmed[1:] / trimmed[0]
        found[:degree] = np.linalg.eigvals(companion)
    return found


def roots(p):
    """The numbers at which a polynomial is zero. They are complex only if its coefficients are."""
    return _roots(p)


def polyfit(x, y, deg, rcond=None, *, w=None):
    """The polynomial of degree `deg` that fits the points best, by least squares with weights."""
    x, y = np.asarray(x) + 0.0, np.asarray(y) + 0.0
    if x.ndim != 1 or y.ndim not in (1, 2):
        p.refuse("polyfit takes a vector, and a vector or a matrix, not {} and {}", x, y)
    if deg < 0:
        raise ValueError("the degree must not be negative")
    if len(x) == 0 or len(x) != len(y) or (w is not None and np.shape(w) != x.shape):
        raise TypeError("x, y and any weights must have one length, which is not 0")
    powers, per_row = vander(x, int(deg) + 1), (...,) + (None,) * (y.ndim - 1)
    if w is not None:
        powers *= np.asarray(w)[:, None]
        y *= np.asarray(w)[per_row]
    # Columns of one size make the problem better conditioned.
    scale = p.store(np.sqrt(np.sum(powers * powers, 0)))
    rcond = len(x) * np.finfo(x.real.dtype).eps if rcond is None else rcond
    return np.linalg.lstsq(powers / scale, y, rcond)[0] / scale[per_row]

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

"""`np.polynomial`: polynomials whose coefficients go from the lowest power up."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _operand
from ops.numpy.joining import _each
from ops.numpy.linalg.solvers import _inexact_type
from ops.numpy.sampled import _vector


def _polyutils_trimseq(seq):
    return seq[: max(len(np.trim_zeros(seq, "b")), 1)]


def _polyutils_as_series(alist, trim=True):
    if p.kind(alist) != "tuple":
        return [_polyutils_as_series((each,), trim)[0] for each in alist]
    vectors = _each(_vector, alist, "np.polynomial")
    vectors = _each(_polyutils_trimseq, vectors) if p.constant(trim, "trim") else vectors
    return _each(np.array, vectors, np.result_type(*_each(_inexact_type, vectors)))


def _combine_terms(combine, c1, c2):
    c1, c2 = _polyutils_as_series((c1, c2))
    terms = np.zeros(max(len(c1), len(c2)), c1.dtype)
    terms[: len(c1)] = c1
    combine(terms[: len(c2)], c2, terms[: len(c2)])
    return _polyutils_trimseq(terms)


def _polynomial_polyadd(c1, c2):
    return _combine_terms(np.add, c1, c2)


def _polynomial_polysub(c1, c2):
    return _combine_terms(np.subtract, c1, c2)


def _polynomial_polymul(c1, c2):
    return _polyutils_trimseq(np.convolve(*_polyutils_as_series((c1, c2))))


def _polynomial_polydiv(c1, c2):
    rest, divisor = _polyutils_as_series((c1, c2))
    degree, leading = len(divisor) - 1, divisor[-1]
    if leading == 0:
        raise ZeroDivisionError("division by the zero polynomial")
    if len(rest) <= degree:
        return rest[:1] * 0, rest
    if degree == 0:
        return rest / leading, rest[:1] * 0
    monic = p.store(divisor[:-1] / leading)
    for top in range(len(rest) - 1, degree - 1, -1):
        rest[top - degree : top] -= monic * rest[top]
    return rest[degree:] / leading, _polyutils_trimseq(rest[:degree])


def _inexact_terms(c):
    c = np.atleast_1d(c)
    return np.array(c, _inexact_type(c))


def _polynomial_polyval(x, c, tensor=True):
    c, x = _inexact_terms(c), _operand(x)
    if c.ndim > 1 and p.constant(tensor, "tensor"):
        c = c[(...,) + (None,) * np.ndim(x)]
    value = c[-1] + x * 0
    for i in range(len(c) - 2, -1, -1):
        value = c[i] + value * x
    return value


def _exponents(count, c):
    """From 1 up, along the first axis of `c`."""
    return np.arange(1, count + 1, dtype=c.real.dtype)[(...,) + (None,) * (c.ndim - 1)]


def _check_order(m):
    if m < 0:
        p.fail(ValueError, "the order must not be negative, but is {}", m)


def _polynomial_polyint(c, m=1):
    _check_order(m)
    c = _inexact_terms(c)
    for _ in range(m):
        if len(c) != 1 or np.any(c):
            c = np.concatenate((np.zeros((1, *c.shape[1:]), c.dtype), c / _exponents(len(c), c)))
            c[0] -= _polynomial_polyval(0, c)
    return c


def _polynomial_polyder(c, m=1):
    _check_order(m)
    c = _inexact_terms(c)
    if m >= len(c):
        return c[:1] * 0
    for _ in range(m):
        c = c[1:] * _exponents(len(c) - 1, c)
    return c

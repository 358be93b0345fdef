"""Order statistics, weighted means and covariances."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _is_inexact, _operand
from ops.numpy.products import _conjugated, _dot_vectors
from ops.numpy.reductions.extremes import _one_axis
from ops.numpy.reshaping import _flattened
from ops.numpy.sorting import _sorted_rows
from ops.numpy.views import _constant_axis


def _sample_rows(a, axis):
    a = np.asarray(a)
    if _is_complex(a):
        p.refuse("quantiles need real numbers, not {}", a)
    return _flattened(a) if axis is None else np.moveaxis(a, _one_axis(axis), -1)


def _sorted_samples(a, axis, fraction=None):
    """The elements, sorted along a new first axis that stands for `axis`. Given a `fraction`, only
    the last and those beside that quantile are in their places."""
    rows = _sample_rows(a, axis)
    ranks = None if fraction is None else _ranks_beside(fraction, rows.shape[-1])
    return np.moveaxis(_sorted_rows(rows, ranks), -1, 0)


def _ranks_beside(fraction, count):
    """The start and stop of the one or two ranks that a quantile lies between."""
    if not 0 <= fraction <= 1:
        raise ValueError("a quantile must be from 0 to 1, and a percentile from 0 to 100")
    last = max(count - 1, 0)
    below = min(int(last * fraction), last)
    return below, min(below + 2, count)


def _unless_nan(result, greatest):
    return result if greatest == greatest else p.cast(np.nan, result.dtype)


def _with_kept_axes(result, a, axis, keepdims):
    if not p.constant(keepdims, "keepdims"):
        return result
    axes = tuple(range(-np.ndim(a), 0)) if axis is None else _from_last(axis, a)
    return np.expand_dims(result, axes)


def _from_last(axis, a):
    return _constant_axis(axis, np.ndim(a)) - np.ndim(a)


def median(a, axis=None, *, keepdims=False):
    """The middle element, or the mean of the middle two."""
    rising = _sorted_samples(a, axis, 0.5)
    count = len(rising)
    middle = np.mean(rising[(count - 1) // 2 : count // 2 + 1], 0)
    if count:
        middle = p.map(_unless_nan, middle, rising[-1])
    return _with_kept_axes(middle, a, axis, keepdims)


def _between(low, high, part):
    """Exact at both ends."""
    dtype = np.result_type(low, part)
    low, high = p.cast(low, dtype), p.cast(high, dtype)
    return low + (high - low) * part if part < 0.5 else high - (high - low) * (1 - part)


def _one_quantile(rising, q):
    below, stop = _ranks_beside(q, len(rising))
    if len(rising) == 0:
        raise ValueError("an empty array has no quantiles")
    found = p.map(_between, rising[below], rising[stop - 1], (len(rising) - 1) * q - below)
    return p.map(_unless_nan, found, rising[-1])


def quantile(a, q, axis=None, *, keepdims=False):
    """The value that the fraction `q` of the elements lie below, by linear interpolation."""
    rising = _sorted_samples(a, axis, q if p.kind(q) == "scalar" else None)
    if p.kind(q) == "scalar":
        return _with_kept_axes(_one_quantile(rising, q), a, axis, keepdims)
    fractions = _flattened(q)
    found = p.allocate((len(fractions), *rising.shape[1:]), np.result_type(rising, fractions))
    for i, fraction in enumerate(fractions):
        found[i] = _one_quantile(rising, fraction)
    return _with_kept_axes(p.view(found, np.shape(q) + rising.shape[1:]), a, axis, keepdims)


def percentile(a, q, axis=None, *, keepdims=False):
    """The value that `q` percent of the elements lie below, by linear interpolation."""
    return quantile(a, _operand(q) / 100, axis, keepdims=keepdims)


def average(a, axis=None, weights=None, *, keepdims=False):
    """The mean, with a weight for each element or for each place along the axis."""
    if weights is None:
        return np.mean(a, axis, keepdims=keepdims)
    a, weights = np.asarray(a), np.asarray(weights)
    if weights.ndim == 1 and axis is not None and a.ndim > 1:
        fits = len(weights) == a.shape[_constant_axis(axis, a.ndim)]
        weights = weights[(...,) + (None,) * (-1 - _from_last(axis, a))]
    else:
        fits = weights.shape == a.shape
    if not fits:
        raise ValueError("the weights must have the shape of the array, or the length of the axis")
    dtype = np.result_type(a, weights, 1.0 if _is_inexact(a) else np.float64)
    weights = p.broadcast(np.asarray(weights, dtype), a.shape)
    total = np.sum(weights, axis, keepdims=keepdims)
    if np.any(total == 0):
        raise ZeroDivisionError("the weights sum to zero")
    return np.sum(a * weights, axis, keepdims=keepdims) / total


def _observations(m, rowvar):
    """A matrix with a row for each variable."""
    m = np.asarray(m)
    if m.ndim not in (1, 2):
        raise ValueError("cov needs arrays of one or two dimensions")
    if m.ndim == 1:
        return m[None]
    return m if p.constant(rowvar, "rowvar") else m.T


def cov(m, y=None, rowvar=True, bias=False, ddof=None):
    """The covariance matrix of the rows of `m` and `y`; for one vector, its variance."""
    data = _observations(m, rowvar)
    if y is not None:
        data = np.concatenate((data, _observations(y, rowvar)))
    dtype = np.result_type(data, np.float64)
    centred = p.store(data - np.mean(data, axis=1, dtype=dtype, keepdims=True))
    freedom = data.shape[1] - ((0 if bias else 1) if ddof is None else ddof)
    conjugate = _conjugated(centred)
    scale = 1 / np.float64(max(freedom, 0))
    if y is None and np.asarray(m).ndim == 1:
        return np.asarray(_dot_vectors(centred[0], conjugate[0]) * scale)
    return np.matmul(centred, conjugate.T) * scale


def corrcoef(x, y=None, rowvar=True):
    """The matrix of Pearson's correlation coefficients."""
    covariance = cov(x, y, rowvar)
    if np.ndim(covariance) == 0:
        return covariance / covariance
    deviation = np.sqrt(np.diagonal(covariance).real)
    scaled = covariance / deviation[:, None] / deviation
    return scaled if _is_complex(scaled) else np.clip(scaled, -1, 1)

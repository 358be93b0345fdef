"""Reductions that skip NaNs."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _is_inexact, _operand
from ops.numpy.reductions.folding import _stored_in
from ops.numpy.reductions.statistics import _ranks_beside, _sample_rows, _with_kept_axes
from ops.numpy.reductions.sums import _quotient, _squared_distance, _total_type
from ops.numpy.reshaping import _flattened
from ops.numpy.views import _product_of


def _number_or(x, substitute):
    return x if x == x else p.cast(substitute, x.dtype)


def _without_nans(a, substitute):
    return p.map(_number_or, np.asarray(a), substitute)


def _count_numbers(a, axis, keepdims):
    return np.count_nonzero(~np.isnan(a), axis, keepdims=keepdims)


def nansum(a, axis=None, dtype=None, out=None, keepdims=False):
    """The sum of the elements that are not NaN."""
    return np.sum(_without_nans(a, 0), axis, dtype, out, keepdims)


def nanprod(a, axis=None, dtype=None, out=None, keepdims=False):
    """The product of the elements that are not NaN."""
    return np.prod(_without_nans(a, 1), axis, dtype, out, keepdims)


def nancumsum(a, axis=None, dtype=None, out=None):
    """The running sum, with NaN as 0."""
    return np.cumsum(_without_nans(a, 0), axis, dtype, out)


def nancumprod(a, axis=None, dtype=None, out=None):
    """The running product, with NaN as 1."""
    return np.cumprod(_without_nans(a, 1), axis, dtype, out)


def _check_inexact(dtype, out):
    for wanted in dtype, out:
        if wanted is not None and not _is_inexact(wanted):
            p.refuse("a mean or a variance that skips NaNs needs a float type, not {}", wanted)


def nanmean(a, axis=None, dtype=None, out=None, keepdims=False):
    """The mean of the elements that are not NaN."""
    if not _is_inexact(np.asarray(a)):
        return np.mean(a, axis, dtype, out, keepdims)
    _check_inexact(dtype, out)
    total = nansum(a, axis, _total_type(np.asarray(a), dtype, out), None, keepdims)
    return _stored_in(p.map(_quotient, total, _count_numbers(a, axis, keepdims)), out)


def _squared_deviation(x, centre):
    square = _squared_distance(x, centre)
    return square if x == x else p.cast(0, square.dtype)


def _variance(total, freedom):
    return _quotient(total, freedom if freedom > 0 else np.nan)


def nanvar(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    """The variance of the elements that are not NaN, dividing by their number less `ddof`."""
    a = np.asarray(a)
    if not _is_inexact(a):
        return np.var(a, axis, dtype, out, ddof, keepdims)
    _check_inexact(dtype, out)
    squares = p.map(_squared_deviation, a, nanmean(a, axis, dtype, None, axis is not None))
    freedom = _count_numbers(a, axis, keepdims) - float(ddof)
    return _stored_in(p.map(_variance, np.sum(squares, axis, dtype, None, keepdims), freedom), out)


def nanstd(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    """The root of `nanvar`."""
    return np.sqrt(nanvar(a, axis, dtype, out, ddof, keepdims), out)


def _extreme_number(extreme, a, losing, axis, keepdims):
    a = np.asarray(a)
    if _is_complex(a):
        p.refuse("nanmin and nanmax need real numbers, not {}", a)
    if a.dtype.kind != "f":
        return extreme(a, axis, keepdims=keepdims)
    best = extreme(np.where(np.isnan(a), losing, a), axis, keepdims=keepdims)
    return np.where(np.all(np.isnan(a), axis, keepdims=keepdims), np.nan, best)


def nanmin(a, axis=None, *, keepdims=False):
    """The least element that is not NaN."""
    return _extreme_number(np.min, a, np.inf, axis, keepdims)


def nanmax(a, axis=None, *, keepdims=False):
    """The greatest element that is not NaN."""
    return _extreme_number(np.max, a, -np.inf, axis, keepdims)


def _locate_number(locate, a, losing, axis, keepdims):
    a = np.asarray(a)
    if not _is_inexact(a):
        return locate(a, axis, keepdims=keepdims)
    found = locate(_without_nans(a, losing), axis, keepdims=keepdims)
    if np.any(np.all(np.isnan(a), axis)):
        raise ValueError("All-NaN slice encountered")
    return found


def nanargmin(a, axis=None, *, keepdims=False):
    """The index of the first least element that is not NaN."""
    return _locate_number(np.argmin, a, np.inf, axis, keepdims)


def nanargmax(a, axis=None, *, keepdims=False):
    """The index of the first greatest element that is not NaN."""
    return _locate_number(np.argmax, a, -np.inf, axis, keepdims)


def _of_numbers(statistic, shape, dtype, a, axis, keepdims, *options):
    """Applies a statistic, whose result has that shape, to each row without its NaNs."""
    samples = _sample_rows(a, axis)
    rows = np.reshape(samples, (_product_of(samples.shape[:-1]), samples.shape[-1]))
    found = p.allocate((*shape, len(rows)), dtype)
    for i, row in enumerate(rows):
        numbers = row[row == row]
        if len(numbers):
            found[..., i] = statistic(numbers, *options)
        else:
            found[..., i] = np.nan
    return _with_kept_axes(p.view(found, shape + samples.shape[:-1])[()], a, axis, keepdims)


def nanmedian(a, axis=None, *, keepdims=False):
    """The median of the elements that are not NaN."""
    return _of_numbers(np.median, (), np.result_type(np.asarray(a), 1.0), a, axis, keepdims)


def nanquantile(a, q, axis=None, *, keepdims=False):
    """The quantiles of the elements that are not NaN."""
    q = _operand(q)
    for fraction in _flattened(q):
        _ranks_beside(fraction, 0)  # A bad one is an error even where there are no numbers.
    dtype = np.result_type(np.asarray(a), q)
    return _of_numbers(np.quantile, np.shape(q), dtype, a, axis, keepdims, q)


def nanpercentile(a, q, axis=None, *, keepdims=False):
    """The percentiles of the elements that are not NaN."""
    return nanquantile(a, _operand(q) / 100, axis, keepdims=keepdims)

"""Sorting. Elements become unsigned keys in the same order, which the runtime sorts."""

import numpy as np

from jibe import primitives as p
from ops.numpy.joining import _each
from ops.numpy.reshaping import _flattened
from ops.numpy.searching import _nan_class
from ops.numpy.views import _product_of, _unless_single


def _key_type(dtype):
    return np.uint64 if dtype.itemsize == 8 else np.uint32


def _top_bit(key):
    return key.dtype.type(1) << (8 * key.itemsize - 1)


def _sort_key(number):
    if number.dtype.kind != "f":
        key = p.cast(number, _key_type(number.dtype))
        return key ^ _top_bit(key) if number.dtype.kind == "i" else key
    bits = p.bitcast(number, _key_type(number.dtype))
    # A NaN of either sign goes last.
    is_low = (bits >= _top_bit(bits)) & (number == number)
    return ~bits if is_low else bits | _top_bit(bits)


def _keyed_number(key, dtype):
    if dtype.kind != "f":
        return p.cast(key ^ _top_bit(key) if dtype.kind == "i" else key, dtype)
    return p.bitcast(key ^ _top_bit(key) if key >= _top_bit(key) else ~key, dtype)


def _order_key(number):
    """A key that is the same for numbers that tie: both zeros, and all NaNs."""
    if number.dtype.kind == "f":
        number = number + 0.0 if number == number else number.dtype.type(np.nan)
    return np.uint64(_sort_key(number))


def _as_rows(a):
    return p.view(a, (_product_of(a.shape[:-1]) if a.size else 0, a.shape[-1]))


def _order_of_rows(a):
    if a.dtype.kind == "c":
        return _order_by_last((a.imag, a.real, p.map(_nan_class, a)))
    order = p.allocate(a.shape, np.int64)
    p.runtime("argsort", _as_rows(np.copy(p.map(_order_key, a), "C")), _as_rows(order))
    return order


def _order_by_last(keys):
    """Sorting is stable, so each key only breaks the ties of those after it."""
    order = _order_of_rows(keys[0])
    for key in keys[1:]:
        order = np.take_along_axis(order, _order_of_rows(np.take_along_axis(key, order)))
    return order


def _sorted_rows(a, ranks=None):
    """Given `ranks`, a start and a stop, only those elements and the last are in their places."""
    if a.dtype.kind == "c":
        return np.take_along_axis(a, _order_of_rows(a))
    keys = np.copy(p.map(_sort_key, a), "C")
    start, stop = (0, a.shape[-1]) if ranks is None else ranks
    p.runtime("sort", _as_rows(keys), np.int64(start), np.int64(stop))
    if a.dtype == keys.dtype:
        return keys
    same_width = a.itemsize == keys.itemsize
    result = p.view(keys, a.shape, None, 0, a.dtype) if same_width else p.allocate(a.shape, a.dtype)
    result[...] = p.map(_keyed_number, keys, a.dtype)
    return result


def _sort_along(function, a, axis, kind, *options):
    if kind not in (None, "quicksort", "mergesort", "heapsort", "stable"):
        p.refuse("'{}' is not a kind of sort", kind)
    if axis is None:
        return function(_flattened(a), *options)
    return np.moveaxis(function(np.moveaxis(np.asarray(a), axis, -1), *options), -1, axis)


def _stably_sorted_rows(a):
    """Equal floats can differ in sign, which shows whether they kept their order."""
    return np.take_along_axis(a, _order_of_rows(a)) if a.dtype.kind == "f" else _sorted_rows(a)


def sort(a, axis=-1, kind=None, *, stable=None):
    """A copy in rising order along an axis, with NaNs last."""
    is_stable = p.constant(stable, "stable") or kind in ("stable", "mergesort")
    return _sort_along(_stably_sorted_rows if is_stable else _sorted_rows, a, axis, kind)


def _method_sort(a, axis=-1, kind=None, *, stable=None):
    a[...] = sort(a, int(axis), kind, stable=stable)


def argsort(a, axis=-1, kind=None, *, stable=None):
    """The indices that would sort `a` along an axis. Equal elements keep their order."""
    return _sort_along(_order_of_rows, np.atleast_1d(a), axis, kind)


def lexsort(keys, axis=-1):
    """The indices that would sort by the last of a tuple of arrays, then by the one before."""
    if p.kind(keys) != "tuple":
        p.refuse("lexsort takes a tuple or a list display of arrays, not {}", keys)
    keys = _each(np.moveaxis, _each(np.asarray, keys), axis, -1)
    for key in keys:
        if key.shape != keys[0].shape:
            raise ValueError("all the keys must have the same shape")
    return np.moveaxis(_order_by_last(keys), -1, axis)


def _ties(left, right):
    return (left == right) | ((left != left) & (right != right))


def unique(ar, return_index=False, return_inverse=False, return_counts=False):
    """The distinct elements in order. If asked: where each first is, which one each element is, and
    how often each occurs."""
    elements = p.store(_flattened(ar))
    return_index, return_inverse = p.constant((return_index, return_inverse), "what to return")
    if return_index or return_inverse:
        order = argsort(elements)
        rising = elements[order]
    else:
        rising = sort(elements)
    is_first = np.ones(len(rising), np.bool_)
    is_first[1:] = ~p.map(_ties, rising[1:], rising[:-1])
    results = (rising[is_first],)
    if return_index:
        results += (order[is_first],)
    if return_inverse:
        inverse = p.allocate(order.shape, order.dtype)
        inverse[order] = np.cumsum(is_first) - 1
        results += (p.view(inverse, np.shape(ar)),)
    if p.constant(return_counts, "return_counts"):
        results += (np.diff(np.append(np.flatnonzero(is_first), len(rising))),)
    return _unless_single(results)

"""Finding elements: those that are not zero, and places in a sorted array."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.making import _in_c_order
from ops.numpy.ranges import _counting
from ops.numpy.reshaping import _flattened


@jit(boundscheck=False)
def _keep_where(kept, place, mask, elements, start, stop):
    """Writes every element and moves on past those wanted, so no branch can be mispredicted."""
    for i in range(start, stop):
        if place == len(kept):  # Another thread has changed the mask since it was counted.
            break
        kept[place] = elements[i]
        place += mask[i]
    return place


@jit(boundscheck=False)
def _busy_words(words, most):
    """Listing them first lets the cache misses of their elements overlap."""
    busy = p.allocate(most + 1, np.int64)
    is_busy, positions = p.fuse(words != 0), p.fuse(_counting(len(words)))
    return busy[: _keep_where(busy, np.int64(0), is_busy, positions, 0, len(words))]


@jit(boundscheck=False)
def _compress(mask, elements):
    """The elements of a vector where `mask` is true."""
    mask, elements = _in_c_order(mask), p.fuse(elements)
    count = np.count_nonzero(mask)
    kept = p.allocate(count + 1, elements.dtype)
    # A sparse mask is skipped through eight elements at a time.
    is_sparse = count * 20 < len(mask)
    words = p.view(mask, len(mask) // 8 if is_sparse else 0, None, 0, np.uint64)
    place = np.int64(0)
    if is_sparse and count:
        for i in _busy_words(words, count):
            place = _keep_where(kept, place, mask, elements, 8 * i, 8 * i + 8)
    place = _keep_where(kept, place, mask, elements, 8 * len(words), len(mask))
    return kept[: p.minimum(place, count)]


def flatnonzero(a):
    """The positions in the flattened array of the elements that are not zero."""
    a = np.asarray(a)
    return _compress(_flattened(a if a.dtype == np.bool_ else a != 0), _counting(a.size))


@jit(boundscheck=False)
def _split_positions(positions, length):
    """Divides rising positions by `length`, and leaves the remainders in their place."""
    quotients = p.allocate(positions.shape, positions.dtype)
    quotient = start = np.int64(0)
    for i in range(len(positions)):
        while positions[i] - start >= length:
            quotient, start = quotient + 1, start + length
        quotients[i] = quotient
        positions[i] -= start
    return quotients


def nonzero(a):
    """For each axis, the indices of the elements that are not zero."""
    if np.ndim(a) == 0:
        raise ValueError("nonzero needs an array of at least 1 dimension")
    indices = (flatnonzero(a),)
    for length in np.shape(a)[:0:-1]:
        indices = (_split_positions(indices[0], length), *indices)
    return indices


def argwhere(a):
    """A row of indices for each element that is not zero."""
    return np.column_stack(nonzero(a))


def compress(condition, a, axis=None):
    """The slices along an axis for which a vector is true."""
    if np.ndim(condition) != 1:
        raise ValueError("the condition must be a vector")
    return np.take(a, flatnonzero(condition), axis)


def extract(condition, arr):
    """The elements for which `condition` is true, with both flattened."""
    return compress(_flattened(condition), arr)


def trim_zeros(filt, trim="fb"):
    """A view of a vector without the zeros at its front ("f"), its back ("b") or both."""
    if p.kind(filt) != "array" or filt.ndim != 1:
        p.refuse("trim_zeros takes an array of 1 dimension, not {}", filt)
    if trim not in ("fb", "bf", "f", "b", "FB", "BF", "F", "B"):
        raise ValueError("trim must be 'f', 'b' or 'fb'")
    start, stop = 0, len(filt)
    while trim not in ("b", "B") and start < stop and filt[start] == 0:
        start += 1
    while trim not in ("f", "F") and start < stop and filt[stop - 1] == 0:
        stop -= 1
    return filt[start:stop]


def _comes_before(left, right):
    """The order of `sort`, in which NaN is the greatest."""
    kind = np.result_type(left, right).kind
    if kind == "c":
        if _nan_class(left) != _nan_class(right):
            return _nan_class(left) < _nan_class(right)
        if _comes_before(right.real, left.real):
            return False
        return _comes_before(left.real, right.real) or _comes_before(left.imag, right.imag)
    if kind == "f":
        return bool((left < right) | ((right != right) & (left == left)))
    return bool(left < right)


def _nan_class(number):
    return 2 * (number.real != number.real) + (number.imag != number.imag)


@jit(boundscheck=False)
def _goes_after(a, position, sought, side):
    if side == "left":
        return _comes_before(a[position], sought)
    return not _comes_before(sought, a[position])


def _place_in(a, sought, side):
    place, length = np.int64(0), len(a)
    while length > 0:
        half = (length + 1) >> 1
        place += half * _goes_after(a, place + half - 1, sought, side)
        length -= half
    return place


@jit(boundscheck=False)
def _places_in(a, sought, side):
    """Halves the ranges of a block of searches in step, so that their loads overlap."""
    places = p.allocate(len(sought), np.int64, True)
    for first in range(0, len(sought), 256):
        starts, block = places[first : first + 256], sought[first : first + 256]
        length = len(a)
        while length > 0:
            half = (length + 1) >> 1
            for i in p.lanes(len(starts)):
                starts[i] += half * _goes_after(a, starts[i] + half - 1, block[i], side)
            length -= half
    return places


def searchsorted(a, v, side="left", sorter=None):
    """Where each of `v` would go in the sorted vector `a`."""
    if side not in ("left", "right"):
        p.refuse("side must be 'left' or 'right'")
    if np.ndim(a) != 1:
        raise ValueError("searchsorted needs a sorted array of 1 dimension")
    a = p.store(np.asarray(a) if sorter is None else np.take(a, sorter))
    if np.ndim(v) == 0:
        # NumPy makes an array of a Python number first, so it is not rounded to the type of `a`.
        return _place_in(a, p.cast(v if p.kind(v) == "scalar" else v[()], np.result_type(v)), side)
    return p.view(_places_in(a, p.store(_flattened(v)), side), np.shape(v))


def digitize(x, bins, right=False):
    """The number of the bin that each element is in, for rising or falling edges."""
    bins = np.asarray(bins)
    side = "left" if p.constant(right, "right") else "right"
    falls = len(bins) > 0 and bins[0] > bins[-1]
    rising = bins[:: -1 if falls else 1]
    _check_rising(rising)
    places = searchsorted(rising, x, side)
    return len(bins) - places if falls else places


def _check_rising(edges):
    for i in range(1, len(edges)):
        if edges[i] < edges[i - 1]:
            raise ValueError("the edges of the bins must be in order")


def _among_few(elements, known):
    found = np.zeros(len(elements), np.bool_)
    for start in range(0, len(elements), 4096):
        for each in known:
            found[start : start + 4096] |= elements[start : start + 4096] == each
    return found


def _among_dense(elements, known, least, greatest):
    """For integers that lie close together. The table's last entry stands for all outside it."""
    table = np.zeros(greatest - least + 2, np.bool_)
    table[known - least] = True
    return table[np.where((least <= elements) & (elements <= greatest), elements - least, -1)]


def _among(elements, known):
    if len(known) <= 32:
        return _among_few(elements, known)
    if np.result_type(elements, known, np.int64) == np.int64:
        least, greatest = np.int64(known.min()), np.int64(known.max())
        if float(greatest) - float(least) < 8 * (len(elements) + len(known)):
            return _among_dense(elements, known, least, greatest)
    known = np.sort(known)
    return known[np.minimum(searchsorted(known, elements), len(known) - 1)] == elements


def isin(element, test_elements, assume_unique=False, invert=False):
    """Whether each element is among `test_elements`; with `invert`, whether it is not."""
    found = _among(p.store(_flattened(element)), p.store(_flattened(test_elements)))
    if invert:
        found ^= True
    return p.view(found, np.shape(element))

"""Counting elements into bins."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _wide_type
from ops.numpy.indexing import _integers
from ops.numpy.reshaping import _flattened
from ops.numpy.searching import _check_rising, _place_in


def _weights_for(a, weights):
    if weights is None:
        return None
    if np.shape(weights) != np.shape(a):
        raise ValueError("the weights must have the shape of the array")
    return p.store(_flattened(weights))


@jit(boundscheck=False)
def bincount(x, weights=None, minlength=0):
    """How often each whole number occurs, or the sum of its weights."""
    x = _integers(x, "the elements of bincount")
    if x.ndim != 1:
        raise ValueError("bincount takes an array of 1 dimension")
    weights = _weights_for(x, weights)
    least, greatest = np.int64(0), np.int64(-1)
    for i in p.lanes(len(x)):
        least = p.minimum(least, p.cast(x[i], np.int64))
        greatest = p.maximum(greatest, p.cast(x[i], np.int64))
    if least < 0 or minlength < 0:
        raise ValueError("the elements and minlength of bincount must not be negative")
    length = max(int(greatest) + 1, int(minlength))
    counts = np.zeros(length, np.int64 if weights is None else np.float64)
    for i in range(len(x)):
        found = p.cast(x[i], np.int64)
        if p.cast(found, np.uint64) >= p.cast(length, np.uint64):
            break  # Another thread has changed it.
        counts[found] += 1 if weights is None else weights[i]
    return counts


def _even_edges(a, bins, limits):
    if bins < 1:
        raise ValueError("the number of bins must be positive")
    if limits is not None:
        first, last = limits
    elif len(a):
        first, last = a.min(), a.max()
    else:
        first, last = a.dtype.type(0), a.dtype.type(1)
    dtype = np.result_type(first, last, a, 1.0)
    if not (np.isfinite(first) and np.isfinite(last) and first <= last):
        raise ValueError("the range of a histogram must be finite and in order")
    margin = 0.5 if first == last else 0.0
    edges = p.store(np.linspace(first - margin, last + margin, int(bins) + 1, dtype=dtype))
    if (edges[:-1] >= edges[1:]).any():
        raise ValueError("there are too many bins for the range of the data")
    return edges


@jit(boundscheck=False)
def _even_bin(edges, element, scale):
    """Arithmetic finds the bin to within rounding, and the edges settle it."""
    last = len(edges) - 2
    found = p.minimum(p.maximum(p.cast((element - edges[0]) * scale, np.int64), 0), last)
    while element < edges[found]:
        found -= 1
    while found < last and element >= edges[found + 1]:
        found += 1
    return found


@jit(boundscheck=False)
def histogram(a, bins=10, range=None, density=None, weights=None):
    """The count in each of some equal bins or between given edges, and the edges."""
    if p.kind(bins) == "string" or _is_complex(np.asarray(a)):
        p.refuse("histogram takes real numbers, and a number of bins or their edges")
    weights = _weights_for(a, weights)
    a = p.store(_flattened(a))
    if np.ndim(bins) == 0:
        edges = _even_edges(a, bins, range)
        scale = bins / (np.float64(edges[-1]) - edges[0])
    else:
        edges = p.store(np.asarray(bins))
        if edges.ndim != 1 or len(edges) < 2:
            raise ValueError("the edges must be a vector of at least two numbers")
        _check_rising(edges)
    counts = np.zeros(len(edges) - 1, np.int64 if weights is None else _wide_type(weights.dtype))
    first, last = edges[0], edges[-1]
    for i, element in enumerate(a):
        if first <= element <= last:
            if np.ndim(bins) == 0:
                found = _even_bin(edges, element, scale)
            else:
                found = _place_in(edges[1:-1], element, "right")
            counts[found] += 1 if weights is None else weights[i]
    counts = counts if weights is None else np.asarray(counts, weights.dtype)
    if p.constant(density, "density"):
        return counts / np.astype(np.diff(edges), np.float64) / counts.sum(), edges
    return counts, edges

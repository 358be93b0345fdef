"""Evenly spaced numbers, and grids of them. All are lazy, so they fuse with what reads them."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _is_inexact
from ops.numpy.joining import _each
from ops.numpy.views import _as_tuple


def _counting(count):
    return p.indices((count,), 0)


def _is_whole(number):
    return not _is_inexact(number)


def _range_length(start, stop, step):
    if step == 0:
        raise ZeroDivisionError("the step of arange cannot be zero")
    if _is_whole(start) and _is_whole(stop) and _is_whole(step):
        return len(range(start, stop, step))
    length = p.math("ceil", float(p.operate("/", stop - start, step)))
    if not abs(length) < 2.0**62:
        raise ValueError("the length of this arange is too large or not a number")
    if length == 0 and stop != start and (stop > start) == (step > 0):
        return 1  # The quotient underflowed.
    return max(int(length), 0)


def _range_element(position, first, step):
    return first + p.cast(position, first.dtype) * step


def arange(start, stop=None, step=1, dtype=None):
    """The numbers from `start` up to but not including `stop`, `step` apart."""
    if stop is None:
        return arange(0, start, step, dtype)
    if dtype is None:
        dtype = np.result_type(np.int64, start, stop, step)
    positions = _counting(_range_length(start, stop, step))
    first = p.cast(start, dtype)
    if _is_whole(start) and _is_whole(step) and _is_whole(first):
        return p.map(_range_element, positions, first, p.cast(step, dtype))
    return p.map(_range_element, positions, first, p.cast(start + step, dtype) - first)


def _spaced_element(position, first, step, last, last_position):
    return last if position == last_position else _range_element(position, first, step)


def linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None):
    """`num` evenly spaced numbers from `start` to `stop`."""
    if p.kind(start) != "scalar" or p.kind(stop) != "scalar":
        p.refuse("the ends of linspace must be numbers, not {} and {}", start, stop)
    if num < 0:
        p.fail(ValueError, "the number of samples, {}, must not be negative", num)
    exact = np.result_type(start, stop, 1.0)
    first, last = p.cast(start, exact), p.cast(stop, exact)
    gaps = int(num) - 1 if endpoint else int(num)
    step = (last - first) / max(gaps, 1)
    spaced = p.map(_spaced_element, _counting(num), first, step, last, max(gaps, 1))
    if dtype is not None:
        rounds = np.dtype(dtype).kind in "iu"
        spaced = np.astype(np.floor(spaced) if rounds else spaced, dtype)
    if p.constant(retstep, "retstep"):
        return spaced, step if gaps > 0 else step * np.nan
    return spaced


def logspace(start, stop, num=50, endpoint=True, base=10.0, dtype=None):
    """`base` to the power of `num` evenly spaced numbers."""
    return np.asarray(base ** linspace(start, stop, num, endpoint), dtype)


def geomspace(start, stop, num=50, endpoint=True, dtype=None):
    """`num` numbers from `start` to `stop`, each a constant multiple of the one before."""
    if p.kind(start) != "scalar" or p.kind(stop) != "scalar":
        p.refuse("the ends of geomspace must be numbers, not {} and {}", start, stop)
    if start == 0 or stop == 0:
        raise ValueError("a geometric sequence cannot include zero")
    exact = np.result_type(start, stop, np.float64, np.float64 if dtype is None else dtype)
    sign = np.sign(p.cast(start, exact))
    first, last = p.cast(start, exact) / sign, p.cast(stop, exact) / sign
    spaced = p.store(logspace(np.log10(first), np.log10(last), num, endpoint))
    if endpoint:
        spaced[-1:] = last
    spaced[:1] = first
    return np.asarray(spaced * sign, dtype)


def meshgrid(*coordinates, copy=True, sparse=False, indexing="xy"):
    """For each vector of coordinates, its values over the grid that they all span."""
    if indexing not in ("xy", "ij"):
        p.refuse("indexing must be 'xy' or 'ij'")
    count = len(coordinates)
    lines = ()
    for position, vector in enumerate(coordinates):
        axis = 1 - position if indexing == "xy" and count > 1 and position < 2 else position
        line = vector if np.ndim(vector) == 1 else np.ravel(vector)
        lines += (np.asarray(line)[(None,) * axis + (...,) + (None,) * (count - axis - 1)],)
    grids = ()
    for line in lines:
        if not p.constant(sparse, "sparse"):
            line = p.broadcast(line, p.common_shape(*lines))
        grids += (np.astype(line, line.dtype, copy=copy),)
    return grids


def _grid_bounds(part):
    if p.kind(part) != "slice" or part.stop is None:
        p.refuse("a grid is indexed by slices that have a stop, not by {}", part)
    return 0 if part.start is None else part.start, part.stop, 1 if part.step is None else part.step


def _grid_line(bounds, dtype):
    """A complex step is a number of points, the last of which is at the stop."""
    start, stop, step = bounds
    if _is_complex(step):
        count = int(abs(step))
        step = (stop - start) / max(count - 1, 1)
    else:
        count = _range_length(start, stop, step)
    return p.map(_range_element, _counting(count), p.cast(start, dtype), p.cast(step, dtype))


def _grid_lines(index):
    parts, numbers = _each(_grid_bounds, _as_tuple(index)), ()
    for start, stop, step in parts:
        numbers += (start, stop, step.real)
    if p.kind(index) != "tuple" and not _is_complex(parts[0][2]):
        return (arange(*parts[0]),)
    return _each(_grid_line, parts, np.result_type(*numbers))


def _read_ogrid(index):
    lines = meshgrid(*_grid_lines(index), sparse=True, indexing="ij")
    return lines if p.kind(index) == "tuple" else lines[0]


def _read_mgrid(index):
    grids = meshgrid(*_grid_lines(index), indexing="ij")
    return np.stack(grids) if p.kind(index) == "tuple" else grids[0]

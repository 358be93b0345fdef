"""Between arrays and what is iterated or lies in a buffer."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.records import _typed_view
from ops.numpy.joining import _each


def fromiter(iter, dtype, count=-1):
    """A vector of the first `count` items of anything iterable, or of all."""
    return _vector_of_items(iter, np.dtype(dtype), count)


def _encoded__numpy__fromiter(iter, dtype, count=-1):
    return _vector_of_items(iter, np.dtype(dtype), count)


def _vector_of_items(items, dtype, count):
    made, filled = np.empty(16 if count < 0 else count, dtype), 0
    if count != 0:
        for item in items:
            if filled == len(made):
                longer = np.empty(2 * filled, dtype)
                longer[:filled] = made
                made = longer
            made[filled] = item
            filled += 1
            if filled == count:
                break
    if filled < count:
        p.fail(ValueError, "iterator too short: expected {} but got {} items", count, filled)
    return made if filled == len(made) else made[:filled].copy()


def frombuffer(buffer, dtype=float, count=-1, offset=0):
    """A vector over the memory of bytes, a buffer or a contiguous array, from a byte offset."""
    return _vector_over(buffer, np.dtype(dtype), count, offset)


def _encoded__numpy__frombuffer(buffer, dtype=float, count=-1, offset=0):
    return _vector_over(buffer, np.dtype(dtype), count, offset)


def _vector_over(buffer, dtype, count, offset):
    if p.kind(buffer) == "bytes":
        memory = buffer.units
    elif p.kind(buffer) == "encoded":
        memory = buffer.data
    else:
        memory = np.asarray(buffer) if p.kind(buffer) == "other" else buffer
    if p.kind(memory) != "array" or p.kind(count) != "scalar" or p.kind(offset) != "scalar":
        p.refuse("frombuffer takes bytes, a buffer or an array, and integers, not {}", buffer)
    memory, count, offset = p.store(memory), int(count), int(offset)
    if memory.size and not p.is_contiguous(memory):
        raise ValueError("the buffer is not contiguous")
    if not 0 <= offset <= memory.nbytes:
        raise ValueError("offset must be non-negative and no greater than the buffer's length")
    room, rest = divmod(memory.nbytes - offset, dtype.itemsize)
    if count < 0 and rest:
        raise ValueError("buffer size must be a multiple of element size")
    if count > room:
        raise ValueError("buffer is smaller than requested size")
    return _typed_view(memory, (room if count < 0 else count,), (dtype.itemsize,), offset, dtype)


def _steps_of(a):
    """NumPy leaves an axis of one element out of its choice of order."""
    steps = np.zeros(a.ndim, np.int64)
    for axis in tuple(range(a.ndim)):
        steps[axis] = a.strides[axis] if a.shape[axis] > 1 else 0
    return steps


def _axes_by_step(steps):
    """Fastest first. An axis passes another if its step is less in every array that has both."""
    axes = np.arange(steps.shape[1] - 1, -1, -1)
    for i in range(1, len(axes)):
        moved, place = axes[i], i
        for j in range(i - 1, -1, -1):
            own, other = np.abs(steps[:, moved]), np.abs(steps[:, axes[j]])
            counts = (own != 0) & (other != 0)
            if np.any(counts & (other <= own)):
                break
            place = j if np.any(counts) else place
        axes[place + 1 : i + 1] = axes[place:i]
        axes[place] = moved
    return axes


def _in_memory_order(views):
    """Views whose C order is the order in which NumPy walks the memory of all of them."""
    steps = np.stack(_each(_steps_of, views))
    axes = _axes_by_step(steps)[::-1]
    is_reversed = np.all(steps <= 0, 0)
    is_reversed &= np.any(steps < 0, 0)
    ordered = ()
    for a in views:
        shape, strides, offset = (), (), 0
        for position in tuple(range(a.ndim)):
            length, stride = a.shape[axes[position]], a.strides[axes[position]]
            if is_reversed[axes[position]]:
                offset, stride = offset + (length - 1) * stride, -stride
            shape, strides = (*shape, length), (*strides, stride)
        ordered += (p.view(a, shape, strides, offset),)
    return ordered


def _elements_together(operands, order, is_writable):
    is_several = p.kind(operands) == "tuple"
    arrays = _each(np.asarray, operands if is_several else (operands,))
    shape, views = p.common_shape(*arrays), ()
    for a in arrays:
        view = p.broadcast(p.store(a), shape)
        views += (view if is_writable else p.readonly(view),)
    if order not in ("C", "F", "K"):
        p.refuse("order must be 'C', 'F' or 'K'")
    if order == "F":
        views = _each(np.transpose, views)
    elif order == "K" and len(shape):
        views = _in_memory_order(views)
    return _element_views(views, is_several and len(views) > 1)


def _element_views(views, as_tuples):
    for index in np.ndindex(views[0].shape):
        elements = ()
        for view in views:
            elements += (view[(*index, ...)],)
        yield elements if as_tuples else elements[0]


def _numpy_nditer(op, flags=(), op_flags=("readonly",), *, order="K"):
    if (
        tuple(flags) not in ((), ("zerosize_ok",))
        or len(op_flags) != 1
        or p.kind(op_flags[0]) != "string"
    ):
        p.refuse("nditer takes the flag 'zerosize_ok', and one of op_flags for all the operands")
    if op_flags[0] not in ("readonly", "readwrite", "writeonly"):
        p.refuse("nditer takes the op_flags 'readonly', 'readwrite' and 'writeonly'")
    if p.kind(op) == "list":
        p.refuse("nditer takes an array, or a tuple or list display of them")
    arrays = _each(np.asarray, op if p.kind(op) == "tuple" else (op,))
    shape = p.common_shape(*arrays)
    if 0 in shape and len(flags) == 0:
        raise ValueError("iteration of zero-sized operands is not enabled")
    for a in arrays:
        if op_flags[0] != "readonly" and a.shape != shape:
            raise ValueError("an operand that is written cannot be broadcast")
    return _elements_together(arrays, order, op_flags[0] != "readonly")


def _numba_numpy_nditer(op):
    return _elements_together(op, "K", True)

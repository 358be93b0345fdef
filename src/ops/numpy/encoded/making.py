"""Making and copying arrays of encoded types."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.conversions import _converted, _stored_type
from ops.numpy.encoded.dates import _unit_of
from ops.numpy.encoded.encodings import _encoded, _family, _is_time
from ops.numpy.encoded.records import _as_words, _from_words, _holder_of, _store_in_fields
from ops.numpy.making import _allocate, _is_fortran
from ops.numpy.views import _as_tuple


def _allocate_encoded(shape, dtype, order, zeroed):
    if _family(dtype) == "plain":
        return _allocate(shape, dtype, order, zeroed)
    if _family(dtype) == "text":
        p.refuse("kernels have no arrays of {}", dtype)
    if _family(dtype) != "record":
        return _encoded(_allocate(shape, _holder_of(dtype), order, zeroed), dtype.element)
    shape = _as_tuple(shape)
    if _is_fortran(order):
        return _allocate_encoded(shape[::-1], dtype, "C", zeroed).T
    return _encoded(p.allocate((*shape, dtype.itemsize), np.uint8, zeroed), dtype.element)


def _encoded__numpy__zeros(shape, dtype, order="C"):
    if _family(dtype) == "record" and len(_as_tuple(shape)) == 0:
        p.refuse("an array of records needs an axis in a kernel; write np.zeros(1, dtype)[0]")
    return _allocate_encoded(shape, dtype, order, True)


def _encoded__numpy__empty(shape, dtype, order="C"):
    # Nothing writes to the gaps between fields, so a new array of records is always zeroed.
    if _family(dtype) == "record" or not p.is_trusted():
        return _encoded__numpy__zeros(shape, dtype, order)
    return _allocate_encoded(shape, dtype, order, False)


def _encoded__numpy__full(shape, fill_value, dtype=None, order="C"):
    made = np.empty(shape, fill_value.dtype if dtype is None else dtype, order)
    if _family(made) == "record" and p.kind(fill_value) == "tuple":
        p.refuse("np.full spreads a tuple along the last axis; assign it with a[:] = ...")
    made[...] = fill_value
    return made


def _encoded__numpy__ones(shape, dtype, order="C"):
    return _encoded__numpy__full(shape, 1, dtype, order)


def _like(a, dtype, order, shape):
    """The shape, the type and the order for an array like `a`."""
    a = np.asarray(a)
    if order == "K":
        plain = a.data if p.kind(a) == "encoded" else a
        order = "F" if _family(a) != "record" and p.prefers_fortran(plain) else "C"
    return a.shape if shape is None else shape, a.dtype if dtype is None else dtype, order


def _encoded__numpy__empty_like(a, dtype=None, order="K", *, shape=None):
    return np.empty(*_like(a, dtype, order, shape))


def _encoded__numpy__zeros_like(a, dtype=None, order="K", *, shape=None):
    return np.zeros(*_like(a, dtype, order, shape))


def _encoded__numpy__ones_like(a, dtype=None, order="K", *, shape=None):
    return np.ones(*_like(a, dtype, order, shape))


def _encoded__numpy__full_like(a, fill_value, dtype=None, order="K", *, shape=None):
    shape, dtype, order = _like(a, dtype, order, shape)
    return np.full(shape, fill_value, dtype, order)


def _encoded__numpy__copy(a, order="K"):
    a = np.asarray(a)
    if _family(a) != "record":
        return _encoded(np.copy(a.data, order), a.element)
    if order == "F":
        return _encoded__numpy__copy(a.T).T
    return _from_words(np.copy(_as_words(a), "C"), a.dtype)


def _encoded__numpy__astype(a, dtype, order="K", *, copy=True):
    if a.dtype == dtype and not p.constant(copy, "copy"):
        return np.asarray(a, None, order)
    if _family(dtype) == "record":
        made = _allocate_encoded(a.shape, dtype, "C" if order == "K" else order, True)
        _store_in_fields(made, (), a)
        return made
    changed = _converted(a, dtype)
    if p.kind(a.data if p.kind(a) == "encoded" else a) == "scalar":
        return changed
    if p.kind(changed) != "encoded":
        return np.astype(np.asarray(changed), dtype, order)
    return _encoded(np.astype(np.asarray(changed.data), changed.data.dtype, order), changed.element)


def _holds_items(items, dtype):
    """Whether it is an axis of the array that it is made into. A tuple may be a record instead."""
    return (
        isinstance(items, list)
        or p.kind(items) == "range"
        or (p.kind(items) == "tuple" and _family(dtype) != "record")
    )


def _shape_of_items(items, dtype):
    if not _holds_items(items, dtype):
        return items.shape if p.kind(items) in ("array", "encoded") else ()
    if p.kind(items) == "tuple" and len(items) == 0:
        return (0,)
    if p.kind(items) == "tuple":
        return (len(items), *_shape_of_items(items[0], dtype))
    if p.kind(items) == "range" or not p.holds_items(items.items):
        return (len(items),)
    sample = p.sample_item(items.items)
    is_row = _holds_items(sample, dtype) or (isinstance(sample, np.ndarray) and sample.ndim > 0)
    if is_row and len(items) == 0:
        raise ValueError("an empty list of rows has no shape in a kernel; test for it first")
    return (len(items), *_shape_of_items(items[0], dtype)) if is_row else (len(items),)


def _fill_encoded(made, items):
    if not _holds_items(items, made.dtype):
        if _shape_of_items(items, made.dtype) != made.shape:
            raise ValueError("the rows of an array must all have one length")
        made[...] = items
    elif made.ndim == 0 or len(items) != len(made):
        raise ValueError("the rows of an array must all have one length")
    else:
        for i, item in enumerate(items):
            if made.ndim > 1:
                _fill_encoded(made[i], item)
            elif _holds_items(item, made.dtype):
                raise ValueError("the rows of an array must all have one length")
            else:
                made[i] = item


def _encoded__numpy__array(items, dtype=None, *, order="K"):
    if p.kind(items) not in ("tuple", "range", "list"):
        if p.kind(items) not in ("array", "encoded"):
            return np.asarray(_converted(items, dtype))
        return np.astype(np.asarray(items), items.dtype if dtype is None else dtype, order)
    if dtype is None or (_is_time(dtype) and not _unit_of(dtype)):
        dtype = _stored_type(items, dtype)
    made = np.empty(_shape_of_items(items, dtype), dtype, "C" if order == "K" else order)
    _fill_encoded(made, items)
    return made


def _encoded__numpy__asarray(a, dtype=None, order="K"):
    if p.kind(a) != "encoded" or (dtype is not None and a.dtype != dtype):
        return _encoded__numpy__array(a, dtype, order=order)
    if _family(a) != "record":
        return _encoded(np.asarray(a.data, None, order), a.element)
    if order == "F":
        return _encoded__numpy__asarray(a.T, None, "C").T
    return a if order == "K" else _from_words(np.ascontiguousarray(_as_words(a)), a.dtype)


def _encoded__numpy__ascontiguousarray(a, dtype=None):
    return np.atleast_1d(np.asarray(a, dtype, "C"))


def _encoded__numpy__asfortranarray(a, dtype=None):
    return np.atleast_1d(np.asarray(a, dtype, "F"))


def _list_as_encoded(items, sample):
    """`sample` has the type of the items."""
    return (
        np.fromiter(items, sample.dtype, len(items))
        if sample.ndim == 0
        else np.array(items, sample.dtype)
    )

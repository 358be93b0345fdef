"""Structured arrays. A field is a strided view of the records' bytes, and so a plain array."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.encodings import _encoded, _family, _is_one_element


def _holder_of(dtype):
    """The plain type that holds one of these, or each byte of it."""
    if _family(dtype) in ("plain", "record"):
        return dtype if _family(dtype) == "plain" else np.uint8
    return np.uint16 if _family(dtype) == "float16" else np.int64


def _typed_view(memory, shape, strides, offset, dtype):
    """`p.view`, for any data type."""
    if _family(dtype) == "record":
        shape, strides = (*shape, dtype.itemsize), (*strides, 1)
    data = p.view(memory, shape, strides, offset, _holder_of(dtype))
    return data if _family(dtype) == "plain" else _encoded(data, dtype.element)


def _field_view(records, key):
    """An array with the records' axes, and then the field's own."""
    found = p.field(records.element, key)
    if found is None and p.kind(key) == "scalar":
        p.fail(IndexError, "the record has no field {}", key)
    if found is None:
        p.fail(ValueError, "no field of name {}", key)
    dtype, shape, offset = found
    if _family(dtype) == "text":
        p.refuse("a kernel cannot use the field {}, which holds text or raw bytes", key)
    strides, step = (), dtype.itemsize
    for length in shape[::-1]:
        strides, step = (step, *strides), step * length
    data = records.data
    return _typed_view(data, data.shape[:-1] + shape, data.strides[:-1] + strides, offset, dtype)


def _field_key(records, index):
    """The name or the position of the field that an index picks, or None."""
    if p.kind(index) in ("string", "str") or (
        _is_one_element(records) and p.kind(index) == "scalar"
    ):
        return p.constant(index, "which field is meant")
    if p.kind(index) == "tuple" and len(index) and isinstance(index[0], str):
        p.refuse("a kernel picks one field at a time; pick several before the call")
    if _is_one_element(records):
        p.refuse("a record is indexed by a field's name or position, not by {}", index)
    return None


def _read_field(records, key):
    field = _field_view(records, key)
    return field[()] if field.ndim == 0 and _family(field) != "record" else field


def _over_leading_axes(index, kept):
    """The index that leaves that many last axes whole."""
    items = index if isinstance(index, tuple) else (index,)
    has_ellipsis = False
    for item in items:
        has_ellipsis = has_ellipsis or p.kind(item) == "ellipsis"
    if kept and not has_ellipsis:
        items += (...,)
    return items + (slice(None),) * kept


def _as_words(records):
    """The bytes as the widest integers that fill a record, which are quicker to copy."""
    size, data = records.itemsize, records.data
    word = np.uint64 if size % 8 == 0 else np.uint32 if size % 4 == 0 else np.uint8
    shape, strides = (*data.shape[:-1], size // word.itemsize), (*data.strides[:-1], word.itemsize)
    return p.view(data, shape, strides, 0, word)


def _from_words(words, dtype):
    return _typed_view(words, words.shape[:-1], words.strides[:-1], 0, dtype)


def _read_records(records, index):
    key = _field_key(records, index)
    if key is not None:
        return _read_field(records, key)
    if p.kind(index) == "scalar":
        return _encoded(records.data[index], records.element)
    words = _as_words(records)[_over_leading_axes(index, 1)]
    # Indexing with arrays may put the axis of words anywhere in memory.
    if words.strides[-1] != words.itemsize and words.shape[-1] > 1:
        words = np.copy(words, "C")
    return _from_words(words, records.dtype)


def _write_records(records, index, value):
    """Field by field, as the gaps between fields may belong to another array."""
    key = _field_key(records, index)
    if key is not None:
        _store_in_field(records, key, (), value)
    else:
        _store_in_fields(records, index, value)


def _store_in_field(records, key, index, value):
    field = _field_view(records, key)
    index = _over_leading_axes(index, field.ndim - records.ndim)
    if _family(field) == "record":
        _store_in_fields(field, index, value)
    else:
        field[index] = value


def _store_in_fields(records, index, value):
    count = len(records.dtype.names)
    if isinstance(value, list):
        value = np.array(value, records.dtype)
    if _family(value) == "record":
        if len(value.dtype.names) != count:
            p.refuse("{} and {} differ in their numbers of fields", value.dtype, records.dtype)
        if value.dtype != records.dtype:
            value = np.copy(value)  # One field may overlap another of the target's.
    elif isinstance(value, tuple) and len(value) != count:
        p.fail(ValueError, "cannot assign {} values to a record of {} fields", len(value), count)
    elif p.kind(value) == "array":
        value = np.copy(value)
    for position in tuple(range(count)):
        if _family(value) == "record":
            _store_part_of_record(records, position, index, value)
        elif isinstance(value, tuple):
            _store_in_field(records, position, index, value[position])
        else:
            own_axes = len(p.field(records.element, position)[1]) * (p.kind(value) == "array")
            item = value[(...,) + (None,) * own_axes] if own_axes else value
            _store_in_field(records, position, index, item)


def _store_part_of_record(records, position, index, source):
    to_type, to_shape, to_offset = p.field(records.element, position)
    from_type, from_shape, from_offset = p.field(source.element, position)
    if to_shape != from_shape or (
        "text" in (_family(to_type), _family(from_type)) and to_type != from_type
    ):
        p.refuse("field {} of {} does not fit that of {}", position, source.dtype, records.dtype)
    if _family(to_type) != "text":
        _store_in_field(records, position, index, _field_view(source, position))
        return
    size = to_type.itemsize
    for length in to_shape:
        size *= length
    target = records.data[..., to_offset : to_offset + size]
    target[_over_leading_axes(index, 1)] = source.data[..., from_offset : from_offset + size]


def _records_equal(left, right):
    if _family(left) != _family(right) or left.dtype.names != right.dtype.names:
        p.refuse("{} and {} cannot be compared", left, right)
    same = True
    for name in left.dtype.names:
        own_axes = len(p.field(left.element, name)[1])
        agrees = _read_field(left, name) == _read_field(right, name)
        same = same & (np.all(agrees, tuple(range(-own_axes, 0))) if own_axes else agrees)
    return same


def _flat_records(records):
    return np.reshape(_as_words(records), (records.size, _as_words(records).shape[-1]))


def _first_bytes(records):
    """An array with the records' shape and strides, for functions that make views."""
    return records.data[..., 0]


def _records_at(first_bytes, dtype):
    return _typed_view(first_bytes, first_bytes.shape, first_bytes.strides, 0, dtype)

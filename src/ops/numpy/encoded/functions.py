"""NumPy's functions on encoded values. Most are the plain function, applied to what holds them.

A function that is neither listed here nor has a helper `_encoded__numpy__NAME` is refused.
"""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.conversions import _converted, _stored_type
from ops.numpy.encoded.encodings import _encoded, _family, _is_time
from ops.numpy.encoded.halves import _as_singles, _gives_halves, _singles_narrowed
from ops.numpy.encoded.records import (
    _as_words,
    _first_bytes,
    _flat_records,
    _from_words,
    _records_at,
    _records_equal,
)
from ops.numpy.encoded.times import (
    _clipped_times,
    _position_among_times,
    _time_ufunc,
    _total_duration,
)
from ops.numpy.joining import _each
from ops.numpy.views import _along, _as_tuple, _constant_axis, _product_of, _replaced

# For every type: those that give views, that pick elements, and that take them from several arrays.
_VIEWING = (
    " array_split atleast_1d atleast_2d atleast_3d broadcast_to diagonal expand_dims flip fliplr"
    " flipud hsplit matrix_transpose moveaxis rot90 split squeeze swapaxes transpose vsplit "
)
_PICKING = " compress delete extract flatten permutation repeat roll take take_along_axis tile "
_JOINING = " append column_stack concatenate dstack hstack stack vstack where "

# For float16 and times: those that need only an order, by where NaT must come in it.
_NAT_FIRST = " amin argmin fmax min minimum nanmax "
_NAT_LAST = " amax argmax argpartition argsort fmin max maximum nanmin partition sort unique "

# For float16: others whose result in float32, once rounded, is NumPy's. So is that of most ufuncs.
_ROUNDED = " all any array_equal clip count_nonzero flatnonzero mean nonzero searchsorted sum "
_NOT_ROUNDED = " float_power ldexp nextafter sinc spacing "
_OTHER_UFUNCS = " absolute frexp modf negative positive "

_OPERANDS = " a a1 a2 a_max a_min arr max min v values x y "
_UNSUPPORTED_OPTIONS = " dtype initial sorter "


def _is_listed(name, names):
    return " " + name + " " in names


def _store_result(result, out):
    """For `out=` and operators in place, which keep to one kind."""
    fits = _family(result) == _family(out) or (_family(out) == "float16" and not _is_time(result))
    if not fits and (_family(result) != "float16" or out.dtype.kind not in "fc"):
        p.refuse("the result, {}, cannot be stored in {}", result, out)
    out[...] = result
    return out


def _encoded_function(name, function, values, keywords, roles, is_ufunc):
    """`function(*values)`, where `roles` names the parameter that each of the values is for."""
    is_ufunc = is_ufunc or roles[0] == "x1" or _is_listed(name, _OTHER_UFUNCS)
    if "out" in roles:
        at = _position_of("out", roles)
        result = p.apply(function, _without(values, at), _without(keywords, at))
        return result if values[at] is None else _store_result(result, values[at])
    if name in ("eye", "identity", "linspace", "tri"):
        at = _position_of("dtype", roles)
        plain = p.apply(function, _replaced(values, at, np.float64), keywords)
        return np.astype(plain, values[at])
    places = _operand_places(name, values, roles, is_ufunc)
    operands = ()
    for at in places:
        operands += (_as_operand(values[at], name, is_ufunc),)

    def call(*replacements):
        changed = values
        for at, each in zip(places, replacements):  # noqa: B905
            changed = _replaced(changed, at, each)
        return p.apply(function, changed, keywords)

    sample = _first_encoded(operands)
    if _family(sample) == "float16" and _asks_for_wider_sum(name, values, roles):
        return call(_as_singles(sample, False))
    for value, role in zip(values, roles):  # noqa: B905
        if value is not None and _is_listed(role, _UNSUPPORTED_OPTIONS):
            p.refuse("np.{} takes no `{}` with these types in a kernel", name, role)
    result = None
    if sample is None:
        pass
    elif _is_listed(name, _VIEWING + _PICKING) and len(operands) == 1:
        result = _rearranged(name, call, np.asarray(operands[0]))
    elif _family(sample) == "record":
        result = _on_records(name, call, operands)
    elif _family(sample) == "float16" and _first_encoded(operands, True) is None:
        result = _on_halves(name, call, operands, is_ufunc)
    elif _is_listed(name, " cumsum mean sum ") and _family(sample) == "timedelta64":
        result = p.apply(_total_duration, (name, *values), (None, *keywords))
    elif name == "clip":
        result = p.apply(_clipped_times, values, keywords)
    elif name == "searchsorted":
        result = p.apply(_position_among_times, values, keywords)
    else:
        result = _on_times(name, call, operands, is_ufunc)
    if result is None:
        p.refuse(
            "np.{} does not take {} in a kernel; convert with astype, or pass a field", name, sample
        )
    return result


def _position_of(wanted, names):
    for position, name in enumerate(names):
        if name == wanted:
            return position


def _without(items, position):
    return items[:position] + items[position + 1 :]


def _operand_places(name, values, roles, is_ufunc):
    places = ()
    for at, role in enumerate(roles):
        is_first = at == 0 and role != "condition"
        if is_ufunc or is_first or _is_listed(role, _OPERANDS):
            places += (at,)
        elif _first_encoded(values[at]) is not None:
            p.refuse("np.{} does not take {} as its `{}` in a kernel", name, values[at], role)
    return places


def _as_operand(value, name, is_ufunc):
    """Only ufuncs and their like keep a Python number weak."""
    if _is_listed(name, _JOINING) and name not in ("append", "where"):
        return _each(np.asarray, value)
    keeps_numbers = is_ufunc or name in ("clip", "where", "searchsorted")
    if p.kind(value) in ("tuple", "list") or (p.kind(value) == "scalar" and not keeps_numbers):
        return np.asarray(value)
    if p.kind(value) in ("string", "str"):
        p.refuse("np.{} takes no text here; write a date as np.datetime64(...)", name)
    if p.kind(value) not in ("scalar", "array", "encoded", "none"):
        p.refuse("np.{} does not take {} in a kernel", name, value)
    return value


def _first_encoded(values, is_time=False):
    if p.kind(values) != "tuple":
        return values if p.kind(values) == "encoded" and (_is_time(values) or not is_time) else None
    for each in values:
        if _first_encoded(each, is_time) is not None:
            return _first_encoded(each, is_time)
    return None


def _asks_for_wider_sum(name, values, roles):
    if not _is_listed(name, " cumsum mean prod std sum var ") or "dtype" not in roles:
        return False
    return p.kind(values[_position_of("dtype", roles)]) == "dtype"


def _each_part(function, whole, *options):
    """Applies the function to an array, or to each of a tuple or list of them."""
    if p.kind(whole) == "list":
        return [function(part, *options) for part in whole]
    if isinstance(whole, list):
        return list(_each(function, whole, *options))
    return (
        _each(function, whole, *options) if p.kind(whole) == "tuple" else function(whole, *options)
    )


def _rearranged(name, call, a):
    if _family(a) != "record":
        return _each_part(_encoded, call(a.data), a.element)
    if _is_listed(name, _VIEWING):
        return _each_part(_records_at, call(_first_bytes(a)), a.dtype)
    places = call(np.arange(a.size).reshape(a.shape))
    return _from_words(np.ascontiguousarray(_flat_records(a)[places]), a.dtype)


def _on_records(name, call, operands):
    if name in ("equal", "not_equal"):
        return _records_equal(*operands) ^ (name == "not_equal")
    if not _is_listed(name, _JOINING):
        return None
    parts = operands[0] if p.kind(operands[0]) == "tuple" else operands
    dtype, numbered, count = _stored_type(parts, None), (), 0
    for part in parts:
        numbered += (np.arange(count, count + _product_of(part.shape)).reshape(part.shape),)
        count += _product_of(part.shape)
    places = call(numbered) if p.kind(operands[0]) == "tuple" else call(*numbered)
    joined = np.concatenate(_each(_flat_records, parts))
    return _from_words(np.ascontiguousarray(joined[places]), dtype)


def _on_halves(name, call, operands, is_ufunc):
    is_known = _is_listed(name, _JOINING + _NAT_FIRST + _NAT_LAST + _ROUNDED)
    if _is_listed(name, _NOT_ROUNDED) or not (is_known or is_ufunc):
        return None
    if name == "sum" and operands[0].ndim > 1:
        p.refuse("NumPy rounds each step of such a sum to float16; pass dtype=np.float32")
    gives_halves = _gives_halves(operands)
    result = call(*_as_singles(operands, gives_halves and name != "searchsorted"))
    return _singles_narrowed(result) if gives_halves else result


def _shifted_ticks(time, dtype, shift):
    """Subtracting 1 wraps NaT round to the greatest integer, and keeps the others in order."""
    ticks = _converted(time, dtype).data
    return ticks - 1 if shift else ticks


def _on_times(name, call, operands, is_ufunc):
    if name == "array_equal":
        return operands[0].shape == operands[1].shape and bool(np.all(operands[0] == operands[1]))
    if not _is_listed(name, _JOINING + _NAT_FIRST + _NAT_LAST):
        return _time_ufunc(name, *operands) if is_ufunc else None
    dtype, shift = (
        _stored_type(operands, _first_encoded(operands).dtype),
        _is_listed(name, _NAT_LAST),
    )
    keys = ()
    for each in operands:
        keys += (_each_part(_shifted_ticks, each, dtype, shift),)
    result = call(*keys)
    if "arg" in name:
        return result
    ticks = result[0] if p.kind(result) == "tuple" else result
    times = _encoded(ticks + 1 if shift else ticks, dtype.element)
    return (times, *result[1:]) if p.kind(result) == "tuple" else times


def _encoded__numpy__choice(a, size=None, replace=True, p=None, *, seed=None):
    if a.ndim != 1:
        raise ValueError("choice takes a vector of this type in a kernel")
    return a[np.random.choice(len(a), size, replace, p, seed=seed)]


def _encoded__numpy__copyto(dst, src):
    _store_result(src, dst)


def _encoded__numpy__isin(element, test_elements):
    element, tests = np.asarray(element), np.asarray(test_elements)
    if not _is_time(element):
        return np.isin(_as_singles(element, False), _as_singles(tests, False))
    dtype = _stored_type(tests, element.dtype)
    found = np.isin(_converted(element, dtype).data, _converted(tests, dtype).data)
    return found & ~np.isnat(element)


def _encoded__numpy__shape(a):
    return np.asarray(a).shape


def _encoded__numpy__isscalar(element):
    return p.kind(element) == "encoded" and not isinstance(element, np.ndarray)


def _encoded__numpy__ndim(a):
    return np.asarray(a).ndim


def _encoded__numpy__size(a, axis=None):
    return _product_of(np.shape(a)) if axis is None else np.shape(a)[axis]


def _encoded__numpy__reshape(a, shape, order="C"):
    a = np.asarray(a)
    if _family(a) != "record":
        return _encoded(np.reshape(a.data, shape, order), a.element)
    if order == "F":
        return np.reshape(a.T, _as_tuple(shape)[::-1]).T
    words = _as_words(a)
    return _from_words(np.reshape(words, (*_as_tuple(shape), words.shape[-1]), order), a.dtype)


def _encoded__numpy__ravel(a, order="C"):
    return np.reshape(np.asarray(a, None, order), -1, order)


def _encoded__numpy__diff(a, n=1, axis=-1):
    a = np.asarray(a)
    axis = _constant_axis(axis, a.ndim)
    if p.constant(n, "the order of differences of this type") < 0:
        raise ValueError("the order of differences must not be negative")
    for _ in tuple(range(p.constant(n, "n"))):
        a = a[_along(axis, slice(1, None))] - a[_along(axis, slice(None, -1))]
    return a


def _encoded__numpy__ptp(a, axis=None, *, keepdims=False):
    return np.max(a, axis, keepdims=keepdims) - np.min(a, axis, keepdims=keepdims)

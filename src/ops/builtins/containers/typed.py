"""Numba's typed lists and dicts. A type is a data type, a tuple of types, or else a string."""

from jibe import primitives as p
from ops.builtins.containers.dict import _empty_dict
from ops.builtins.containers.list import _list_of


def _is_numeric_type(given):
    if p.kind(given) != "tuple":
        return p.kind(given) == "dtype"
    return len(given) == 0 or (_is_numeric_type(given[0]) and _is_numeric_type(given[1:]))


def _zero_of_type(given):
    if p.kind(given) == "dtype":
        return given.type(0)
    if len(given) == 0:
        return ()
    return (_zero_of_type(given[0]), *_zero_of_type(given[1:]))


def _declare_if_numeric(items, column, given):
    """Any other type is inferred from what is stored."""
    if _is_numeric_type(given):
        p.declare_column(items, column, _zero_of_type(given))


def _typed_List(iterable=()):
    return list(iterable)


def _typed_list_empty_list(item_type, allocated=0):
    items = p.container(1)
    _declare_if_numeric(items, 0, item_type)
    return _list_of(items)


def _typed_Dict():
    return _empty_dict("dict")


def _typed_dict_empty(key_type, value_type, n_keys=0):
    made = _empty_dict("dict")
    if p.kind(key_type) == "dtype" and key_type.kind in "iu":  # Rounding would change a hash.
        _declare_if_numeric(made.entries, 0, key_type)
    _declare_if_numeric(made.entries, 1, value_type)
    return made

"""`hash`, with CPython's values. The runtime's are in jit/runtime/containers/hash.h."""

import numpy as np

from jibe import primitives as p

_MODULUS = 2**61 - 1
_HASH_OF_NONE = 0xFCA86420
_TUPLE_START = 2870177450012600261


def _unsigned(number):
    return p.cast(number, np.uint64)


def _signed(number):
    return int(p.cast(number, np.int64))


def _hash_integer(number):
    if p.is_constant(number) and p.is_weak(number):  # It may have any size.
        residue = -(-number % _MODULUS) if number < 0 else number % _MODULUS
    elif (number > -_MODULUS) & (number < _MODULUS):
        residue = _signed(number)
    else:
        return p.hash_number(number, False)
    return -2 if residue == -1 else residue


def _hash_tuple(items, is_key):
    mixed = np.uint64(_TUPLE_START)
    for item in items:
        mixed += _unsigned(_hash_of(item, is_key)) * np.uint64(14029467366897019727)
        mixed = (mixed << 31 | mixed >> 33) * np.uint64(11400714785074694791)
    code = _signed(mixed + np.uint64(len(items) ^ _TUPLE_START ^ 3527539))
    return 1546275796 if code == -1 else code


def _refuse_unhashable(item):
    p.refuse("{} is unhashable; use a tuple or a frozenset as a key", item)


def _hash_of(item, is_key):
    """Never -1. With `is_key`, each NaN has a hash of its own."""
    if item is None:
        return _HASH_OF_NONE
    if p.kind(item) == "scalar":
        if isinstance(item, (float, complex, np.floating, np.complexfloating)):
            return p.hash_number(item, is_key)
        return _hash_integer(item + 0 if isinstance(item, (int, np.uint64)) else int(item))
    if p.kind(item) == "tuple" and not isinstance(item, list):
        return _hash_tuple(item, is_key)
    if not p.supports(item, "hash"):
        _refuse_unhashable(item)
    code = int(p.special(item, "hash"))
    return -2 if code == -1 else code


def hash(item, /):
    return _hash_of(item, False)

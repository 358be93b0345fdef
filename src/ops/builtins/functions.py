"""Python's built-in functions, where they are more than one instruction."""

import builtins
import math

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_complex, _is_inexact


def _multiply_modulo(left, right, modulus):
    """For uint64 values below the modulus, whose product may not fit."""
    if modulus <= 2**32:
        return left * right % modulus
    product = np.uint64(0)
    while right:
        if right & 1:
            product = (product + left) % modulus
        left = (left + left) % modulus
        right >>= 1
    return product


def _modular_inverse(number, modulus):
    larger, smaller, weight, next_weight = modulus, number, 0, 1
    while smaller:
        weight, next_weight = next_weight, weight - larger // smaller * next_weight
        larger, smaller = smaller, larger % smaller
    if larger != 1:
        raise ValueError("the base has no inverse for this modulus")
    return weight % modulus


def pow(base, exp, mod=None):
    if mod is None:
        return p.operate_as_caller("**", base, exp)
    if mod == 0:
        raise ValueError("the third argument of pow() cannot be 0")
    modulus = np.uint64(abs(mod))
    factor = np.uint64(base % abs(mod))
    if exp < 0:
        factor = np.uint64(_modular_inverse(int(factor), int(modulus)))
        exp = -exp
    result = np.uint64(1) % modulus
    while exp:
        if exp & 1:
            result = _multiply_modulo(result, factor, modulus)
        factor = _multiply_modulo(factor, factor, modulus)
        exp >>= 1
    return int(result) % int(mod)


def divmod(left, right):
    return p.operate_as_caller("//", left, right), p.operate_as_caller("%", left, right)


def _round_decimal(number, digits):
    """Python rounds the exact value, so the error of scaling decides what looks like a tie."""
    if digits < 0:
        scale = 10.0 ** min(-digits, 308)
        return p.math("rint", number / scale) * scale
    scale = 1.0
    for _ in range(min(digits, 308)):
        scale *= 10.0
    scaled = number * scale
    if not abs(scaled) < 2.0**53:
        return number
    rounded = p.math("rint", scaled)
    if abs(scaled - rounded) == 0.5:
        error = _product_error(number, scale)
        rounded = rounded if error == 0 else scaled + math.copysign(0.5, error)
    return math.copysign(rounded / scale, number)


def _product_error(left, right):
    """What `left * right` loses in rounding, by Dekker's splitting."""
    left_high = left * 134217729.0 - (left * 134217729.0 - left)
    right_high = right * 134217729.0 - (right * 134217729.0 - right)
    left_low, right_low = left - left_high, right - right_high
    error = left_high * right_high - left * right
    return error + left_high * right_low + left_low * right_high + left_low * right_low


def _round_whole(number, zeros):
    if zeros > 18:  # Such a unit is no int, and nor is any multiple of it but 0.
        if zeros == 19 and not -5 * 10**18 <= number <= 5 * 10**18:
            raise OverflowError("the rounded number does not fit an int")
        return 0
    unit = 10**zeros
    whole, rest = builtins.divmod(number, unit)
    return (whole + (2 * rest + whole % 2 > unit)) * unit


def round(number, ndigits=None):
    if p.kind(number) != "scalar" or _is_complex(number):
        p.refuse("round takes a real number, not {}; use np.round for an array", number)
    if ndigits is None:
        return int(p.math("rint", number) if _is_inexact(number) else number)
    if not p.is_weak(number):
        return np.round(number, ndigits)
    if _is_inexact(number):
        return _round_decimal(number, int(ndigits))
    return int(number) if ndigits >= 0 else _round_whole(int(number), -int(ndigits))


def _sum_stream(items, total):
    """Keeps a sum of float32 apart, since a loop would carry it with a Python number as float64."""
    narrow = None
    other = None  # A sum that is no number, such as an array.
    for item in items:
        if other is not None:
            other = p.operate_as_caller("+", other, item)
        elif narrow is not None:
            narrow = p.operate_as_caller("+", narrow, item)
        elif isinstance(item, (np.float32, np.complex64)):
            narrow = p.operate_as_caller("+", total, item)
        else:
            added = p.operate_as_caller("+", total, item)
            if p.kind(total) == "scalar" and p.kind(added) != "scalar":
                other = added
            else:
                total = added
    if other is not None:
        return other
    if not p.is_constant(other is None):
        raise TypeError("this sum has no items to take its type from; give it a start of that type")
    if narrow is not None:
        return narrow
    may_be_narrow = not p.is_constant(narrow is None)
    return np.float32(total) if may_be_narrow and isinstance(total, int) else total


def sum(iterable, start=0):
    if p.kind(iterable) in ("generator", "list", "set", "frozenset", "deque", "dict", "dictview"):
        return _sum_stream(iterable, start)
    if p.kind(iterable) == "array":
        # The total has the type that Python's has after the first item.
        if iterable.ndim > 1:
            start = start + p.allocate(iterable.shape[1:], iterable.dtype, True)
        else:
            start = start + iterable.dtype.type(0)
    elif p.kind(iterable) == "encoded":
        start = start + np.zeros(iterable.shape[1:], iterable.dtype)[()]
    for item in iterable:
        start = p.operate_as_caller("+", start, item)
    return start


def any(iterable):
    for item in iterable:  # noqa: SIM110
        if item:
            return True
    return False


def all(iterable):
    for item in iterable:  # noqa: SIM110
        if not item:
            return False
    return True


def _beats(is_least, rank, best):
    return rank < best if is_least else rank > best


def _extreme_item(is_least, items, *others, key=None, default=...):
    if others:
        items = (items, *others)
    if key is None and default is ... and p.kind(items) in ("array", "range"):
        if len(items) == 0:
            raise ValueError("min() or max() of an empty sequence")
        best = items[0]
        for item in items:
            best = min(best, item) if is_least else max(best, item)
        return best
    found = None  # The best item and its rank, in a tuple since an item may be None.
    for item in items:
        rank = item if key is None else key(item)
        if found is None or _beats(is_least, rank, found[-1]):
            found = (item,) if key is None else (item, rank)
    if found is not None:
        return found[0]
    if default is ...:
        raise ValueError("min() or max() of an empty sequence")
    return default

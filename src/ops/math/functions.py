"""The functions of `math` that are not a single call to the C library."""

import math

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.floats import _exponent, _mantissa


def isnan(x):
    return bool(math.fabs(x) != math.fabs(x))


def isinf(x):
    return bool(math.fabs(x) == math.inf)


def isfinite(x):
    return bool(math.fabs(x) < math.inf)


def isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    gap = math.fabs(float(a) - float(b))
    bound = max(rel_tol * max(math.fabs(a), math.fabs(b)), abs_tol)
    return bool(a == b or (gap < math.inf and gap <= bound))


def _as_float(x):
    """`math` keeps float32, and makes anything else a Python float."""
    return math.copysign(x, x)


def degrees(x):
    return _as_float(x) * (180 / math.pi)


def radians(x):
    return _as_float(x) * (math.pi / 180)


def _log_in_base(x, base):
    return math.log(x) / math.log(base)


def _hypot_of(*coordinates):
    length = 0.0
    for coordinate in coordinates:
        length = math.hypot(length, coordinate)
    return length


def dist(first, second):
    if len(first) != len(second):
        raise ValueError("both points must have the same number of dimensions")
    length = 0.0
    for left, right in zip(first, second):  # noqa: B905
        length = math.hypot(length, left - right)
    return length


def modf(x):
    x = _as_float(x)
    whole = p.math("trunc", x)
    return math.copysign(0.0 if math.isinf(x) else x - whole, x), whole


def _power_of_two(exponent):
    return float(p.bitcast((exponent + 1023) << 52, "float64"))


def ldexp(x, i):
    # Two steps reach every exponent, and the first is exact unless the result is 0 or infinite.
    scaled, left = float(x), min(max(int(i), -2200), 2200)
    while left > 1023:
        scaled, left = scaled * 2.0**1023, left - 1023
    while left < -1022:
        scaled, left = scaled * 2.0**-969, left + 969
    scaled *= _power_of_two(left)
    return scaled if p.is_weak(_as_float(x)) else x.dtype.type(scaled)


def frexp(x):
    x = _as_float(x)
    return float(_mantissa(x)) if p.is_weak(x) else _mantissa(x), int(_exponent(x))


def ulp(x):
    size = math.fabs(x)
    above = math.nextafter(size, math.inf)
    if above == math.inf and size < math.inf:
        return size - math.nextafter(size, 0.0)
    return above - size if size < math.inf else size


def _whole(number):
    if not isinstance(number, int) and (p.is_weak(number) or number.dtype.kind not in "biu"):
        p.refuse("this function of math takes integers, not {}", number)
    return int(number)


def gcd(*integers):
    divisor = 0
    for integer in integers:
        other = abs(_whole(integer))
        while other:
            divisor, other = other, divisor % other
    return divisor


def lcm(*integers):
    multiple = 1
    for integer in integers:
        other = abs(_whole(integer))
        multiple = multiple // math.gcd(multiple, other) * other if other else 0
    return multiple


def isqrt(n):
    n = _whole(n)
    if n < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root = int(math.sqrt(n))
    while root and root > n // root:
        root -= 1
    return root + 1 if root + 1 <= n // (root + 1) else root


def perm(n, k=None):
    n = _whole(n)
    k = n if k is None else _whole(k)
    if n < 0 or k < 0:
        raise ValueError("the arguments must be non-negative integers")
    if k > n:
        return 0
    product = 1
    for i in range(k):
        product *= n - i
    return product


def factorial(n):
    if _whole(n) < 0:
        raise ValueError("factorial() not defined for negative values")
    return math.perm(n)


def comb(n, k):
    n, k = _whole(n), _whole(k)
    if n < 0 or k < 0:
        raise ValueError("the arguments must be non-negative integers")
    ways = int(k <= n)
    for i in range(1, min(k, n - k) + 1):
        common = math.gcd(ways, i)  # dividing first keeps every step within the result
        ways = ways // common * ((n - i + 1) // (i // common))
    return ways


def prod(iterable, *, start=1):
    for item in iterable:
        start = start * item
    return start


def fsum(iterable):
    """Shewchuk's method: the exact total is kept as floats whose bits do not overlap."""
    parts = p.allocate((2100,), np.float64, False)  # one for each bit that a float can have
    count, special = 0, 0.0
    for item in iterable:
        high = float(item)
        if not math.isfinite(high):
            special += high
            continue
        kept = 0
        for i in range(count):
            high, low = _sum_and_error(high, float(parts[i]))
            parts[kept] = low
            kept += low != 0
        if not math.isfinite(high):
            return high
        parts[kept] = high
        count = kept + (high != 0)
    if special != 0:
        return special
    total = 0.0
    for i in reversed(range(count)):
        total, low = _sum_and_error(total, float(parts[i]))
        if low != 0:
            # What looks like a tie is not one, if the parts below lean the same way.
            leans = i > 0 and (low < 0) == (parts[i - 1] < 0)
            return total + 2 * low if leans and (total + 2 * low) - total == 2 * low else total
    return total


def _sum_and_error(left, right):
    if math.fabs(left) < math.fabs(right):
        left, right = right, left
    return left + right, right - ((left + right) - left)

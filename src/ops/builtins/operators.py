"""Python's operators, where they are more than one instruction."""

import math

import numpy as np

from jibe import primitives as p


def _integer_power(base, exponent):
    if exponent < 0:
        raise ValueError("an integer cannot be raised to a negative power; make one a float")
    result = base**0
    while True:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent == 0:
            return result
        base *= base


def _complex_power(base, exponent):
    one = base**0
    if exponent == 0:
        return one
    if base == 0:
        if p.is_weak(base) and (exponent.imag != 0 or exponent.real < 0):
            raise ZeroDivisionError("zero cannot be raised to a negative or complex power")
        return one * 0 if exponent.real > 0 else one * math.nan
    # Whole powers are multiplied out, so that 1j ** 2 is exactly -1.
    if exponent.imag == 0 and abs(exponent.real) <= 100 and exponent.real % 1 == 0:
        result = one
        for _ in range(abs(int(exponent.real))):
            result *= base
        return result if exponent.real > 0 else one / result
    size = abs(base)
    angle = p.math("atan2", base.imag, base.real)
    length = p.math("pow", size, exponent.real)
    phase = angle * exponent.real
    if exponent.imag != 0:
        length *= p.math("exp", -angle * exponent.imag)
        phase += exponent.imag * p.math("log", size)
    return p.make_complex(length * p.math("cos", phase), length * p.math("sin", phase))


def _contains(container, sought):
    if p.kind(container) == "range":
        start, stop, step = container.start, container.stop, container.step
        is_between = start <= sought < stop if step > 0 else stop < sought <= start
        return is_between and int(sought) == sought and int(sought) % step == start % step
    if container.ndim == 0 or isinstance(sought, (np.ndarray, tuple, list)):
        return bool(np.any(container == sought))
    for item in container:
        if _contains(item, sought) if container.ndim > 1 else item == sought:
            return True
    return False

"""The methods of Python's numbers."""

import math

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_inexact


def _method_conjugate(number):
    return p.make_complex(number.real, -number.imag) if isinstance(number, complex) else +number


def _magnitude_bits(number):
    if _is_inexact(number):
        p.refuse("only an integer has bits to count, not {}", number)
    bits = p.cast(number, np.uint64)
    return -bits if number < 0 else bits


def _method_bit_length(number):
    bits, length = _magnitude_bits(number), 0
    while bits:
        bits >>= 1
        length += 1
    return length


def _method_bit_count(number):
    return int(np.bitwise_count(_magnitude_bits(number)))


def _method_is_integer(number):
    return math.isfinite(number) and bool(number % 1 == 0)

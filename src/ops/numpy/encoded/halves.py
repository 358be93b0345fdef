"""float16. As in NumPy, arithmetic is done in float32 and the result is rounded."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.encodings import _encoded, _family


def _half_to_single(bits):
    wide = np.uint32(bits)
    size = wide & 0x7FFF
    normal = (size << 13) + (np.uint32(0x38000000) if size < 0x7C00 else np.uint32(0x70000000))
    tiny = p.bitcast(np.float32(p.cast(size, np.int32)) * 2.0**-24, np.uint32)
    return p.bitcast((tiny if size < 0x400 else normal) | (wide & 0x8000) << 16, np.float32)


def _number_to_half(number):
    """A float64 is rounded once, and so not by way of float32."""
    is_double = np.result_type(number) == np.float64
    real, unsigned = (np.float64, np.uint64) if is_double else (np.float32, np.uint32)
    dropped, bias = (42, 1023) if is_double else (13, 127)
    number = p.cast(number, real)
    size = abs(number)
    bits = p.bitcast(size, unsigned)
    to_even = (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)
    half = ((bits + to_even) >> dropped) - ((bias - 15) << 10)
    # The last bit of this sum is worth 2**-24, so the addition rounds a subnormal.
    tiny = p.bitcast(size + 2.0 ** (dropped - 14), unsigned) & 0x7FF
    half = tiny if size < 2.0**-14 else half
    half = half if size < 65520 else unsigned(0x7C00) if size == size else unsigned(0x7E00)
    sign = p.bitcast(number, unsigned) >> (8 * number.itemsize - 16) & 0x8000
    return p.cast(half | sign, np.uint16)


def _widened(half):
    return p.map(_half_to_single, half.data)


def _narrowed(numbers):
    if np.result_type(numbers).kind == "c":
        p.refuse("{} cannot become float16; take its `.real`", numbers)
    return _encoded(p.map(_number_to_half, numbers), "f16")


def _gives_halves(operands):
    """Whether NumPy would promote these to float16."""
    gives = True
    for each in operands:
        if p.kind(each) == "tuple":
            gives = gives and _gives_halves(each)
        elif p.is_weak(each):
            gives = gives and not isinstance(each, complex)
        elif each is not None:
            gives = gives and (_family(each) == "float16" or each.itemsize == 1)
    return gives


def _as_singles(operand, rounds):
    """With `rounds`, a Python number becomes a float16 first."""
    if p.kind(operand) == "tuple":
        items = ()
        for item in operand:
            items += (_as_singles(item, rounds),)
        return items
    if p.is_weak(operand) and rounds:
        return _widened(_narrowed(operand))
    return _widened(operand) if _family(operand) == "float16" else operand


def _singles_narrowed(result):
    if p.kind(result) == "tuple":
        items = ()
        for item in result:
            items += (_singles_narrowed(item),)
        return items
    return _narrowed(result) if np.result_type(result) == np.float32 else result


def _half_as_text(half):
    """With the fewest digits that tell it from its neighbours."""
    number = float(_widened(half))
    for attempt in range(10):
        # Beside a power of two, a tie may fit only when it is rounded away from zero.
        text = f"{number * (1 + attempt % 2 * 1e-9):.{attempt // 2}e}"
        if _number_to_half(float(text)) == half.data:
            break
    return text if number and not 1e-4 <= abs(number) < 1e3 else repr(float(text))

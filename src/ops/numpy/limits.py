"""The limits of the number types."""

from collections import namedtuple

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _is_inexact, _part_type

_FloatLimits = namedtuple(
    "finfo",
    "bits eps epsneg max min tiny smallest_normal smallest_subnormal precision resolution "
    "nmant nexp minexp maxexp dtype",
)
_IntegerLimits = namedtuple("iinfo", "bits min max dtype")


def finfo(dtype):
    """The limits of a float type, or of the parts of a complex one."""
    if not _is_inexact(dtype):
        p.fail(
            ValueError, "finfo takes a float or complex type, not {}", np.result_type(dtype).name
        )
    real = _part_type(np.result_type(dtype))
    nmant, nexp, precision = (23, 8, 6) if real.itemsize == 4 else (52, 11, 15)
    maxexp = 2 ** (nexp - 1)
    largest, tiny = (
        real.type((2 - 2.0**-nmant) * 2.0 ** (maxexp - 1)),
        real.type(2.0 ** (2 - maxexp)),
    )
    return _FloatLimits(
        bits=8 * real.itemsize,
        eps=real.type(2.0**-nmant),
        epsneg=real.type(2.0 ** -(nmant + 1)),
        max=largest,
        min=-largest,
        tiny=tiny,
        smallest_normal=tiny,
        smallest_subnormal=real.type(2.0 ** (2 - maxexp - nmant)),
        precision=precision,
        resolution=real.type(10.0**-precision),
        nmant=nmant,
        nexp=nexp,
        minexp=2 - maxexp,
        maxexp=maxexp,
        dtype=real,
    )


def iinfo(dtype):
    """The limits of an integer type."""
    dtype = np.result_type(dtype)
    bits = 8 * dtype.itemsize
    if dtype.kind == "i":
        return _IntegerLimits(bits, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1, dtype)
    if dtype.kind != "u":
        p.fail(ValueError, "iinfo takes an integer type, not {}", dtype.name)
    # A Python int has 64 bits at run time, which the largest uint64 does not fit.
    return _IntegerLimits(bits, 0, np.uint64(2**64 - 1) if bits == 64 else 2**bits - 1, dtype)


def _extreme_value(dtype, is_greatest):
    """What no other value of the type is beyond."""
    if dtype.kind == "b":
        return np.bool_(is_greatest)
    if dtype.kind in "iu":
        return dtype.type(np.iinfo(dtype).max if is_greatest else np.iinfo(dtype).min)
    far = np.inf if is_greatest else -np.inf
    return dtype.type(p.make_complex(far, far) if dtype.kind == "c" else far)

"""NumPy's `Generator` as an array over its own state, so that a kernel advances it in place."""

import ctypes
import functools
import sys
from typing import Any

import numpy as np

# A PCG64 object holds a pointer to its 128-bit state, and then the words of
# jit/runtime/numerics/random_engines.h. The pointer stays out of a kernel's reach.
_POINTER_BYTES = 8
_WORDS = 12


class _State:
    """Keeps the bit generator alive for as long as an array over it."""

    def __init__(self, bits: Any) -> None:
        self.bits = bits
        self.__array_interface__ = {
            "data": (id(bits) + _offset_of_words(), False),
            "shape": (_WORDS,),
            "typestr": "<u4",
            "version": 3,
        }


@functools.cache
def _offset_of_words() -> int:
    """NumPy does not promise the layout, so it is tried on a generator whose state is known."""
    probe = np.random.PCG64(0)
    np.random.Generator(probe).integers(2**32, dtype=np.uint32)
    offset: int = probe.ctypes.state_address + _POINTER_BYTES - id(probe)
    known = probe.state
    halves = known["has_uint32"] | known["uinteger"] << 32
    wide = known["state"]["state"] | known["state"]["inc"] << 128
    if 0 < offset <= type(probe).__basicsize__ - 4 * _WORDS:
        found = ctypes.string_at(id(probe) + offset, 4 * _WORDS)
        if (found[:8], found[16:]) == (halves.to_bytes(8, "little"), wide.to_bytes(32, "little")):
            return offset
    raise BufferError("this NumPy lays its state out in another way; pass a seed")


def is_generator(value: object) -> bool:
    """Not so for a subclass, which may replace the methods."""
    return type(value) is getattr(sys.modules.get("numpy.random"), "Generator", None)


def state_of_generator(generator: Any) -> np.ndarray[Any, Any]:
    bits = generator.bit_generator
    if type(bits) is not np.random.PCG64:
        raise BufferError(
            f"it draws from {type(bits).__name__}, and kernels have only default_rng's PCG64"
        )
    return np.asarray(_State(bits))

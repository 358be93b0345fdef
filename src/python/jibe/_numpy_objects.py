"""NumPy's `RandomState` and `Polynomial`, which kernels take and give as named tuples of arrays."""

import collections
import ctypes
import functools
import struct
import sys
from typing import Any

import numpy as np

_TWISTER_WORDS = 625  # with the position

_RandomState = collections.namedtuple("_RandomState", ["words", "spare"])
_Polynomial = collections.namedtuple("_Polynomial", ["coef", "domain", "window"])
_RandomState.__name__, _Polynomial.__name__ = "numpy.RandomState", "numpy.Polynomial"


class _StateMemory:
    """Keeps a `RandomState` and its bit generator alive for as long as an array over them."""

    def __init__(self, state: Any, address: int, count: int, typestr: str) -> None:
        self.state, self.bits = state, state._bit_generator
        layout = {"data": (address, False), "shape": (count,), "typestr": typestr, "version": 3}
        self.__array_interface__ = layout


@functools.cache
def _offsets() -> tuple[int, int]:
    """Of the words in the bit generator, and of the spare normal number in the `RandomState`.

    NumPy does not promise the layout, so it is found in an object whose state is known.
    """
    probe: Any = np.random.RandomState(0)
    probe.standard_normal()
    _, key, position, _, normal = probe.get_state()
    bits = probe._bit_generator
    words = ctypes.string_at(id(bits), type(bits).__basicsize__)
    whole = ctypes.string_at(id(probe), type(probe).__basicsize__)
    at_words = words.find(key.tobytes() + struct.pack("i", position))
    at_spare = whole.find(struct.pack("qd", 1, normal))
    if min(at_words, at_spare) < 0:
        raise BufferError("this NumPy lays its state out in another way; pass a seed")
    return at_words, at_spare


def _is_exactly(value: object, module: str, name: str) -> bool:
    """Not so for a subclass, which may replace the methods."""
    return type(value) is getattr(sys.modules.get(module), name, None)


def parts_of_object(value: Any) -> tuple[Any, ...] | None:
    """The arrays share the object's memory, so a kernel advances a `RandomState` in place."""
    if _is_exactly(value, "numpy.polynomial", "Polynomial"):
        if value.symbol != "x":
            raise BufferError("its symbol is not 'x'")
        return _Polynomial(value.coef, value.domain, value.window)
    if not _is_exactly(value, "numpy.random", "RandomState"):
        return None
    bits = value._bit_generator
    if type(bits) is not np.random.MT19937:
        raise BufferError(f"it draws from {type(bits).__name__}, and not from MT19937")
    at_words, at_spare = _offsets()
    return _RandomState(
        np.asarray(_StateMemory(value, id(bits) + at_words, _TWISTER_WORDS, "<u4")),
        np.asarray(_StateMemory(value, id(value) + at_spare, 2, "<u8")),
    )


def object_from_parts(name: str, parts: tuple[Any, ...]) -> object:
    if name == _Polynomial.__name__:
        return np.polynomial.Polynomial(*parts)
    words, spare = parts
    memory = words
    while isinstance(memory, np.ndarray):
        memory = memory.base
    if isinstance(memory, _StateMemory):
        return memory.state
    made = np.random.RandomState(0)
    position = min(int(words[-1]), _TWISTER_WORDS - 1)
    made.set_state(("MT19937", words[:-1], position, int(spare[0] & 1), spare[1].view(np.float64)))
    return made

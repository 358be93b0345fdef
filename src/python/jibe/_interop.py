"""Arguments that the extension does not read by itself, and why others are refused."""

import collections
import itertools
import sys
from collections.abc import Iterable
from types import FunctionType
from typing import Any

import numpy as np

from . import _core
from ._elements import spell_element
from ._errors import TypingError
from ._generators import is_generator, state_of_generator
from ._instances import argument_stand_in, has_operators
from ._numpy_objects import parts_of_object
from .types import Scalar

_CPU_DEVICES = (1, 3, 11)  # DLPack's ordinary memory, and that pinned by CUDA and ROCm
_ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__dlpack__")


def _export(tensor: Any) -> object:
    if tensor.__dlpack_device__()[0] not in _CPU_DEVICES:
        raise BufferError("its memory is not the CPU's")
    # PyTorch can negate lazily, and exports such a tensor without saying so.
    if getattr(tensor, "is_neg", bool)():
        raise BufferError("it is negated lazily; call resolve_neg() first")
    try:  # A kernel's writes to a copy would be lost.
        return tensor.__dlpack__(max_version=(1, 0), copy=False)
    except TypeError:  # an exporter from before DLPack 1.0
        return tensor.__dlpack__()


def _changes_arithmetic(array: np.ndarray[Any, Any]) -> bool:
    masked = sys.modules.get("numpy.ma")
    return isinstance(array, np.matrix) or bool(masked and isinstance(array, masked.MaskedArray))


def _is_pytorchs(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def _find_stand_in(value: Any) -> object:
    if isinstance(value, np.ndarray):
        if _changes_arithmetic(value):
            raise BufferError("its operations are not an array's; pass np.asarray() of it")
        return value
    if isinstance(value, np.dtype | Scalar):
        return np.dtype(value)
    if isinstance(value, type):
        is_scalar_type = issubclass(value, np.generic) or value in (bool, int, float, complex)
        return np.dtype(value) if is_scalar_type else argument_stand_in(value)
    if is_generator(value):
        return state_of_generator(value)
    if parts := parts_of_object(value):
        return parts
    if callable(value):
        from ._globals import operator_in_place_of  # It builds on this module.

        if replacement := operator_in_place_of(value):
            return replacement
    # A buffer always says whether it may be written, which JAX's DLPack tensors do not.
    if _core.has_buffer(value) and not isinstance(value, np.generic):
        return np.asarray(memoryview(value))
    if hasattr(type(value), "__dlpack__"):
        # PyTorch frees exported memory when a tensor is resized or given other data. Its own
        # `numpy` holds that memory and forbids resizing, which a view that outlives the call needs.
        return _core.from_dlpack(_export(value), value.numpy if _is_pytorchs(value) else None)
    return argument_stand_in(value)


def _copies_slices(buffer: object) -> bool:
    homes = {each.__module__ for each in type(buffer).__mro__}
    return isinstance(buffer, bytearray) or not homes.isdisjoint(["array", "mmap", "_ctypes"])


def stand_in(value: object) -> object:
    """A NumPy array or a data type that stands for the value, or else None.

    A buffer that is no library's array gives a pair: the array, and whether its slices are copies.
    """
    try:
        found = _find_stand_in(value)
    except Exception:  # A mode or a host function may still take it. If none does, see refusal.
        return None
    if is_generator(value):
        return found
    if isinstance(found, np.ndarray) and not any(hasattr(value, name) for name in _ARRAY_PROTOCOLS):
        return found, found.ndim == 1 and _copies_slices(value)
    return found


def _describe_export(exporter: object) -> object:
    exported = stand_in(exporter)
    return _core.Binding(exported, "").get(None) if isinstance(exported, np.ndarray) else None


def _describe_pytorchs(tensor: Any) -> object:
    """Much quicker than exporting it."""
    try:
        return tensor.data_ptr(), tensor.dtype, tensor.requires_grad, *tensor.shape, tensor.stride()
    except RuntimeError:  # It has no plain memory, so it is refused.
        return None


def watch_memory(value: object) -> _core.Binding | None:
    """For an array of any library, a binding that holds until it moves or changes its layout."""
    if isinstance(value, bytes | np.generic):
        return None
    if _core.has_buffer(value):
        return _core.Binding(value, "")
    if hasattr(type(value), "__dlpack__"):
        probe = _describe_pytorchs if _is_pytorchs(value) else _describe_export
        return _core.Binding(value, "", probe)
    return None


def _refuse_dtype(dtype: np.dtype[Any]) -> str:
    if dtype.newbyteorder() in _core.DTYPES:
        return (
            f"the data type {dtype} is byte-swapped; convert with "
            f"astype(np.{dtype.newbyteorder().name})"
        )
    if spell_element(dtype):
        return (
            f"this cannot hold {dtype}, which needs NumPy's own array of at most 8 dimensions, "
            "and one of records 1 to 7; a[()] is one record"
        )
    return (
        f"kernels have no data type {dtype}; there are {', '.join(map(str, _core.DTYPES))}, "
        "float16, datetime64 and timedelta64 in plain units, and records of those"
    )


def redefines(tuple_class: type, names: Iterable[str]) -> bool:
    """Whether a subclass of a named tuple replaces any of these, which a kernel would not see."""
    subclasses = itertools.takewhile(lambda each: "_fields" not in vars(each), tuple_class.__mro__)
    return any(name in vars(each) for each in subclasses for name in names)


def is_more_than_fields(tuple_class: type, names: Iterable[str]) -> bool:
    return redefines(tuple_class, names) or has_operators(tuple_class)


def _advice(value: object) -> str:
    """What to use in place of an object that is no array."""
    home = type(getattr(value, "__self__", value)).__module__
    if type(value) is collections.defaultdict:
        return "its factory must be int, float, list, set or dict, or else pass dict() of it"
    if isinstance(value, list | dict | set | frozenset | collections.deque):
        return "it takes the containers of builtins and collections, and no subclass of those"
    if hasattr(type(value), "__array__"):
        return "pass np.asarray() of it"
    if home == "random":
        return "call the functions of the `random` module itself"
    if home.startswith("numpy.random") and not callable(value):
        return "of NumPy's generators, it takes RandomState and those that default_rng makes"
    if isinstance(value, FunctionType):
        return "to pass a function, apply jibe.jit"
    if hasattr(type(value), "__numba__"):
        return "decorate its function with jibe.jit instead"
    if isinstance(value, np.ufunc) and value.__name__ in vars(np):
        return f"pass jibe.ops.std.{value.__name__}"
    if callable(value):
        return "it calls kernels, plain Python functions, and those of NumPy and math"
    return "it takes numbers, arrays, tuples, containers, strings, data types, kernels and None"


def refusal(value: Any) -> Exception:
    """Says why no kernel can take the value."""
    name = type(value).__name__
    if isinstance(value, TypingError):  # The extension has found the cause.
        return value
    if isinstance(value, int):
        return OverflowError(
            "a Python int has 64 bits in a kernel, and this one needs more; "
            "for up to 2**64 - 1, pass np.uint64"
        )
    if isinstance(value, tuple) and redefines(type(value), getattr(value, "_fields", ())):
        return TypingError(f"a kernel cannot take this {name}: its class redefines a field")
    if isinstance(value, tuple):
        return ValueError(
            f"a call's tuples nest at most {_core.MAX_TUPLE_DEPTH} deep, and hold at most "
            f"{_core.MAX_TUPLE_ITEMS} items in all; pass an array"
        )
    try:
        found = _find_stand_in(value)
    except Exception as error:
        return TypingError(f"a kernel cannot take this {name}: {error}")
    if isinstance(found, np.dtype):
        return TypingError(_refuse_dtype(found))
    described = value if found is None else found
    if isinstance(described, np.ndarray | np.generic) and described.dtype not in _core.DTYPES:
        return TypingError(_refuse_dtype(described.dtype))
    if found is not None:
        return TypingError(
            f"a kernel cannot take this {name}: an array has at most {_core.MAX_RANK} dimensions "
            "and 2**48 elements"
        )
    return TypingError(f"a kernel cannot take this {name}; {_advice(value)}")

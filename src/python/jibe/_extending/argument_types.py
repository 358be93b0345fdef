"""Types with their parts at hand, and signatures made of them."""

from __future__ import annotations

import ast
import dataclasses
import functools
import re
from typing import Any

import numpy as np

from .. import types
from ..types import Signature, Type

_PYTHON_SCALARS = {"bool": bool, "int": int, "float": float, "complex": complex}
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ARRAY = re.compile(r"(const )?(?:memoryview |sequence )?(\w+)\[([:1,() ]*)\]")
_TUPLE = re.compile(rf"(?:\w+|namedtuple (?:{_STRING}))?\((.*)\)|\[(.*)\]", re.S)


def _scalar_dtype(name: str) -> np.dtype[Any] | None:
    if name in _PYTHON_SCALARS:
        return np.dtype(_PYTHON_SCALARS[name])
    found = getattr(types, name, None)
    return found.dtype if isinstance(found, types.Scalar) else None


def _split(items: str) -> list[str]:
    pieces, depth = [""], 0
    for token in re.findall(rf"{_STRING}|.", items, re.S):
        depth += (token in "([{<") - (token in ")]}>")
        if token == "," and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += token
    without_names = (re.sub(rf"^\s*(?:(?:\w+|{_STRING})=)?", "", piece) for piece in pieces)
    return [piece for piece in without_names if piece]


@dataclasses.dataclass(frozen=True, repr=False)
class ArgumentType(Type):
    """The type of an argument, as a chooser gets it. What does not apply to its kind is None."""

    __module__ = "jibe"

    kind: str = "other"  # or "scalar", "array", "tuple", "none", "string" or "dtype"
    dtype: np.dtype[Any] | None = None
    ndim: int | None = None
    layout: str | None = None  # "C", "F", or "A" for any
    readonly: bool | None = None
    items: tuple[ArgumentType, ...] | None = None
    value: Any = None  # of a constant

    @property
    def is_python_scalar(self) -> bool:
        return self.spelling in _PYTHON_SCALARS


@functools.lru_cache(maxsize=1024)
def describe(spelling: str) -> ArgumentType:
    made = functools.partial(ArgumentType, spelling)
    if (dtype := _scalar_dtype(spelling)) is not None:
        return made("scalar", dtype, 0)
    if spelling == "None":
        return made("none")
    if spelling == "str" or re.fullmatch(_STRING, spelling):
        return made("string", value=None if spelling == "str" else ast.literal_eval(spelling))
    if found := re.fullmatch(r"dtype\((\w+)\)", spelling):
        return made("dtype", _scalar_dtype(found[1]))
    if (found := _ARRAY.fullmatch(spelling)) and (dtype := _scalar_dtype(found[2])) is not None:
        axes = [] if found[3] == "()" else found[3].split(",")
        layout = "C" if not axes or "1" in axes[-1] else "F" if "1" in axes[0] else "A"
        return made("array", dtype, len(axes), layout, bool(found[1]))
    if not spelling.startswith("slice(") and (found := _TUPLE.fullmatch(spelling)):
        return made("tuple", items=tuple(map(describe, _split(found[1] or found[2] or ""))))
    return made()


@dataclasses.dataclass(frozen=True, init=False, repr=False)
class Pointer(Type):
    """A pointer to a scalar or to another pointer, in the signature of a C function."""

    __module__ = "jibe"

    target: Type | None = None  # None for `void`

    def __init__(self, target: Type | None = None) -> None:
        if not isinstance(target, types.Scalar | Pointer | None):
            raise TypeError(f"a pointer is to a scalar, a pointer or None, not to {target!r}")
        object.__setattr__(self, "spelling", "uint64")
        object.__setattr__(self, "target", target)

    def __repr__(self) -> str:
        return "voidptr" if self.target is None else f"Pointer({self.target!r})"

    @property
    def target_source(self) -> str:
        """The `dtype` that `jibe.pointer` takes for it, as source."""
        if isinstance(self.target, Pointer):
            return f"({self.target.target_source},)"
        return f"np.{self.target.dtype.name}" if isinstance(self.target, types.Scalar) else "None"


voidptr = Pointer()

_NAMES = {
    **vars(types),
    **{name: types.from_dtype(cls) for name, cls in _PYTHON_SCALARS.items()},
    "CPointer": Pointer,
    "Pointer": Pointer,
    "voidptr": voidptr,
    "__builtins__": {},
}


def _evaluate(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    try:
        return eval(given, _NAMES)
    except Exception as error:
        raise TypeError(f"cannot read the type or signature {given!r}: {error}") from None


def read_type(given: Any) -> Type:
    """Takes a type, its spelling in a signature, a data type, or a tuple of those."""
    found = _evaluate(given)
    if isinstance(found, tuple):
        return types.Tuple(map(read_type, found))
    if found is None or isinstance(found, Type):
        return found or types.void
    return types.from_dtype(found)


def read_signature(given: Any) -> tuple[tuple[Type, ...], Type | None]:
    """The types of the parameters, and that of the result unless it is left to inference."""
    found = _evaluate(given)
    if isinstance(found, Signature):
        return found.args, found.return_type
    return tuple(map(read_type, found if isinstance(found, tuple) else (found,))), None


def dtype_of(given: Type) -> np.dtype[Any]:
    """That of a scalar, or of an array's elements."""
    described = describe(str(given))
    if described.kind not in ("scalar", "array") or described.dtype is None:
        raise TypeError(f"expected the type of a number or an array, not {given!r}")
    return described.dtype

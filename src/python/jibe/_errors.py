"""Jibe's exceptions, and the library's errors as exceptions."""

import ast
import builtins
import contextlib
import itertools
import os
import re
import weakref
from types import FunctionType
from typing import Any

import numpy as np


class TypingError(TypeError):
    """A kernel, or an argument of one, is outside the language."""

    __module__ = "jibe"


class TargetError(RuntimeError):
    """A target is unknown, or a kernel cannot run on it."""

    __module__ = "jibe"


_NOT_BUILT_IN: dict[str, type[BaseException]] = {
    "TypingError": TypingError,
    "TargetError": TargetError,
    "LinAlgError": np.linalg.LinAlgError,
    # Before Python 3.13, a kernel file can name it all the same.
    "PythonFinalizationError": getattr(builtins, "PythonFinalizationError", RuntimeError),
}

_NUMPY_NUMBERS = {np.dtype(code).name for code in "bhilBHILefdFD"}

# The user's classes, by the names under which the library knows them.
_own_classes: weakref.WeakValueDictionary[str, type[BaseException]] = weakref.WeakValueDictionary()


def _unique_name(error_class: type[BaseException]) -> str:
    if error_class.__module__ == "builtins" or error_class is np.linalg.LinAlgError:
        return error_class.__name__
    plain = f"{error_class.__module__}.{error_class.__qualname__}"
    names = itertools.chain([plain], (f"{plain} ({n})" for n in itertools.count(2)))
    return next(n for n in names if _own_classes.setdefault(n, error_class) is error_class)


def _is_builtin(cls: type) -> bool:
    return vars(builtins).get(cls.__name__) is cls


def own_exception_bases(cls: type) -> list[type]:
    """It and its bases but the built-in ones, if it is an exception class."""
    bases = cls.__mro__ if issubclass(cls, BaseException) else ()
    return [each for each in bases if not _is_builtin(each)]


def shaping_methods(error_class: type) -> list[object]:
    """Those of its own that decide what an instance holds and shows."""
    names = ("__init__", "__str__", "__repr__")
    return [vars(c)[n] for c in own_exception_bases(error_class) for n in names if n in vars(c)]


def describe_exception_class(value: Any) -> tuple[str, str] | None:
    """For a class that a kernel can make: its name, and a line for each of its bases."""
    if not isinstance(value, type) or not issubclass(value, BaseException):
        return None
    base = next(filter(_is_builtin, value.__mro__))
    is_written = all(isinstance(each, FunctionType) for each in shaping_methods(value))
    if value.__new__ is not base.__new__ or not is_written:
        return None
    others = (each for each in value.__mro__[1:] if issubclass(each, BaseException))
    return _unique_name(value), "\n".join([base.__name__, *map(_unique_name, others)])


def _class_named(name: str, base_name: str, shown: str | None = None) -> type[BaseException]:
    base: type[BaseException] = _NOT_BUILT_IN.get(base_name) or getattr(builtins, base_name)
    if name == base_name:
        return base
    # A class that a kernel file defines has no counterpart in Python, so one stands in for it.
    members: dict[str, object] = {"__reduce__": _reduce_stand_in}
    if shown is not None:
        members["__str__"] = lambda _: shown
    return _own_classes.get(name) or type(name, (base,), members)


def _reduce_stand_in(error: BaseException) -> tuple[object, ...]:
    names = type(error).__name__, type(error).__bases__[0].__name__
    return _rebuild_stand_in, (*names, error.args, str(error)), vars(error)


def _rebuild_stand_in(
    name: str, base_name: str, args: tuple[object, ...], shown: str | None = None
) -> BaseException:
    return _class_named(name, base_name, shown)(*args)


def _text(utf8: bytes) -> str:
    return utf8.decode(errors="replace")


def _codec_arguments(cause: str, is_decoding: bool) -> tuple[object, ...]:
    """Python makes the message from these. Of the text, only what the message quotes is known."""
    pattern = r"'(.+?)' codec can't \w+ \w+ (?:'?(?:0x|\\.)(\w+)'? )?in position (\d+)-?(\d*): (.*)"
    found = re.fullmatch(pattern, cause)
    if not found:
        return "utf-8", b"" if is_decoding else "", 0, 0, cause
    start, last = int(found[3]), int(found[4] or found[3])
    text = "\0" * last + chr(int(found[2] or "0", 16))
    return found[1], text.encode("latin-1") if is_decoding else text, start, last + 1, found[5]


def _value_of(node: ast.expr) -> Any:
    """As `ast.literal_eval`, with the other reprs of numbers and sets."""
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            made = {ast.Tuple: tuple, ast.List: list, ast.Set: set}[type(node)]
            return made(map(_value_of, items))
        case ast.Name("inf" | "nan" as name):
            return float(name)
        case ast.UnaryOp(ast.USub(), ast.Name("inf")):
            return -float("inf")
        case ast.Call(ast.Name("frozenset"), args):
            return frozenset(*map(_value_of, args))
        case ast.Attribute(ast.Name("np"), "True_" | "False_" as name):
            return getattr(np, name)
        case ast.Call(ast.Attribute(ast.Name("np"), name), [number]) if name in _NUMPY_NUMBERS:
            return getattr(np, name)(_value_of(number))
    return ast.literal_eval(node)


def _arguments_for(
    error_class: type[BaseException], cause: str, lists_arguments: bool
) -> tuple[object, ...]:
    if lists_arguments or issubclass(error_class, KeyError):  # Its cause is a repr.
        with contextlib.suppress(
            ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError
        ):
            given = _value_of(ast.parse(cause, mode="eval").body)
            if not lists_arguments or not isinstance(given, tuple):
                return (given,)
            error_class(*given)  # Some classes check their arguments.
            return tuple(given)
    if issubclass(error_class, (UnicodeDecodeError, UnicodeEncodeError)):
        return _codec_arguments(cause, issubclass(error_class, UnicodeDecodeError))
    return (cause,)


def _restored(error_class: type[BaseException], state: str) -> BaseException:
    """The kernel has run `__init__` already."""
    error = error_class.__new__(error_class)
    for name, value in _value_of(ast.parse(state, mode="eval").body):
        setattr(error, name, value)
    return error


def make_exception(
    name: str,
    base_name: str,
    cause: bytes,
    lists_arguments: bool,
    state: bytes,
    message: bytes,
    origin: tuple[bytes, int, int, bytes] | None,
) -> BaseException:
    error_class = _class_named(name, base_name, _text(cause) if state else None)
    if error_class is SyntaxError and origin:
        file, line, column, source = origin
        return SyntaxError(_text(cause), (os.fsdecode(file), line, column, _text(source)))
    if error_class in (TypingError, TargetError):
        return error_class(_text(message))

    # The arguments are those that CPython would give. A note, unlike a traceback, can be pickled.
    if state:
        error = _restored(error_class, _text(state))
    else:
        args = _arguments_for(error_class, _text(cause), lists_arguments) if cause else ()
        error = error_class(*args)
    if origin:
        BaseException.add_note(error, _text(message))
    return error


def summarize_exception(error: BaseException) -> tuple[str, bytes]:
    """The kind and the cause that C code sees while the exception passes through it."""
    return type(error).__name__, str(error).replace("\0", " ").encode(errors="replace")

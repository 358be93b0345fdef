"""Jibe's exceptions, and the library's errors as exceptions."""

import builtins
import os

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


def _text(utf8: bytes) -> str:
    return utf8.decode(errors="replace")


def make_exception(
    kind: str, cause: bytes, message: bytes, origin: tuple[bytes, int, int, bytes] | None
) -> BaseException:
    error_class: type[BaseException] = _NOT_BUILT_IN.get(kind) or getattr(builtins, kind)
    if error_class is SyntaxError and origin:
        file, line, column, source = origin
        return SyntaxError(_text(cause), (os.fsdecode(file), line, column, _text(source)))
    if error_class in (TypingError, TargetError):
        return error_class(_text(message))

    # The argument is the one that CPython would give. A note, unlike a traceback, can be pickled.
    error = error_class(_text(cause)) if cause else error_class()
    if origin:
        error.add_note(_text(message))
    return error


def summarize_exception(error: BaseException) -> tuple[str, bytes]:
    """The kind and the cause that C code sees while the exception passes through it."""
    return type(error).__name__, str(error).replace("\0", " ").encode(errors="replace")

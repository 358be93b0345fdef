"""Operators whose source is written by the package."""

from __future__ import annotations

import functools
import keyword
import re
from collections.abc import Iterable
from types import FunctionType
from typing import Any, Self

from .._globals import Globals, load_source
from .._kernel import kernel_of
from .._operator import Operator

_USED_NAMES = ("ValueError", "complex", "float", "int", "jibe", "len", "max", "min", "np", "range")


def identifier(name: str) -> str:
    """A name that a `def` can have, and that hides nothing that generated source uses."""
    plain = re.sub(r"\W", "_", name.strip("<>"), flags=re.ASCII)
    is_taken = keyword.iskeyword(plain) or plain in _USED_NAMES
    return f"_{plain}" if is_taken or not plain[:1].isalpha() and plain[:1] != "_" else plain


def listed(items: Iterable[object]) -> str:
    """The source of a tuple."""
    return f"({''.join(f'{item}, ' for item in items)})"


class Generated(Operator):
    """A `def` that sees `jibe`, `np` and the given names, and is trusted."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        return cls._make(*args, **kwargs)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """`_make` has done it, since an operator needs its source in order to exist."""

    @classmethod
    def _make(
        cls,
        name: str,
        parameters: Iterable[str] = ("*args",),
        body: Iterable[str] = ("...",),
        names: dict[str, Any] | None = None,
        decorator: str = "",
    ) -> Self:
        name = identifier(name)
        lines = ["import jibe", "import numpy as np", decorator]
        lines += [f"def {name}({', '.join(parameters)}):", *(f"    {line}" for line in body), ""]
        source = load_source(
            "\n".join(lines),
            Globals(names, kernel_of) if names else None,
            file=f"<generated {name}>",
            trusted=True,
            look_up_first=True,
        )
        made = Operator.__new__(cls, source, name)
        Operator.__init__(made, source, name)
        return made


class Decorated(Generated):
    """One that a decorator makes of a function."""

    __name__: str
    __qualname__: str

    def _wrap(self, function: FunctionType, *arguments: Any) -> None:
        """The class makes an equal operator of the arguments."""
        functools.update_wrapper(self, function, updated=())
        self.py_func, self._arguments = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        from .._pickling import reduce_by_name

        return reduce_by_name(self) or (type(self), self._arguments)

"""Running Python's interpreter where a program asks for it: `objmode` and `forceobj`."""

from __future__ import annotations

import functools
from types import FunctionType, MethodType
from typing import Any

from .._extending import object_blocks
from . import types
from ._spelling import ANYTHING, spell
from .errors import TypingError


class objmode(object_blocks.objmode):
    """Its keywords are Numba's types, or their spellings."""

    @staticmethod
    def _spell(declared: Any) -> str:
        if isinstance(declared, str):
            declared = eval(declared, {"__builtins__": {}}, vars(types))
        if not isinstance(declared, types.Type) or ANYTHING in spell(declared):
            raise TypingError(f"an objmode block cannot give a value of type {declared}")
        return spell(declared)


class ObjectFunction:
    """What `jit(forceobj=True)` gives. Python runs it, and no kernel can call it."""

    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        functools.update_wrapper(self, function)
        self.py_func, self.targetoptions = function, options

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.py_func(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.py_func.__qualname__

    def __repr__(self) -> str:
        return f"CPUDispatcher({self.py_func!r})"

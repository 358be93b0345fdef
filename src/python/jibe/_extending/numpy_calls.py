"""Calling a kernel as NumPy calls a ufunc. NumPy does the work, with the kernel as its loop."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._operator import Operator

Dtypes = tuple[np.dtype[Any], ...]
_NO_OVERRIDE = np.ndarray.__array_ufunc__
_PLAIN = frozenset(
    {np.ndarray, bool, int, float, complex, list, tuple, type(None), *np.sctypeDict.values()}
)


class Loops(NamedTuple):
    ufunc: np.ufunc
    operators: tuple[Operator, ...]


def _overriders(operands: Iterable[object]) -> list[Any]:
    """One for each class that has an `__array_ufunc__`, with subclasses before their bases."""
    found: list[Any] = []
    for each in operands:
        cls = type(each)
        if cls in _PLAIN or getattr(cls, "__array_ufunc__", _NO_OVERRIDE) is _NO_OVERRIDE:
            continue
        if all(type(other) is not cls for other in found):
            bases = (i for i, other in enumerate(found) if isinstance(each, type(other)))
            found.insert(next(bases, len(found)), each)
    return found


def has_override(operand: object) -> bool:
    return bool(_overriders([operand]))


def is_jibes_own(operand: object) -> bool:
    """Whether it is a fake or a wrapped array, which the dispatcher has to see."""
    return type(operand) is _core.FakeArray or hasattr(type(operand), "__jibe_dispatch__")


def operand_dtype(operand: Any) -> np.dtype[Any]:
    """In the byte order of kernels."""
    dtype: np.dtype[Any] = np.asarray(operand).dtype
    return dtype if dtype.isnative else dtype.newbyteorder()


def as_outputs(out: object) -> tuple[Any, ...]:
    return out if isinstance(out, tuple) else () if out is None or out is ... else (out,)


class UfuncMethods:
    """The methods and attributes of a ufunc."""

    __name__: str
    nin: int
    nout: int = 1
    signature: str | None = None  # the core dimensions
    _identity: Any = None  # or "reorderable"
    _settled: Loops | None = None  # set once it is known that every call can use these

    def _loops_for(self, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Loops:
        """A ufunc that has a loop for this call. It may add to the options."""
        raise NotImplementedError

    def _loop_dtypes(self) -> Iterable[Dtypes]:
        raise NotImplementedError

    def _new_ufunc(
        self, loops: Iterable[tuple[Dtypes, Operator]], readonly: int = 0, written: int = 0
    ) -> Loops:
        pairs = tuple(loops)
        ufunc = _core.make_ufunc(
            self.__name__,
            self.nin,
            self.nout,
            self.signature,
            self._identity,
            pairs,
            readonly,
            written,
        )
        return Loops(ufunc, tuple({operator for _, operator in pairs}))

    def _call(self, *args: Any, **kwargs: Any) -> Any:
        """The extension sends calls of the operator here."""
        settled = self._settled
        if settled and "out" not in kwargs and "where" not in kwargs:
            for each in args:
                if type(each) not in _PLAIN:
                    break
            else:
                return _core.run_ufunc(*settled, *args, **kwargs)
        if any(map(is_jibes_own, args)):
            return _core.call_directly(self, *args, **kwargs)  # type: ignore[arg-type]
        return self._apply("__call__", args, kwargs)

    def _apply(self, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if method == "__call__" and len(inputs) != self.nin:
            if not self.nin < len(inputs) <= self.nargs or "out" in options:
                raise TypeError(
                    f"{self.__name__}() takes {self.nin} inputs and at most {self.nout} outputs, "
                    f"but got {len(inputs) + len(as_outputs(options.get('out')))} operands"
                )
            options["out"] = inputs[self.nin :] + (None,) * (self.nargs - len(inputs))
            inputs = inputs[: self.nin]
        operands = (*inputs, *as_outputs(options.get("out")), options.get("where"))
        if not _PLAIN.issuperset(map(type, operands)) and (overriders := _overriders(operands)):
            return self._defer(overriders, method, inputs, options)
        ufunc, operators = self._loops_for(method, inputs, options)
        return _core.run_ufunc(getattr(ufunc, method), operators, *inputs, **options)

    def _defer(
        self, overriders: list[Any], method: str, inputs: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        """They get this object and not NumPy's, which could not be pickled or gain loops."""
        outputs = as_outputs(options.pop("out", None))
        if any(each is not None for each in outputs):
            options["out"] = outputs
        for each in overriders:
            handler = type(each).__array_ufunc__
            if handler is None:
                raise TypeError(f"operand {type(each).__name__!r} does not support ufuncs")
            result = handler(each, self, method, *inputs, **options)
            if result is not NotImplemented:
                return result
        classes = ", ".join(type(each).__name__ for each in overriders)
        raise TypeError(f"the __array_ufunc__ of {classes} declined {self.__name__}.{method}")

    def _fold(
        self, method: str, inputs: tuple[Any, ...], rest: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        names = ("axis", "dtype", "out", "keepdims", "initial", "where")
        if len(rest) > len(names) or options.keys() & names[: len(rest)]:
            raise TypeError(f"{self.__name__}.{method}() got too many arguments")
        return self._apply(method, inputs, dict(zip(names, rest, strict=False), **options))

    def reduce(self, array: Any, *args: Any, **kwargs: Any) -> Any:
        return self._fold("reduce", (array,), args, kwargs)

    def accumulate(self, array: Any, *args: Any, **kwargs: Any) -> Any:
        return self._fold("accumulate", (array,), args, kwargs)

    def reduceat(self, array: Any, indices: Any, *args: Any, **kwargs: Any) -> Any:
        return self._fold("reduceat", (array, indices), args, kwargs)

    def outer(self, a: Any, b: Any, /, **kwargs: Any) -> Any:
        return self._apply("outer", (a, b), kwargs)

    def at(self, a: Any, indices: Any, *b: Any) -> Any:
        return self._apply("at", (a, indices, *b), {})

    @property
    def nargs(self) -> int:
        return self.nin + self.nout

    @property
    def identity(self) -> Any:
        return None if isinstance(self._identity, str) else self._identity

    @property
    def types(self) -> list[str]:
        letters = ("".join(dtype.char for dtype in dtypes) for dtypes in self._loop_dtypes())
        return list(dict.fromkeys(f"{each[: self.nin]}->{each[self.nin :]}" for each in letters))

    @property
    def ntypes(self) -> int:
        return len(self.types)


def loop_inputs(method: str, inputs: Sequence[Any]) -> Sequence[Any]:
    """Those that an element-wise loop is chosen by."""
    if method == "at":
        return (inputs[0], *inputs[2:])
    return inputs if method in ("__call__", "outer") else (inputs[0], inputs[0])


def checked_identity(identity: Any) -> Any:
    if isinstance(identity, str) and identity != "reorderable":
        raise ValueError(f'an identity is a number, None or "reorderable", not {identity!r}')
    return identity

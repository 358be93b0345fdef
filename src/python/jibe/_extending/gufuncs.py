"""`jibe.guvectorize`: kernels on small arrays that apply along the other axes of larger ones."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np

from .. import _core
from .._errors import TypingError
from .._kernel import Kernel, jit
from .._operator import Operator
from ..types import Type
from .argument_types import ArgumentType, describe, dtype_of, read_signature
from .choosers import add_chooser, by_types
from .generated import Decorated, listed
from .numpy_calls import Dtypes, Loops, UfuncMethods, as_outputs, checked_identity, operand_dtype
from .ufuncs import loop_kernel

_OPERAND = r"\((?:[A-Za-z_]\w*(?:,[A-Za-z_]\w*)*,?)?\)"
_OPERANDS = rf"{_OPERAND}(?:,{_OPERAND})*"


@dataclasses.dataclass(frozen=True)
class Layout:
    """The names of each operand's core dimensions."""

    inputs: tuple[tuple[str, ...], ...]
    outputs: tuple[tuple[str, ...], ...]

    @classmethod
    def read(cls, text: str) -> Layout:
        found = re.fullmatch(rf"({_OPERANDS})(?:->({_OPERANDS})?)?", "".join(text.split()))
        if not found:
            raise ValueError(f'cannot read the layout {text!r}; write one like "(m,n),(n)->(m)"')
        sides = (re.findall(r"\((.*?)\)", side or "") for side in found.groups())
        return cls(*(tuple(tuple(re.findall(r"\w+", each)) for each in side) for side in sides))

    @property
    def operands(self) -> tuple[tuple[str, ...], ...]:
        return self.inputs + self.outputs

    def __str__(self) -> str:
        sides = (side for side in (self.inputs, self.outputs) if side)
        return "->".join(",".join(f"({','.join(each)})" for each in side) for side in sides)


@dataclasses.dataclass(frozen=True)
class _Loop:
    dtypes: Dtypes
    boxed: tuple[bool, ...]  # which operands with no core dimension come as arrays of one element


def _read_loop(layout: Layout, parameters: Sequence[Type]) -> _Loop:
    if len(parameters) != len(layout.operands):
        raise TypeError(f"the layout {layout} does not fit {len(parameters)} parameters")
    boxed = []
    for position, (names, given) in enumerate(zip(layout.operands, parameters, strict=True)):
        rank = describe(str(given)).ndim
        boxed.append(not names and rank == 1)
        is_output = position >= len(layout.inputs)
        if not boxed[-1] and (rank != len(names) or (is_output and not names)):
            raise TypeError(
                f"parameter {position + 1} is {given}, which does not fit the layout {layout}"
                + ("; an output is an array, even of one element" if is_output else "")
            )
    return _Loop(tuple(map(dtype_of, parameters)), tuple(boxed))


def _inferred_loop(layout: Layout, dtypes: Dtypes) -> _Loop:
    return _Loop(dtypes, (False,) * len(layout.inputs) + tuple(not n for n in layout.outputs))


class _Core:
    """A kernel on core dimensions, with the loops that are made around it."""

    def __init__(
        self, kernel: Operator, name: str, layout: Layout, options: dict[str, Any]
    ) -> None:
        self.kernel, self.name, self.layout, self.options = kernel, name, layout, options
        self.declared: list[_Loop] = []
        self._inner_loops: dict[tuple[bool, ...], Operator] = {}

    def inner_loop(self, boxed: tuple[bool, ...]) -> Operator:
        if boxed not in self._inner_loops:
            operands = [f"a{i}" for i in range(len(boxed))]
            parts = (f"a{i}[i, None]" if box else f"a{i}[i]" for i, box in enumerate(boxed))
            body = ["for i in jibe.prange(len(a0)):", f"    __core({', '.join(parts)})"]
            names = {"__core": self.kernel}
            self._inner_loops[boxed] = loop_kernel(self.name, operands, body, names, self.options)
        return self._inner_loops[boxed]

    def _loop_taking(self, given: Sequence[ArgumentType]) -> _Loop:
        count = len(self.layout.inputs)
        dtypes = tuple(map(dtype_of, given))
        if not self.declared:
            if len(given) != len(self.layout.operands):
                raise TypingError(f"{self.name} has no signatures, so it needs its outputs")
            return _inferred_loop(self.layout, dtypes)

        def takes(loop: _Loop, position: int) -> bool:
            have, wanted = dtypes[position], loop.dtypes[position]
            if position >= count:
                return have == wanted
            if given[position].is_python_scalar:
                return np.result_type(have.type(0).item(), wanted) == wanted
            return np.can_cast(have, wanted)

        for loop in sorted(self.declared, key=lambda each: each.dtypes[:count] != dtypes[:count]):
            if all(takes(loop, position) for position in range(len(given))):
                return loop
        raise TypingError(f"no signature of {self.name} takes {listed(given)} without loss")

    def choose_for_kernel(self, *given: ArgumentType, out: ArgumentType | None = None) -> Operator:
        """Writes the loops for a call from a kernel, whose ranks are known."""
        layout, count = self.layout, len(self.layout.inputs)
        parameters = [f"a{i}" for i in range(len(given))]
        body = []
        if out is not None:
            parameters.append("out")
            if out.kind != "none":
                items = out.items or (out,)
                targets = [f"a{len(given) + i}" for i in range(len(items))]
                body.append(f"{listed(targets) if out.items else targets[0]} = out")
                given += items
        if len(given) not in (count, len(layout.operands)):
            raise TypingError(f"{self.name} takes {count} inputs, and all its outputs or none")
        loop = self._loop_taking(given)
        ranks = [(each.ndim or 0) - len(n) for each, n in zip(given, layout.operands, strict=False)]
        if min(ranks) < 0:
            raise TypingError(f"{listed(given)} has too few dimensions for the layout {layout}")
        body += self._write_shapes(loop, ranks) + self._write_loops(loop, ranks)
        options = self.options | {"cache": False}
        return loop_kernel(self.name, parameters, body, {"__core": self.kernel}, options)

    def _write_shapes(self, loop: _Loop, ranks: list[int]) -> list[str]:
        """Converts the inputs, checks the shapes, and makes the outputs that are not given."""
        count, body, known = len(self.layout.inputs), [], set()
        for i, (rank, names) in enumerate(zip(ranks, self.layout.operands, strict=False)):
            if i < count:
                body.append(f"a{i} = np.asarray(a{i}, np.{loop.dtypes[i].name})")
            for axis, name in enumerate(names, rank):
                if name in known:
                    body.append(f"if a{i}.shape[{axis}] != size_{name}:")
                    message = f"operand {i} has a mismatch in its core dimension {name}"
                    body.append(f"    raise ValueError({message!r})")
                else:
                    body.append(f"size_{name} = a{i}.shape[{axis}]")
                    known.add(name)
        shapes = ", ".join(f"a{i}.shape[:{rank}]" for i, rank in enumerate(ranks))
        body.append(f"outer = np.broadcast_shapes({shapes})")
        for i, names in enumerate(self.layout.outputs, count):
            if i < len(ranks):
                body.append(f"if a{i}.shape[:{ranks[i]}] != outer:")
                body.append('    raise ValueError("an output cannot be broadcast")')
            elif not known.issuperset(names):
                raise TypingError(f"the inputs do not give the shape of an output of {self.name}")
            else:
                sizes = listed(f"size_{name}" for name in names)
                body.append(f"a{i} = np.empty(outer + {sizes}, np.{loop.dtypes[i].name})")
        return body

    def _write_loops(self, loop: _Loop, ranks: list[int]) -> list[str]:
        depth, count = max(ranks), len(self.layout.inputs)
        body = [
            f"{'    ' * axis}for i{axis} in {'range' if axis else 'jibe.prange'}(outer[{axis}]):"
            for axis in range(depth)
        ]
        parts = []
        for i, box in enumerate(loop.boxed):
            rank = ranks[i] if i < len(ranks) else depth
            index = [
                f"min(i{axis}, a{i}.shape[{own}] - 1)" if i < count else f"i{axis}"
                for own, axis in enumerate(range(depth - rank, depth))
            ]
            parts.append(f"a{i}[{listed(index + ['None'] * box)}]")
        body.append(f"{'    ' * depth}__core({', '.join(parts)})")
        results = [
            f"a{i}" if names or depth else f"a{i}[()]"
            for i, names in enumerate(self.layout.outputs, count)
        ]
        return [*body, f"return {', '.join(results) or 'None'}"]


class GeneralizedUfunc(Decorated, UfuncMethods):
    """A ufunc whose elements are arrays, as those of `np.matmul` are."""

    __module__ = "jibe"
    _core: _Core
    _made: dict[object, Loops]
    _masks: tuple[int, int]  # of the read-only operands, and of the inputs that are written

    @classmethod
    def _make(  # type: ignore[override]
        cls,
        kernel: Kernel,
        signatures: Sequence[Sequence[Type]],
        layout_text: str,
        options: dict[str, Any],
    ) -> Self:
        layout, function = Layout.read(layout_text), kernel.py_func
        if function.__code__.co_argcount != len(layout.operands):
            raise TypeError(f"the layout {layout} does not fit the parameters of {kernel.__name__}")
        made = super()._make(kernel.__name__)
        made._wrap(function, kernel, signatures, layout_text, options)
        made.nin, made.nout, made.signature = len(layout.inputs), len(layout.outputs), str(layout)
        made._identity = checked_identity(options.get("identity"))
        made._core = _Core(kernel, kernel.__name__, layout, options)
        made._core.declared = [_read_loop(layout, each) for each in signatures]
        made._made = {}
        written = made._written_inputs(options.get("writable_args", ()))
        made._masks = made._protected_inputs() & ~written, written
        add_chooser(made, by_types(made._core.choose_for_kernel), "its layout")
        _core.redirect_calls(made, True)
        return made

    def _protected_inputs(self) -> int:
        return (1 << self.nin) - 1

    def _written_inputs(self, listed_inputs: Iterable[int | str]) -> int:
        names = self.py_func.__code__.co_varnames[: self.nin]
        mask = 0
        for each in listed_inputs:
            if each not in names and each not in range(self.nin):
                raise ValueError(f"writable_args has {each!r}, which is not an input")
            mask |= 1 << (names.index(each) if isinstance(each, str) else each)
        return mask

    def _loop_dtypes(self) -> Iterable[Dtypes]:
        inferred = [key for key in self._made if isinstance(key, tuple)]
        return [loop.dtypes for loop in self._core.declared] or inferred

    def _loops_for(self, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Loops:
        core, key = self._core, None
        if not core.declared:
            outputs = [each for each in as_outputs(options.get("out")) if each is not None]
            if len(outputs) != self.nout:
                raise TypeError(f"{self.__name__} has no signatures, so it needs its outputs")
            key = tuple(map(operand_dtype, (*inputs, *outputs)))
        if key not in self._made:
            loops = core.declared if key is None else [_inferred_loop(core.layout, key)]
            pairs = ((loop.dtypes, core.inner_loop(loop.boxed)) for loop in loops)
            self._made[key] = self._new_ufunc(pairs, *self._masks)
            self._settled = self._made.get(None)
        return self._made[key]

    def __repr__(self) -> str:
        return f"<jibe generalized ufunc {self.__name__}>"


def split_arguments(arguments: Sequence[Any]) -> tuple[list[Any], str]:
    """`guvectorize` takes a layout, with or without signatures before it."""
    if len(arguments) not in (1, 2) or not isinstance(arguments[-1], str):
        raise TypeError('guvectorize takes signatures, if any, and a layout such as "(n)->(n)"')
    signatures = arguments[0] if len(arguments) == 2 else []
    return list(signatures) if isinstance(signatures, list) else [signatures], arguments[-1]


def guvectorize(
    *signatures_and_layout: Any, **options: Any
) -> Callable[[Callable[..., Any]], GeneralizedUfunc]:
    """Makes a generalized ufunc of a function that writes its outputs to its last parameters.

    The options are those of `jit`, `target="parallel"`, and `writable_args`.
    """
    signatures, layout = split_arguments(signatures_and_layout)
    parameters = [read_signature(each)[0] for each in signatures]
    own = {k: v for k, v in options.items() if k not in ("identity", "writable_args")}
    if own.get("target") in ("cpu", "parallel"):
        del own["target"]
    return lambda function: GeneralizedUfunc(jit(function, **own), parameters, layout, options)

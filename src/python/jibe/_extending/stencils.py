"""`jibe.stencil`: kernels that compute each element of an array from its neighbours."""

from __future__ import annotations

import ast
import inspect
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from .._errors import TypingError
from .._kernel import Kernel, jit
from .._operator import Operator
from .argument_types import describe
from .choosers import Call, add_chooser, positions_by_name
from .generated import Decorated, listed
from .ufuncs import loop_kernel

Neighborhood = Sequence[tuple[int, int]]
OWN_OPTIONS = ("neighborhood", "cval", "standard_indexing")


def _relative_indices(kernel: Kernel, arrays: set[str]) -> Iterator[tuple[Any, ...]]:
    """The value of each index of those arrays, which has to be a constant."""
    tree = ast.parse(kernel._current_definition().text)
    function = kernel.py_func
    closure = inspect.getclosurevars(function).nonlocals if function.__closure__ else {}
    stores = [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
    assigned_once = {
        node.targets[0].id: node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign)
        and isinstance(node.targets[0], ast.Name)
        and stores.count(node.targets[0].id) == 1
    }

    def value_of(node: ast.expr) -> Any:
        known = {}
        for each in ast.walk(node):
            if isinstance(each, ast.Call | ast.Slice):
                raise ValueError
            if isinstance(each, ast.Name) and each.id in function.__code__.co_varnames:
                known[each.id] = value_of(assigned_once[each.id])
        code = compile(ast.Expression(node), "<index>", "eval")
        return eval(code, function.__globals__, {**closure, **known})

    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and getattr(node.value, "id", None) in arrays:
            try:
                index = value_of(node.slice)
                yield tuple(map(operator.index, index if isinstance(index, tuple) else (index,)))
            except Exception:
                raise ValueError(
                    f"the index in {ast.unparse(node)} is not a constant, so the stencil "
                    f"{kernel.__name__} needs the option `neighborhood`"
                ) from None


def _infer_neighborhood(kernel: Kernel, arrays: set[str], rank: int) -> Neighborhood:
    indices = list(_relative_indices(kernel, arrays))
    if not indices:
        raise ValueError(f"the stencil {kernel.__name__} has no relative index")
    if any(len(index) != rank for index in indices):
        raise ValueError(f"the indices of the stencil {kernel.__name__} do not fit {rank} axes")
    return [(min(offsets), max(offsets)) for offsets in zip(*indices, strict=True)]


class _Sweeps:
    """Writes the loops of a stencil for each way of calling it."""

    def __init__(self, kernel: Kernel, options: dict[str, Any]) -> None:
        self._kernel, self._options = kernel, options
        self._made: dict[object, Operator] = {}
        own = inspect.signature(kernel.py_func).parameters
        if "out" in own:
            raise ValueError("a stencil cannot have a parameter named `out`")
        standard = options.get("standard_indexing", ())
        self._standard = {standard} if isinstance(standard, str) else set(standard)
        if self._standard - own.keys() or next(iter(own), None) in self._standard:
            raise ValueError("standard_indexing names parameters of the stencil after the first")
        out = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=None)
        self._signature = inspect.Signature([*own.values(), out])

    def choose(self, call: Call) -> Operator:
        key = tuple(
            (describe(each.spelling).kind, describe(each.spelling).ndim, each.keyword)
            for each in call
        )
        if key not in self._made:
            self._made[key] = self._write(call)
        return self._made[key]

    def _write(self, call: Call) -> Operator:
        name = self._kernel.__name__
        positions = positions_by_name(self._signature, call)
        if positions is None:
            raise TypingError(f"the arguments do not fit {name}{self._signature}")
        given = {each: describe(call[at].spelling) for each, at in positions.items()}
        inputs = [each for each in given if each != "out"]
        first, rank = inputs[0], given[inputs[0]].ndim
        if given[first].kind != "array" or not rank:
            raise TypingError(f"the first argument of the stencil {name} must be an array")
        moving = [each for each in inputs if given[each].kind == "array"]
        moving = [each for each in moving if each not in self._standard]
        reach = self._options.get("neighborhood")
        reach = reach or _infer_neighborhood(self._kernel, set(moving), rank)
        if len(reach) != rank:
            raise ValueError(f"the neighborhood has {len(reach)} axes, and the array {rank}")

        def element(centre: str) -> str:
            passed = (
                f"{each}=jibe._window({each}, {centre})" if each in moving else f"{each}={each}"
                for each in inputs
            )
            return f"__element({', '.join(passed)})"

        body = []
        for each in moving[1:]:
            if given[each].ndim != rank:
                raise ValueError(f"`{each}` does not have as many axes as `{first}`")
            body += _size_check(each, first, rank)
        margins = [(max(-int(low), 0), max(int(high), 0)) for low, high in reach]
        if "out" in given and given["out"].kind != "none":
            body += _size_check("out", first, rank)
            body += ["out[...] = __cval"] * ("cval" in self._options)
        else:
            dtype = f"jibe._dtype_at(lambda __i: {element(listed(['__i'] * rank))}, {first})"
            body.append(f"out = np.empty({first}.shape, {dtype})")
            for axis, (before, after) in enumerate(margins):
                lead, end = ":, " * axis, f"max(out.shape[{axis}] - {after}, 0)"
                body += [f"out[{lead}:{before}] = __cval"] * (before > 0)
                body += [f"out[{lead}{end}:] = __cval"] * (after > 0)
        for axis, (before, after) in enumerate(margins):
            steps = (
                f"{'range' if axis else 'jibe.prange'}({before}, {first}.shape[{axis}] - {after})"
            )
            body.append(f"{'    ' * axis}for __i{axis} in {steps}:")
        centre = listed(f"__i{axis}" for axis in range(rank))
        body += [f"{'    ' * rank}out[{centre}] = {element(centre)}", "return out"]
        names = {"__element": self._kernel, "__cval": self._options.get("cval", 0)}
        return loop_kernel(name, given, body, names, self._options)


def _size_check(checked: str, first: str, rank: int) -> list[str]:
    tests = (f"{checked}.shape[{axis}] < {first}.shape[{axis}]" for axis in range(rank))
    message = f"`{checked}` is smaller than `{first}`"
    return [f"if {' or '.join(tests)}:", f"    raise ValueError({message!r})"]


class Stencil(Decorated):
    """Applies a function of relative indices at each element whose neighbours all exist."""

    __module__ = "jibe"
    neighborhood: Neighborhood | None

    @classmethod
    def _make(cls, kernel: Kernel, options: dict[str, Any]) -> Self:  # type: ignore[override]
        if not isinstance(options.get("cval", 0), int | float | complex | np.number | np.bool):
            raise ValueError(f"cval is a number, not {options['cval']!r}")
        made = super()._make(kernel.__name__)
        made._wrap(kernel.py_func, kernel, options)
        made.neighborhood = options.get("neighborhood")
        add_chooser(made, _Sweeps(kernel, options).choose, "its neighborhood")
        return made

    def __repr__(self) -> str:
        return f"<jibe stencil {self.py_func.__name__}>"


def stencil(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Makes a stencil of a function that indexes its arrays relative to the current element.

    `neighborhood` gives the least and the greatest offset for each axis, `cval` fills the border,
    and `standard_indexing` names arrays that are indexed as usual. The other options are `jit`'s.
    """

    def decorate(decorated: Callable[..., Any]) -> Stencil:
        own = {name: value for name, value in options.items() if name not in OWN_OPTIONS}
        return Stencil(jit(decorated, **own), options)

    return decorate if function is None else decorate(function)

"""`with objmode(...)`: statements of a kernel that Python's interpreter runs."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator
from types import CellType, FunctionType
from typing import Any

import numpy as np

from .. import _core
from .._definition import Definition, nested_code
from .._errors import TypingError
from .._operator import Operator
from .argument_types import ArgumentType, describe, read_type
from .choosers import add_chooser, by_types
from .generated import Generated, listed


class objmode(contextlib.nullcontext[None]):
    """Has Python run a block of a kernel. The keywords give the types of the variables that the
    block assigns for the rest of the kernel."""

    __module__ = "jibe"

    def __init__(self, **types: Any) -> None:
        super().__init__()

    @staticmethod
    def _spell(declared: Any) -> str:
        return str(read_type(declared))


def _names(nodes: Iterable[ast.AST], context: type[ast.expr_context]) -> Iterator[ast.Name]:
    for each in (inner for node in nodes for inner in ast.walk(node)):
        if isinstance(each, ast.Name) and isinstance(each.ctx, context):
            yield each


def _read_before_assigned(statements: Iterable[ast.stmt]) -> set[str]:
    """It errs towards too many."""
    read: set[str] = set()
    assigned: set[str] = set()
    for statement in statements:
        if isinstance(statement, ast.For):
            targets = {each.id for each in _names([statement.target], ast.Store)}
            used = _read_before_assigned(statement.body) - targets
            used |= {each.id for each in _names([statement.iter, *statement.orelse], ast.Load)}
        else:
            used = {each.id for each in _names([statement], ast.Load)}
            updated = (n.target for n in ast.walk(statement) if isinstance(n, ast.AugAssign))
            used |= {each.id for each in _names(updated, ast.Store)}
        read |= used - assigned
        if isinstance(statement, ast.Assign):
            assigned |= {each.id for each in _names(statement.targets, ast.Store)}
    return read


def _read_after(whole: ast.AST, block: ast.With, inputs: Iterable[str]) -> set[str]:
    """The variables whose values at the end of the block may be read. It errs towards too many."""

    def holds(node: ast.AST, line: int) -> bool:
        return getattr(node, "lineno", 0) <= line <= getattr(node, "end_lineno", 0)

    loops = [
        n for n in ast.walk(whole) if isinstance(n, ast.For | ast.While) and holds(n, block.lineno)
    ]
    start = min((each.lineno for each in loops), default=block.lineno)
    updated = (n.target for n in ast.walk(whole) if isinstance(n, ast.AugAssign))
    uses = [*_names([whole], ast.Load), *_names(updated, ast.Store)]
    reads = [(n.id, n.lineno) for n in uses if n.lineno >= start and not holds(block, n.lineno)]
    reads += [(name, block.lineno) for name in inputs if loops]

    # An assignment is sure to come between the block and the rest of its own list of statements.
    assignments: list[tuple[str, int, int]] = []
    for statements in (
        getattr(n, part, []) for n in ast.walk(whole) for part in ("body", "orelse")
    ):
        for each in statements if isinstance(statements, list) else []:
            if isinstance(each, ast.Assign | ast.For) and not holds(block, each.lineno):
                is_loop = isinstance(each, ast.For)
                first = each.lineno if is_loop else each.end_lineno or 0
                last = (each if is_loop else statements[-1]).end_lineno or 0
                last = min(last, block.lineno) if first < block.lineno else last
                targets = [each.target] if isinstance(each, ast.For) else each.targets
                if first >= start:
                    assignments += [(n.id, first, last) for n in _names(targets, ast.Store)]
    return {
        name
        for name, line in reads
        if not any(name == own and first < line <= last for own, first, last in assignments)
    }


def _leaves(node: ast.AST, is_in_loop: bool = False) -> bool:
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return False
    if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom):
        return True
    if isinstance(node, ast.Break | ast.Continue):
        return not is_in_loop
    is_in_loop |= isinstance(node, ast.For | ast.While)
    return any(_leaves(child, is_in_loop) for child in ast.iter_child_nodes(node))


def _holds_list(given: ArgumentType) -> bool:
    return given.spelling.startswith(("[", "list[")) or any(map(_holds_list, given.items or ()))


def _conform(value: Any, declared: ArgumentType, name: str) -> Any:
    if declared.kind == "scalar" and declared.dtype is not None:
        return declared.dtype.type(value)
    if declared.items is not None and isinstance(value, tuple):
        if len(value) == len(declared.items):
            return tuple(_conform(*pair, name) for pair in zip(value, declared.items, strict=True))
    elif declared.kind == "array":
        if isinstance(value, np.ndarray) and (value.dtype, value.ndim) == (
            declared.dtype,
            declared.ndim,
        ):
            return value
    elif declared.items is None:
        return value
    raise TypeError(
        f"the objmode block gives `{name}` a value that is no {declared}: {value!r:.60}"
    )


class _Block:
    def __init__(
        self, function: FunctionType, definition: Definition, whole: ast.AST, block: ast.With
    ) -> None:
        self._function, self._file, self._block = function, definition.file, block
        call = block.items[0].context_expr
        self._keywords = call.keywords if isinstance(call, ast.Call) else []
        self.outputs = [str(each.arg) for each in self._keywords]
        inside = set(map(id, ast.walk(block)))
        assigned = {each.id for each in _names(block.body, ast.Store)}
        outside = [each for each in _names([whole], ast.expr_context) if id(each) not in inside]
        bound = {each.id for each in outside if isinstance(each.ctx, ast.Store)}
        bound |= {n.arg for n in ast.walk(whole) if isinstance(n, ast.arg) and id(n) not in inside}
        kept = set(self.outputs) - assigned  # They pass through.
        self.inputs = sorted((_read_before_assigned(block.body) | kept) & bound)

        lost = _read_after(whole, block, self.inputs) & assigned - set(self.outputs)
        self._problem = None
        if lost:
            self._problem = f"the objmode block assigns `{min(lost)}`, so give it that type"
        elif any(map(_leaves, block.body)):
            self._problem = (
                "`return`, `yield`, `break` and `continue` cannot leave an objmode block"
            )
        elif getattr(call, "args", None) or not all(each.arg for each in self._keywords):
            self._problem = "objmode takes the types of variables, each by its name"

    def _compile(self) -> Callable[..., Any]:
        function = self._function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        name = function.__code__.co_name if function.__code__.co_name.isidentifier() else "block"
        header = f"def __outer({', '.join(cells)}):\n def __block({', '.join(self.inputs)}):\n"
        tree: Any = ast.parse(f"{header}  return {listed(self.outputs)}")
        ast.increment_lineno(tree, self._block.lineno - 1)
        tree.body[0].body[0].body[:0] = self._block.body
        codes = nested_code(compile(tree, self._file, "exec"))
        code = next(each for each in codes if each.co_name == "__block").replace(co_name=name)
        closure = tuple(cells[each] for each in code.co_freevars)
        return FunctionType(code, function.__globals__, closure=closure)

    def operator(self, manager: type[objmode]) -> Operator:
        def choose(*given: ArgumentType) -> Operator:
            if self._problem:
                raise TypingError(self._problem)
            for name, each in zip(self.inputs, given, strict=True):
                if _holds_list(each):  # The block would change a copy.
                    raise TypingError(
                        f"an objmode block cannot use the list in `{name}`; use a tuple or an array"
                    )
            written = (_evaluate(self._function, each.value) for each in self._keywords)
            declared = [describe(manager._spell(each)) for each in written]
            run, outputs = self._compile(), self.outputs

            def run_block(*args: Any) -> tuple[Any, ...]:
                return tuple(map(_conform, run(*args), declared, outputs))

            native = Generated("objmode")
            _core.register_native(native, ", ".join(map(str, given)), listed(declared), run_block)
            return native

        made = Generated("objmode")
        add_chooser(made, by_types(choose), "objmode")
        return made


def _evaluate(function: FunctionType, node: ast.expr) -> Any:
    closure = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # if it has no value yet
            closure[name] = cell.cell_contents
    return eval(compile(ast.Expression(node), "<objmode>", "eval"), function.__globals__, closure)


def _manager_of(function: FunctionType, node: ast.AST) -> type[objmode] | None:
    if not isinstance(node, ast.With) or len(node.items) != 1 or node.items[0].optional_vars:
        return None
    named = node.items[0].context_expr
    named = named.func if isinstance(named, ast.Call) else named
    if not all(isinstance(n, ast.Name | ast.Attribute | ast.Load) for n in ast.walk(named)):
        return None
    try:
        found = _evaluate(function, named)
    except (NameError, AttributeError):
        return None
    return found if isinstance(found, type) and issubclass(found, objmode) else None


def lift_object_blocks(
    function: FunctionType, definition: Definition
) -> tuple[Definition, dict[str, CellType]]:
    """Replaces each block with a call, on the same line, and gives the names of what they call."""
    whole = ast.parse(definition.text)
    ast.increment_lineno(whole, definition.line - 1)
    lines, cells, end = definition.text.split("\n"), {}, 0
    blocks = sorted((n for n in ast.walk(whole) if isinstance(n, ast.With)), key=lambda n: n.lineno)
    for node in blocks:
        if node.lineno <= end or not (manager := _manager_of(function, node)):
            continue
        block, name = _Block(function, definition, whole, node), f"__objmode_{node.lineno}__"
        cells[name] = CellType(block.operator(manager))
        end = node.end_lineno or node.lineno
        first, last = node.lineno - definition.line, end - definition.line
        targets = f"{listed(block.outputs)} = " if block.outputs else ""
        call = f"{lines[first][: node.col_offset]}{targets}{name}({', '.join(block.inputs)})"
        lines[first : last + 1] = [call] + [""] * (last - first)
    return dataclasses.replace(definition, text="\n".join(lines)), cells

"""Running instructions that do not branch on a stack of syntax trees."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from .graph import Node, UnrecoverableError


def _operators(spellings: str, part: Callable[[Any], Any]) -> dict[str, Any]:
    return {each: part(ast.parse(f"a {each} b", mode="eval").body) for each in spellings.split(",")}


_BINARY = _operators("+,-,*,/,//,%,**,<<,>>,&,|,^,@", lambda tree: tree.op)
_COMPARISONS = _operators("<,<=,==,!=,>,>=,is,is not,in,not in", lambda tree: tree.ops[0])
_UNARY = {
    "UNARY_INVERT": ast.Invert,
    "UNARY_NEGATIVE": ast.USub,
    "UNARY_NOT": ast.Not,
    "UNARY_POSITIVE": ast.UAdd,
}
_DISPLAYS = {"BUILD_LIST": ast.List, "BUILD_SET": ast.Set, "BUILD_TUPLE": ast.Tuple}
_CONVERSIONS = (-1, ord("s"), ord("r"), ord("a"))

# The stack also holds these, which are no expressions.


class Hole(NamedTuple):
    """An item of what is being unpacked. Storing it fills in a target."""

    targets: list[Any]
    position: int
    is_starred: bool = False


class InPlace(NamedTuple):
    op: ast.operator
    value: ast.expr


class Iterated(NamedTuple):
    value: ast.expr


class Chain(NamedTuple):
    """`a < b`, where more comparisons follow."""

    left: ast.expr
    ops: list[ast.cmpop]
    comparators: list[ast.expr]


class Failure(NamedTuple):
    """What an `assert` raises."""

    message: ast.expr | None


class Function(NamedTuple):
    code: CodeType
    parts: dict[int, Any]  # by MAKE_FUNCTION's flags


def constant(value: Any) -> Any:
    if isinstance(value, CodeType):
        return value
    if isinstance(value, tuple):
        return ast.Tuple(list(map(constant, value)))
    if isinstance(value, frozenset):
        return ast.Set(list(map(constant, value)))
    if isinstance(value, slice):
        return _slice(*map(constant, (value.start, value.stop, value.step)))
    if type(value) in (int, float, complex) and re.fullmatch(r"-.*|\(-0-.*", repr(value)):
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


def _slice(*bounds: Any) -> ast.Slice:
    """A step that was written stays, even as None, since it changes the instructions."""
    start, stop = (None if getattr(each, "value", 0) is None else each for each in bounds[:2])
    return ast.Slice(start, stop, bounds[2] if bounds[2:] else None)


def _formatted(value: Any, conversion: int, specification: Any) -> ast.JoinedStr:
    if isinstance(specification, ast.Constant):
        specification = ast.JoinedStr([specification])
    return ast.JoinedStr([ast.FormattedValue(value, _CONVERSIONS[conversion], specification)])


class Stack:
    """`realise` turns a Function, and maybe what it iterates over, into a tree."""

    def __init__(self, realise: Callable[..., Any], items: list[Any] | None = None) -> None:
        self.items = items or []
        self.statements: list[ast.stmt] = []
        self._realise = realise
        self._keywords: tuple[str, ...] = ()
        self._stores: list[tuple[Any, Any]] = []  # of the assignment that is under way
        self._sequence: list[Any] = []  # its values, as they were evaluated

    def copy(self) -> Stack:
        return Stack(self._realise, list(self.items))

    @property
    def is_assigning(self) -> bool:
        return bool(self._stores)

    def pop(self) -> Any:
        top = self.items.pop()
        return self._realise(top) if isinstance(top, Function) else top

    def _take(self, count: int) -> list[Any]:
        return [self.pop() for _ in range(count)][::-1]

    def run(self, node: Node) -> Node:
        """Gives the next instruction."""
        if after := self._continue_chain(node):
            return after
        if (
            node.next.op == "RAISE_VARARGS"
            and node.op == "CALL"
            and isinstance(self.items[0], Failure)
        ):
            made = Failure(self._take(2)[1])
        else:
            made = self._expression(node.op, node.arg)
        if made is not None:
            self.items.append(made)
        elif not self._change(node.op, node.arg):
            raise UnrecoverableError(f"it has the instruction {node.op}")
        return node.next  # type: ignore[no-any-return]

    def _continue_chain(self, node: Node) -> Node | None:
        """Follows the path on which a link of `a < b < c` holds."""
        if (node.op, node.arg) != ("SWAP", 2) or (node.next.op, node.next.arg) != ("COPY", 2):
            return None
        comparison = node.next.next
        tree = self._expression(comparison.op, comparison.arg)
        self.items.append(Chain(tree.left, tree.ops, tree.comparators))
        after: Node = comparison.next
        return after.next.next.next if after.op == "COPY" else after.next  # type: ignore[no-any-return]

    def _expression(self, op: str, arg: Any) -> Any:
        if op in _UNARY:
            return ast.UnaryOp(_UNARY[op](), self.pop())
        if op in _DISPLAYS:
            return _DISPLAYS[op](self._take(arg))
        match op:
            case "LOAD_CONST":
                return constant(arg)
            case "LOAD_FAST" | "LOAD_GLOBAL" | "LOAD_DEREF" | "LOAD_CLOSURE":
                return ast.Name(arg)
            case "LOAD_ASSERTION_ERROR":
                return Failure(None)
            case "LOAD_ATTR":
                return ast.Attribute(self.pop(), arg)
            case "BINARY_SUBSCR":
                return ast.Subscript(*self._take(2))
            case "BINARY_SLICE":
                base, *bounds = self._take(3)
                return ast.Subscript(base, _slice(*bounds))
            case "BUILD_SLICE":
                return _slice(*self._take(arg))
            case "BINARY_OP":
                left, right = self._take(2)
                if arg.endswith("="):
                    return InPlace(_BINARY[arg[:-1]], right)
                return ast.BinOp(left, _BINARY[arg], right)
            case "COMPARE_OP":
                left, right = self._take(2)
                first, ops, others = left if isinstance(left, Chain) else (left, [], [])
                return ast.Compare(first, [*ops, _COMPARISONS[arg]], [*others, right])
            case "BUILD_MAP":
                items = self._take(2 * arg)
                return ast.Dict(items[::2], items[1::2])
            case "BUILD_CONST_KEY_MAP":
                return ast.Dict(self.pop().elts, self._take(arg))
            case "LIST_TO_TUPLE":
                return ast.Tuple(self.pop().elts)
            case "FORMAT_VALUE":
                specification = self.pop() if arg & 4 else None
                return _formatted(self.pop(), arg & 3, specification)
            case "FORMAT_SIMPLE" | "FORMAT_WITH_SPEC":
                specification = self.pop() if op == "FORMAT_WITH_SPEC" else None
                return _formatted(self.pop(), 0, specification)
            case "BUILD_STRING":
                pieces = (getattr(each, "values", [each]) for each in self._take(arg))
                return ast.JoinedStr([part for each in pieces for part in each])
            case "GET_ITER":
                return Iterated(self.pop())
            case "YIELD_VALUE":
                return ast.Yield(self.pop())
            case "MAKE_FUNCTION":
                code = self.items.pop()
                return Function(
                    code, {flag: self.pop() for flag in (8, 4, 2, 1) if flag & (arg or 0)}
                )
            case "SET_FUNCTION_ATTRIBUTE":
                function = self.items.pop()
                return Function(function.code, function.parts | {arg: self.pop()})
            case "CALL" | "CALL_KW":
                return self._call(op, arg)
            case "CALL_FUNCTION_EX":
                named: Any = self.pop() if arg else ast.Dict([], [])
                keywords = [
                    ast.keyword(k.value, v) for k, v in zip(named.keys, named.values, strict=True)
                ]
                called, given = self._take(2)
                spread: Any = given.elts if isinstance(given, ast.Tuple) else [ast.Starred(given)]
                return ast.Call(called, spread, keywords)
        return None

    def _call(self, op: str, count: int) -> Any:
        if isinstance(self.items[-1], Iterated):
            iterated = self.items.pop().value
            return self._realise(self.items.pop(), iterated)
        names = ast.literal_eval(self.pop()) if op == "CALL_KW" else self._keywords
        self._keywords = ()
        keywords = list(map(ast.keyword, names, self._take(len(names))))
        called, *positional = self._take(count - len(names) + 1)
        return ast.Call(called, positional, keywords)

    def _change(self, op: str, arg: Any) -> bool:
        items = self.items
        match op:
            case "COPY":
                items.append(items[-arg])
            case "SWAP":
                self._sequence = self._sequence or list(items)
                items[-1], items[-arg] = items[-arg], items[-1]
            case "KW_NAMES":
                self._keywords = arg
            case "POP_TOP":
                dropped = self.pop()
                self.statements += [] if items else [ast.Expr(dropped)]
            case "LIST_EXTEND" | "SET_UPDATE":
                added = self.pop()
                is_spread = isinstance(added, ast.Tuple | ast.Set) and not items[-1].elts
                items[-1] = type(items[-1])(
                    [*items[-1].elts, *(added.elts if is_spread else [ast.Starred(added)])]
                )
            case "LIST_APPEND" | "SET_ADD" if arg == 1:
                added = self.pop()
                items[-1] = type(items[-1])([*items[-1].elts, added])
            case "LIST_APPEND" | "SET_ADD":  # in a comprehension, which is read as a generator
                self.statements.append(ast.Expr(ast.Yield(self.pop())))
            case "MAP_ADD" if arg > 1:
                self.statements.append(ast.Expr(ast.Yield(ast.Tuple(self._take(2)))))
            case "STORE_FAST" | "STORE_DEREF":
                self._store(ast.Name(arg))
            case "STORE_ATTR":
                self._store(self._expression("LOAD_ATTR", arg))
            case "STORE_SUBSCR" | "STORE_SLICE":
                self._store(self._expression(op.replace("STORE", "BINARY"), None))
            case "UNPACK_SEQUENCE" | "UNPACK_EX":
                star = arg & 255 if op == "UNPACK_EX" else None
                targets: list[Any] = [None] * (arg if star is None else star + 1 + (arg >> 8))
                holes = [Hole(targets, i, i == star) for i in reversed(range(len(targets)))]
                self._store(ast.Tuple(targets), holes)
            case "DELETE_FAST":
                self.statements.append(ast.Delete([ast.Name(arg)]))
            case "DELETE_SUBSCR":
                self.statements.append(ast.Delete([ast.Subscript(*self._take(2))]))
            case _:
                return False
        return True

    def _store(self, target: Any, holes: list[Hole] | None = None) -> None:
        items = self.items
        if len(items) > 1 and items[-1] is items[-2]:  # `:=`, or a link of `a = b = c`
            items[-2:] = [ast.NamedExpr(target, items[-1])]
        elif isinstance(items[-1], Hole):
            targets, position, is_starred = items.pop()
            targets[position] = ast.Starred(target) if is_starred else target
        else:
            self._sequence = self._sequence or list(items)
            self._stores.append((target, items.pop()))
        items += holes or ()
        if not items:
            self._finish_assignment()

    def _finish_assignment(self) -> None:
        stores, sequence = self._stores, [id(each) for each in self._sequence]
        self._stores, self._sequence = [], []
        if len(stores) > 1:
            stores.sort(key=lambda store: sequence.index(id(store[1])))
            self.items += (value for _, value in stores)
            stores = [(ast.Tuple([each for each, _ in stores]), ast.Tuple(self._take(len(stores))))]
        for target, value in stores:
            self.statements.append(self._assignment(target, value))

    def _assignment(self, target: Any, value: Any) -> ast.stmt:
        if isinstance(value, InPlace):
            return ast.AugAssign(target, *value)
        if isinstance(value, Function):
            value = self._realise(value)
            if isinstance(value, ast.FunctionDef):
                return value
        targets = [target]
        while isinstance(value, ast.NamedExpr):
            targets, value = [value.target, *targets], value.value
        return ast.Assign(targets, value)

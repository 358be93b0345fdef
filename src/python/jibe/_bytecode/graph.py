"""Bytecode as a graph of instructions, without what varies between ways of writing the same thing.

The graph has no jumps, no NULLs for calls, no instructions that drop a loop's iterator, and one
kind of branch. Later versions' instructions are spelled as Python 3.11's where that is possible.
"""

from __future__ import annotations

import dataclasses
import dis
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any


class UnrecoverableError(Exception):
    """The message gives the reason, as a clause."""


@dataclasses.dataclass(eq=False)
class Node:
    op: str
    arg: Any = None
    order: int = 0
    starts_statement: bool = False  # The stack holds nothing but loops' iterators.
    next: Any = None  # of a BRANCH, where it goes if true
    jump: Any = None  # where a BRANCH goes if false, and a FOR_ITER when it runs out

    @property
    def successors(self) -> list[Node]:
        return [each for each in (self.next, self.jump) if each]


_ENDS = {"RAISE_VARARGS", "RETURN_CONST", "RETURN_VALUE"}
_JUMPS = {"JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT", "JUMP_FORWARD"}
_SKIPPED = _JUMPS | {
    "COPY_FREE_VARS", "END_FOR", "EXTENDED_ARG", "MAKE_CELL", "NOP", "NOT_TAKEN", "POP_ITER",
    "PRECALL", "PUSH_NULL", "RESUME", "TO_BOOL",
}  # fmt: skip
_RENAMED = {
    "LOAD_FAST_BORROW": "LOAD_FAST",
    "LOAD_FAST_CHECK": "LOAD_FAST",
    "LOAD_METHOD": "LOAD_ATTR",
    "LOAD_SMALL_INT": "LOAD_CONST",
}
_PAIRS = {
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("LOAD_FAST", "LOAD_FAST"),
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}
_BY_DESCRIPTION = {
    ("BINARY_OP", "[]"): "BINARY_SUBSCR",
    ("CALL_INTRINSIC_1", "INTRINSIC_LIST_TO_TUPLE"): "LIST_TO_TUPLE",
    ("CALL_INTRINSIC_1", "INTRINSIC_UNARY_POSITIVE"): "UNARY_POSITIVE",
    ("LOAD_COMMON_CONSTANT", "AssertionError"): "LOAD_ASSERTION_ERROR",
}


def _translate(each: dis.Instruction, code: CodeType) -> list[Node]:
    """The nodes for an instruction that does not branch."""
    name = each.opname
    if name in _SKIPPED:
        return [Node("NOP")]
    if name in _PAIRS:
        return [Node(*pair) for pair in zip(_PAIRS[name], each.argval, strict=True)]
    if name == "RETURN_CONST":
        return [Node("LOAD_CONST", each.argval), Node("RETURN_VALUE")]
    if (name, each.argrepr) in _BY_DESCRIPTION:
        return [Node(_BY_DESCRIPTION[name, each.argrepr])]
    if name in ("BINARY_OP", "COMPARE_OP"):
        return [Node(name, each.argrepr.removeprefix("bool(").removesuffix(")"))]
    if name in ("IS_OP", "CONTAINS_OP"):
        spellings = ("is", "is not") if name == "IS_OP" else ("in", "not in")
        return [Node("COMPARE_OP", spellings[bool(each.arg)])]
    if name == "KW_NAMES":
        return [Node(name, code.co_consts[each.arg or 0])]
    is_numbered = name in ("CONVERT_VALUE", "FORMAT_VALUE", "YIELD_VALUE")
    return [Node(_RENAMED.get(name, name), each.arg if is_numbered else each.argval)]


def _link_branch(name: str, following: Node, target: Node) -> list[Node]:
    if name.endswith("_OR_POP"):
        following = Node("POP_TOP", next=following)
    jumps_if_true = "IF_TRUE" in name or "IF_NONE" in name
    branch = Node("BRANCH")
    branch.next, branch.jump = (target, following) if jumps_if_true else (following, target)
    if name.endswith("_OR_POP"):
        return [Node("COPY", 1), branch]
    if name.endswith("NONE"):
        return [Node("LOAD_CONST", None), Node("COMPARE_OP", "is"), branch]
    return [branch]


def _make_nodes(code: CodeType) -> list[Node]:
    """The entry comes first."""
    listed = list(dis.get_instructions(code))
    position = {each.offset: i for i, each in enumerate(listed)}
    first = next((i + 2 for i, each in enumerate(listed) if each.opname == "RETURN_GENERATOR"), 0)
    heads = [Node("NOP") for _ in range(len(listed) + 1)]
    made = [heads[first]]
    # An instruction, the depth of the stack there, and the depths of the iterators on it.
    pending: list[tuple[int, int, tuple[int, ...]]] = [(first, 0, ())]
    while pending:
        i, depth, iterators = pending.pop()
        if heads[i].next:
            continue
        each, name = listed[i], listed[i].opname
        iterators = tuple(level for level in iterators if level <= depth - (name == "FOR_ITER"))
        iterators += (depth,) if name == "FOR_ITER" else ()
        height = depth - (iterators[-1] if iterators else 0)
        target = position[each.argval] if each.opcode in dis.hasjrel else None
        following, effect = i + 1, dis.stack_effect(each.opcode, each.arg, jump=False)
        if iterators and (name, height) == ("POP_TOP", 0):
            nodes = [Node("NOP")]
        elif iterators and (name, height) == ("SWAP", 1) and listed[i + 1].opname == "POP_TOP":
            nodes, following, effect, iterators = [Node("NOP")], i + 2, -1, iterators[:-1]
        elif target is None or name in _JUMPS:
            nodes, following = _translate(each, code), following if target is None else target
        elif name == "FOR_ITER":
            nodes = [Node(name, len(iterators), next=heads[following], jump=heads[target])]
        elif "JUMP" in name and "_IF_" in name:
            nodes = _link_branch(name, heads[following], heads[target])
        else:
            raise UnrecoverableError(f"it has the instruction {name}")
        for before, after in zip([heads[i], *nodes], nodes, strict=False):
            before.next = after
        if name not in _ENDS:
            nodes[-1].next = nodes[-1].next or heads[following]
            pending.append((following, depth + effect, iterators))
        if target is not None and name not in _JUMPS:
            effect = dis.stack_effect(each.opcode, each.arg, jump=True)
            pending.append((target, depth + effect, iterators))
        heads[i].starts_statement = height == 0 and name not in _JUMPS | {"POP_TOP"}
        for node in (*nodes, *(n for n in nodes[-1].successors if n.op == "POP_TOP")):
            node.order = i
        made += [heads[i], *nodes]
    return made


def _skip_nops(node: Node) -> Node:
    starts_statement, seen = False, set()
    while node.op == "NOP":
        if node in seen:
            raise UnrecoverableError("it has a loop that does nothing")
        seen.add(node)
        starts_statement, node = starts_statement or node.starts_statement, node.next
    node.starts_statement |= starts_statement
    return node


def reachable(starts: list[Node], stops: set[Node]) -> set[Node]:
    """The stops that are reached are among them, but nothing beyond."""
    found, pending = set(), list(starts)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += () if node in stops else node.successors
    return found


def graph_of(code: CodeType) -> Node:
    if code.co_exceptiontable:
        raise UnrecoverableError("it has a handler for exceptions, as `try` and `with` do")
    entry = _skip_nops(_make_nodes(code)[0])
    seen, pending = set(), [entry]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            node.next, node.jump = (each and _skip_nops(each) for each in (node.next, node.jump))
            pending += node.successors
    for node in seen:
        # The compiler turns a negated test into the opposite jump, but not everywhere.
        negated = (
            {"is not": "is", "not in": "in"}.get(node.arg) if node.op == "COMPARE_OP" else None
        )
        if negated and (branch := node.next).op == "BRANCH":
            node.arg = negated
            node.next = dataclasses.replace(branch, next=branch.jump, jump=branch.next)
    return entry


def _same_argument(left: Any, right: Any) -> bool:
    if type(left) is not type(right):
        return False
    if isinstance(left, CodeType):
        return are_equivalent(left, right)
    if isinstance(left, frozenset):
        return sorted(map(repr, left)) == sorted(map(repr, right))
    return repr(left) == repr(right)  # which tells 1 from 1.0 in a tuple, and 0.0 from -0.0


def are_bisimilar(first: Node, second: Node) -> bool:
    """Whether they run the same instructions, whichever way each branch goes."""
    seen, pending = set(), [(first, second)]
    while pending:
        left, right = pair = pending.pop()
        if left is not right and pair not in seen:
            seen.add(pair)
            if left.op != right.op or not _same_argument(left.arg, right.arg):
                return False
            pending += zip(left.successors, right.successors, strict=True)
    return True


def _interface(code: CodeType) -> Iterator[object]:
    flags = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR)
    count = code.co_argcount + code.co_kwonlyargcount + (flags & ~inspect.CO_GENERATOR).bit_count()
    yield from (flags, code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount)
    yield from (code.co_varnames[:count], code.co_freevars)


def are_equivalent(left: CodeType, right: CodeType) -> bool:
    return list(_interface(left)) == list(_interface(right)) and are_bisimilar(
        graph_of(left), graph_of(right)
    )

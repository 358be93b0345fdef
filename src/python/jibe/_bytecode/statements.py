"""Giving structure to the graph of a function's instructions.

Code that fits no `if`, `break` or `continue` is written out once for each way into it, so any
choice of where a statement ends is right, and the natural choice repeats nothing.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from .._extent import parameters_of
from .graph import Node, UnrecoverableError, are_bisimilar, graph_of, reachable
from .stack import Failure, Function, Hole, Stack

_MOST_REPEATS = 50  # of each instruction, on average
_ENDINGS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_COMPREHENSIONS = {"<listcomp>": ast.ListComp, "<setcomp>": ast.SetComp}


class _Place(NamedTuple):
    """Where the end of the statements leads, and where `continue` and `break` do."""

    follow: Node | None = None
    head: Node | None = None
    exit: Node | None = None

    @property
    def stops(self) -> set[Node]:
        return {each for each in self if each}


class _NoExpressionError(Exception):
    """The instructions that were tried as an expression hold a statement."""


def _negated(test: ast.expr) -> ast.expr:
    is_negation = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
    return test.operand if is_negation else ast.UnaryOp(ast.Not(), test)  # type: ignore[attr-defined]


def _is_test(node: Node) -> bool:
    while node.next and not node.jump and not node.next.starts_statement:
        node = node.next
    return node.op == "BRANCH"


def _share_loop_tests(entry: Node) -> None:
    """The compiler repeats the test of a `while` after its body. This jumps to the first."""
    nodes = sorted(reachable([entry], set()), key=lambda each: each.order)
    tests = [each for each in nodes if each.starts_statement and _is_test(each)]
    spans = [(to.order, n.order) for n in nodes for to in n.successors if to.order < n.order]
    earlier: dict[Node | None, Node] = {}
    for test in tests:
        start = max((first for first, last in spans if first <= test.order <= last), default=-1)
        alike = (each for each in reversed(tests) if each.order < start)
        if found := next((each for each in alike if are_bisimilar(each, test)), None):
            earlier[test] = found
    for node in nodes:
        node.next, node.jump = (earlier.get(each, each) for each in (node.next, node.jump))


def _find_loops(entry: Node) -> dict[Node, set[Node]]:
    """For each loop's head, the nodes that can come round to it."""
    nodes = reachable([entry], set())
    before: dict[Node, list[Node]] = {each: [] for each in nodes}
    for node in nodes:
        for each in node.successors:
            before[each].append(node)
    loops = {}
    for head in nodes:
        pending = [each for each in before[head] if each.order > head.order]
        if pending or head.op == "FOR_ITER":
            body = loops[head] = {head}
            while pending:
                if (node := pending.pop()) not in body:
                    body.add(node)
                    pending += before[node]
    return loops


def _meeting_points(starts: list[Node], stops: set[Node]) -> list[tuple[int, Node]]:
    """The statements that the starts lead to, with how many of them do."""
    reached = [reachable([start], stops) for start in starts]
    found = (each for each in set().union(*reached) if each.starts_statement)
    return [(sum(each in nodes for nodes in reached), each) for each in found]


def _continues_expression(node: Node) -> bool:
    if not node.next or any(each.order < node.order for each in node.successors):
        return False
    return node.op in ("BRANCH", "POP_TOP") or not node.next.starts_statement


def _value_joins(branch: Node, may_be_copied: bool) -> Iterator[Node]:
    """Where the arms of a branch inside an expression may meet, the likeliest first."""
    front, passed = set(branch.successors), []
    while len(front) > 1 and (inside := [each for each in front if _continues_expression(each)]):
        passed.append(first := min(inside, key=lambda each: each.order))
        front = front - {first} | set(first.successors)
    if len(front) == 1:
        yield from (each for each in front if not each.starts_statement)
        return
    passed += front
    if may_be_copied:  # The compiler may give each arm its own copy of a short `return`.
        yield from (each for each in passed if not each.starts_statement)


class _Writer:
    def __init__(self, code: CodeType) -> None:
        self._entry = graph_of(code)
        _share_loop_tests(self._entry)
        self._loops = _find_loops(self._entry)
        self._steps_left = _MOST_REPEATS * len(code.co_code)

    def body(self, iterated: bool) -> list[ast.stmt]:
        entry = self._entry
        if iterated and entry.op.startswith("BUILD_"):  # A comprehension starts with its result.
            entry = entry.next
        return self._block(entry, _Place())

    def _run(self, node: Node, stack: Stack) -> Node:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise UnrecoverableError("its control flow is too tangled")
        return stack.run(node)

    # ---- Expressions ----

    def _condition(self, branch: Node, stack: Stack, stops: set[Node]) -> tuple[Any, Node, Node]:
        """Joins the tests that follow with `and` and `or`, and gives where the whole leads."""
        test, if_true, if_false = stack.pop(), branch.next, branch.jump
        is_kept = bool(stack.items) and stack.items[-1] is test
        while not is_kept:
            for onward, other, operator in (
                (if_true, if_false, ast.And),
                (if_false, if_true, ast.Or),
            ):
                if onward.order > other.order > branch.order:
                    continue
                found = self._next_test(onward, stops | {other})
                alike = (
                    [found and are_bisimilar(each, other) for each in found[1:]] if found else []
                )
                if found and any(alike):
                    second = found[0] if alike[operator is ast.And] else _negated(found[0])
                    rest = found[1 + alike[0]]
                    test = ast.BoolOp(operator(), [test, second])
                    if_true, if_false = (rest, other) if operator is ast.And else (other, rest)
                    break
            else:
                break
        return test, if_true, if_false

    def _next_test(self, node: Node, stops: set[Node]) -> tuple[Any, Node, Node] | None:
        if node in stops or node in self._loops:
            return None
        stack = Stack(_realise)
        try:
            while True:
                if node.op == "BRANCH":
                    after = self._choose_value(node, stack) if len(stack.items) > 1 else None
                    if not after:
                        return (
                            self._condition(node, stack, stops) if len(stack.items) == 1 else None
                        )
                    node = after
                elif node.op == "FOR_ITER" or not node.next or stack.statements:
                    return None
                else:
                    node = self._run(node, stack)
                if not stack.items or stack.is_assigning:
                    return None
        except (IndexError, _NoExpressionError):  # It uses what was on the stack before.
            return None

    def _choose_value(self, branch: Node, stack: Stack) -> Node | None:
        """Takes a branch for `and`, `or` or a conditional, if it is one, and gives what follows."""
        for join in _value_joins(branch, may_be_copied=len(stack.items) > 1):
            trial = stack.copy()
            try:
                self._merge_arms(branch, trial, join)
            except (IndexError, _NoExpressionError):
                continue
            stack.items = trial.items
            return join
        return None

    def _merge_arms(self, branch: Node, stack: Stack, join: Node) -> None:
        test, if_true, if_false = self._condition(branch, stack, {join})
        is_kept = bool(stack.items) and stack.items[-1] is test
        chosen, otherwise = (
            test if are_bisimilar(each, join) else self._arm(each.next if is_kept else each, join)
            for each in (if_true, if_false)
        )
        if not is_kept:
            stack.items.append(ast.IfExp(test, chosen, otherwise))
        elif chosen is test:
            stack.items[-1] = ast.BoolOp(ast.Or(), [test, otherwise])
        else:
            stack.items[-1] = ast.BoolOp(ast.And(), [test, chosen])

    def _arm(self, node: Node, join: Node) -> Any:
        stack = Stack(_realise)
        while len(stack.items) != 1 or not are_bisimilar(node, join):
            if node.op == "BRANCH":
                if after := self._choose_value(node, stack):
                    node = after
                    continue
                self._merge_arms(node, stack, join)
                break
            if not node.next or node.op == "FOR_ITER" or stack.statements or stack.is_assigning:
                raise _NoExpressionError
            node = self._run(node, stack)
        return stack.pop()

    # ---- Statements ----

    def _block(
        self, node: Node | None, place: _Place, items: list[Any] | None = None, enters: bool = False
    ) -> list[ast.stmt]:
        """With `enters`, the first node is the head of the loop whose body this is."""
        stack = Stack(_realise, items)
        written = stack.statements
        while node:
            if not enters and not stack.items:
                if node is place.follow:
                    break
                if node is place.head or node is place.exit:
                    return [*written, ast.Continue() if node is place.head else ast.Break()]
            if node in self._loops and not enters:
                node = self._loop(node, stack, place)
            elif node.op == "BRANCH":
                node = self._choose_value(node, stack) or self._if(node, stack, place)
            elif not node.next:
                return [*written, _ending(node, stack)]
            else:
                node = self._run(node, stack)
            enters = False
        return written

    def _if(self, branch: Node, stack: Stack, place: _Place) -> Node | None:
        test, *arms = self._condition(branch, stack, place.stops)
        if stack.items:
            raise _NoExpressionError
        # Only an explicit jump can pass the end of the `if` by.
        unreachable = {place.follow} - {place.head, place.exit}
        common = (each for count, each in _meeting_points(arms, place.stops) if count == 2)
        join = next(
            (
                each
                for each in sorted(common, key=lambda each: each.order)
                if each not in place.stops
                and not unreachable & reachable(arms, place.stops | {each})
            ),
            None,
        )
        if arms[0].order > arms[1].order > branch.order or arms[0] is (join or place.follow):
            test, arms = _negated(test), arms[::-1]
        inner = place._replace(follow=join or place.follow)
        body, otherwise = (self._block(each, inner) for each in arms)
        if body and isinstance(body[-1], _ENDINGS):
            stack.statements += [ast.If(test, body, []), *otherwise]
        else:
            stack.statements.append(ast.If(test, body or [ast.Pass()], otherwise))
        return join

    def _loop_exit(self, head: Node, place: _Place) -> Node | None:
        body = self._loops[head]
        exits = list({each for node in body for each in node.successors} - body)
        last = max(each.order for each in body)
        ranked = sorted(
            _meeting_points(exits, place.stops),
            key=lambda pair: (
                -pair[0],
                pair[1] is not head.jump,
                pair[1].order < last,
                pair[1].order,
            ),
        )
        for _, each in ranked:
            passed = reachable(exits, place.stops | {each}) - {each}
            if head.op == "FOR_ITER":  # Its `else` may jump as the code around it does.
                inside = [other for other in exits if other is not head.jump]
                passed = reachable(inside, place.stops | {each}) - {each} | passed & (
                    {place.follow} - {place.head, place.exit}
                )
            if not passed & place.stops:
                return each
        return None

    def _loop(self, head: Node, stack: Stack, place: _Place) -> Node | None:
        exit = self._loop_exit(head, place)
        inner = _Place(head, head, exit)
        if head.op == "FOR_ITER":
            iterated = stack.items.pop()
            target: list[Any] = [None]
            body = self._block(head.next, inner, [Hole(target, 0)]) or [ast.Pass()]
            otherwise = self._block(head.jump, place._replace(follow=exit))
            iterated = iterated if isinstance(iterated, ast.Name) else iterated.value
            stack.statements.append(ast.For(target[0], iterated, body, otherwise))
            return exit
        test: Any = ast.Constant(True)
        body = self._block(head, inner, enters=True)
        match body:
            case [ast.If(first, [*inside, ast.Continue()], []), ast.Break()]:
                test, body = first, inside
            case [ast.If(first, inside, [ast.Break()])]:
                test, body = first, inside
            case [ast.If(first, [ast.Break()], []), *inside]:
                test, body = _negated(first), inside
        stack.statements.append(ast.While(test, body or [ast.Pass()], []))
        return exit


def _ending(node: Node, stack: Stack) -> ast.stmt:
    if node.op == "RETURN_VALUE":
        return ast.Return(stack.pop() if stack.items else None)
    if node.arg != 1:
        raise UnrecoverableError("it has a bare `raise`, or one with `from`")
    raised = stack.pop()
    return (
        ast.Assert(ast.Constant(False), *raised)
        if isinstance(raised, Failure)
        else ast.Raise(raised)
    )


def _as_expression(statements: list[Any]) -> ast.expr:
    """A lambda's body, which may have a `return` for each arm of a conditional."""
    first, *rest = statements
    if isinstance(first, ast.If):
        return ast.IfExp(
            first.test, _as_expression(first.body), _as_expression(first.orelse or rest)
        )
    return first.value  # type: ignore[no-any-return]


def _comprehension(code: CodeType, iterated: ast.expr) -> ast.expr:
    clauses: list[ast.comprehension] = []
    body: Any = _Writer(code).body(iterated=True)
    while not isinstance(first := body[0], ast.Expr):
        if isinstance(first, ast.For):
            clauses.append(
                ast.comprehension(first.target, first.iter if clauses else iterated, [], 0)
            )
        elif isinstance(first.body[0], ast.Continue):
            clauses[-1].ifs.append(_negated(first.test))
            body = body[1:]
            continue
        else:
            clauses[-1].ifs.append(first.test)
        body = first.body
    item = first.value.value  # type: ignore[attr-defined]
    if code.co_name == "<dictcomp>":
        return ast.DictComp(item.elts[0], item.elts[1], clauses)
    return _COMPREHENSIONS.get(code.co_name, ast.GeneratorExp)(item, clauses)


def _realise(function: Function, iterated: ast.expr | None = None) -> Any:
    if iterated:
        return _comprehension(function.code, iterated)
    made = function_of(function.code)
    if 1 in function.parts:
        made.args.defaults = function.parts[1].elts
    if given := function.parts.get(2):
        defaults = dict(zip(map(ast.literal_eval, given.keys), given.values, strict=True))
        made.args.kw_defaults = [defaults.get(each.arg) for each in made.args.kwonlyargs]
    if function.code.co_name == "<lambda>":
        return ast.Lambda(made.args, _as_expression(made.body))
    return made


def function_of(code: CodeType) -> ast.FunctionDef:
    try:
        body = _Writer(code).body(iterated=False)
    except _NoExpressionError:
        raise UnrecoverableError("one of its expressions cannot be written back") from None
    stores = reachable([graph_of(code)], set())
    if outer := {each.arg for each in stores if each.op == "STORE_DEREF"} & set(code.co_freevars):
        body.insert(0, ast.Nonlocal(sorted(outer)))
    made: Any = ast.parse("def _lambda(): pass").body[0]
    made.name = code.co_name if code.co_name.isidentifier() else made.name
    made.args, made.body = parameters_of(code), body
    return made  # type: ignore[no-any-return]

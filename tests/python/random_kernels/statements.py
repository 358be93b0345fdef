"""Writing random blocks: assignments, and the branches and loops around them."""

import functools

from . import operations
from .assignments import Assignments
from .expressions import K
from .operations import Operation, apply
from .scope import Counter, Scope
from .tree import BOOL, INT, Node, Type, block, sequence

MOST_DEPTH = 3

# Each keeps the counter within an axis of length #. In any template, @ stands for a name.
RANGES = ["#"] * 8 + ["1, #", "1, # - 1", "# - 1, -1, -1", "0, #, 2", "1, #, 3", "# - 1, 0, -2"]
RANGES += ["# // 2, #", "-#, #", "-1, -# - 1, -1", "{1} % 5, #", "0, #, {1} % 3 + 1"]
SHORT_RANGES = ["3", "2", "0", "{1} % 4", "{1} & 7", "-2, {1} % 3", "{1} % 5, -1, -2"]
SHORT_RANGES += ["5, {1} % 9, {2} % 5 - 2 or 3", "{1} % 3, 5", "{1} % 3, -(2**63), -(2**62) - 1"]

# In a pattern, @ stands for the name that it captures.
PATTERNS = ["0", "1", "2", "3", "-1", "0 | 2", "1 | 3 | 300", "2.0", "0.5 | math.inf", "None"]
PATTERNS += ["(1 | 2) as @", "0 as @", "@", "@", "_"]


class Statements(Assignments):
    def block(self, scope, most=2):
        count = self.random.randint(1, most)
        return block([self.statement(scope) for _ in range(count)])

    def statement(self, scope):
        weights = {self.define: 3, self.assign: 3, self.update: 4, self.unpack: 0.7}
        weights |= {self.keep_best: 1.5, self.leave: 1.5, self.fail: 0.15, self.call_for_effect: 1}
        weights |= {self.store: 7 if scope.counters else 1, self.window: 0.2}
        weights |= {self.define_tuple: 0.4, self.define_optional: 0.4, self.recurrence: 1}
        if scope.updates:
            weights |= {self.pick(*scope.updates): 6}
        if scope.whole:
            weights |= {self.define_array: 4, self.store_array: 6, self.store_selected: 1.5}
        if scope.depth < MOST_DEPTH:
            weights |= {self.branch: 3, self.short_loop: 1, self.while_loop: 0.8}
            weights |= {self.axis_loop: 1.5, self.tuple_loop: 0.3}
            weights |= {self.match: 1, self.named_test: 0.4, self.retyping_loop: 3}
        return self.first_of(weights, scope)

    def branch(self, scope):
        template, children = "if {0}:\n{1}", [self.condition(scope), self.block(scope.inner())]
        if self.chance(0.15):
            template += "\nelif {2}:\n{3}"
            children += [self.condition(scope), self.block(scope.inner(), 1)]
        if self.chance(0.5):
            template += f"\nelse:\n{{{len(children)}}}"
            children.append(self.block(scope.inner()))
        return Node(template, tuple(children))

    def named_test(self, scope):
        """A condition that defines a variable."""
        value, other = self.expression(scope, (), 1), self.scalar(scope)
        variable = Node(self.name("v"), type=value.type)
        # With no type, shrinking cannot take the definition away from its uses.
        named = Node(f"({variable.template} := {{0}})", (value,), role="walrus")
        order = "!=" if "c" in (value.type.sort, other.type.sort) else self.pick("<", ">=", "!=")
        scope.define(variable)
        return Node(f"if {{0}} {order} {{1}}:\n{{2}}", (named, other, self.block(scope.inner(), 1)))

    def match(self, scope):
        subject = self.integer(scope, 1) if self.chance(0.4) else self.expression(scope, (), 1)
        if subject.type.sort in "iuf" and self.chance(0.7):
            subject = apply(Operation("({0} % 4)", operations.REAL), [subject], ())
        patterns = ["True", "False", "1", "@"] if subject.type == BOOL else PATTERNS
        template, children = "match {0}:", [subject]
        for is_last in [False] * self.pick(0, 1, 1, 2) + [True]:
            pattern, name = self.pick(*patterns, *["_"] * 4 * is_last), self.name("v")
            inner = scope.inner()
            inner.variables += [Node(name, type=subject.type)] * ("@" in pattern)
            template += f"\n  case {pattern.replace('@', name)}"
            if (pattern in ("@", "_") and not is_last) or self.chance(0.15):
                template += f" if {{{len(children)}}}"
                children.append(self.condition(inner, 0))
            template += f":\n{{{len(children)}}}"
            children.append(self.block(inner, 1))
        return Node(template, tuple(children), role="match")

    def leave(self, scope):
        exits = [*scope.exits, *["return ({1})"] * bool(scope.returned and scope.depth)]
        if not exits:
            return None
        chosen = self.pick(*exits)
        returned = [scope.returned] * chosen.startswith("return")
        return Node(f"if {{0}}: {chosen}", (self.condition(scope), *returned))

    def fail(self, scope):
        error = self.pick("ValueError", "IndexError", "RuntimeError", "ArithmeticError")
        template = self.pick(f"if {{0}} and {{1}}: raise {error}('no')", "assert {0} or {1}")
        return Node(template, (self.condition(scope, 0), self.condition(scope, 0)))

    def loop(self, scope, head, operands, counter, *, items=(), is_long=False, most=2):
        """In `head`, fields from {1} on are the operands."""
        inner = scope.inner(exits=("continue", "break"), is_repeated=scope.is_repeated or is_long)
        inner.counters += [counter] if counter else []
        inner.variables += items
        children = [self.block(inner, most), *operands]
        template = head + "\n{0}"
        if self.chance(0.08):
            template += f"\nelse:\n{{{len(children)}}}"
            children.append(self.block(scope.inner(), 1))
        return Node(template, tuple(children))

    def bounds(self, scope, spelling):
        return [self.integer(scope, 1) for field in ("{1}", "{2}") if field in spelling]

    def short_loop(self, scope):
        name, bounds = self.name("j"), self.pick(*SHORT_RANGES)
        head = f"for {name} in range({bounds}):"
        return self.loop(scope, head, self.bounds(scope, bounds), Counter(name, None))

    def while_loop(self, scope):
        name = self.name("j")
        head = self.pick(
            "@ = 0\nwhile @ < 5 and {1}:\n    @ += 1",
            "@ = 9\nwhile True:\n    @ //= 2\n    if @ == 0 or not {1}: break",
        )
        condition = self.condition(scope)
        return self.loop(scope, head.replace("@", name), [condition], Counter(name, None))

    def tuple_loop(self, scope):
        first = self.expression(scope, (), 1)
        item = Node(self.name("v"), type=first.type)
        items = [first, self.of_type(scope, first.type, 1)]
        head = f"for {item.template} in ({{1}}, {{2}}):"
        return self.loop(scope, head, items, None, items=[item])

    def axis_loop(self, scope, most=2):
        """Only the axis `m` is short enough to be walked for each element of another."""
        axes = [axis for array in scope.arrays for axis in array.type.shape]
        axes = [axis for axis in axes if axis == "m" or not scope.is_repeated]
        if not axes:
            return None
        counter = Counter(self.name("i"), self.pick(*axes))
        loop = functools.partial(self.loop, scope, is_long=counter.axis != "m", most=most)
        if not scope.is_repeated and self.chance(0.07):
            return self.element_loop(scope)
        vectors = [array for array in scope.arrays if array.type.shape == (counter.axis,)]
        if not vectors or self.chance(0.8):
            bounds = self.pick(*RANGES).replace("#", self.length(scope, counter.axis))
            iterated = self.pick(*["range(@)"] * 9, "reversed(range(@))").replace("@", bounds)
            return loop(f"for {counter.name} in {iterated}:", self.bounds(scope, bounds), counter)
        walked = [self.pick(*vectors), self.pick(*vectors)]
        items = [Node(self.name("v"), type=Type(array.type.kind)) for array in walked]
        first, second = (item.template for item in items)
        if self.chance(0.5):
            iterated = self.pick("{1}", "{1}[::-1]", "reversed({1})")
            head = f"for {counter.name}, {first} in enumerate({iterated}):"
            return loop(head, walked[:1], counter, items=items[:1])
        head = f"for {counter.name}, ({first}, {second}) in enumerate(zip({{1}}, {{2}}[1:])):"
        return loop(head, walked, counter, items=items)

    def element_loop(self, scope):
        array, index = self.pick(*scope.arrays), self.name("index")
        item = Node(self.name("v"), type=Type(array.type.kind))
        head = self.pick(
            f"for {item.template} in {{1}}.flat:",
            f"for {index}, {item.template} in np.ndenumerate({{1}}):",
            f"for {index} in np.ndindex({{1}}.shape):\n    {item.template} = {{1}}[{index}]",
        )
        return self.loop(scope, head, [array], None, items=[item], is_long=True)

    def widening_sum(self, scope):
        """A total that starts as a Python number counts as int64 or float64."""
        counter = Counter(self.name("i"), "n")
        term = self.expression(scope.inner(counters=[counter]), (), 1)
        if term.type.is_python or term.type.sort == "c" or term.type.kind == "np.uint64":
            return None
        kind, zero = ("np.float64", "0.0") if term.type.sort == "f" else ("np.int64", "0")
        total = Node(self.name("v"), type=Type(kind))
        scope.define(total)
        start = Node(zero, (), total.type, "widen")
        template = f"@ = {{1}}\nfor {counter.name} in range(n):\n    @ += {{0}}"
        return Node(template.replace("@", total.template), (term, start))

    def retyping_loop(self, scope):
        """Its first iteration makes a number an array, or gives an array another element type."""
        if not scope.whole:
            return None
        name, counter, shape = (
            self.name("v"),
            Counter(self.name("j"), None),
            self.shape(scope.whole),
        )
        start = self.expression(scope, self.pick((), (), shape), self.pick(0, 1))
        inner = scope.inner(exits=(), counters=[*scope.counters, counter])
        body = [self.statement(inner)] if self.chance(0.2) else []
        term = self.expression(inner, self.pick(shape, ()) if start.type.shape else shape, 1)
        operator = self.pick(*"++-/")
        step = Operation(f"({{0}} {operator} {{1}})", operations.ANY)
        first = apply(step, [start, term], shape)
        later = first and apply(step, [first, term], shape)
        if not later or later.type != first.type or first.type == start.type:
            return None
        in_place = [f"@ {operator}= {{0}}"] * (not start.type.shape)
        update = self.pick(f"@ = @ {operator} {{0}}", *in_place).replace("@", name)
        variable = Node(name, type=first.type)
        inner.define(variable, is_writable=bool(scope.writable))
        inner.exits = ("continue", "break")
        # The update is in the template, as the type after the loop depends on it.
        blocks = block(body), block([self.statement(inner)] if self.chance(0.4) else [])
        # Only a count that no compiler can know may be 0, or the loop would be dropped.
        count = self.pick("1", "3", "1 + {4} % 3", *["k % 8 // 2"] * (K in scope.variables))
        head = self.pick("for # in range(@):", "# = 0\nwhile # < @:\n    # += 1")
        head = head.replace("#", counter.name).replace("@", count)
        counts = [self.integer(scope, 0)] if "{4}" in count else []
        template = f"{name} = {{1}}\n{head}\n{{2}}\n    {update}\n{{3}}"
        loop = Node(template, (term, start, *blocks, *counts), role="retyping loop")
        return sequence([loop, self.bind(scope, variable._replace(role="retyped"))])

    def parallel_loop(self, scope, parameters, totals):
        """Each iteration stores into its own element of one argument, and adds to `totals`."""
        counter = Counter(self.name("i"), "n")
        out = self.pick(*(array for array in parameters if "n" in array.type.shape))
        indices = ", ".join(counter.name if axis == "n" else "0" for axis in out.type.shape)
        own = Node(f"{out.template}[{indices}]", type=Type(out.type.kind))
        scalars = [variable for variable in scope.scalars if variable not in totals]
        inner = Scope(
            variables=[*scalars, own, *(array for array in parameters if array != out)],
            assignable=[own],
            writable=[],
            whole=[],
            helpers=[each for each in scope.helpers if not any(p.shape for p in each.parameters)],
            counters=[counter],
            updates=[update for total in totals if (update := self.reducer(total))],
            exits=("continue",),
            depth=1,
            is_repeated=True,
        )
        body = [self.statement(inner) for _ in range(self.random.randint(0, 2))]
        # A `while` counts as much work, so that threads start for fewer iterations.
        body += [self.while_loop(inner)] if self.chance(0.7) else []
        body += [update(inner) for update in inner.updates]
        body.append(Node(f"{own.template} = {{0}}", (self.of_type(inner, own.type),)))
        bounds = self.pick("n", "n", "n", "1, n - 1", "0, n, 2", "n - 1, -1, -1")
        return Node(f"for {counter.name} in jibe.prange({bounds}):\n{{0}}", (block(body),))

    def reducer(self, total):
        """A writer of a reduction into `total`. From a start of 0, any order gives one result."""
        if total.type.sort in "bc":
            return None
        if total.type == INT:
            template = self.pick("@ += {0} % 100", "@ -= {0} & 1", "@ = min(@, {0})")
        elif total.type.sort == "f":
            template = self.pick("@ = max(@, {0} + 0)", "@ = min(@, {0} + 0)", "@ += {0}")
            template = template.replace("+= {0}", "+= " + operations.SUMMAND)
        else:
            template = self.pick("@ += {0}", "@ += {0}", "@ *= {0} | 1", "@ = max(@, {0})")
        template = template.replace("@", total.template)
        return lambda scope: Node(template, (self.of_type(scope, total.type, 1),))

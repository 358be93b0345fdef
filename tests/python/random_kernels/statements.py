"""Writing random blocks: assignments, and the branches and loops around them."""

import functools

from . import operations
from .assignments import Assignments
from .scope import Counter, Scope
from .tree import INT, Node, Type, block

MOST_DEPTH = 3

# Each keeps the counter within an axis of length #. In any template, @ stands for a name.
RANGES = ["#"] * 8 + ["1, #", "1, # - 1", "# - 1, -1, -1", "0, #, 2", "1, #, 3", "# - 1, 0, -2"]
RANGES += ["# // 2, #", "-#, #", "-1, -# - 1, -1", "{1} % 5, #", "0, #, {1} % 3 + 1"]
SHORT_RANGES = ["3", "2", "0", "{1} % 4", "{1} & 7", "-2, {1} % 3", "{1} % 5, -1, -2"]
SHORT_RANGES += ["5, {1} % 9, {2} % 5 - 2 or 3", "{1} % 3, 5", "{1} % 3, -(2**63), -(2**62) - 1"]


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

"""Writing a random kernel on containers and strings, with closures, generators and `try`."""

import collections
import itertools
import re

from . import container_rules as rules
from .expressions import FLAG, K
from .scope import Helper, Scope
from .tree import BOOL, Node, Type, block, listed, module, render, sequence
from .values import draw_object

MOST_DEPTH, MOST_CHARACTERS = 3, 1400
FROM_ARRAY = [[[], "[int(each) % 19 for each in a[:12]]", None]] * 3  # in the kernel alone
CAUGHT = ["IndexError", "KeyError", "ValueError", "LookupError", "Exception", "Exception"]
CAUGHT += ["(ValueError, ZeroDivisionError)"]


def instances(table, items, keys):
    """The rows of a table for each choice of `T`, `U` and `K`: result, operands, template, `U`."""
    for line in table.strip().splitlines():
        result, operands, template = (part.strip() for part in line.split("|", 2))
        letters = sorted(set(re.findall(r"\b[TUK]\b", result + " " + operands)))
        choices = list(itertools.product(*(keys if each == "K" else items for each in letters)))
        for choice in choices:
            spelled = f"{result}|{operands}"
            for letter, kind in zip(letters, choice, strict=True):
                spelled = re.sub(rf"\b{letter}\b", kind, spelled)
            own_result, own_operands = spelled.split("|")
            looped = dict(zip(letters, choice, strict=True)).get("U")
            yield own_result, own_operands.split(), template, looped


class ContainerWriter:
    style = "containers"

    def __init__(self, random):
        self.random, self.names = random, itertools.count()
        self.items = random.sample(rules.ITEMS, 2)
        self.keys = [random.choice(rules.KEYS)]
        self.kinds = ["int", "str", *self.items, *(f"list[{item}]" for item in self.items * 2)]
        self.kinds += [f"dict[{self.keys[0]},{item}]" for item in self.items]
        self.kinds += [f"set[{self.keys[0]}]", f"deque[{self.items[0]}]"]
        self.expressions = collections.defaultdict(list)
        for table in (rules.EXPRESSIONS, rules.COMPREHENSIONS):
            for result, *row in instances(table, self.items, self.keys):
                self.expressions[result].append(row)

    def chance(self, share):
        return self.random.random() < share

    def variable(self, kind):
        return Node(f"v{next(self.names)}", type=Type(kind))

    def named(self, variables, kind):
        found = [each for each in variables if each.type.kind == kind]
        return self.random.choice(found) if found else None

    def leaf(self, scope, kind):
        known = self.named(scope.variables, kind)
        if known and self.chance(0.8):
            return known
        if kind in rules.LEAVES or self.chance(0.15):
            texts = rules.LEAVES.get(kind) or rules.LEAVES[kind.partition("[")[0]]
            return Node(self.random.choice(texts), type=Type(kind))
        text = repr(draw_object(self.random, kind, [1, 2, 3]))
        return Node(text.replace("{", "{{").replace("}", "}}"), type=Type(kind))

    def filled(self, scope, kind, row, depth):
        """A row as a node, or None if it needs a variable that there is not."""
        operands, template, looped = row
        children, inner = [], scope
        for operand in operands:
            if operand == ">":
                inner, item = scope.inner(), self.variable(looped)
                inner.variables += [item] * 3
                template = template.replace("{v}", item.template)
            elif operand.startswith("@"):
                children.append(self.named(scope.variables, operand[1:]))
            else:
                children.append(self.expression(inner, operand, depth - 1))
        # Shrinking must not take an operand out of the template that defines its variable.
        role = "comprehension" if inner is not scope else ""
        return (
            None if None in children else Node(template, tuple(children), kind and Type(kind), role)
        )

    def expression(self, scope, kind, depth=2):
        helpers = [each for each in scope.helpers if each.result.kind == kind]
        if depth > 0 and helpers and self.chance(0.35):
            helper = self.random.choice(helpers)
            row = [each.kind for each in helper.parameters], helper.call, None
            return self.filled(scope, kind, row, depth)
        for _ in range(4 if depth > 0 and self.chance(0.8) and self.expressions[kind] else 0):
            row = self.random.choice(self.expressions[kind])
            if made := self.filled(scope, kind, row, depth):
                return made
        return self.leaf(scope, kind)

    def from_table(self, scope, table):
        rows = list(instances(table, self.items, self.keys))
        self.random.shuffle(rows)
        made = (self.filled(scope, None, row, 2) for _, *row in rows)
        return next(filter(None, made), None)

    def define(self, scope):
        kind = self.random.choice(self.kinds)
        made = Node("{0} = {1}", (self.variable(kind), self.expression(scope, kind)))
        scope.define(made.children[0])
        return made

    def assign(self, scope):
        target = self.random.choice(scope.assignable or [None])
        return target and Node("{0} = {1}", (target, self.expression(scope, target.type.kind)))

    def change(self, scope):
        return self.from_table(scope, rules.STATEMENTS)

    def risk(self, scope):
        return self.from_table(scope, rules.RISKS)

    def body(self, scope, *last):
        return block([self.statement(scope) for _ in range(self.random.randint(1, 2))] + [*last])

    def branch(self, scope):
        arms = self.body(scope.inner()), self.body(scope.inner())
        template = "if {0}:\n{1}" + "\nelse:\n{2}" * self.chance(0.5)
        return Node(template, (self.expression(scope, "bool"), *arms))

    def loop(self, scope):
        kind = self.random.choice([*self.items, "int", "str"])
        item, inner = self.variable(kind), scope.inner(exits=("break", "continue"))
        inner.variables += [item] * 2
        source = self.expression(
            scope, "str" if kind == "str" and self.chance(0.5) else f"list[{kind}]"
        )
        if self.chance(0.25):  # The body may change the list, so the count is bounded here.
            template = f"for _, {item.template} in zip(range(6), iter({{0}})):\n{{1}}"
        else:
            template = f"for {item.template} in {{0}}[:6]:\n{{1}}"
        return Node(template, (source, self.body(inner)))

    def leave(self, scope):
        ways = [Node(each) for each in scope.exits]
        ways += [Node("return ({0})", (scope.returned,))] * bool(scope.returned)
        if not ways:
            return None
        return Node("if {0}: {1}", (self.expression(scope, "bool"), self.random.choice(ways)))

    def attempt(self, scope):
        inner = scope.inner()
        parts = [block([self.statement(inner), self.risk(inner), self.statement(inner)])]
        template = "try:\n{0}"
        clauses = [
            f"except {each}" for each in self.random.sample(CAUGHT, self.random.randint(0, 2))
        ]
        clauses += ["except Exception"] * self.chance(0.7)
        clauses += ["else"] * (bool(clauses) and self.chance(0.2))
        for clause in clauses + ["finally"] * (not clauses or self.chance(0.25)):
            template += f"\n{clause}:\n{{{len(parts)}}}"
            again = [Node("raise")] * (clause.startswith("except") and self.chance(0.08))
            parts.append(self.body(scope.inner(), *again))
        return Node(template, tuple(parts), role="try")

    def function(self, scope, inner, header="", yields=False):
        """Defines a function whose body sees `inner`, and offers it to `scope`."""
        parameters = [self.variable(self.random.choice(self.kinds)) for _ in range(2)]
        inner.variables += parameters * 2
        name, kind = (
            f"function{next(self.names)}",
            self.random.choice(self.items if yields else self.kinds),
        )
        names = ", ".join(each.template for each in parameters)
        call = f"{name}({{0}}, {{1}})"
        if yields:
            inner.exits, inner.returned = ("return",), None
            statements = []
            for _ in range(2):
                statements += [
                    self.statement(inner),
                    Node("yield {0}", (self.expression(inner, kind),)),
                ]
            template = f"def {name}({names}):\n{header}{{0}}\n    yield {{1}}"
            call, result = (
                self.random.choice(["list({})", "[*{}][:2]"]).format(call),
                f"list[{kind}]",
            )
            body = block(statements)
        else:
            inner.returned, result = self.expression(inner, kind, 1), kind
            body = self.body(inner)
            template = f"def {name}({names}):\n{header}{{0}}\n    return {{1}}"
        children = body, self.expression(inner, kind)
        if not header and not yields and not scope.variables and self.chance(0.4):
            again = [self.expression(inner, each.type.kind, 1) for each in parameters]
            template = template.replace("):", ", depth):", 1)
            template += f" if depth == 0 else {name}({{2}}, {{3}}, depth - 1)"
            children, call = (*children, *again), f"{name}({{0}}, {{1}}, 2)"
        scope.helpers.append(Helper(call, tuple(each.type for each in parameters), Type(result)))
        return Node(template, children, role="generator" if yields else "def")

    def closure(self, scope):
        shared = self.random.sample(scope.assignable, min(len(scope.assignable), 1))
        inner = scope.inner(assignable=shared, exits=(), depth=MOST_DEPTH - 1)
        header = "".join(f"    nonlocal {each.template}\n" for each in shared)
        return sequence([self.function(scope, inner, header, self.chance(0.3)), self.use(scope)])

    def use(self, scope):
        """Calls the newest function."""
        helper = scope.helpers[-1]
        row = [each.kind for each in helper.parameters], helper.call, None
        called = self.filled(scope, helper.result.kind, row, 1)
        scope.define(self.variable(helper.result.kind))
        return Node("{0} = {1}", (scope.variables[-1], called))

    def statement(self, scope):
        weights = {self.change: 6, self.assign: 2, self.define: 1, self.risk: 0.05}
        weights |= {self.leave: 0.5 * (scope.depth > 0)}
        if scope.depth < MOST_DEPTH:
            share = 1 / (1 + scope.depth)
            weights |= {self.branch: share, self.loop: 3 * share, self.attempt: 2 * share}
            weights |= {self.closure: 1.5 * (scope.depth == 0)}
        while True:
            (write,) = self.random.choices(list(weights), list(weights.values()))
            if made := write(scope):
                return made

    def tree(self):
        """The library is inlined, so a long kernel takes seconds to compile and finds no more."""
        while len(render(made := self.any_tree())) > MOST_CHARACTERS:
            pass
        return made

    def any_tree(self):
        top = Scope([], [], [], [], [])
        array = Node("a", type=Type("np.int16", ("n",)))
        definitions = [
            self.function(top, top.inner(depth=1), yields=self.chance(0.2))
            for _ in range(self.random.choice([0, 0, 1, 2]))
        ]
        parameters = [array, K, FLAG, Node("text", type=Type("str"))]
        if self.chance(0.5):
            parameters.append(Node("given", type=Type(self.random.choice(self.kinds[4:]))))
        scope = Scope(
            [each for each in parameters[3:]] + [Node("flag", type=BOOL)], [], [], [], top.helpers
        )
        scope.define(self.variable("int"))
        body = [Node("{0} = k % 11", (scope.variables[-1],))]
        self.expressions["list[int]"] += FROM_ARRAY
        body += [self.define(scope) for _ in range(self.random.randint(2, 4))]
        scope.returned = listed(scope.assignable) if self.chance(0.4) else None
        body += [self.statement(scope) for _ in range(self.random.randint(2, 4))]
        results = scope.returned or listed(scope.assignable)
        del self.expressions["list[int]"][-len(FROM_ARRAY) :]
        template = "def kernel({0}):\n{1}\n    return ({2})"
        kernel = Node(template, (listed(parameters), block(body), results), role="containers")
        return module([*definitions, kernel])

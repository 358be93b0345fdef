"""Writing a whole random kernel, and the helpers that it calls."""

import numpy as np

from . import signatures, values
from .expressions import FLAG, K
from .functions import REPEAT, Functions
from .scope import Helper, Scope
from .statements import MOST_DEPTH
from .tree import DTYPES, INT, NUMPY_KINDS, PYTHON_KINDS, Node, Type, block, listed, module, walk

# What a kernel mostly holds, and how often.
STYLES = {"scalars": 4, "loop": 6, "lanes": 6, "prange": 2, "arrays": 4, "mixed": 2}


class Writer(Functions):
    def __init__(self, random):
        common = ["np.float64", "np.float32", "np.int64", "np.int32", "np.uint8"]
        kinds = random.choices(NUMPY_KINDS + common, k=random.choice([1, 1, 2, 2, 3]))
        self.element_kinds = kinds
        super().__init__(random, kinds * 3 + random.choices(PYTHON_KINDS, [1, 3, 3, 0.5]))
        (self.style,) = random.choices(list(STYLES), list(STYLES.values()))
        self.uses_whole_arrays = self.style in ("arrays", "mixed")

    def scope(self, parameters, helpers):
        arrays = [each for each in parameters if each.type.shape]
        whole = arrays if self.uses_whole_arrays else []
        return Scope(list(parameters), [], arrays, list(whole), list(helpers))

    def statement(self, scope):
        """Lanes need a body that raises nothing after its first store, and carries little."""
        if self.style != "lanes" or not scope.counters:
            return super().statement(scope)
        weights = {self.define: 4, self.branch: 2, self.leave: 1, self.store: 2}
        weights |= {self.assign: 1, self.keep_best: 2, self.update: 2, self.recurrence: 0.7}
        weights |= {self.short_loop: 0.7, self.while_loop: 0.7, self.axis_loop: 0.7}
        weights |= {self.match: 0.5, self.nested_function: 0.5}
        if scope.depth == MOST_DEPTH:
            weights = {self.define: 1, self.store: 1, self.update: 1, self.leave: 1}
        return self.first_of(weights, scope)

    def axis_loop(self, scope, most=2):
        """The style of the longest calls has no loop that CPython would be slow to run."""
        return None if self.style == "arrays" else super().axis_loop(scope, most)

    def parameters(self):
        shapes = [("n",)] * self.pick(1, 2, 2, 3)
        if self.style != "scalars" and self.chance(0.3):
            shapes[1:] = [self.pick(("m", "n"), ("n", "m")), self.pick(("m", "n"), ("m",))]
            shapes[-1] = ("p", "m", "n") if self.chance(0.15) else shapes[-1]
        arrays = [
            Node(name, type=Type(self.pick(*self.element_kinds), shape))
            for name, shape in zip("abc", shapes, strict=False)
        ]
        scalars = [Node(name, type=Type(self.pick(*self.kinds))) for name in "xy"]
        return [*arrays, *scalars, K, Node("n", type=INT), FLAG]

    def helper(self, helpers):
        """A definition, and how to call it."""
        types = [Type(self.pick(*self.kinds)) for _ in range(self.pick(1, 2))]
        if self.chance(0.5):
            types[0] = Type(self.pick(*self.element_kinds), ("n",))
        parameters = [Node(self.name("p"), type=each) for each in types]
        scope = self.scope(parameters, helpers).inner(is_repeated=True, depth=2)
        shape = types[0].shape if scope.whole and self.chance(0.7) else ()
        scope.returned = self.expression(scope, shape, 1)
        result = scope.returned.type
        body = [self.statement(scope) for _ in range(self.pick(0, 1, 1, 2))]
        name, names = self.name("helper"), [each.template for each in parameters]
        fields = [f"{{{i}}}" for i in range(len(types))]
        if self.chance(0.2):
            given = tuple(self.argument(scope, each, 1) for each in types)
            again = f"if depth > 0: return {name}({', '.join(fields)}, depth - 1)"
            body.append(Node(again, given))
            names, fields = [*names, "depth"], [*fields, "2"]
        elif self.chance(0.2):
            fields[-1] = f"{names[-1]}={fields[-1]}"
        last = self.of_type(scope, result, 1)
        template = f"def {name}({', '.join(names)}):\n{{0}}\n    return {{1}}"
        definition = Node(template, (block(body), last))
        return definition, Helper(f"{name}({', '.join(fields)})", tuple(types), result)

    def helper_with_signatures(self):
        """It gives its arguments back, so their types show which signature was chosen."""
        given = self.random.choices(signatures.REAL_KINDS, k=2)
        while True:
            listed = list(
                dict.fromkeys(tuple(self.random.choices(NUMPY_KINDS, k=2)) for _ in "abcd")
            )
            chosen = signatures.winner(listed, given)
            if chosen and all(map(np.can_cast, map(DTYPES.get, given), map(DTYPES.get, chosen))):
                break
        name, position = self.name("helper"), self.pick(0, 1)
        template = f"@jibe.jit({[signatures.spell(kinds) for kinds in listed]})\n"
        template += f"def {name}(p, q):\n    return {'pq'[position]}"
        call = f"{name}({{0}}, {{1}})"
        definition = Node(template, type=Type(chosen[position]), role="signatures")
        return definition, Helper(call, tuple(map(Type, given)), definition.type)

    def state(self, scope):
        """The first statements. They define the variables that every `return` gives."""
        made = [self.bind(scope, self.expression(scope, (), 0)) for _ in range(self.pick(1, 2, 3))]
        if self.chance(0.5):
            made.append(self.bind(scope, values.literal("int", 0)))
        if scope.whole:
            made += [self.define_array(scope) for _ in range(self.pick(0, 1, 1, 2))]
        return made

    def body(self, scope, parameters):
        body = self.state(scope)
        if self.style == "prange":
            totals = []
            for kind in self.random.choices(["int", *self.element_kinds], k=self.pick(0, 1, 2)):
                body.append(self.bind(scope, values.literal(kind, 0)))
                totals.append(scope.variables[-1])
            arrays = [each for each in parameters if each.type.shape]
            body.append(self.parallel_loop(scope, arrays, totals))
            return body, scope.assignable
        if self.chance(0.5):
            scope.returned = listed(scope.assignable)
        if self.style in ("loop", "lanes", "mixed"):
            body.append(self.axis_loop(scope, 3))
            if self.chance(0.1) and (total := self.widening_sum(scope)):
                body.append(total)
        count = {"scalars": self.pick(2, 3, 5), "arrays": self.pick(1, 2, 3)}
        body += [self.statement(scope) for _ in range(count.get(self.style, self.pick(0, 0, 1)))]
        if scope.returned:
            return body, scope.returned.children
        shape = self.shape(scope.whole) if scope.whole else ()
        last = self.inexact(scope, shape) if self.chance(0.2) else self.expression(scope, shape)
        return body, [*scope.assignable, last]

    def tree(self):
        definitions, helpers = [], []
        for _ in range(self.pick(0, 0, 0, 1, 1, 2)):
            definition, helper = self.helper(helpers)
            definitions.append(definition)
            helpers.append(helper)
        if self.chance(0.1):
            definition, helper = self.helper_with_signatures()
            definitions.append(definition)
            helpers += [helper] * 3
        self.has_repeat = bool(definitions)  # Only then, as helpers cost two more compiles.
        parameters = self.parameters()
        scope = self.scope(parameters, helpers)
        takes_buffer = self.chance(0.12)
        scope.sequences += ("data", "data", "data") * takes_buffer
        body, returned = self.body(scope, parameters)
        if takes_buffer:
            body.append(Node("data[{0} % 4] = {1} & 127", (K, self.integer(scope, 1))))
        options = ["parallel=True"] * (self.style == "prange")
        options += ["boundscheck=False"] * self.chance(0.1)
        template = f"@jibe.jit({', '.join(options)})\n" * bool(options)
        template += f"def kernel({'data, ' * takes_buffer}" + "{0}):\n{1}\n    return ({2})"
        kernel = Node(template, (listed(parameters), block(body), listed(returned)))
        definitions += [REPEAT] * any(each.template.startswith("repeat(") for each in walk(kernel))
        return module([*definitions, kernel])

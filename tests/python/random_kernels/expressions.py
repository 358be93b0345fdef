"""Writing random expressions. A method that may find nothing to write gives None."""

import itertools

import numpy as np

from . import operations, values
from .operations import Operation, apply, convert, views_of
from .tree import BOOL, INT, Node, Type

# Parameters of every kernel, which no compiler can take for constants.
FLAG, K = Node("flag", type=BOOL), Node("k", type=INT)


class Expressions:
    def __init__(self, random, kinds):
        """`kinds` are those that this kernel's variables and literals mostly have."""
        self.random = random
        self.kinds = kinds
        self.serial = itertools.count()

    def chance(self, share):
        return self.random.random() < share

    def pick(self, *choices):
        return self.random.choice(choices)

    def first_of(self, weights, *args):
        """Calls writers, drawn by their weights, until one gives something."""
        while True:
            (writer,) = self.random.choices(list(weights), list(weights.values()))
            if written := writer(*args):
                return written

    def operation_from(self, table, sort):
        suited = [operation for operation in table if sort in operation.sorts]
        weights = [operation.weight for operation in suited]
        return self.random.choices(suited, weights)[0] if suited else None

    def name(self, prefix):
        return f"{prefix}{next(self.serial)}"

    # Any expression. A shape that is asked for is that of a variable, or of a view of one.

    def expression(self, scope, shape=(), depth=2):
        if depth <= 0 or self.chance(0.15):
            return self.view(scope, scope.whole, shape) if shape else self.scalar(scope)
        weights = {self.operation: 20, self.conditional: 2, self.call: 3, self.tuple_item: 0.5}
        weights |= {self.walrus: 1}
        if shape:
            weights |= {self.view_of_result: 3, self.rearrangement: 3, self.gather: 1}
            weights |= {self.outer: 2, self.reduction: 4, self.conversion: 1.5}
        else:
            weights |= {self.reduction: 4, self.mixed_merge: 0.5, self.conversion: 1.5}
            weights |= {self.literal_merge: 0.7, self.captured_number: 0.7}
        return self.first_of(weights, scope, shape, depth - 1)

    def of_type(self, scope, wanted, depth=2):
        if wanted == INT:
            return self.integer(scope, depth)
        for _ in range(3):
            node = self.expression(scope, wanted.shape, depth)
            if node.type == wanted:
                break
        return convert(node, wanted.kind)

    def operand(self, scope, shape, depth):
        """Something that broadcasts to `shape`."""
        if shape[1:] and self.chance(0.15) and self.has(scope, shape[1:]):
            return self.expression(scope, shape[1:], depth)
        if shape[1:] and self.chance(0.15) and self.has(scope, shape[:-1]):
            column = self.expression(scope, shape[:-1], depth)
            return Node("{0}[..., None]", (column,), Type(column.type.kind, (*shape[:-1], "1")))
        if shape and self.chance(0.06) and FLAG in scope.variables:
            whole = self.expression(scope, shape, depth)
            stretched = Type(whole.type.kind, (*shape[:-1], f"{shape[-1]} or 1"))
            return Node("{0}[..., : 1 if flag else None]", (whole,), stretched)
        return self.expression(scope, self.pick(shape, shape, ()), depth)

    def operation(self, scope, shape, depth):
        first = self.expression(scope, shape, depth)
        table = operations.ON_ARRAYS if shape else operations.ON_SCALARS
        operation = self.operation_from(table, first.type.sort)
        operands = [first]
        for _ in range(operation.arity - 1):
            lesser = self.random.randint(0, depth)
            if operation.role == "merge":
                operands.append(self.of_type(scope, first.type, lesser))
            else:
                operands.append(self.operand(scope, shape, lesser))
        self.random.shuffle(operands)
        return apply(operation, operands, shape)

    def conversion(self, scope, shape, depth):
        kinds = [kind for kind in self.kinds if kind.startswith("np.")]
        return convert(self.expression(scope, shape, depth), self.pick(*kinds))

    def conditional(self, scope, shape, depth):
        chosen = self.expression(scope, shape, depth)
        children = chosen, self.condition(scope, 0), self.of_type(scope, chosen.type, depth)
        return Node("({0} if {1} else {2})", children, chosen.type)

    def walrus(self, scope, shape, depth):
        """Operands to its left must keep the value that the variable had."""
        suited = [variable for variable in scope.rebindable if variable.type.shape == shape]
        if not suited:
            return None
        variable = self.pick(*suited)
        value = self.of_type(scope, variable.type, depth)
        node = Node(f"({variable.template} := {{0}})", (value,), variable.type, "walrus")
        if self.chance(0.5):
            return node
        operands = self.random.sample([variable, node], 2)
        return apply(Operation("({0} - {1})", operations.ANY), operands, shape)

    def mixed_merge(self, scope, shape, depth):
        """Two NumPy types meet, under a condition that no compiler can know."""
        arms = [self.expression(scope, shape, depth) for _ in range(2)]
        dtypes = [arm.type.dtype for arm in arms]
        merged = np.result_type(*dtypes)
        may_round = merged.kind in "fc" and any(dtype.name.endswith("int64") for dtype in dtypes)
        if may_round or FLAG not in scope.variables or any(arm.type.is_python for arm in arms):
            return None
        return Node("({0} if flag else {1})", tuple(arms), Type(f"np.{merged.name}"), "widen")

    def literal_merge(self, scope, shape, depth):
        """On its own path a literal keeps Python's arithmetic, whatever it meets."""
        number = self.expression(scope, shape, depth)
        if number.type.is_python or number.type.sort not in "iu" or number.type.dtype == np.uint64:
            return None
        merge = self.pick("({0} if {1} else 127)", "(0 if {1} else {0})", "max({0}, 100)")
        step = self.pick("+ 1", "- 1", "* 3", "* 3 + 100", "<< 2")
        return Node(f"int({merge} {step})", (number, self.condition(scope, 0)), INT)

    def captured_number(self, scope, shape, depth):
        matrices = [array for array in scope.arrays if len(array.type.shape) == 2]
        if matrices and self.chance(0.5):
            matrix = self.pick(*matrices)
            index = self.pick("[CORNER]", "[NESTED[1]]", "[ROWS][1, 0]", "[NESTED[0]][0, -1]")
            return Node("{0}" + index, (matrix,), Type(matrix.type.kind))
        return Node("SINGLES[{0} % 3]", (self.integer(scope, 0),), Type("float"))

    def sequence_item(self, scope):
        name = self.pick(*scope.sequences)
        item = self.pick(
            "@[{0} % len(@)]", "@[{0} % len(@)]", "@[1:][{0} % 2]", "sum(@[{0} & 1 :: 2])"
        )
        item = self.pick(item, item, "max(@)") if name != "TABLE" else "@[{0} % len(@)]"
        return Node(item.replace("@", name), (self.integer(scope, 0),), INT)

    def tuple_item(self, scope, shape, depth):
        first = self.expression(scope, shape, depth)
        children = first, self.of_type(scope, first.type, 0), self.integer(scope, 0)
        return Node("({0}, {1})[{2} % 2]", children, first.type)

    def call(self, scope, shape, depth):
        suited = [helper for helper in scope.helpers if helper.result.shape == shape]
        return self.call_of(scope, self.pick(*suited), depth) if suited else None

    def call_of(self, scope, helper, depth):
        given = tuple(self.argument(scope, each, depth) for each in helper.parameters)
        return Node(helper.call, given, helper.result) if all(given) else None

    def argument(self, scope, wanted, depth):
        if not wanted.shape or self.has(scope, wanted.shape):
            return self.of_type(scope, wanted, depth)
        suited = [array for array in scope.arrays if array.type == wanted]
        return self.pick(*suited) if suited else None

    def inexact(self, scope, shape):
        operand = self.of_type(scope, Type(self.pick("np.float32", "np.float64"), shape), 1)
        operation = self.pick(*operations.INEXACT)._replace(role="inexact")
        others = [self.of_type(scope, operand.type, 0) for _ in range(operation.arity - 1)]
        return apply(operation, [operand, *others], shape)

    # Scalars

    def scalar(self, scope):
        weights = {self.variable: 4, self.literal: 2, self.counter: 1}
        return self.first_of(weights | {self.element: 7 if scope.counters else 0.7}, scope)

    def variable(self, scope):
        return self.pick(*scope.scalars) if scope.scalars else None

    def literal(self, scope):
        kind = self.pick("int", "int", *self.kinds)
        if kind == "int":  # Small, because constants are exact past 64 bits.
            return values.literal(kind, self.pick(0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 31, 100, 127))
        return values.literal(kind, values.draw(self.random, kind, 0.3))

    def counter(self, scope):
        return Node(self.pick(*scope.counters).name, type=INT) if scope.counters else None

    def element(self, scope, arrays=None):
        arrays = scope.arrays if arrays is None else arrays
        walked = {counter.axis for counter in scope.counters}
        arrays = [array for array in arrays if walked & set(array.type.shape)] or arrays
        if not arrays:
            return None
        array = self.pick(*arrays)
        indices = tuple(self.index(scope, axis) for axis in array.type.shape)
        fields = ", ".join(f"{{{i + 1}}}" for i in range(len(indices)))
        return Node(f"{{0}}[{fields}]", (array, *indices), Type(array.type.kind))

    def length(self, scope, axis):
        spellings = [
            f"len({array.template})" if position == 0 else f"{array.template}.shape[{position}]"
            for array in scope.arrays
            for position, name in enumerate(array.type.shape)
            if name == axis
        ]
        return self.pick(*spellings, *[axis] * (Node(axis, type=INT) in scope.variables))

    def index(self, scope, axis):
        """Seldom out of range, unless the axis is empty."""
        own = [counter.name for counter in scope.counters if counter.axis == axis]
        if own and self.chance(0.75):
            return Node(self.pick(*own), type=INT)
        size = self.length(scope, axis)
        if self.chance(0.012):
            return self.integer(scope, 1)
        if not own or self.chance(0.1):
            inside = Node(f"{{0}} % {size}", (self.integer(scope, 1),), INT)
            return self.pick(inside, inside, Node("0", type=INT), Node("-1", type=INT))
        safe = ["@ - 1", "@ - 1", "-@", "~@", "@ // 2", "# - 1 - @", "@ - #", "min(@ + 1, # - 1)"]
        risky = ["@ + 1", "@ - 9", "2 * @", "2 * @ + 1", "3 * @ - #"]
        spelling = self.pick(*(risky if self.chance(0.08) else safe))
        return Node(spelling.replace("@", self.pick(*own)).replace("#", size), type=INT)

    def integer(self, scope, depth):
        """A Python int. A large one is never a constant, which would not overflow."""
        if depth > 0 and self.chance(0.6):
            operands = [self.integer(scope, depth - 1) for _ in range(3)]
            operation = self.operation_from(operations.ON_SCALARS, "i")
            node = apply(operation, operands[: operation.arity], ())
            return node if node and node.type == INT else operands[0]
        if self.chance(0.25):
            walked = {counter.axis for counter in scope.counters}
            arrays = [array for array in scope.arrays if walked >= set(array.type.shape)]
            element = self.element(scope, arrays)
            if element and element.type.sort != "c":
                function = self.pick("int", "round", "math.floor")
                function = function if element.type.sort == "f" else "int"
                return Node(f"{function}({{0}})", (element,), INT)
        if self.chance(0.25 if "data" in scope.sequences else 0.02):
            return self.sequence_item(scope)
        if self.chance(0.015) and K in scope.variables:
            template = self.pick("({0} + 2**62)", "({0} * 2**59)", "(-(2**63) + 5 - {0})")
            return Node(template, (K,), INT)
        known = [variable for variable in scope.scalars if variable.type == INT]
        known += [Node(counter.name, type=INT) for counter in scope.counters] * 2
        return self.pick(*known, values.literal("int", self.random.randint(-3, 9)))

    def condition(self, scope, depth=1):
        if depth > 0 and self.chance(0.25):
            halves = self.condition(scope, 0), self.condition(scope, 0)
            template = self.pick("({0} and {1})", "({0} or {1})", "(not ({0} and {1}))")
            return Node(template, halves)
        if scope.counters and self.chance(0.25):
            test = self.pick("> 0", "% 3 == 1", "& 1", "== 37", "< 20", ">= 5")
            return Node(f"{self.pick(*scope.counters).name} {test}")
        while True:
            operands = [self.expression(scope, (), depth), self.scalar(scope)]
            if self.chance(0.1):
                return Node("{0}", (operands[0],))
            if node := apply(self.pick(*operations.COMPARISONS), operands, ()):
                return node

    # Arrays

    def has(self, scope, shape):
        return any(shape in views_of(array.type.shape) for array in scope.whole)

    def shape(self, arrays):
        whole = self.pick(*arrays).type.shape
        return whole if self.chance(0.6) else self.pick(*views_of(whole))

    def view(self, scope, arrays, shape):
        array = self.pick(*(each for each in arrays if shape in views_of(each.type.shape)))
        if array.type.shape == shape and self.chance(0.7):
            return array
        return self.sliced(scope, array, shape)

    def sliced(self, scope, array, shape):
        template, indexed = self.pick(*views_of(array.type.shape)[shape])
        children = (array, self.index(scope, indexed)) if indexed else (array,)
        return Node(template, children, Type(array.type.kind, shape))

    def view_of_result(self, scope, shape, depth):
        shapes = [each.type.shape for each in scope.whole if shape in views_of(each.type.shape)]
        return self.sliced(scope, self.expression(scope, self.pick(*shapes), depth), shape)

    def rearrangement(self, scope, shape, depth):
        array = self.expression(scope, shape, depth)
        operation = self.operation_from(operations.REARRANGEMENTS, array.type.sort)
        return apply(operation, [array], shape)

    def positions(self, scope, shape, array):
        """An index array for the vector `array`."""
        numbers = self.of_type(scope, Type("np.int64", shape), 0)
        size = self.length(scope, array.type.shape[0])
        return Node(self.pick(f"{{0}} % {size}", f"{{0}} % {size} - 1", "{0} & 1"), (numbers,))

    def gather(self, scope, shape, depth):
        vectors = [array for array in scope.whole if len(array.type.shape) == 1]
        if not vectors:
            return None
        array = self.pick(*vectors)
        children = array, self.positions(scope, shape, array)
        return Node("{0}[{1}]", children, Type(array.type.kind, shape))

    def outer(self, scope, shape, depth):
        if len(shape) != 2 or not all(self.has(scope, (axis,)) for axis in shape):
            return None
        vectors = [self.expression(scope, (axis,), depth) for axis in shape]
        return apply(Operation("({0}[:, None] - {1})", operations.ANY), vectors, shape)

    def reduction(self, scope, shape, depth):
        if not scope.whole:
            return None
        reduced = self.shape(scope.whole)
        axes = [i for i in range(len(reduced)) if reduced[:i] + reduced[i + 1 :] == shape]
        if shape and not axes:
            return None
        if not shape and self.chance(0.15):
            array, axis = self.resized(scope, depth), ""
        else:
            array = self.expression(scope, reduced, depth)
            axis = f"axis={self.pick(*axes) - self.pick(0, len(reduced))}" if shape else ""
        table = operations.REDUCTIONS + operations.ON_VECTORS * (len(array.type.shape) == 1)
        operation = self.operation_from(table, array.type.sort)
        operation = operation._replace(template=operation.template.replace("AXIS", axis))
        return apply(operation, [array], shape)

    def resized(self, scope, depth):
        """A vector whose length no other array has."""
        shape, new_shape = self.shape(scope.whole), (self.name("length"),)
        array = self.expression(scope, shape, depth)
        made = Type(array.type.kind, new_shape)
        if len(shape) == 1 and self.chance(0.15):
            return Node(self.pick("{0}[ROWS]", "{0}[NESTED[0]]"), (array,), made)
        if self.chance(0.3):
            mask = self.of_type(scope, Type("np.bool", shape), 1)
            return Node("{0}[{1}]", (array, mask), made)
        if len(shape) == 1 and self.chance(0.7):
            step = self.pick("", "", ":-1", ":2", ":-3", ":{3} % 7 - 3 or 1")
            bounds = self.pick("{1}:{2}", "{1}:", ":{2}")
            ends = (self.integer(scope, 1) for _ in range(3))
            return Node(f"{{0}}[{bounds}{step}]", (array, *ends), made)
        return apply(self.operation_from(operations.RESIZINGS, made.sort), [array], new_shape)

"""Writing random assignments. A variable keeps one type, so merges change no value."""

from . import operations
from .expressions import Expressions
from .operations import Operation, apply
from .tree import INT, Node, Type


class Assignments(Expressions):
    def bind(self, scope, value):
        variable = Node(self.name("v"), type=value.type)
        scope.define(variable, is_writable=bool(scope.writable))
        return Node(f"{variable.template} = {{0}}", (value,))

    def define(self, scope):
        return self.bind(scope, self.expression(scope))

    def define_array(self, scope):
        if self.chance(0.2):
            return self.bind(scope, self.resized(scope, 1))
        return self.bind(scope, self.expression(scope, self.shape(scope.whole)))

    def window(self, scope):
        """A few elements, on which even a long loop can afford whole-array operations."""
        vectors = [array for array in scope.arrays if len(array.type.shape) == 1]
        if not (vectors and scope.counters):
            return None
        array, start = self.pick(*vectors), self.pick(*scope.counters).name
        viewed = Type(array.type.kind, (self.name("few"),))
        return self.bind(scope, Node(f"{{0}}[{start}:][:3]", (array,), viewed))

    def assign(self, scope):
        if not scope.assignable:
            return None
        variable = self.pick(*scope.assignable)
        return Node(f"{variable.template} = {{0}}", (self.of_type(scope, variable.type),))

    def define_tuple(self, scope):
        name = self.name("t")
        items = [self.expression(scope, (), 1), self.expression(scope, (), 1)]
        others = [self.of_type(scope, each.type, 1) for each in items]
        children = *items, self.condition(scope), *others
        scope.variables += [Node(f"{name}[{i}]", type=each.type) for i, each in enumerate(items)]
        return Node(f"{name} = ({{0}}, {{1}}) if {{2}} else ({{3}}, {{4}})", children)

    def define_optional(self, scope):
        """A variable that holds a value on some paths only."""
        name, value = self.name("maybe"), self.expression(scope, (), 1)
        children = self.condition(scope), value, self.of_type(scope, value.type, 0)
        template = self.pick(
            "@ = None\nif {0}: @ = {1}\n# = {2} if @ is None else @",
            "@ = {1} if {0} else None\n# = @ if @ is not None else {2}",
            # In a prange, where nothing is writable, this would need the iteration before.
            *["if {0} or {2}: @ = {1}\n# = @"] * bool(scope.writable),
        )
        variable = Node(self.name("v"), type=value.type)
        scope.define(variable)
        return Node(template.replace("@", name).replace("#", variable.template), children)

    def unpack(self, scope):
        if len(scope.assignable) < 2:
            return None
        first, second = self.random.sample(scope.assignable, 2)
        other = second if first.type == second.type else self.of_type(scope, first.type, 1)
        children = other, self.of_type(scope, second.type, 1)
        return Node(f"{first.template}, {second.template} = {{0}}, {{1}}", children)

    def augmented(self, scope, target):
        """None unless the result has the type of the target."""
        operator = self.pick(*"+++--*&|^")
        value = self.operand(scope, target.type.shape, 1)
        if self.chance(0.5):
            value = self.of_type(scope, target.type, 1)
        operation = Operation(f"({{0}} {operator} {{1}})", operations.ANY)
        result = apply(operation, [target, value], target.type.shape)
        is_fused = operator == "*" and target.type.sort == "c" and target.type.shape  # in NumPy
        if not result or result.type != target.type or is_fused:
            return None
        role = "update int" if target.type == INT else ""
        # With no type, the target is not a value that shrinking could replace.
        return Node(f"{{0}} {operator}= {{1}}", (target._replace(type=None), value), role=role)

    def update(self, scope):
        targets = [each for each in scope.assignable if not each.type.shape]
        targets += [each for each in scope.assignable if each in scope.writable]
        return self.augmented(scope, self.pick(*targets)) if targets else None

    def keep_best(self, scope):
        reals = [each for each in scope.assignable if not each.type.shape and each.type.sort != "c"]
        if not reals:
            return None
        best = self.pick(*reals)
        places = [each for each in reals if each.type == INT and each != best]
        template = self.pick("@ = min(@, {0})", "@ = max(@, {0})", "@ = max({0}, @)")
        if places and scope.counters and self.chance(0.6):
            order, place = self.pick("<", ">", "<=", ">="), self.pick(*places).template
            template = f"if {{0}} {order} @: @, {place} = {{0}}, {scope.counters[-1].name}"
        return Node(template.replace("@", best.template), (self.of_type(scope, best.type, 1),))

    def store(self, scope):
        target = self.element(scope, scope.writable)
        if not target:
            return None
        if self.chance(0.3):
            return self.augmented(scope, target)
        value = self.of_type(scope, target.type) if self.chance(0.7) else self.expression(scope)
        if value.type.sort == "c" and target.type.sort != "c":
            return None
        template = f"{target.template} = {{{len(target.children)}}}"
        return Node(template, (*target.children, value), role="store")

    def recurrence(self, scope):
        """An element from one that a nearby iteration writes."""
        if not scope.counters:
            return None
        counter = scope.counters[-1]
        vectors = [array for array in scope.writable if array.type.shape == (counter.axis,)]
        if not vectors:
            return None
        array = self.pick(*vectors)
        source = self.pick(*(each for each in vectors if each.type == array.type))
        near = f"{source.template}[{counter.name} - {self.pick(1, 1, 1, 2)}]"
        term = self.of_type(scope, Type(array.type.kind), 1)
        return Node(f"{array.template}[{counter.name}] = {near} + {{0}}", (term,))

    def array_target(self, scope):
        arrays = [array for array in scope.whole if array in scope.writable]
        return self.view(scope, arrays, self.shape(arrays)) if arrays else None

    def store_array(self, scope):
        target = self.array_target(scope)
        if not target:
            return None
        if self.chance(0.4):
            return self.augmented(scope, Node("{0}[...]", (target,), target.type))
        if self.chance(0.15):
            operands = [self.of_type(scope, target.type, 1) for _ in range(2)]
            return Node("np.add({0}, {1}, out={2})", (*operands, target))
        value = self.operand(scope, target.type.shape, 2)
        if not value.type.shape or (value.type.sort in "fc" and target.type.sort not in "fc"):
            value = operations.convert(value, target.type.kind)
        if value.type.sort == "c" and target.type.sort != "c":
            return None
        return Node("{0}[...] = {1}", (target, value), role="store array")

    def store_selected(self, scope):
        target = self.array_target(scope)
        if not target:
            return None
        if target in scope.whole and len(target.type.shape) == 1 and self.chance(0.5):
            shape = self.shape(scope.whole)
            selection = self.positions(scope, shape, target)
        else:
            shape, selection = (), self.of_type(scope, Type("np.bool", target.type.shape), 1)
        value = self.of_type(scope, Type(target.type.kind, shape), 1)
        template = self.pick("{0}[{1}] = {2}", "{0}[{1}] += {2}")
        template = "np.add.at({0}, {1}, {2})" if shape and self.chance(0.2) else template
        return Node(template, (target, selection, value), role="store array")

    def call_for_effect(self, scope):
        call = scope.helpers and self.call_of(scope, self.pick(*scope.helpers), 1)
        return self.bind(scope, call) if call and not call.type.shape else None

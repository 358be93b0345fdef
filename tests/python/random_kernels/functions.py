"""Writing random lambdas and nested functions, which use the variables around them."""

from .scope import Helper
from .statements import MOST_DEPTH, Statements
from .tree import Node, block, sequence

# A kernel that a function can be passed to.
REPEAT = Node(
    "def repeat(function, count, *given):\n"
    "    for _ in range(count): function(*given)\n"
    "    return function(*given)"
)


class Functions(Statements):
    has_repeat = False

    def statement(self, scope):
        if scope.depth < MOST_DEPTH and self.chance(0.06):
            return self.nested_function(scope)
        return super().statement(scope)

    def nested_function(self, scope):
        """A definition and a call. What stands between them may change the variables it uses."""
        definition, helper = self.function(scope)
        scope.helpers += [helper] * 2
        between = self.chance(0.4) and self.pick(self.assign, self.update, self.store)(scope)
        call = self.bind(scope, self.call_of(scope, helper, 1))
        return sequence(filter(None, [definition, between, call]))

    def function(self, scope):
        """A definition, and how to call it."""
        inner = scope.inner(assignable=[], updates=[], exits=(), is_repeated=True)
        inner.depth = max(inner.depth, 2)
        models = self.random.choices(scope.variables, k=self.pick(0, 1, 1, 2))
        names = [self.parameter_like(inner, model) for model in models]
        given = [f"{{{i}}}" for i in range(len(models))]
        defaults = []
        if self.chance(0.2):
            defaults.append(self.expression(scope, self.any_shape(scope), 1))
            names.append(self.parameter_like(inner, defaults[0]) + "={1}")
        name, signature = self.name("inner"), ", ".join(names)
        inner.returned = result = self.expression(inner, self.any_shape(scope), 1)
        if self.chance(0.45):
            definition = Node(f"{name} = lambda {signature}: {{0}}", (result, *defaults))
            definition = definition._replace(role="lambda")
        else:
            body = self.function_body(scope, inner)
            definition = Node(f"def {name}({signature}):\n{{0}}", (body, *defaults), role="def")
        call = f"{name}({', '.join(given)})"
        if self.has_repeat and self.chance(0.5):
            call = f"repeat({', '.join([name, self.pick('0', '1', '2'), *given])})"
        return definition, Helper(call, tuple(model.type for model in models), result.type)

    def any_shape(self, scope):
        return self.shape(scope.whole) if scope.whole and self.chance(0.5) else ()

    def parameter_like(self, scope, model):
        """Adds a variable with the type of `model`, and gives its name."""
        parameter = Node(self.name("p"), type=model.type)
        scope.variables.append(parameter)
        if model.type.shape and self.has(scope, model.type.shape):
            scope.whole.append(parameter)
        return parameter.template

    def function_body(self, outer, inner):
        shared = [variable for variable in outer.rebindable if self.chance(0.6)]
        inner.assignable += shared
        body = [Node(f"nonlocal {variable.template}", role="nonlocal") for variable in shared]
        if shared:
            body.append(self.first_of({self.assign: 1, self.update: 1}, inner))
        if not shared or self.chance(0.4):
            body.append(self.statement(inner))
        last = self.of_type(inner, inner.returned.type, 1)
        return block([*body, Node("return {0}", (last,))])

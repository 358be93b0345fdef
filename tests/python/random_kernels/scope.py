"""What the code at one place in a kernel may use."""

import dataclasses
from typing import NamedTuple

from .captured import SEQUENCES
from .tree import Node, Type


class Counter(NamedTuple):
    """A loop's variable. If `axis` is given, it is a valid index of axes with that name."""

    name: str
    axis: str | None


class Helper(NamedTuple):
    """`call` is a template, with a field for each parameter."""

    call: str
    parameters: tuple[Type, ...]
    result: Type


@dataclasses.dataclass
class Scope:
    variables: list[Node]
    assignable: list[Node]  # the variables that may be given a new value
    writable: list[Node]  # the arrays that may be stored into
    whole: list[Node]  # the arrays that whole-array operations may use
    helpers: list[Helper]
    returned: Node | None = None  # what an early `return` gives, where there may be one
    counters: list[Counter] = dataclasses.field(default_factory=list)
    updates: list = dataclasses.field(default_factory=list)  # each writes a prange's reduction
    sequences: tuple[str, ...] = tuple(SEQUENCES)  # of Python ints
    exits: tuple[str, ...] = ()
    depth: int = 0
    is_repeated: bool = False  # whether it runs for each element, so that loops must be short

    def inner(self, **changes):
        """For a nested block, whose new variables end with it."""
        lists = {name: list(held) for name, held in vars(self).items() if isinstance(held, list)}
        return dataclasses.replace(self, **{"depth": self.depth + 1} | lists | changes)

    def define(self, variable, is_writable=True):
        self.variables.append(variable)
        self.assignable.append(variable)
        if variable.type.shape:
            self.whole.append(variable)
            self.writable += [variable] * is_writable

    @property
    def rebindable(self):
        """Those of `assignable` that are names. In a prange, one is an element."""
        return [variable for variable in self.assignable if variable.template.isidentifier()]

    @property
    def arrays(self):
        return [variable for variable in self.variables if variable.type.shape]

    @property
    def scalars(self):
        return [variable for variable in self.variables if not variable.type.shape]

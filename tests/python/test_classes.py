"""Python's own classes: as globals, as arguments and as results."""

import dataclasses
import enum
from typing import NamedTuple

import numpy as np
import pytest

import jibe
from jibe import jit


class Body:
    steps = 0

    def __init__(self, position, speed):
        self.position = position
        self.speed = speed
        self.trail = []

    def move(self, dt):
        self.trail.append(self.position)
        self.position += self.speed * dt
        self.steps += 1

    def rest(self):
        self.rested = True


@dataclasses.dataclass(frozen=True)
class Point:
    x: float
    name: str = "p"


@dataclasses.dataclass(slots=True)
class Grid:
    cells: np.ndarray
    corner: Point
    owner: Body | None = None


class Kind(enum.Enum):
    SOLID = "s"
    LIQUID = "l"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5


@jit
def move_all(bodies, dt):
    for body in bodies:
        body.move(dt)
    return bodies[0]


def test_an_instance_is_changed_in_place_and_returned_as_itself():
    first, second = Body(0, 2), Body(1.0, 1.0)
    trail = first.trail
    assert move_all([first, second, first], 0.5) is first
    assert vars(first) == {"position": 2.0, "speed": 2, "trail": [0, 1.0], "steps": 2}
    assert first.trail is trail and type(first.speed) is int and second.position == 1.5


def test_changes_before_an_error_are_kept():
    @jit
    def fail(body):
        body.rest()
        raise ValueError("late")

    body = Body(0.0, 1.0)
    with pytest.raises(ValueError, match="late"):
        fail(body)
    assert body.rested is True


def test_one_instance_passed_twice_stays_one():
    @jit
    def bump(a, b):
        a.position += 1
        return b.position, a is b, hasattr(b, "rested")

    body = Body(0, 0)
    assert bump(body, body) == (1, True, False)
    assert bump(body, Body(7, 0)) == (7, False, False)


def test_an_attribute_that_the_class_never_names_is_passed():
    read = jit(lambda body: body.position + body.charge)
    move_all([body := Body(1.0, 0.0)], 1.0)
    body.charge = 3
    assert read(body) == 4.0


def test_new_instances_come_back_with_their_class_and_identity():
    @jit
    def make(n):
        body = Body(float(n), 1.0)
        return Grid(np.zeros(n), Point(0.5), body), [body, Body(0.0, 0.0)], Body

    grid, bodies, cls = make(2)
    assert type(grid) is Grid and grid.corner == Point(0.5) and grid.cells.tolist() == [0, 0]
    assert grid.owner is bodies[0] and cls is Body and not hasattr(grid.owner, "rested")
    assert move_all(bodies, 1.0).position == 3.0


def test_arrays_and_frozen_instances_inside_an_instance():
    @jit
    def update(grid):
        grid.cells[0] = grid.corner.x
        grid.corner = Point(2.0, grid.corner.name + "!")

    grid = Grid(cells := np.zeros(2), Point(1.5, "a"))
    update(grid)
    assert grid.cells is cells and cells[0] == 1.5 and grid.corner == Point(2.0, "a!")


def test_members_pass_as_themselves():
    @jit
    def melt(kinds, level):
        kinds.append(Kind.LIQUID)
        return kinds[0], kinds[0].value, level, level + 1, level.name, {k: 1 for k in kinds}

    kinds = [Kind.SOLID]
    result = melt(kinds, Level.HIGH)
    assert result == (Kind.SOLID, "s", 5, 6, "HIGH", {Kind.SOLID: 1, Kind.LIQUID: 1})
    assert result[2] is Level.HIGH and type(result[3]) is int and kinds[1] is Kind.LIQUID
    with pytest.raises(jibe.TypingError, match="pass a list"):
        jit(lambda counts: counts[Kind.SOLID])({Kind.SOLID: 1})


def test_instances_and_members_are_keys():
    @jit
    def count(n):
        body = Body(0.0, 0.0)
        bodies = {body, Body(0.0, 0.0), body}
        points = {Point(float(i % 2)) for i in range(n)}
        return len(bodies), len(points), Point(1.0) in points, {Level.LOW: 3}[Level(1)]

    assert count(5) == (2, 2, True, 3)


def test_a_named_tuple_keeps_its_methods():
    class Span(NamedTuple):
        start: int
        stop: int

        def __add__(self, other):
            return Span(self.start, other.stop)

    joined = jit(lambda a, b: a + b)(Span(0, 1), Span(1, 2))
    assert joined == (0, 2) and type(joined) is Span


def make_scaler(factor):
    class Scaler:
        def apply(self, x):
            return factor * x

    return Scaler


def test_classes_of_one_name_are_different_types():
    double, triple = make_scaler(2), make_scaler(3)
    apply = jit(lambda scaler: (scaler.apply(1), isinstance(scaler, double)))
    assert (apply(double()), apply(triple())) == ((2, True), (3, False))


def test_an_attribute_hides_a_method_only_in_its_own_instance():
    scaler = make_scaler(2)
    hiding = scaler()
    hiding.apply = 7
    assert jit(lambda s: s.apply)(hiding) == 7
    assert jit(lambda s: s.apply(1))(scaler()) == 2


def test_a_replaced_method_or_attribute_is_seen():
    scaler = make_scaler(2)
    settings = Body(1.0, 0.0)
    named, passed = jit(lambda: scaler().apply(settings.position)), jit(lambda s: s.apply(1))
    assert (named(), passed(scaler())) == (2.0, 2)
    scaler.apply = lambda self, x: -x
    assert (named(), passed(scaler())) == (-1.0, -1)
    settings.position = 4.0
    assert named() == -4.0


def test_an_instance_that_holds_itself_is_refused():
    body = Body(0.0, 0.0)
    body.speed = body
    with pytest.raises(jibe.TypingError, match="holds itself"):
        jit(lambda body: body.position)(body)
    with pytest.raises(jibe.TypingError, match="holds itself"):
        jit(lambda: body.position)()


def test_a_kernel_files_instance_comes_back_by_its_fields():
    module = jibe.compile(
        "class Pair:\n    def __init__(self, n):\n        self.low, self.high = n, n + 1\n"
        "def make(n):\n    return [Pair(i) for i in range(n)]\n"
    )
    assert repr(module.make(2)) == "[Pair(low=0, high=1), Pair(low=1, high=2)]"


def test_python_finds_the_members_that_a_kernel_made_keys_of():
    colour = enum.Enum("colour", ["RED", "GREEN", "BLUE"])

    @jit
    def fill(table):
        table[colour.RED], table[colour.BLUE] = 1, 2

    fill(table := jibe.Dict())
    assert (table[colour.BLUE], colour.RED in table, colour.GREEN in table) == (2, True, False)
    assert enum.Enum("other", ["RED"]).RED not in table and (1,) not in table

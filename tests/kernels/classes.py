"""Plain classes: attributes, methods, special methods and inheritance."""

import operator
from functools import total_ordering
from typing import NamedTuple

import numpy as np


class Particle:
    GRAVITY = -10.0
    HALF = GRAVITY / 2
    bounces = 0

    def __init__(self, height, speed=0.0):
        self.height = height
        self.speed = speed

    def step(self, dt):
        self.height += self.speed * dt + self.HALF * dt * dt
        self.speed += Particle.GRAVITY * dt
        if self.height < 0:
            self.height, self.speed = -self.height, -self.speed
            self.bounces += 1

    @property
    def energy(self):
        return self.speed**2 / 2 - self.GRAVITY * self.height

    @property
    def depth(self):
        return -self.height

    @depth.setter
    def depth(self, depth):
        self.height = -depth

    @staticmethod
    def doubled(x):
        return 2 * x

    @classmethod
    def resting(cls):
        return cls(0.0)


def fall(height, steps):
    ball = Particle(height)
    for _ in range(steps):
        ball.step(0.5)
    return ball.height, ball.bounces, Particle.bounces


#: fall(5.0, 1) == (3.75, 0, 0)
#: fall(5.0, 3) == (6.25, 1, 0)


def descriptors(x):
    ball = Particle.resting()
    ball.depth = x
    ball.depth += 1
    return ball.energy, ball.doubled(x), Particle.doubled(3), type(ball).__name__


#: descriptors(2.0) == (-30.0, 4.0, 6, "Particle")


def assigns_property():
    Particle(1.0).energy = 2.0


#: assigns_property() == raises(AttributeError, "no setter")


def in_a_list(n):
    balls = [Particle(float(i)) for i in range(n)]
    first = balls[0]
    for ball in balls:
        ball.speed += 1
    balls.sort(key=operator.attrgetter("depth"))
    return first.speed, first is balls[-1], first == balls[0], balls.index(first), first in balls


#: in_a_list(3) == (1.0, True, False, 2, True)


class Forest:
    __slots__ = ("parent", "count")

    def __init__(self, n):
        self.parent = np.arange(n)
        self.count = n

    def find(self, i):
        if self.parent[i] != i:
            self.parent[i] = self.find(self.parent[i])
        return self.parent[i]

    def unite(self, i, j):
        i, j = self.find(i), self.find(j)
        if i != j:
            self.parent[i] = j
            self.count -= 1


def components(n, edges):
    forest = Forest(n)
    for i, j in edges:
        forest.unite(i, j)
    return forest.count


#: components(6, i64([[0, 1], [1, 2], [2, 0], [4, 5]])) == 3
#: components(2, i64([[0, 2]])) == raises(IndexError)


class Lazy:
    def __init__(self, n, is_early):
        if is_early:
            self.total()
        self.cache = None
        if n > 0:
            self.data = np.ones(n)

    def total(self):
        if self.cache is None:
            self.cache = self.data.sum()
        return self.cache

    def forget(self):
        self.history = [1]


def lazily(n, is_early):
    return Lazy(n, is_early).total()


#: lazily(3, False) == f64(3)
#: lazily(0, False) == raises(AttributeError, "'Lazy' object has no attribute 'data'")
#: lazily(3, True) == raises(AttributeError, "'cache'")


def never_assigned():
    return len(Lazy(1, False).history)


#: never_assigned() == raises(AttributeError, "'history'")


def by_name(n):
    made = Lazy(n, False)
    setattr(made, "cache", np.float64(2.5))  # noqa: B010
    size = len(getattr(made, "data", np.ones(7)))
    return hasattr(made, "data"), hasattr(made, "total"), hasattr(made, "other"), size, made.total()


#: by_name(0) == (False, True, False, 7, f64(2.5))
#: by_name(2) == (True, True, False, 2, f64(2.5))


class Leaky:
    def __init__(self, seen, n):
        seen.append(self)
        self.row = np.ones(n)


def half_made(n):
    seen = []
    try:
        Leaky(seen, n)
    except ValueError:
        pass
    return len(seen[0].row)


#: half_made(2) == 2
#: half_made(-1) == raises(AttributeError)


class Polynomial:
    def __init__(self, *weights):
        self.weights = list(weights)

    def __len__(self):
        return len(self.weights)

    def __getitem__(self, i):
        return self.weights[i]

    def __setitem__(self, i, weight):
        self.weights[i] = weight

    def __call__(self, x):
        return sum(weight * x**i for i, weight in enumerate(self))

    def __mul__(self, factor):
        if isinstance(factor, Polynomial):
            return NotImplemented
        made = Polynomial()
        made.weights.extend(weight * factor for weight in self)
        return made

    __rmul__ = __mul__

    def __neg__(self):
        return self * -1

    def __iadd__(self, weight):
        self.weights.append(weight)
        return self

    def __repr__(self):
        return f"Polynomial{self.weights}"


def specials(x):
    p = Polynomial(1, 2)
    p += 3
    p[0] += 1
    return p(x), (2 * p)(x), (-p)[2], 3 in p, 7 in p, bool(Polynomial()), len(p), str(p)


#: specials(2) == (18, 36, -3, True, False, False, 3, "Polynomial[2, 2, 3]")


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left == 0:
            raise StopIteration
        self.left -= 1
        return self.left


class Evens:
    def __init__(self, stop):
        self.__stop = stop

    def __iter__(self):
        yield from range(0, self.__stop, 2)


def iterates(n):
    down = Countdown(n)
    return next(down), sum(down), sum(down), sum(Evens(n)), 4 in Evens(n)


#: iterates(5) == (4, 6, 0, 6, True)


@total_ordering
class Version:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return isinstance(other, Version) and self.number == other.number

    def __lt__(self, other):
        return self.number < other.number


def ordered(a, b):
    a, b = Version(a), Version(b)
    return a < b, a <= b, a > b, a >= b, a != b, a == 1, max(a, b).number


#: ordered(1, 2) == (True, True, False, False, True, False, 2)
#: ordered(2, 2) == (False, True, False, True, False, False, 2)


class Shape:
    SIDES = 0

    def __init__(self, name):
        self.name = name

    def area(self):
        raise NotImplementedError

    def summary(self):
        return f"{self.name}: {self.SIDES} sides, {self.area()}"


class Rectangle(Shape):
    SIDES = 4

    def __init__(self, width, height):
        super().__init__("rectangle")
        self.width, self.height = width, height

    def area(self):
        return self.width * self.height


class Square(Rectangle):
    def __init__(self, side):
        Rectangle.__init__(self, side, side)
        self.name = "square"

    def summary(self):
        return super().summary() + "!"


def inherits(side):
    shapes = (Rectangle(side, 2), Square(side))
    tests = isinstance(shapes[1], Shape), isinstance(shapes[0], Square), type(shapes[1]) is Square
    return shapes[0].summary(), shapes[1].summary(), tests


#: inherits(3) == ("rectangle: 4 sides, 6", "square: 4 sides, 9!", (True, False, True))


class Tile(Polynomial):
    def __rmul__(self, other):
        return "reflected"


class Scalable(Polynomial):
    def __mul__(self, other):
        return "own"


class Reflecting(Scalable):
    def __rmul__(self, other):
        return "reflected"


def subclass_goes_first():
    return Scalable() * Reflecting(), Scalable() * Tile()


#: subclass_goes_first() == ("reflected", "own")


def may_be_none(n):
    shape = Square(n) if n else None
    try:
        return shape.width
    except AttributeError:
        return -1


#: may_be_none(2) == 2
#: may_be_none(0) == -1


def lists_two_classes():
    shapes = []
    shapes.append(Square(1))
    shapes.append(Rectangle(1, 2))


#! lists_two_classes() == raises(TypingError, "holds one class")


def mixes_classes(is_square):
    shape = Square(1) if is_square else Rectangle(1, 2)
    return shape.area()


#! mixes_classes(True) == raises(TypingError, "one class")


class Node:
    def __init__(self, item, rest):
        self.item = item
        self.rest = rest


def nests(x):
    return Node(1, Node(x, None)).rest.item


#: nests(2.5) == 2.5


def links_itself():
    node = Node(1, None)
    node.rest = node


#! links_itself() == raises(TypingError, "a Node would hold others of its own type")


def adds_attribute():
    Node(1, None).other = 2


#! adds_attribute() == raises(TypingError, "annotate it")


def changes_class():
    Particle.bounces = 2


#! changes_class() == raises(TypingError, "cannot change the class")

START = Particle(4.0, 1.0)


def reads_global():
    return START.energy


def changes_global():
    START.step(1.0)


#: reads_global() == 40.5
#! changes_global() == raises(TypingError, "global")


def returns_instance(x):
    return Rectangle(x, 2)


#! returns_instance(3) == ("rectangle", 3, 2)


class Span(NamedTuple):
    start: int
    stop: int = 10

    def __add__(self, shift):
        return Span(self.start + shift, self.stop + shift)

    @property
    def length(self):
        return self.stop - self.start


def tuple_methods(n):
    span = Span(n)
    for _ in range(n):
        span += 1
    return span, span._replace(start=0).length, isinstance(span, Span), isinstance(span, tuple)


#: tuple_methods(2) == ((4, 12), 12, True, True)


def opens_library_object():
    return operator.attrgetter("items")([i for i in range(3)])


#! opens_library_object() == raises(TypingError, "no attribute")

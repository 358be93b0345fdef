"""Tuples, list literals, named tuples and other values that pass through."""

import collections
from typing import NamedTuple

Point = collections.namedtuple("Point", "x y")
Span = collections.namedtuple("Span", ["start", "stop"])


class Body(NamedTuple):
    """A mass and where it is."""

    position: Point
    mass: float = 1.0


def identity(x):
    return x


#: identity(()) == ()
#: identity((1, (2.0, None), "text", f32, i8([1]))) == (1, (2.0, None), "text", f32, i8([1]))
#: identity(identity) == identity
#: identity(c64(1 - 2j)) == c64(1.0 - 2.0j)


def pieces(t):
    return t[0], t[-1], t[1:], t[::-1], len(t)


#: pieces((1, 2.5, True)) == (1, True, (2.5, True), (True, 2.5, 1), 3)


def at(t, i):
    return t[i]


#: at((10, 20, 30), 1) == 20
#: at((10, 20, 30), -3) == 10
#: at((f64([1]), f64([2, 3])), 1) == f64([2.0, 3.0])
#: at((10, 20, 30), 3) == raises(IndexError)


def joined(a, b):
    return a + b, (*a, 0, *b), a * 2


#: joined((1,), (2.5, 3)) == ((1, 2.5, 3), (1, 0, 2.5, 3), (1, 1))


def days(month):
    return [31, 28, 31, 30][month]


#: days(1) == 28


def carried(n):
    state = (0, 1.0)
    for _ in range(n):
        state = (state[0] + 1, state[1] * 2)
    return state


#: carried(3) == (3, 8.0)


def assigns_item(t):
    t[0] = 1


#! assigns_item((0,)) == raises(TypingError, "item assignment", "t[0] = 1")


def appends():
    items = [1]
    items.append(2)
    return len(items)


#: appends() == 2


def extends_an_alias():
    items = [1]
    alias = items
    items += [2]
    return len(alias)


#: extends_an_alias() == 2


def make_point(x, y):
    return Point(y=y, x=x)


def reads_point(p):
    x, y = p
    return p.x, p[1], x + y


#: point = make_point(1, 2.5)
#: reads_point(point) == (1, 2.5, 3.5)


def span_length(n):
    span = Span(2, n)
    return span.stop - span.start


#: span_length(9) == 7


def moment(x):
    light, heavy = Body(Point(x, 0)), Body(Point(x, 1), mass=5.0)
    return light.mass * light.position.x, heavy.mass * heavy.position.x


#: moment(2) == (2.0, 10.0)


def no_such_field():
    return Point(1, 2).z


#! no_such_field() == raises(TypingError, "z")


def moved(x):
    return Point(1, 2)._replace(y=x), list((x, 1)), tuple([x])


#: moved(0.5) == ((1, 0.5), (0.5, 1), (0.5,))

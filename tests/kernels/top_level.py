"""Constants, imports and the rest of a file's top level."""

from __future__ import annotations
import math as m
import numpy
import imported.shapes
import imported.shapes as shapes
from imported.shapes import SIDES, area
from imported.solids import volume as prism

WIDTH, HEIGHT = SIZE = 4, 3
FIRST, *OTHERS = divmod(17, 5) + (9,)
RATE: float = m.sqrt(WIDTH) / 4
COUNT = 2
COUNT *= HEIGHT
DTYPE = numpy.float32
WEIGHTS = numpy.array([0.25, 0.5, 0.25])
DEBUG = False
π = m.pi


def constants():
    return WIDTH, HEIGHT, SIZE, FIRST, OTHERS, RATE, COUNT, DTYPE(1), π


#: constants() == (4, 3, (4, 3), 3, (2, 9), 0.5, 6, f32(1.0), 3.141592653589793)


def smooth(a):
    return WEIGHTS[0] * a[0] + WEIGHTS[1] * a[1] + WEIGHTS[2] * a[2]


#: smooth(f64([4, 8, 16])) == f64(9.0)


def weights():
    return WEIGHTS


#: weights() == f64([0.25, 0.5, 0.25])


def squares(n):
    table = numpy.empty(n, numpy.int32)
    for i in range(n):
        table[i] = i * i
    return table


SQUARES = squares(COUNT)
LAST_SQUARE = SQUARES[-1]


def square_of(i):
    return SQUARES[i], LAST_SQUARE


#: square_of(3) == (i32(9), i32(25))
#: square_of(6) == raises(IndexError)


def debugged(x):
    if DEBUG:
        print([x for _ in range(3)])
    return x


#: debugged(1) == 1


def redefined():
    return 1


earlier = redefined


def redefined():
    return 2


def both_definitions():
    return earlier(), redefined()


#: both_definitions() == (1, 2)


def hides_constant(WIDTH):
    HEIGHT = 10
    return WIDTH * HEIGHT


#: hides_constant(2) == 20


def größe(länge):
    return länge * 2


#: größe(länge=2) == 4


def through_imports(x):
    return area(x), shapes.area(x, 2), imported.shapes.SIDES, SIDES, prism(x, 2)


#: through_imports(3) == (3, 6, 4, 4, 18)
#: through_imports(-3) == raises(ValueError, "negative", "raise ValueError")


if __name__ == "__main__":
    WIDTH = 100
    print({"constants": constants()})


def two():
    total = 0
    while total < 2:
        total += 1
    return total


ROWS = [0, 2]
COMPUTED_ROWS = [0, two()]
NESTED_ROWS = (two(), [0, two()])


def listed_rows(a):
    return a[ROWS], a[COMPUTED_ROWS], a[NESTED_ROWS[1]], isinstance(COMPUTED_ROWS, list)


#: listed_rows(i64([[1], [2], [3]])) == (i64([[1], [3]]), i64([[1], [3]]), i64([[1], [3]]), True)


def list_plus_tuple():
    return ROWS + (1,)


#! list_plus_tuple() == raises(TypingError, "cannot join a list and a tuple")

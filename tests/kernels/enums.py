"""Enum, IntEnum, Flag and IntFlag."""

import enum
from enum import Enum, Flag, IntEnum, auto

import numpy as np


class Color(Enum):
    RED = 1
    GREEN = auto()
    BLUE = 7
    CRIMSON = 1

    @property
    def is_warm(self):
        return self is Color.RED

    def following(self):
        match self:
            case Color.RED:
                return Color.GREEN
            case Color.GREEN:
                return Color.BLUE
        return Color.RED


def cycles(start, steps):
    color = Color(start)
    for _ in range(steps):
        color = color.following()
    return color.name, color.value, color.is_warm, color == Color.CRIMSON, color == 1, f"{color}"


#: cycles(2, 1) == ("BLUE", 7, False, False, False, "Color.BLUE")
#: cycles(1, 3) == ("RED", 1, True, True, False, "Color.RED")
#: cycles(3, 0) == raises(ValueError, "3 is not a valid Color")


def named(name):
    return repr(Color[name])


#: named("CRIMSON") == "<Color.RED: 1>"
#: named("PINK") == raises(KeyError)


def listed():
    colors = [color for color in Color if color is not Color.GREEN]
    return len(Color), sum(color.value for color in colors), Color.BLUE in colors


#: listed() == (3, 8, True)


def orders_members():
    return Color.RED < Color.BLUE


#! orders_members() == raises(TypingError, "unsupported operand")


def misuses_method(a):
    return Color.__hash__(a)


#! misuses_method(f64([1])) == raises(TypingError)


class Operation(Enum):
    ADD = "+"
    MULTIPLY = "*"


def applies(sign, x):
    operation = Operation(sign)
    return x + x if operation is Operation.ADD else x * x, operation.value


#: applies("*", 3) == (9, "*")


class State(IntEnum):
    DEAD, ALIVE, ZOMBIE = range(3)


def as_numbers(n):
    cells = np.zeros(3, np.int8)
    state = State.ALIVE if n else State.ZOMBIE
    cells[state] = state
    return cells, state + 1, +state, state.name, state > State.ALIVE, f"{state} {state!r}"


#: as_numbers(0) == (i8([0, 0, 2]), 3, 2, "ZOMBIE", True, "2 <State.ZOMBIE: 2>")


class Access(Flag):
    READ = auto()
    WRITE = auto()
    BOTH = READ | WRITE
    RUN = auto()


def flags(bits):
    access = Access(bits) | Access.READ
    lacking = ~access
    return str(access), lacking.value, Access.WRITE in access, bool(lacking), len(access)


#: flags(4) == ("Access.READ|RUN", 2, False, True, 2)
#: flags(2) == ("Access.BOTH", 4, True, True, 2)
#: flags(8) == raises(ValueError)
#: flags(1.5) == raises(ValueError)


class Mode(enum.IntFlag):
    A = 1
    B = 2


def int_flags(bits):
    mode = Mode.A | bits
    return mode.value, mode + 1, isinstance(mode, Mode), Mode.B in mode


#: int_flags(10) == (11, 12, True, True)

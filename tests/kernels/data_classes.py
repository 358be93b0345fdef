"""Dataclasses."""

import heapq
from dataclasses import InitVar, astuple, dataclass, field, replace
from typing import ClassVar


@dataclass(frozen=True)
class Vector:
    x: float
    y: float = 0.0

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)


ORIGIN = Vector(0.0)


def walks(n):
    at = ORIGIN
    for i in range(n):
        at += Vector(y=1.0, x=i * 0.5)
    return astuple(at), at == Vector(1.5, 3.0), at != ORIGIN, at == 3, repr(replace(at, y=2.5))


#: walks(3) == ((1.5, 3.0), True, True, False, "Vector(x=1.5, y=2.5)")


def changes_frozen():
    Vector(1.0).x = 2.0


def identity_of_frozen():
    return Vector(1.0) is ORIGIN


def lacks_field():
    return Vector(y=1.0)


#: changes_frozen() == raises(AttributeError, "cannot assign to field 'x'")
#! identity_of_frozen() == raises(TypingError, "use `==`")
#! lacks_field() == raises(TypingError, "needs a value for `x`")


@dataclass(order=True)
class Event:
    LIMIT: ClassVar[int] = 3
    time: float
    name: str = field(default="tick", compare=False)
    seen: list = field(default_factory=list, compare=False, repr=False)
    tags: list = field(default_factory=lambda: ["new"], compare=False)


def schedules(times):
    queue = []
    for time in times:
        heapq.heappush(queue, Event(float(time)))
    first = heapq.heappop(queue)
    first.seen.append(Event.LIMIT)
    first.tags.append("done")
    first.name += "!"
    return f"{first}", len(queue[0].seen), first < queue[0] and first == Event(1.0, "other")


#: schedules(f64([3, 1, 2])) == ("Event(time=1.0, name='tick!', tags=['new', 'done'])", 0, True)


@dataclass
class Interval:
    low: int
    high: int
    scale: InitVar[int] = 1
    width: int = field(init=False)

    def __post_init__(self, scale):
        if self.low > self.high:
            raise ValueError("backwards")
        self.width = (self.high - self.low) * scale


@dataclass
class Labelled(Interval):
    label: str = field(default="none", kw_only=True)


def post_init(low, high):
    return astuple(Labelled(low, high, 2, label="a")), Interval(low, high) == Labelled(low, high)


#: post_init(1, 4) == ((1, 4, 6, "a"), False)
#: post_init(4, 1) == raises(ValueError, "backwards")


@dataclass(frozen=True)
class Fraction:
    top: int
    bottom: int

    def __post_init__(self):
        if self.bottom < 0:
            object.__setattr__(self, "top", -self.top)
            object.__setattr__(self, "bottom", -self.bottom)


def normalises(top, bottom):
    return astuple(Fraction(top, bottom))


#: normalises(1, -2) == (-1, 2)


@dataclass(frozen=True)
class Word:
    text: str


def picks_word(is_first):
    return (Word("one") if is_first else Word("two")).text


#: picks_word(False) == "two"

"""Numbers of each kind: ordinary ones, and those at which arithmetic goes wrong."""

import collections
import functools
import math
import re

import numpy as np

from .container_rules import LEAVES
from .tree import CLASSES, DTYPES, Node, Type


@functools.cache
def extremes(dtype):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        edges = [2**bits + step for bits in (7, 8, 15, 24, 31, 32, 53, 63) for step in (-1, 0, 1)]
        edges += [-edge for edge in edges] + [0, 1, -1, limits.bits - 1, limits.bits]
        ends = [limits.min, limits.min + 1, limits.max - 1, limits.max] * 4
        return [edge for edge in edges if limits.min <= edge <= limits.max] + ends
    limits = np.finfo(dtype)
    sizes = [0, 0, limits.smallest_subnormal, limits.tiny, limits.eps, 0.1, 0.5, 1, 1 + limits.eps]
    sizes += [2.5, 127.5, 256, 2**24, 2**31, 2**53, 2**63, 2**64, 1e30, limits.max, math.inf]
    return [sign * float(size) for size in sizes for sign in (1, -1)] + [math.nan] * 4


def draw_object(random, kind, counts=(0, 1, 2, 3, 5, 9)):
    """A small Python value of a type that is spelled as in an annotation."""
    name, _, inside = kind.removesuffix("]").partition("[")
    count = random.choice(counts)
    if name == "str":
        return "".join(random.choices(random.choice(["ab ", "ab, 12", "aé b", "aж😀 "]), k=count))
    if not inside:
        return random.randint(-3, 9) / 4 if name == "float" else random.randint(-3, 9)
    if name == "tuple":
        return tuple(draw_object(random, each, counts) for each in inside.split(","))
    if name == "dict":
        kinds = re.fullmatch(r"(\w+(?:\[.*?\])?),(.*)", inside).groups()
        return dict([draw_object(random, each, counts) for each in kinds] for _ in range(count))
    make = {"list": list, "set": set, "deque": collections.deque}[name]
    return make(draw_object(random, inside, counts) for _ in range(count))


def draw(random, kind, extreme_share):
    """A Python value that `kind` can take."""
    if kind not in DTYPES:
        return draw_object(random, kind)
    dtype = DTYPES[kind]
    if dtype.kind == "b":
        return random.random() < 0.5
    if dtype.kind == "c":
        part = "np.float32" if dtype == np.complex64 else "float"
        return complex(draw(random, part, extreme_share), draw(random, part, extreme_share))
    if random.random() < extreme_share:
        return random.choice(extremes(dtype))
    if dtype.kind == "f":
        return random.choice([random.randint(-40, 40) / 8, round(random.uniform(-9, 9), 2)])
    # A negative Python int raises beside any unsigned number.
    return random.randint({"u": 0, "i": -1 if kind == "int" else -6}[dtype.kind], 12)


def spell(number):
    if isinstance(number, complex):
        return f"complex({spell(number.real)}, {spell(number.imag)})"
    text = repr(number).replace("inf", "math.inf").replace("nan", "math.nan")
    return f"({text})" if text.startswith("-") else text


def literal(kind, number):
    if kind not in DTYPES:
        return Node(LEAVES[kind if kind in LEAVES else kind.partition("[")[0]][0], type=Type(kind))
    text = spell(CLASSES[kind](number) if Type(kind).is_python else number)
    return Node(text if Type(kind).is_python else f"{kind}({text})", type=Type(kind))

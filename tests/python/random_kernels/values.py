"""Numbers of each kind: ordinary ones, and those at which arithmetic goes wrong."""

import functools
import math

import numpy as np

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


def draw(random, kind, extreme_share):
    """A Python number that `kind` can take."""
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
    text = spell(CLASSES[kind](number) if Type(kind).is_python else number)
    return Node(text if Type(kind).is_python else f"{kind}({text})", type=Type(kind))

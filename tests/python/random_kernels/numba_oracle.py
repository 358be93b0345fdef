"""Running a case under Numba and under `jibe.numba`, and finding the first difference."""

import collections
import linecache
import math
import warnings

import numba
import numpy as np

import jibe.numba

from .captured import GLOBALS
from .compare import Verdict, run, unequal
from .tree import render

# Numba has other math routines and orders of summing, and a float64 may come from a float32.
TOLERANCE = 1e-5


def compile_with(package, case):
    """Bounds are checked, so that a call for which Numba's behaviour is undefined shows itself."""

    def jit(*signatures, **options):
        return package.njit(*signatures, **options | {"boundscheck": True, "parallel": False})

    names = {"np": np, "math": math, "jit": jit, "prange": range}
    names |= {k: tuple(v) if isinstance(v, list) else v for k, v in GLOBALS.items()}
    sources = [render(each).replace("jibe.", "") for each in case.tree.children]
    source = "".join(f"{each}\n" if each[0] == "@" else f"@jit()\n{each}\n" for each in sources)
    linecache.cache["<case>"] = len(source), None, source.splitlines(keepends=True), "<case>"
    exec(compile(source, "<case>", "exec"), names)
    return names["kernel"]


def value_difference(found, expected):
    described = [(type(v), getattr(v, "dtype", 0), np.shape(v)) for v in (found, expected)]
    if described[0] != described[1]:
        return "{}, not {}".format(*described)
    found, expected = np.asarray(found), np.asarray(expected)
    wrong = unequal(found, expected)
    if expected.dtype.kind in "fc":
        wrong &= ~np.isclose(found, expected, rtol=TOLERANCE, atol=0)
    if not wrong.any():
        return None
    place = tuple(np.argwhere(wrong)[0].tolist())
    return f"{found[place]!r}, not {expected[place]!r}" + f", at {place}" * bool(place)


def difference(found, expected):
    if isinstance(found.error, jibe.TypingError):
        reason = str(found.error).splitlines()[0].split("TypingError: ")[-1]
        return f"refused: {reason}", str(found.error)
    if type(found.error) is not type(expected.error):
        names = (type(each.error).__name__ for each in (found, expected))
        return "{} instead of {}".format(*names), f"{found.error!r}, not {expected.error!r}"
    for position, pair in enumerate(zip(found.results, expected.results, strict=True)):
        if detail := value_difference(*pair):
            return "wrong result", f"item {position} is {detail}"
    for pair in zip(found.memory, expected.memory, strict=True):
        if not expected.error and (detail := value_difference(*pair)):
            return "wrong store", f"the memory of the arguments has {detail}"
    return None


def is_ordinary(call):
    """Numba leaves overlapping arguments undefined, and converting a huge float to an integer."""
    numbers = [*call.scalars.values(), *(n for each in call.patterns.values() for n in each)]
    slots = [each.slot for each in call.placements.values()]
    is_huge = (not abs(n) < 1e6 for n in numbers if isinstance(n, float | complex | np.inexact))
    return len(set(slots)) == len(slots) and not call.is_misaligned and not any(is_huge)


@np.errstate(all="ignore")
def judge(case):
    counts = collections.Counter()
    with warnings.catch_warnings(action="ignore"):
        try:
            theirs, ours = (compile_with(package, case) for package in (numba, jibe.numba))
        except (SyntaxError, numba.NumbaError) as error:
            return Verdict("ill-formed", repr(error), counts)
        for call in filter(is_ordinary, case.calls):
            expected = run(theirs, call, case)
            if (
                expected.error
                and not theirs.signatures
                or isinstance(expected.error, numba.NumbaError)
            ):
                return Verdict(counts=collections.Counter(["kernels that Numba refuses"]))
            counts["calls"] += 1
            counts["calls that raise"] += expected.error is not None
            found = run(ours, call, case)
            # Numba drops a read whose value is unused, and with it the check of its index.
            if isinstance(found.error, IndexError) and not expected.error:
                counts["calls that only Jibe finds out of bounds"] += 1
            elif fault := difference(found, expected):
                return Verdict(*fault, counts)
    return Verdict(counts=counts)

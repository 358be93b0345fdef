"""Running a case in CPython and in Jibe, and finding the first difference."""

import collections
import functools
import itertools
import os
import warnings
from typing import NamedTuple
from unittest import mock

import numpy as np

import jibe

from . import arguments
from .captured import BUFFERS, GLOBALS
from .reference import NOT_RETYPED, Near, Reference
from .tree import render, walk

MOST_ULPS = 4

# The roles of nodes whose kernels are counted.
FEATURES = {"signatures", "walrus", "match", "lambda", "def", "nonlocal", "retyping loop"}
FEATURES |= {"containers", "comprehension", "generator", "try"}


class Verdict(NamedTuple):
    """`fault` names what went wrong, in the same words for a case and for a smaller one."""

    fault: str | None = None
    detail: str = ""
    counts: collections.Counter = collections.Counter()


class Outcome(NamedTuple):
    results: tuple
    error: Exception | None
    memory: list

    @property
    def sharing(self):
        arrays = [each for each in self.results if isinstance(each, np.ndarray)]
        memory = [each for each in self.memory if isinstance(each, np.ndarray)]
        pairs = [*itertools.combinations(arrays, 2), *itertools.product(arrays, memory)]
        return [np.shares_memory(*pair) for pair in pairs]


def run(function, call, case):
    given, memory = arguments.make(call, case.parameters)
    if case.buffer:
        given.insert(0, BUFFERS[case.buffer]())
        memory.append(np.asarray(memoryview(given[0])))
    try:
        return Outcome(function(*given), None, memory)
    except Exception as error:
        return Outcome((), error.with_traceback(None), memory)


def unequal(found, expected):
    """Which elements differ. All NaNs are alike, and the two zeros are not."""
    if found.dtype.kind == "c":
        return unequal(found.real, expected.real) | unequal(found.imag, expected.imag)
    if found.dtype.kind != "f":
        return found != expected
    is_same = (found == expected) & (np.signbit(found) == np.signbit(expected))
    return ~(is_same | (np.isnan(found) & np.isnan(expected)))


def spelling(value):
    """Python does not promise the order of a set."""
    return f"set({sorted(value)!r})" if isinstance(value, set) else repr(value)


def value_difference(found, expected):
    if isinstance(expected, (str, *arguments.CONTAINERS)) or type(expected) is tuple:
        found, expected = spelling(found), spelling(expected)
        return None if found == expected else f"{found}, not {expected}"
    near = expected if isinstance(expected, Near) else None
    expected = near.precise.astype(near.dtype) if near else expected
    descriptions = [
        (type(each).__name__, getattr(each, "dtype", None), getattr(each, "shape", None))
        for each in (found, expected)
    ]
    if descriptions[0] != descriptions[1]:
        return "{}, not {}".format(*descriptions)
    found, expected = np.asarray(found), np.asarray(expected)
    if found.tobytes() == expected.tobytes():
        return None
    wrong = unequal(found, expected)
    if near:
        wrong &= ~(abs(found - near.precise) <= MOST_ULPS * np.spacing(abs(expected)))
    if not wrong.any():
        return None
    place = tuple(np.argwhere(wrong)[0].tolist())
    return f"{found[place]!r}, not {expected[place]!r}" + f", at {place}" * bool(place)


def difference(found, expected, stores_are_known):
    """The fault and its detail, or None."""
    if isinstance(found.error, jibe.TypingError):
        reason = str(found.error).splitlines()[0].split("TypingError: ")[-1]
        return f"refused: {reason}", str(found.error)
    if type(found.error) is not type(expected.error):
        names = (
            type(each.error).__name__ if each.error else "a result" for each in (found, expected)
        )
        return "{} instead of {}".format(*names), f"{found.error!r}, not {expected.error!r}"
    for position, pair in enumerate(zip(found.results, expected.results, strict=True)):
        if detail := value_difference(*pair):
            return "wrong result", f"item {position} is {detail}"
    for pair in zip(found.memory, expected.memory, strict=True):
        if stores_are_known and (detail := value_difference(*pair)):
            return "wrong store", f"the memory of the arguments has {detail}"
    exact = [i for i, each in enumerate(expected.results) if not isinstance(each, Near)]
    if found._replace(results=[found.results[i] for i in exact]).sharing != expected.sharing:
        return "wrong sharing", "a view was copied, or a copy is a view"
    return None


def is_ill_formed(error):
    """Shrinking may delete a definition. Only a variable called `maybe…` is meant to lack one."""
    is_meant = isinstance(error, UnboundLocalError) and "'maybe" in str(error)
    is_meant |= str(error) == NOT_RETYPED
    return isinstance(error, NameError | TypeError | AttributeError) and not is_meant


@functools.cache
def can_run(target):
    try:
        with jibe.switch_target(target):
            return jibe.compile("def one(): return 1").one() == 1
    except jibe.TargetError:
        return False


def compile_case(case):
    """Gives a function of all the arguments, which puts the captured ones in globals."""
    source, names = render(case.tree), dict(GLOBALS)
    if not case.captured:
        return jibe.compile(source, trusted=True, globals=names).kernel
    listed = ["data"] * bool(case.buffer) + [each.template for each in case.parameters]
    passed = [name for name in listed if name not in case.captured]
    source += f"def entry({', '.join(passed)}): return kernel({', '.join(listed)})"
    entry = jibe.compile(source, trusted=True, globals=names).entry

    def call(*given):
        names.update(zip(listed, given, strict=True))
        return entry(*(names[name] for name in passed))

    return call


# The environments in which a case with helpers is compiled. Any other has only the first.
WAYS = {
    "": {},
    " without inlining": {"JIBE_INLINE": "0"},
    " in the baseline tier": {"JIBE_INLINE": "0", "JIBE_BASELINE": "1"},
}


def ways_of(case):
    """A kernel on containers takes long to compile, so it gets one of the other two."""
    ways = list(WAYS) if case.has_helpers else [""]
    if case.has_helpers and case.tree.children[-1].role == "containers":
        del ways[1 + len(render(case.tree)) % 2]
    return ways


def run_in_jibe(kernel, call, case, target, threads, way):
    before = jibe.get_num_threads()
    jibe.set_num_threads(threads)
    try:
        with jibe.switch_target(target), mock.patch.dict(os.environ, WAYS[way]):
            return run(kernel, call, case)
    finally:
        jibe.set_num_threads(before)


@np.errstate(all="ignore")
def judge(case):
    """A target that this machine cannot run gives way to `cpu`."""
    targets = dict.fromkeys(target if can_run(target) else "cpu" for target in case.targets)
    counts = collections.Counter(f"kernels on {target}" for target in targets)
    with warnings.catch_warnings(action="ignore"):
        try:
            reference = Reference(case.tree)
        except SyntaxError as error:  # Shrinking may delete the variable of a `nonlocal`.
            return Verdict("ill-formed", repr(error), counts)
        kernels = {way: compile_case(case) for way in ways_of(case)}
        counts["kernels also run without inlining"] += case.has_helpers
        counts["kernels with captured arguments"] += bool(case.captured)
        counts["kernels with a buffer"] += bool(case.buffer)
        roles = {node.role for node in walk(case.tree)}
        counts.update(f"kernels with {feature}" for feature in FEATURES & roles)
        for call in case.calls:
            expected = run(reference, call, case)
            if is_ill_formed(expected.error):
                return Verdict("ill-formed", repr(expected.error), counts)
            if isinstance(expected.error, IndexError) and not case.checks_bounds:
                continue
            counts["calls"] += 1
            counts["calls that raise"] += expected.error is not None
            for target, threads, way in itertools.product(targets, call.threads, kernels):
                found = run_in_jibe(kernels[way], call, case, target, threads, way)
                counts.update(["runs", f"runs with {threads} thread{'s' * (threads > 1)}"])
                if fault := difference(found, expected, not reference.is_in_prange):
                    return Verdict(fault[0] + way, fault[1], counts)
    counts["kernels that always raise"] += counts["calls that raise"] == counts["calls"]
    return Verdict(counts=counts)

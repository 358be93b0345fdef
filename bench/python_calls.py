"""What calls, scopes, modes and fake calls cost from Python, beside Numba, PyTorch and TensorLy."""

import contextlib
import timeit
from typing import NamedTuple

import numba
import numpy as np
import tensorly
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode

import jibe

TURNS = 100
TURN_SECONDS = 0.001
OFFSET = 10


class Case(NamedTuple):
    label: str
    statement: str
    names: dict
    check: str  # true once the statement has run
    block: contextlib.AbstractContextManager = contextlib.nullcontext()


def time_in_turns(*cases):
    """Each case's best time in nanoseconds. Turns share a slow moment of the machine among all."""
    timers = []
    for case in cases:
        timer = timeit.Timer(case.statement, globals=case.names)
        with case.block:
            timer.timeit(10)
            timers.append((timer, max(10, int(TURN_SECONDS * 20 / min(timer.repeat(5, 20))))))
    best = [float("inf")] * len(cases)
    for _ in range(TURNS):
        for index, (case, (timer, repeats)) in enumerate(zip(cases, timers, strict=True)):
            with case.block:
                best[index] = min(best[index], timer.timeit(repeats) / repeats * 1e9)
    for case, nanoseconds in zip(cases, best, strict=True):
        with case.block:
            if not eval(case.check, case.names):
                raise SystemExit(f"wrong result: {case.label}")
        print(f"{case.label:58} {nanoseconds:9.2f} ns")
    return best


def report(label, ratio, sign, target):
    met = ratio >= target if sign == ">=" else ratio <= target
    print(f"{label:58} {ratio:9.2f} x    target {sign} {target:<5g} {'met' if met else 'MISSED'}")


def compare(peer, ours, target):
    theirs_ns, ours_ns = time_in_turns(peer, ours)
    report("  faster by", theirs_ns / ours_ns, ">=", target)


def shift(x):
    return x + OFFSET


def add(a, b, out):
    for i in range(len(out)):
        out[i] = a[i] + b[i]


def scalar_call(label, jit, **options):
    return Case(label, "f(1)", {"f": jit(shift)}, "f(1) == 11", **options)


def array_call(label, jit, **options):
    names = {"f": jit(add), "a": np.ones(8), "b": np.ones(8), "out": np.zeros(8)}
    return Case(label, "f(a, b, out)", names, "(out == 2).all()", **options)


def calls():
    for name, call in (("scalar call", scalar_call), ("call with three arrays", array_call)):
        compare(call(f"{name}: Numba", numba.njit), call(f"{name}: Jibe", jibe.jit), 2)


def scopes():
    outside, inside = time_in_turns(
        scalar_call("call outside a scope", jibe.jit),
        scalar_call("call inside a scope", jibe.jit, block=jibe.switch_target("custom_cpu")),
    )
    report("  inside against outside", inside / outside, "<=", 1.2)
    compare(
        Case(
            "enter and leave a scope: TensorLy",
            "with tensorly.backend_context('numpy'): pass",
            {"tensorly": tensorly},
            "tensorly.get_backend() == 'numpy'",
        ),
        Case(
            "enter and leave a scope: Jibe",
            "with jibe.switch_target('custom_cpu'): pass",
            {"jibe": jibe},
            "jibe.current_target() == 'cpu'",
        ),
        5,
    )


class TorchPassThrough(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


class JibePassThrough(jibe.Mode):
    def dispatch(self, op, args, kwargs):
        return op(*args, **kwargs)


def modes():
    label = "add under a pass-through Python mode"
    names = {"add": torch.add, "a": torch.ones(8), "out": torch.zeros(8)}
    compare(
        Case(
            f"{label}: PyTorch",
            "add(a, a, out=out)",
            names,
            "(out == 2).all()",
            TorchPassThrough(),
        ),
        array_call(f"{label}: Jibe", jibe.jit, block=JibePassThrough()),
        5,
    )


def fake_add(a, b):
    shape = a.shape if a.shape == b.shape else np.broadcast_shapes(a.shape, b.shape)
    return jibe.FakeArray(shape, np.promote_types(a.dtype, b.dtype))


def fakes():
    torch_mode = FakeTensorMode()
    with torch_mode:
        torch_names = {"add": torch.add, "a": torch.ones(8)}
    jibe.register_fake("bench::add", fake_add)
    jibe_names = {"add": jibe.ops.bench.add, "a": jibe.FakeArray(8, np.float32)}
    check = "add(a, a).shape == (8,) and type(add(a, a)) is type(a)"
    compare(
        Case("fake add: PyTorch", "add(a, a)", torch_names, check, torch_mode),
        Case("fake add, written in Python: Jibe", "add(a, a)", jibe_names, check, jibe.FakeMode()),
        20,
    )


if __name__ == "__main__":
    torch.set_num_threads(1)
    print(", ".join(f"{peer.__name__} {peer.__version__}" for peer in (numba, torch, tensorly)))
    for section in (calls, scopes, modes, fakes):
        section()

"""The process that measures at one thread count. It prints each finding as a line of JSON."""

import contextlib
import functools
import json
import sys
import timeit
import warnings

import numba
import numpy as np

import jibe

from . import contenders
from .case import SIZES, jax
from .catalogue import load_cases
from .timing import best_times

COMPILERS = {"jibe": jibe, "numba": numba}


class Measurement:
    """All that is measured of one case."""

    def __init__(self, case, options):
        self.case, self.options = case, options
        self.parallel = case.can_be_parallel and (
            options["thread_count"] > 1 or options["always_parallel"]
        )
        self.kernels = {}

    def emit(self, kind, **fields):
        common = {"kernel": self.case.name, "form": self.case.form, "parallel": self.parallel}
        print(json.dumps({"kind": kind, **common, **fields}), flush=True)

    @contextlib.contextmanager
    def reporting_failure(self, who, during):
        try:
            yield
        except Exception as error:
            message = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            self.emit("failure", who=who, during=during, message=message)

    def arguments(self, size):
        """The inputs, the array to fill or None, and what a compiled kernel takes."""
        extent = self.case.extents[list(SIZES).index(size)]
        inputs = self.case.inputs(np.random.default_rng(0), extent)
        out = self.case.out(*inputs) if self.case.out else None
        return inputs, out, inputs if out is None else (*inputs, out)

    def compile(self):
        timed = "compile" in self.options["report"]
        *_, arguments = self.arguments("L1")
        seconds = {}
        for who, kernel in contenders.compile_lazily(self.case, self.parallel, not timed).items():
            with self.reporting_failure(who, "first call"):
                # timeit holds off the garbage collector, whose pauses here outlast a compile.
                seconds[who] = timeit.timeit(functools.partial(kernel, *arguments), number=1)
                self.kernels[who] = kernel
        if timed:
            self.emit("compile", seconds=seconds)

    def checked_calls(self, size, peers):
        """The calls that give NumPy's answer or, without NumPy, Numba's; and the bytes in use."""
        inputs, out, arguments = self.arguments(size)
        calls, expected = {}, None
        for who in sorted({*self.kernels, *peers}, key=("numpy", "numba", "jibe", *peers).index):
            with self.reporting_failure(who, size):
                if who in self.kernels:
                    call = functools.partial(self.kernels[who], *arguments)
                    result = contenders.result_of(call, out)
                elif call := contenders.peer_call(self.case, who, inputs):
                    result = contenders.result_of(call, None)
                else:
                    continue
                if expected is not None:
                    contenders.check(self.case, result, expected)
                elif who in ("numpy", "numba"):
                    expected = result.copy()
                else:
                    raise ValueError("there is no result to check it against")
                calls[who] = call
        held = [each for each in (*inputs, expected) if isinstance(each, np.ndarray)]
        return calls, sum(each.nbytes for each in held)

    def run(self, size):
        peers = [peer for peer in self.options["peers"] if peer not in COMPILERS]
        calls, size_in_bytes = self.checked_calls(size, peers)
        seconds = best_times(calls, self.options["seconds"])
        self.emit("run", size=size, bytes=size_in_bytes, seconds=seconds)

    def scale(self):
        calls, _ = self.checked_calls("memory", [])
        gains = {}
        for who, call in calls.items():
            with self.reporting_failure(who, "scaling"):
                set_threads = COMPILERS[who].set_num_threads
                seconds = best_times({1: call, 2: call}, 5 * self.options["seconds"], set_threads)
                set_threads(self.options["thread_count"])
                gains[who] = seconds[1] / seconds[2]
        self.emit("scaling", gains=gains)

    def take(self):
        self.emit("start")
        self.compile()
        if "run" in self.options["report"]:
            for size in self.options["sizes"]:
                self.run(size)
        if "scaling" in self.options["report"] and self.options["thread_count"] > 1:
            if self.case.compute_bound:
                self.scale()


def warm_up(x):
    for i in numba.prange(len(x)):
        x[i] += 1.0
    return np.sum(x * x)


def load_compilers(parallel):
    """A compiler's first compile also loads it, which is no part of any kernel's compile time."""
    for compiler in COMPILERS.values():
        with contextlib.suppress(Exception):  # the kernels will report it
            compiler.njit(parallel=parallel)(warm_up)(np.ones(4))


def main(options):
    warnings.simplefilter("ignore")  # PyTorch's betas, and Numba's advice on `parallel`
    if "jax" in options["peers"]:
        jax.config.update("jax_enable_x64", True)
        # Each call is waited for, so handing it to another thread would only slow JAX.
        jax.config.update("jax_cpu_enable_async_dispatch", False)
    if "compile" in options["report"]:
        load_compilers(options["thread_count"] > 1 or options["always_parallel"])
    cases = load_cases(options["held_out"])
    for name in options["kernels"]:
        Measurement(cases[name], options).take()


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))

"""Threads and asyncio tasks."""

import asyncio
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from retarget_cases import pick

import jibe
from jibe import current_target, jit, switch_target

picked = jit(lambda: pick(1))


class Negate(jibe.Mode):
    def dispatch(self, op, args, kwargs):
        return -op(*args, **kwargs)


def test_a_block_in_one_task_does_not_leak_into_another():
    async def task(block):
        seen = set()
        with block:
            for _ in range(3):
                await asyncio.sleep(0)
                seen.add(picked())
        return seen

    async def main():
        blocks = switch_target("custom_cpu"), Negate(), switch_target("cpu")
        return await asyncio.gather(*map(task, blocks))

    assert asyncio.run(main()) == [{62830}, {-31415}, {31415}]


def test_a_task_keeps_the_blocks_that_it_was_made_in():
    async def later():
        await asyncio.sleep(0)
        return picked(), await asyncio.to_thread(picked)

    async def main():
        with jibe.Retarget("custom_cpu"), Negate():
            task = asyncio.create_task(later())
        return picked(), await task

    assert asyncio.run(main()) == (31415, (-62830, -62830))


@pytest.fixture
def no_thread_switches():
    """Another thread then runs only when this one lets go of the GIL."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)


def another_thread_runs_during(call):
    gate, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: (gate.wait(), ran.append(True)))
    thread.start()
    gate.set()
    for _ in range(200):
        if not ran:
            call()
    ran_meanwhile = bool(ran)
    thread.join()
    return ran_meanwhile


def test_a_long_kernel_releases_the_gil(no_thread_switches):
    @jit
    def churn(n):
        x = 0.5
        for _ in range(n):
            x = 3.9 * x * (1 - x)
        return x

    churn(1)
    assert another_thread_runs_during(lambda: churn(5_000_000))


def test_a_long_array_in_a_tuple_releases_the_gil(no_thread_switches):
    @jit
    def total(arrays):
        x = 0.0
        for each in arrays[0][0]:
            x += each
        return x

    arrays = ((np.ones(1_000_000),),)
    total(arrays)
    assert another_thread_runs_during(lambda: total(arrays))


def test_threads_that_want_one_kernel_compile_it_once(unique):
    compiled, offset = [], 1
    kernel = jit(lambda x: x + offset)
    barrier = threading.Barrier(6)

    def call(x):
        with switch_target(unique):
            barrier.wait()
            return kernel(x)

    with jibe.register_target(unique, check_kernel=compiled.append), ThreadPoolExecutor(6) as pool:
        assert list(pool.map(call, range(6))) == [1, 2, 3, 4, 5, 6]
    assert len(compiled) == 1


def test_rebinding_and_overloading_while_other_threads_call():
    level, done = np.zeros(5000), threading.Event()

    def bonus():
        return 0

    @jit
    def read():
        total = 0.0
        for value in level:
            total += value
        return total / len(level) + bonus()

    def watch():
        while not done.is_set():
            floor = level[0]
            assert floor <= read() <= level[0] + 0.5 and current_target() == "cpu"

    with ThreadPoolExecutor(3) as pool:
        watchers = [pool.submit(watch) for _ in range(3)]
        try:
            for step in range(1, 15):
                level = np.full(5000, float(step))
                assert read() == step
                with jibe.register_overload(bonus, lambda: 0.5, "cpu"):
                    assert read() == step + 0.5
        finally:
            done.set()
        for watcher in watchers:
            watcher.result()


def test_threads_that_define_kernels_at_once(write_module):
    modules = [write_module("def f(): return 1") for _ in range(200)]
    filters, interval, kept = list(warnings.filters), sys.getswitchinterval(), []

    def define(module):
        kept.append(jit(module.f))
        kept.append(jibe.compile("def f(): return 1", globals={}, trusted=True))
        return picked()

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(define, modules)) == {31415}
    finally:
        sys.setswitchinterval(interval)
    assert warnings.filters == filters


def test_exit_with_live_kernels_and_open_blocks_is_clean(run_script):
    done = run_script("""
        import numpy as np, jibe
        table = np.ones(3)
        kernel = jibe.jit(lambda: table)
        jibe.register("exit::f", lambda: kernel())
        jibe.Mode().__enter__()
        jibe.Retarget("fast", lambda kernel: kernel).__enter__()
        result = jibe.ops.exit.f()
    """)
    assert done.stderr == ""


def test_endless_handlers_on_a_small_stack(run_script):
    run_script("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        import jibe

        jibe.register("endless::f", lambda: jibe.ops.endless.f())
        threading.stack_size(256 << 10)
        with ThreadPoolExecutor(1) as pool:
            assert isinstance(pool.submit(jibe.ops.endless.f).exception(), RecursionError)
    """)

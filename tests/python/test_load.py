"""A long-lived interpreter that compiles without end, forks, and exits while threads are busy."""

import os
import textwrap

import pytest

WAYS = {
    "compile": "jibe.compile(f'def f(x): return x + {serial}').f(1)",
    "closure": "jibe.jit(lambda x: x + serial)(1)",
    "registered": "call_registered(serial)",
    "named": "call_under_new_name(serial)",
    "registered under new names": "call_overload_under_new_name(serial)",
}


@pytest.mark.parametrize("way", WAYS)
def test_memory_and_mappings_level_off(way, run_script):
    """JIBE_TEST_KERNELS says how many kernels."""
    done = run_script(
        f"""
        import ctypes, gc, os, sys, jibe

        class HeapInfo(ctypes.Structure):
            _fields_ = [("counts", ctypes.c_size_t * 10)]

        mallinfo2 = ctypes.CDLL(None).mallinfo2
        mallinfo2.restype = HeapInfo

        def call_registered(serial):
            with jibe.register_overload("load::f", lambda x: x + serial):
                return jibe.ops.load.f(1)

        def call_under_new_name(serial):
            text = f"def step(x): return x + {{serial}}\\ndef f(x): return step(x)"
            module = jibe.compile(text, f"load{{serial}}")
            result = getattr(jibe.ops, f"load{{serial}}").f(1)
            jibe.unload(module)
            return result

        def call_overload_under_new_name(serial):
            with jibe.register_overload(f"load::f{{serial}}", lambda x: x + serial):
                text = f"def f(x): return jibe.ops.load.f{{serial}}(x)"
                return jibe.compile(text, trusted=True).f(1)

        def use(serial):
            assert {WAYS[way]} == serial + 1

        def usage_after(serials):
            for serial in serials:
                use(serial)
                if serial % 128 == 0:
                    gc.collect()  # a compiled module and its kernels refer to each other
            gc.collect()
            (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
            counts = mallinfo2().counts
            with open("/proc/self/maps") as maps, open("/proc/self/statm") as pages:
                resident = int(pages.read().split()[1]) * os.sysconf("SC_PAGESIZE")
                return (counts[4] + counts[7]) >> 10, resident >> 10, len(maps.readlines())

        count = int(os.environ.get("JIBE_TEST_KERNELS", 384))
        before, after = usage_after(range(256)), usage_after(range(256, 256 + count))
        print(f"{way}, {{count}} kernels: heap KiB, resident KiB, mappings", before, "to", after)
        assert all(new - old <= noise for old, new, noise in zip(before, after, (96, 4096, 8)))
        """,
        timeout=120 + int(os.environ.get("JIBE_TEST_KERNELS", 0)) / 10,
        PYTHONMALLOC="malloc",
        GLIBC_TUNABLES="glibc.malloc.tcache_count=0",  # its free blocks would count as in use
    )
    print(done.stdout)


BUSY_THREADS = """
import itertools, os, signal, threading, numpy as np, jibe

SOURCE = '''
import jibe, numpy as np
TABLE = np.cumsum(np.ones(100))
@jibe.jit(parallel=True)
def f(n):
    total = 0.0
    for i in jibe.prange(n):
        total += np.exp(0.0 * i)
    return total + TABLE[99] - 100
'''
lasting = jibe.compile(SOURCE).f
jibe.set_num_threads(2)

def compile_text():
    assert jibe.compile(SOURCE).f(200000) == 200000

def compile_closure():
    offset = 1
    assert jibe.jit(lambda x: x + offset)(1) == 2

def call():
    assert lasting(200000) == 200000

def keep_busy(step, has_stepped):
    while True:
        step()
        has_stepped.set()

STEPS = compile_text, compile_closure, call
events = [threading.Event() for _ in STEPS]
for arguments in zip(STEPS, events):
    threading.Thread(target=keep_busy, args=arguments, daemon=True).start()
"""


@pytest.mark.parametrize("ending", ["", "for event in events: event.wait()"])
def test_exit_is_clean_while_threads_call_and_compile(ending, run_script):
    assert run_script(BUSY_THREADS + ending).stderr == ""


def test_a_child_compiles_and_runs_whatever_other_threads_were_doing(run_script):
    forks = """
        for event in itertools.islice(itertools.cycle(events), 9):
            child = os.fork()
            if child == 0:
                signal.alarm(100)
                for step in STEPS:
                    step()
                os._exit(0)
            assert os.waitpid(child, 0)[1] == 0
            event.clear()
            event.wait()
    """
    run_script(BUSY_THREADS + textwrap.dedent(forks))

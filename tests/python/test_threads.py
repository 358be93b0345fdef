import concurrent.futures
import inspect
import math
import os
import pathlib
import subprocess
import textwrap

import numpy as np
import pytest

import jibe
from jibe import prange

LARGE = 1_000_003


@pytest.fixture(autouse=True)
def three_threads():
    jibe.set_num_threads(3)
    yield
    jibe.set_num_threads(0)


def on_threads(kernel, *args):
    return "on threads" in kernel.explain(*args)


@jibe.jit(parallel=True)
def statistics(x):
    total, product, count, least, best, where = 0.0, 1.0, 0, x[0], x[0], 0
    for i in prange(len(x)):
        total += math.sin(x[i])
        product *= 1 + x[i] * 1e-9
        least = min(least, x[i])
        if x[i] > 0.5:
            count += 1
        if x[i] > best:
            best, where = x[i], i
    return total, product, count, least, best, where


def test_reductions_have_the_same_bits_on_any_number_of_threads():
    x = np.random.default_rng(0).random(LARGE).round(3)
    assert on_threads(statistics, x)
    results = set()
    for threads in (1, 2, 3, 7):
        jibe.set_num_threads(threads)
        assert jibe.get_num_threads() == threads
        results.add(statistics(x))
    ((total, product, *exact),) = results
    assert total == pytest.approx(np.sin(x).sum(), rel=1e-12)
    assert product == pytest.approx(np.prod(1 + x * 1e-9), rel=1e-10)
    assert exact == [np.count_nonzero(x > 0.5), x.min(), x.max(), x.argmax()]


@jibe.jit(parallel=True)
def scale_rows(a, out):
    for i in prange(a.shape[0]):
        scratch = np.empty(a.shape[1])
        for j in prange(a.shape[1]):
            scratch[j] = a[i, j] + j
        out[i, :] = scratch * 2 + a[i, :]


def test_iterations_make_their_own_arrays_and_nest():
    a = np.random.default_rng(1).random((700, 300))
    out = np.empty_like(a)
    assert on_threads(scale_rows, a, out)
    scale_rows(a, out)
    np.testing.assert_array_equal(out, (a + np.arange(300)) * 2 + a)


@jibe.jit(parallel=True)
def shift(source, target):
    for i in prange(len(source)):
        target[i] = source[i] + 1


def test_arguments_that_overlap_run_in_order():
    memory = np.zeros(LARGE)
    shift(memory[:-1], memory[1:])
    np.testing.assert_array_equal(memory, np.arange(LARGE))


def test_the_earliest_error_reaches_the_caller():
    with pytest.raises(IndexError, match="index 500000 is out of bounds"):
        shift(np.zeros(LARGE), np.zeros(500_000))


def test_scattered_and_shared_updates_give_the_right_total():
    @jibe.jit(parallel=True)
    def count(keys, counts, rows, totals):
        for i in prange(len(keys)):
            counts[keys[i]] += 1
        for i in prange(len(rows)):
            totals += rows[i]

    keys = np.random.default_rng(2).integers(0, 5, LARGE)
    counts, totals = np.zeros(5, int), np.zeros(8)
    count(keys, counts, np.ones((200_000, 8)), totals)
    np.testing.assert_array_equal(counts, np.bincount(keys))
    np.testing.assert_array_equal(totals, np.full(8, 200_000))


def test_a_python_int_overflows_across_blocks_too():
    @jibe.jit(parallel=True)
    def add(n, step):
        total = 0
        for _ in prange(n):
            total += step
        return total

    assert add(LARGE, 2**40) == LARGE * 2**40
    with pytest.raises(OverflowError):
        add(LARGE, 2**44)


@pytest.mark.parametrize(
    "line",
    ["a[i] = a[i - 1] + 1", "a[i - 1] = a[i]", "s = s * 2 + a[i]", "s += a[i]; a[i] = s"],
)
def test_a_certain_dependence_is_refused(line):
    module = jibe.compile(
        "import jibe\n@jibe.jit(parallel=True)\ndef f(a, k):\n    s = 0.0\n"
        f"    for i in jibe.prange(1, len(a)):\n        {line}\n    return s\n"
    )
    with pytest.raises(jibe.TypingError, match="not independent"):
        module.f(np.zeros(9), np.zeros(9, int))


@jibe.jit
def blend(a, b):
    return a * 2 + b


@pytest.mark.parametrize(
    "shapes", [(LARGE, LARGE), ((999, 701), (999, 701)), ((999, 701), (1, 701))]
)
def test_large_array_operations_use_threads(shapes):
    a, b = (np.random.default_rng(3).random(shape) for shape in shapes)
    assert on_threads(blend, a, b)
    np.testing.assert_array_equal(blend(a, b), a * 2 + b)


def test_callers_on_several_threads_share_the_pool():
    x = np.random.default_rng(4).random(LARGE)
    with concurrent.futures.ThreadPoolExecutor(4) as callers:
        assert set(callers.map(statistics, [x] * 16)) == {statistics(x)}


def count_threads():
    """Without the one that times Python's signal handlers, which any wait may start."""
    names = [name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")]
    return len(names) - names.count("jibe-signals\n")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_starts_its_own_threads():
    x = np.random.default_rng(5).random(LARGE)
    expected = statistics(x)
    child = os.fork()
    if child == 0:
        os._exit(0 if statistics(x) == expected and count_threads() == 3 else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_small_work_starts_no_thread(run_script):
    run_script(
        textwrap.indent(inspect.getsource(count_threads), 8 * " ")
        + """
        import pathlib, numpy as np, jibe
        double = jibe.compile("def double(a):\\n    return a + a\\n").double
        before = count_threads()
        double(np.ones(1000))
        assert count_threads() == before
        double(np.ones(2_000_000))
        assert count_threads() == before + 4
        """,
        JIBE_NUM_THREADS="5",
    )


def test_a_bad_number_of_threads_is_refused():
    with pytest.raises(ValueError, match="number of threads"):
        jibe.set_num_threads(-1)


def test_fewer_threads_can_be_asked_for_later():
    x = np.ones(LARGE)
    for threads in (6, 2, 4):
        jibe.set_num_threads(threads)
        statistics(x)
        assert len(workers()) == threads - 1


def workers():
    tasks = pathlib.Path("/proc/self/task").iterdir()
    return [int(task.name) for task in tasks if (task / "comm").read_text() == "jibe-worker\n"]


PRELUDE = textwrap.indent(
    f"""
import ctypes, os, pathlib, resource, threading, time
import numpy as np
import jibe
{inspect.getsource(workers)}
scale = jibe.compile("def scale(a, by):\\n    return a * by\\n").scale
ones = np.ones(2_000_000)
""",
    8 * " ",
)


@pytest.fixture
def float_mode_library(tmp_path):
    """Sets the SSE control word, which no Python module reaches."""
    source = "void set_mode(unsigned bits) { __builtin_ia32_ldmxcsr(0x1F80 | bits); }"
    (tmp_path / "mode.c").write_text(source)
    subprocess.run(["cc", "-shared", "-fPIC", "mode.c", "-o", "mode.so"], cwd=tmp_path, check=True)


@pytest.mark.usefixtures("float_mode_library")
def test_every_block_runs_in_the_callers_floating_point_mode(run_script):
    script = """
        FLUSH, UPWARD, TO_ZERO = 0x8040, 0x4000, 0x6000
        x = np.tile([1e-310, 0.1, -0.7, 3e-308], 500_000)
        for mode in [FLUSH, 0, UPWARD, FLUSH | TO_ZERO, 0]:
            ctypes.CDLL("./mode.so").set_mode(mode)
            for _ in range(20):
                assert scale(x, 0.3).tobytes() == (x * 0.3).tobytes(), mode
    """
    run_script(PRELUDE + script, JIBE_NUM_THREADS="3")


@pytest.mark.usefixtures("float_mode_library")
def test_constants_do_not_depend_on_the_mode_of_the_first_call(run_script):
    script = """
        source = "import numpy as np\\nT = np.arange(1, 3) / 3\\n"
        source += "def f():\\n    return 1e-300 * 1e-10, 1 / 3, 0.3, T[0]\\n"
        set_mode, upward = ctypes.CDLL("./mode.so").set_mode, 0x800
        set_mode(0x8040)
        assert ctypes.CDLL("libm.so.6").fesetround(upward) == 0
        f = jibe.compile(source).f
        f()
        assert ones[0] / 3 > 1 / 3 and ones[0] * 1e-310 == 0  # the caller has its mode back
        ctypes.CDLL("libm.so.6").fesetround(0)
        set_mode(0)
        assert f() == (1e-300 * 1e-10, 1 / 3, 0.3, 1 / 3)
    """
    run_script(PRELUDE + script)


@pytest.mark.parametrize("stacks", [0, 5])
def test_a_loop_runs_with_the_threads_that_can_start(run_script, stacks):
    script = f"""
        double = jibe.compile("def double(a):\\n    a *= 2\\n").double
        double(ones[:9])
        used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        stack = resource.getrlimit(resource.RLIMIT_STACK)[0]
        stack = stack if stack > 0 else 2 << 20
        resource.setrlimit(resource.RLIMIT_AS, (used + {stacks} * stack + (1 << 20), -1))
        double(ones)
        assert ones[9:].min() == ones[9:].max() == 2
        assert {min(stacks, 1)} <= len(workers()) < 40
    """
    run_script(PRELUDE + script, timeout=60, JIBE_NUM_THREADS="200")


def test_loops_and_blas_run_when_no_thread_can_start(run_script):
    script = """
        a = np.ones((300, 300))
        scale(ones[:9], 2.0), jibe.ops.std.matmul(a[:2, :2].copy(), a[:2, :2].copy())
        cpus = os.sched_getaffinity(0)
        resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))
        if os.getuid() == 0:  # whom the limit does not bind
            os.setuid(65534)
        assert (scale(ones, 2.0) == 2).all() and not workers()
        assert (jibe.ops.std.matmul(a, a) == 300).all()
        assert os.sched_getaffinity(0) == cpus
    """
    run_script(PRELUDE + script, timeout=60, JIBE_NUM_THREADS="4")


@pytest.mark.parametrize(
    "pinned_call",
    [
        'ctypes.CDLL("libgomp.so.1"); call()',
        "(other := threading.Thread(target=pin_and_call)).start(); other.join()",
    ],
)
def test_a_pinned_caller_still_has_the_cpus_of_the_process(run_script, pinned_call):
    jibe.set_num_threads(0)
    script = f"""
        cpus, seen = os.sched_getaffinity(0), []

        def call():
            scale(ones, 2.0)
            seen.extend([len(os.sched_getaffinity(0)), jibe.get_num_threads()])

        def pin_and_call():
            os.sched_setaffinity(0, [min(cpus)])
            call()

        {pinned_call}
        assert seen == [1, {jibe.get_num_threads()}]
        assert len(workers()) == seen[1] - 1
        deadline = time.monotonic() + 20  # a worker narrows its CPUs for a moment, to move
        while any(os.sched_getaffinity(each) != cpus for each in workers()):
            assert time.monotonic() < deadline
    """
    binding = {"OMP_PROC_BIND": "true", "OMP_PLACES": "threads"} if "gomp" in pinned_call else {}
    run_script(PRELUDE + script, OPENBLAS_NUM_THREADS="1", **binding)


def test_the_affinity_of_the_whole_process_is_honoured(run_script):
    script = """
        ctypes.CDLL("libgomp.so.1")
        assert jibe.get_num_threads() == 1
        jibe.set_num_threads(2)
        scale(ones, 2.0)
        assert [os.sched_getaffinity(each) for each in workers()] == [os.sched_getaffinity(0)]
    """
    pin = "        import os; os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])"
    run_script(pin + PRELUDE + script, OMP_PROC_BIND="true", JIBE_NUM_THREADS="")

import concurrent.futures
import inspect
import math
import os
import pathlib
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
    ["a[i] = a[i - 1] + 1", "s = s * 2 + a[i]", "s += a[i]; a[i] = s", "a[k[i]] += a[0]"],
)
def test_a_visible_dependence_is_refused(line):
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

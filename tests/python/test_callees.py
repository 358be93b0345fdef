"""A function means the same whether or not it is inlined, and is compiled once for all callers."""

import ctypes
import os
import threading

import numpy as np
import pytest

import jibe


@pytest.fixture(params=["inlined", "apart", "baseline"])
def any_way(request, monkeypatch):
    if request.param != "inlined":
        monkeypatch.setenv("JIBE_INLINE", "0")
    monkeypatch.setenv("JIBE_BASELINE", str(int(request.param == "baseline")))


@pytest.fixture
def threads():
    before = jibe.get_num_threads()
    jibe.set_num_threads(4)
    yield
    jibe.set_num_threads(before)


def compiled(source, **names):
    prelude = "import numpy as np\nfrom jibe import jit, prange\n"
    return jibe.compile(prelude + source, trusted=True, globals=names)


def filler(count):
    return "".join(f"    pad = pad * 0.5 + {k}\n" for k in range(count))


@pytest.mark.usefixtures("any_way")
@pytest.mark.parametrize("statements", [0, 6000])
def test_literal_arguments_keep_their_meaning_in_a_caller_of_any_size(statements):
    program = compiled(
        "def relu(x, floor): return np.maximum(x, floor)\n"
        "def total(a, keep): return a.sum(axis=0, keepdims=keep)\n"
        f"def f(x, a, pad):\n{filler(statements)}"
        "    return relu(x, 0), total(a, True), total(a, False), pad\n"
    )
    relu, kept, dropped, _ = program.f(np.float32([-1, 2]), np.ones((2, 3)), 1.0)
    assert (relu.dtype, relu.tolist()) == (np.float32, [0, 2])
    assert (kept.shape, dropped.shape) == ((1, 3), (3,))


@pytest.mark.parametrize("statements", [0, 6000])
def test_a_loop_that_calls_a_helper_is_vectorised_after_any_other_code(statements):
    program = compiled(
        "def step(x): return x * x + 1\n"
        f"def f(x, out, pad):\n{filler(statements)}"
        "    for i in range(len(x)): out[i] = step(x[i])\n    return pad\n"
    )
    assert "vectorised" in program.f.explain("f64[::1], f64[::1], float").replace("not vec", "")


COUNTERS = {
    "plain": "def count(h, j, depth): h[j] += 1\n",
    "large": "def count(h, j, depth):\n    pad = h[1] * 1.0\n"
    + filler(400)
    + "    h[j] += pad > -1\n",
    "recursive": "def count(h, j, depth):\n"
    "    if depth: count(h, j, depth - 1)\n    else: h[j] += 1\n",
}


@pytest.mark.usefixtures("any_way", "threads")
@pytest.mark.parametrize("helper", COUNTERS)
def test_a_prange_does_not_race_through_its_helper(helper):
    program = compiled(
        COUNTERS[helper] + "@jit(parallel=True)\n"
        "def f(h, n):\n    for i in prange(n): count(h, 0, i % 2)\n"
    )
    histogram = np.zeros(2, np.int64)
    program.f(histogram, 200_000)
    assert histogram[0] == 200_000


def test_a_prange_takes_threads_through_a_recursive_helper_that_only_reads():
    program = compiled(
        "def depth(parent, i): return 0 if parent[i] < 0 else 1 + depth(parent, parent[i])\n"
        "@jit(parallel=True)\n"
        "def f(parent):\n    out = np.empty(len(parent), np.int64)\n"
        "    for i in prange(len(parent)): out[i] = depth(parent, i)\n    return out\n"
    )
    parent = np.arange(-1, 999)
    assert "jibe.task" in program.f.llvm(parent)
    assert program.f(parent).tolist() == list(range(1000))


def test_forty_functions_may_call_each_other():
    source = "".join(
        f"def f{k}(n, x):\n    if n <= 0:\n        return x\n"
        f"    return f{(k + 1) % 40}(n - 1, x + {k}) + f{(k * 7 + 3) % 40}(n - 2, x * 0.5)\n"
        for k in range(40)
    )
    scope = {}
    exec(source, scope)
    assert compiled(source).f0(12, 1.0) == scope["f0"](12, 1.0)


def test_loops_over_a_long_constant_tuple_stay_loops():
    numbers = tuple(k * k % 31 for k in range(30))
    program = compiled(
        f"T = {numbers}\ndef f(x):\n    s = 0\n"
        "    for a in T:\n        for b in T:\n            for c in T: s += (a * b + c) % x\n"
        "    return s\n"
    )
    assert program.f.typed_ir("int").count("\n") < 200
    assert program.f(7) == sum((a * b + c) % 7 for a in numbers for b in numbers for c in numbers)


def test_a_constant_tuple_is_indexed_as_a_table():
    table = tuple(k * 37 % 256 for k in range(256))
    program = compiled("def f(i): return T[i]", T=table)
    assert program.f.typed_ir("int").count("\n") < 50
    assert [program.f(i) for i in range(-256, 256)] == list(table * 2)
    with pytest.raises(IndexError):
        program.f(256)


@pytest.mark.usefixtures("any_way")
def test_an_error_names_each_function_that_it_passed_through():
    program = compiled(
        "def inner(x, i):\n    return x[i]\n"
        "def middle(x, i):\n    return inner(x * 2, i)\n"
        "def f(x, n):\n    s = 0.0\n    for i in range(n): s += middle(x, i // 50_000)\n"
        "    return s\n"
    )
    for size in (0, 1):  # baseline code fails first, and then the same code optimised
        with pytest.raises(IndexError) as caught:
            program.f(np.ones(size), 60_000)
        assert [entry.name for entry in caught.traceback[-3:]] == ["f", "middle", "inner"]


@pytest.mark.usefixtures("any_way")
def test_a_shared_callee_follows_a_global_for_all_its_callers(write_module):
    module = write_module("""
        import jibe
        SCALE = 2.0

        @jibe.jit
        def scaled(x): return x * SCALE

        @jibe.jit
        def first(x): return scaled(x) + 1

        @jibe.jit
        def second(x): return scaled(x) + 2
    """)
    assert (module.first(1.0), module.second(1.0)) == (3, 4)
    module.SCALE = 5.0
    assert (module.second(1.0), module.first(1.0)) == (7, 6)


def test_threads_may_run_a_function_while_it_is_optimised(monkeypatch):
    monkeypatch.setenv("JIBE_INLINE", "0")
    monkeypatch.setenv("JIBE_BASELINE", "1")
    program = compiled(
        "def g(i): return i * i % 7\n"
        "@jit(nogil=True)\ndef f(n):\n    s = 0\n    for i in range(n): s += g(i)\n    return s\n"
    )
    assert program.f(7) == 14
    results = []
    workers = [
        threading.Thread(target=lambda: results.append(program.f(7_000_000))) for _ in range(4)
    ]
    for each in workers:
        each.start()
    for each in workers:
        each.join()
    assert results == [14_000_000] * 4


class CacheStats(ctypes.Structure):
    _fields_ = (("hits", ctypes.c_uint64), ("misses", ctypes.c_uint64))


def cache_counts():
    library = ctypes.CDLL(os.path.join(jibe.get_library_dir(), "libjibe.so.0"))
    library.jibe_cache_get_stats.restype = CacheStats
    stats = library.jibe_cache_get_stats()
    return stats.hits, stats.misses


CHAIN_SCRIPT = """
    import sys
    sys.path.insert(0, sys.argv[1])
    from test_callees import cache_counts, chain

    program = chain(edit=int(sys.argv[2]))
    print(program.first(1.0, int(sys.argv[3])), *cache_counts())
    print(program.second(1.0), *cache_counts())
"""


def chain(edit):
    """Twenty functions that are too large to inline. An edit moves lines and changes the tenth."""
    source = "\n" * edit + "def f20(pad): return pad\n"
    for k in range(20):
        source += (
            f"def f{k}(pad):\n{filler(320 + k)}    return f{k + 1}(pad) + {edit * (k == 10)}\n"
        )
    source += "def first(x, n):\n    for i in range(n): x = f0(x)\n    return x\n"
    return compiled(source + "def second(x): return f5(x) * 2\n")


@pytest.mark.parametrize("calls", [1, 20_000], ids=["cold", "hot"])
def test_each_function_is_compiled_and_cached_once(run_script, tmp_path, calls):
    def run(edit):
        folder, cache = os.path.dirname(__file__), str(tmp_path / "cache")
        done = run_script(CHAIN_SCRIPT, folder, str(edit), str(calls), JIBE_CACHE_DIR=cache)
        return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]

    (result, *first), (_, *second) = run(edit=0)
    assert (first, second) == ([0, 21], [0, 22])
    assert len(list((tmp_path / "cache").glob("[0-9a-f]*.jibe"))) == 22 + 20 * (calls > 1)
    assert run(edit=0)[0] == [result, 21, 0]
    assert run(edit=1)[0] == [result + 1, 20, 1]

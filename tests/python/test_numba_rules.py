"""Numba's rules, with Numba itself as the oracle."""

import random

import numba
import numpy as np
import pytest
from beside_numba import differences
from random_kernels.cases import make_case
from random_kernels.numba_oracle import judge

import jibe
import jibe.numba as nb


def outcome(function, *args):
    try:
        return function(*args)
    except ArithmeticError as error:
        return type(error)


def test_scalars():
    expressions = """u1*U1 b1+B1 b1&B1
        u1-U1 u1-I1 u8+I8 u8//I8 i1/I1 i4%I4 u1<<U1 i1>>U1 -u1 ~u2 -b1
        abs(i1) i1**I1 u1**3 f4**I8 f8**-2 f4+1.0 f4*I2 f4*U2 c8*2 u8<I8 max(u1,I1) min(f4,1)
        (u8)if(B1)else(I8) (f4)if(B1)else(0) int(u1) int(f8) float(f4) complex(f4,F4) round(f8)
        np.uint8(f8) np.int8(u1) np.uint16(i8) 2**64-1 i8*2**62 sum((u1,U1)) np.add(u1,u1)
        isinstance(i8,int) isinstance(f4,float)"""
    assert differences(expressions.split()) == {}


def test_arrays():
    expressions = """af4*2 af4*2.0 au1+1 (au1+aU1)//2 (au1-aU1)**2 ai1/aI1 np.maximum(af4,0)
        af4.clip(0.0,1.0) np.median(af4)"""
    assert differences(expressions.split()) == {}


@pytest.mark.parametrize("seed", [0, 1, 57])
def test_random_kernels(seed):
    verdict = judge(make_case(seed))
    assert verdict.fault is None and verdict.counts["calls"]


def draws():
    random.seed(1)
    np.random.seed(2)
    print((1, 2.0, True), [np.int8(3)])
    return random.random(), random.randint(0, 99), np.random.rand(), np.random.randint(0, 99)


def test_random_streams_and_printing(capfd):
    ours, theirs = ((p.njit(draws)(), capfd.readouterr().out) for p in (nb, numba))
    assert ours == theirs


def quotients(x, y, which):
    return x / y if which == 0 else x // y if which == 1 else x % y if which == 2 else y**-1


@pytest.mark.parametrize("model", ["python", "numpy"])
@pytest.mark.parametrize("kind", [np.int32, np.float32])
def test_division_by_zero(model, kind):
    ours, theirs = (package.njit(error_model=model)(quotients) for package in (nb, numba))
    for which in range(4 if model == "python" else 3):
        arguments = kind(7), kind(0), which
        np.testing.assert_equal(outcome(ours, *arguments), outcome(theirs, *arguments))


@pytest.mark.parametrize("inlines", ["0", "1"])
def test_a_callee_inherits_the_error_model_unless_it_has_its_own(monkeypatch, inlines):
    monkeypatch.setenv("JIBE_INLINE", inlines)
    plain, strict = (nb.njit(**o)(lambda x: 1 // x) for o in ({}, {"error_model": "python"}))
    assert nb.njit(error_model="numpy")(lambda x: plain(x))(0) == 0
    assert outcome(nb.njit(lambda x: plain(x)), 0) is ZeroDivisionError
    assert outcome(nb.njit(error_model="numpy")(lambda x: strict(x)), 0) is ZeroDivisionError


def test_a_range_takes_floats_and_counts_in_the_sort_of_its_bounds():
    assert nb.njit(lambda x: list(range(x, 3.9)))(-1.5) == [-1, 0, 1, 2]
    assert nb.njit(lambda n: [i - n for i in range(n)][0])(np.uint8(1)) == 2**64 - 1


def test_locals_signatures_and_stores_wrap():
    @nb.njit("(uint8, int8[:])", locals={"i": nb.uint16})
    def square(x, out):
        i = x * 300
        out[0] = 200.9
        out[1] += 1000
        return i * i

    out = np.zeros(2, np.int8)
    assert square(511, out) == (255 * 300 % 2**16) ** 2
    assert out.tolist() == [-56, -24]


def test_a_number_that_no_path_assigned_is_zero():
    @nb.njit
    def last(n):
        for i in range(n):  # noqa: B007
            pass
        return i

    assert (last(3), last(0)) == (2, 0)


def test_jibes_own_kernels_keep_numpys_rules_in_either_direction():
    wrapping, widening = jibe.jit(lambda x: x * x), nb.njit(lambda x: x * x)
    for package in jibe, nb:
        assert package.njit(lambda x: (wrapping(x), widening(x)))(np.uint8(200)) == (64, 40000)


@pytest.mark.parametrize(
    "header, decorator, expected",
    [
        ("import numba", "", 40000),
        ("from numba import njit", "@njit", 40000),
        ("import jibe.numba as nb", "@nb.njit(cache=False)", 40000),
        ("import jibe, numba", "@jibe.jit", 64),
        ("import jibe", "@jibe.jit(rules='numba')", 40000),
        ("import jibe", "", 64),
    ],
)
def test_a_kernel_file_follows_what_it_imports(header, decorator, expected):
    kernel = jibe.compile(f"{header}\n{decorator}\ndef f(x): return x * x").f
    assert kernel(np.uint8(200)) == expected
    assert jibe.compile(f"import jibe\n{kernel.ir()}").f(np.uint8(200)) == expected


def test_the_disk_cache_keeps_the_rules_apart(run_script, tmp_path):
    script = """
        import numpy as np, jibe, jibe.numba
        square = lambda x: x * x
        kernels = (package.njit(cache=True)(square) for package in (jibe, jibe.numba))
        assert [kernel(np.uint8(200)) for kernel in kernels] == [64, 40000]
    """
    for _ in range(2):
        run_script(script, JIBE_CACHE_DIR=str(tmp_path / "cache"))


def test_fastmath_needs_every_flag_that_it_uses():
    def is_fast(flags):
        return "fastmath" in nb.njit(fastmath=flags)(lambda x: x * x + 1).typed_ir(1.0)

    assert is_fast({"fast"}) and is_fast({"nsz", "arcp", "contract", "afn", "reassoc"})
    assert not is_fast({"nsz", "arcp", "contract"}) and not is_fast({"fast": False})
    with pytest.raises(nb.TypingError, match="made of the flags"):
        is_fast({"reasoc"})


def scatter(order, out):
    for i in nb.prange(len(order)):
        out[order[i]] += 1


def add_rows(rows, total):
    for i in nb.prange(len(rows)):
        total += rows[i]


def running_total(a):
    for i in nb.prange(1, len(a)):
        a[i] += a[i - 1]


def count_by_thread(n):
    counts = np.zeros(nb.get_num_threads(), np.int64)
    for _ in nb.prange(n):
        counts[nb.get_thread_id()] += 1
    return counts


def uses_threads(function, *args):
    return "on one thread" not in nb.njit(parallel=True)(function).explain(*args)


def test_a_prange_may_race_for_the_elements_that_it_picks():
    order, out = np.random.default_rng(0).permutation(200_000), np.zeros(200_000)
    assert uses_threads(scatter, order, out)
    nb.njit(parallel=True)(scatter)(order, out)
    assert (out == 1).all()


def test_a_prange_keeps_its_order_for_an_array_reduction_or_a_certain_dependence():
    rows, total, ones = np.ones((50_000, 8)), np.zeros(8), np.ones(200_000)
    assert not uses_threads(add_rows, rows, total) and not uses_threads(running_total, ones)
    nb.njit(parallel=True)(add_rows)(rows, total)
    nb.njit(parallel=True)(running_total)(ones)
    assert (total == 50_000).all() and ones[-1] == 200_000


def test_each_thread_has_its_own_number():
    counts = nb.njit(parallel=True)(count_by_thread)(1_000_000)
    assert uses_threads(count_by_thread, 1)
    assert len(counts) == nb.get_num_threads() and counts.sum() == 1_000_000


def test_untrusted_source_cannot_race_or_set_the_threads():
    source = """import numba
@numba.njit(parallel=True)
def f(order, out):
    for i in numba.prange(len(order)): out[order[i]] += 1
def g(): numba.set_num_threads(1)"""
    module = jibe.compile(source)
    assert "on one thread" in module.f.explain("i64[::1], f64[::1]")
    with pytest.raises(jibe.TypingError, match="not trusted"):
        module.g()

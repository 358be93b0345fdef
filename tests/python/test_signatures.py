"""Which of several signatures takes a call, beside Numba."""

import itertools
import random

import numba
import numpy as np
import pytest

import jibe

NAMES = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()
NUMBERS = [True, 1, 1.0, 1j, *(np.dtype(name).type(1) for name in NAMES)]


def product(x, y):
    return x * y


def pair(x, y):
    return x, y


def first(x):
    return x


def test_the_wider_signature_wins_for_a_python_int():
    assert jibe.jit(["i4(i4,i4)", "i8(i8,i8)"])(product)(100000, np.int32(100000)) == 10**10


def test_a_promotion_beats_a_change_of_kind():
    result = jibe.jit(["f8(f8,f8)", "i8(i8,i8)"])(product)(np.int32(3), np.int32(4))
    assert (type(result), result) == (np.int64, 12)


def test_uint16_takes_float64_as_in_numba_but_float32_as_in_a_ufunc():
    listed = ["f4(f4)", "f8(f8)"]
    assert type(jibe.jit(listed)(first)(np.uint16(1))) is np.float64
    assert jibe.vectorize(listed)(first)(np.ones(2, np.uint16)).dtype == np.float32


def test_a_tie_that_may_lose_something_is_refused():
    with pytest.raises(TypeError, match="equally badly"):
        jibe.jit(["i4(i4)", "f4(f4)"])(first)(0.5)


def test_an_exact_layout_beats_any_layout():
    kernel = jibe.jit(["i8(f8[:], i8)", "f8(f8[::1], i8)"])(lambda a, k: k)
    assert [type(kernel(a, 1)) for a in (np.ones(4), np.ones(4)[::2])] == [np.float64, np.int64]


def test_signatures_rank_as_in_numba():
    draw = random.Random(1)
    context = numba.core.registry.cpu_target.typing_context
    decided = 0
    for _ in range(60):
        listed = draw.sample(list(itertools.product(NAMES, repeat=2)), 4)
        kernel = jibe.jit([f"({x}, {y})" for x, y in listed])(pair)
        cases = [numba.void(*(getattr(numba, name) for name in each)) for each in listed]
        for given in (draw.choices(NUMBERS, k=2) for _ in range(5)):
            types = [numba.typeof(each) for each in given]
            try:
                chosen = context.resolve_overload(pair, cases, types, {}, allow_ambiguous=False)
            except TypeError:
                continue
            if chosen is None:
                with pytest.raises(TypeError, match="no signature"):
                    kernel(*given)
            else:
                decided += 1
                found = tuple(numba.from_dtype(np.result_type(each)) for each in kernel(*given))
                assert found == chosen.args, (listed, given)
    assert decided > 150


def test_a_ufunc_never_truncates():
    with pytest.raises(TypeError, match="without loss"):
        jibe.vectorize(["int64(int64)"])(first)(np.array([0.5, 1.9]))


@pytest.mark.parametrize(
    "listed", [["f8", "i8"], ["u1", "i4", "i8"], ["f4", "f8", "c16"], ["b1", "i2", "c8"]]
)
def test_a_ufunc_takes_the_first_loop_that_casts_safely(listed):
    def outcome(function, *given):
        try:
            return function(*given).dtype
        except TypeError:
            return TypeError

    signatures = [f"{name}({name}, {name})" for name in listed]
    ours, theirs = (each.vectorize(signatures)(product) for each in (jibe, numba))
    arrays = [np.ones(2, name) for name in ["b1", "i1", "u1", "i4", "i8", "f4", "f8", "c8"]]
    for given in itertools.product([*arrays, 1, 1.0], [arrays[2], arrays[5], 1, 1.0]):
        assert outcome(ours, *given) == outcome(theirs, *given), given

"""Strings, bytes and slices as arguments and results."""

import numpy as np
import pytest

import jibe

STRINGS = ["", "plain", "é", "€uro", "😀", "a\0b", "\ud800", "x" * 1000, "é" * 1000]


def test_a_string_compiles_once_and_comes_back():
    same = jibe.jit(lambda s: s)
    pair = jibe.jit(lambda t: (t[1], t[0]))
    for string in STRINGS:
        assert same(string) == string
        assert pair((string, 1.5)) == (1.5, string)
    assert same.signatures == ["str"]


def test_only_a_string_that_decides_a_type_is_pinned():
    convert = jibe.jit(lambda label, a, name: (label, a.astype(name)))
    for label in STRINGS:
        for name in ("int8", "float32"):
            result = convert(label, np.ones(2), name)
            assert (result[0], result[1].dtype) == (label, name)
    assert len(convert.signatures) == 2


def reduce(a, mode):
    if mode == "sum":
        return a.sum()
    if mode in ("mean", "average"):
        return a.mean()
    return a.max()


def test_a_mode_keeps_the_type_of_each_branch():
    for kernel in jibe.jit(reduce), jibe.jit(lambda a, mode: reduce(a, mode)):
        for mode in ("mean", "sum", "average", "max"):
            assert repr(kernel(np.arange(4), mode)) == repr(reduce(np.arange(4), mode))
    is_named = jibe.jit(lambda a, name: a.dtype == name)
    assert [is_named(np.ones(1), name) for name in ("float64", "int8")] == [True, False]


def test_an_overload_may_ask_for_a_string():
    @jibe.jit
    def pick(name):
        return 0

    @jibe.overload(pick, target="cpu")
    def pick_one(name: "'one'"):  # noqa: F821
        return 1

    for kernel in pick, jibe.jit(lambda name: pick(name)):
        assert [kernel(name) for name in ("other", "one", "é")] == [0, 1, 0]


def test_bytes_come_back_as_bytes():
    same = jibe.jit(lambda b: (b, 1))
    assert [same(b) for b in (b"", b"\0\xff")] == [(b"", 1), (b"\0\xff", 1)]
    assert same.signatures == ["bytes"]
    assert jibe.jit(lambda b: b.size + b[1])(b"abc") == 101


@pytest.mark.parametrize("part", [slice(1, 4), slice(None, None, -2), slice(np.int8(2), None)])
def test_slices(part):
    picked, same = jibe.jit(lambda a, part: (a[part], part))(np.arange(6), part)
    assert (picked.tolist(), same) == (list(range(6))[part], part)


def test_a_list_display_comes_back_as_a_list():
    assert jibe.jit(lambda x: ([x, 2.5], (x,)))(1) == ([1, 2.5], (1,))

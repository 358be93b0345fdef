"""Reads and writes through masks and index arrays, against NumPy."""

import numpy as np
import pytest
from shape_cases import DTYPES, Snippet, layouts, sample

import jibe

INDICES = """
    b
    :, b
    ..., b
    b, b
    b, :, b
    :, b, b
    1, :, b
    :, 1, b
    b, None, 1
    :, b, ..., b
    None, ::-1, b, 1:
    b[:, None], :, b
    b.reshape(2, 2).T
    [0, 2], [[1], [-1]]
    []
    range(2), 1
    b.astype(np.uint8) % 3
    c
    a > 0
    c[:, 0, 0]
    :, c[0]
    c[..., 0], 1:
    1, c[1]
    [True, False, True], :, [1, 4]
"""


@pytest.mark.parametrize("index", [line.strip() for line in INDICES.strip().splitlines()])
def test_reading_and_writing(index):
    steps = [f"i = ({index},)"] if ":" not in index else []
    at = "a[i]" if steps else f"a[{index}]"
    steps += [f"read = {at}", f"{at} += np.arange(read.size).reshape(read.shape)"]
    snippet = Snippet("; ".join([*steps, f"changed = a.copy(); {at} = 7; read, changed"]))
    for a in layouts(sample((3, 4, 5)))[::2]:
        snippet.agrees(a, np.array([2, -1, 0, -3]), sample((3, 4, 5), bool, 1))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_element_types(dtype):
    snippet = Snippet("read = a[b], a[c]; a[b] = 1; a[c] = c; read, np.nonzero(a)")
    snippet.agrees(sample(37, dtype), sample(37, bool, 1), np.array([5, 0, 36], np.int32))
    snippet.agrees(sample(0, dtype), sample(0, bool), np.zeros(0, np.int32))


@pytest.mark.parametrize(
    "code",
    [
        "a[a] = np.arange(6) + 9; a",
        "a[a] = 0; a",
        "a[b] = a; a",
        "a[b] = a[::-1] * 2; a",
        "a[[0, 0, 1, 0]] = [7, 8, 9, 10]; a",
        "a[1:][a[:-1] > 2] = 9; a",
        "m = a > 2; a[m] = 0; a[~m] += 9; m",
        "m = a > 2; a[m] = a[:3]; a",
        "m = a > 2; a[m] = [2.7]; a",
        "x = a[b]; a[:] = 0; x",
        "x = a.reshape(3, 2); x[[2, 0, 1]] = x; x[:, [1, 0]] = x; x[[0, 1]] = x[1]; a",
        "a.take(b), a.take(-1), np.take(a.reshape(2, 3), [[2], [0]], axis=1), np.take(a, a > 2)",
        "x = a.reshape(2, 3); np.take_along_axis(x, x % 2, 0), np.argwhere(x > 2), np.where(x)",
    ],
)
def test_overlap_and_order(code):
    Snippet(code).agrees(np.array([3, 4, 0, 5, 1, 2]), np.array([1, 2, 3, 4, 5, 0]))


def test_nonzero_of_every_layout():
    snippet = Snippet("a.nonzero(), np.flatnonzero(a)")
    a = sample((4, 1, 6)) * sample((4, 1, 6), bool, 2)
    a[0, 0, :3] = np.nan, -0.0, 1
    a[1:3] = 0
    for each in [*layouts(a), a[:, :0], a * 0]:
        snippet.agrees(each)


def test_a_mask_of_rank_zero_is_not_taken_for_an_integer():
    with pytest.raises(jibe.TypingError, match="Boolean index"):
        Snippet("a[b]").kernel(sample(3), np.array(True))


def test_a_sparse_mask():
    mask = np.zeros(1003, bool)
    mask[[0, 7, 8, 500, 999, 1002]] = True
    for each in mask, mask[1:], mask[::-1]:
        Snippet("b[a], np.nonzero(a)").agrees(each, sample(len(each)))


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("a[b]", IndexError, "index 2 is out of bounds for axis 0 with size 2"),
        ("a[:, b[None] - 4] = 1; a", IndexError, "index -4 is out of bounds for axis 1"),
        ("a[None, ..., b + 1] = 1; a", IndexError, "index 3 is out of bounds for axis 1"),
        ("a[5, b]", IndexError, "index 5"),
        ("a[:0][b]", IndexError, "size 0"),
        ("a[b > 0]", IndexError, "length 3 does not match axis 0"),
        ("a[a.T > 0] = 0; a", IndexError, "does not match"),
        ("a[:, b] = np.ones(2); a", ValueError, "broadcast"),
        ("a[a == a] = np.ones(2); a", ValueError, "broadcast"),
        ("a[b[:2], b]", (IndexError, ValueError), "broadcast"),
        ("a.take(b * 3)", IndexError, "index 6"),
        ("a[b * 1.0]", (IndexError, jibe.TypingError), "must be integers"),
        ("a[b, b, b]", (IndexError, jibe.TypingError), "too many"),
        ("b[b > 0] = float(a[0, 0]) * np.nan; b", ValueError, "NaN"),
    ],
)
def test_errors(code, kind, cause):
    Snippet(code).fails(kind, cause, sample((2, 3)), np.arange(3))


@pytest.mark.parametrize("chosen", [[], [0], [1002], [0, 7, 8, 500, 999, 1000], range(0, 1003, 24)])
def test_sparse_masks(chosen):
    mask = np.zeros(1003, bool)
    mask[list(chosen)] = True
    assert jibe.ops.std.flatnonzero(mask).tolist() == list(chosen)


def test_copies_of_large_blocks():
    a = np.arange(12_000.0).reshape(100, 120)
    for source in (a, a.T, a[::-1], a[:, 1:], a[3:]):
        for order in "KCF":
            copied = jibe.ops.std.copy(source, order)
            assert np.array_equal(copied, source)
            assert not np.shares_memory(copied, source)


@pytest.mark.parametrize(
    "sought", [np.array([3, 4]), np.array([4, 3]), (9, 2), np.ones((2, 1)), np.array(4), 2, 7, None]
)
def test_in_is_true_if_any_element_equals_the_one_that_it_meets(sought):
    contains = jibe.compile("def f(x, a): return x in a, x not in a").f
    for a in np.array([[1, 2], [3, 4]]), np.array([4, 2]), np.zeros((2, 2)):
        assert contains(sought, a) == (sought in a, sought not in a)
    with pytest.raises(ValueError, match="broadcast"):
        contains(np.ones(3), a)

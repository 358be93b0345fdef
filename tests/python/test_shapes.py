"""Making, reshaping and joining arrays, against NumPy."""

import itertools

import numpy as np
import pytest
from shape_cases import DTYPES, Snippet, layouts, sample

import jibe


def cases(text):
    return pytest.mark.parametrize("code", [line.strip() for line in text.strip().splitlines()])


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("np.arange(a)", [(5,), (0,), (-2,), (2.5,), (np.int8(4),), (np.float32(3),)]),
        ("np.arange(a, b, c)", [(9, -4, -3), (0.0, 1.0, 0.1), (1.0, 1.3, 0.1), (3.0, 1.0, 1.0)]),
        ("np.arange(a, b, dtype=np.float32), np.arange(a, b, 2, np.uint8)", [(3, 40)]),
        ("np.arange(a, step=0.5), np.arange(0, 5, 1.5, dtype=int)", [(4,)]),
        ("x = np.arange(a); y = x * 2; x[0] = 7; x + y", [(4,)]),
        ("np.linspace(a, b, c)", [(0.1, 0.7, 7), (2.0, 3.0, 1), (2.0, 3.0, 0), (0, 10, 4)]),
        ("np.linspace(a, b, 5)", [(np.float32(0.1), 2), (1j, 2.0)]),
        ("np.linspace(0, 1, a, endpoint=False, retstep=True)", [(7,), (1,), (0,)]),
        ("np.linspace(-5, 5, a, dtype=np.int32)", [(8,)]),
        ("np.eye(a), np.identity(a, np.int8)", [(3,), (0,)]),
        ("np.eye(a, b, c)", [(3, 5, 1), (3, 5, -2), (3, 5, 9), (4, 2, -7)]),
        ("np.meshgrid(np.arange(a), np.arange(3.0))", [(4,)]),
        ("np.meshgrid(np.arange(a), [1, 2], np.ones(3), indexing='ij', sparse=True)", [(4,)]),
        ("np.hstack((a, [1, 2], np.ones(2))), np.append([1], a), np.ndim(a)", [(4,)]),
    ],
)
def test_making(code, arguments):
    snippet = Snippet(code)
    for each in arguments:
        snippet.agrees(*each)


@cases("""
    np.copy(a)
    a.copy().strides if a.size else (0, 0, 0)
    np.ascontiguousarray(a)
    np.asfortranarray(a)
    a.astype(np.int16), np.zeros_like(a, shape=(2, 1)), np.array(a)
    a.astype(a.dtype)
    np.asarray(a, order="F")
    np.array(a, copy=None, ndmin=4)
    a.astype("f4", order="F").strides if a.size else (0, 0, 0)
    np.roll(a, 1, len(a) - 1)
    a.astype(a.dtype, copy=False)
    a.ravel()
    a.ravel("F"), a.flatten(), a.flatten("F"), a.reshape((4, -1), order="F")
    a.transpose(1, -1, 0)
    a.transpose(), np.transpose(a, (2, 0, 1)), a.swapaxes(0, -1), np.moveaxis(a, (0, 1), (2, 0))
    np.expand_dims(a, (0, -2)).squeeze(0)
    np.broadcast_to(a[:, :1], (2, len(a), 5, 4))
    np.flip(a, (0, 2))
    np.flip(a + 1), np.flipud(a), np.fliplr(a)
    np.roll(a, 5), np.roll(a, -7, 1), np.roll(a, (1, 2), (0, 2))
    np.repeat(a, 2), a.repeat(3, 1), np.repeat(a, [2, 0, 1], axis=1)
    np.tile(a, 2), np.tile(a, (2, 1, 1, 3))
    np.concatenate((a, a[:, :2] > 0), axis=1), np.concatenate([a, a], None)
    np.stack((a, -a), -1), np.vstack((a, a)), np.hstack((a, a))
    np.triu(a), np.tril(a, -1), np.triu(a, 2)
    a.diagonal(1, 2, 1)
    np.pad(a, ((0, 1), (2, 0), (1, 1)), constant_values=(7, 8))
    np.shape(a), np.size(a), np.size(a, -1)
    a.fill(3); a
""")
def test_layouts(code):
    snippet = Snippet(code)
    for a in layouts(sample((2, 3, 4))):
        snippet.agrees(a)
    if "strides" not in code:
        snippet.agrees(sample((0, 3, 4)))


@cases("""
    np.diag(a), np.diag(a, -2), np.triu(a), np.column_stack((a, a)), np.vstack((a, a))
    m = np.diag(a, 1); np.fill_diagonal(m, a[0]); m, np.diag(m, 1), np.pad(a, 2), a.item(-1)
""")
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_element_types(code, dtype):
    Snippet(code).agrees(sample(5, dtype))


def test_rank_zero():
    code = "a.copy(), a.astype(int), a.reshape(1, 1).reshape(()), a.ravel(), a.item(), np.flip(a.T)"
    Snippet(code + "[()]").agrees(np.array(2.5))


def test_items_and_views():
    snippet = Snippet("a.item(5), a.item(1, -1), a.item((0, 1)), a.view(np.int64)")
    for a in layouts(sample((2, 3))):
        snippet.agrees(a)
    Snippet("a.view(np.float32)").agrees(sample((2, 3), np.complex64))


def test_reshape_is_a_view_exactly_where_numpys_is():
    snippet = Snippet("a.reshape(b, c, d)")
    whole = sample((4, 6, 4))
    views = [whole, whole[::2], whole[:, :3], whole[..., ::2], whole[::-1, ::-1, ::-1]]
    views += [whole.T, whole[:1, :, 1:2], whole[:, 2:3], whole.swapaxes(0, 1), whole[:, :0]]
    for a in views:
        for rows, columns in itertools.product((1, 2, 3, 4, 6, 12, 24), repeat=2):
            if a.size % (rows * columns) == 0:
                snippet.agrees(a, rows, columns, -1)
                snippet.agrees(a, -1, rows, columns)
    Snippet("a.reshape(-1, 2)").agrees(sample(12)[::-2])


@pytest.mark.parametrize("mode", ["edge", "wrap", "reflect", "symmetric"])
def test_padding(mode):
    snippet = Snippet(f"np.pad(a, (b, c), mode='{mode}')")
    for shape, widths in itertools.product([(3, 4), (1, 2)], [(1, 2), (0, 0), (9, 7)]):
        snippet.agrees(sample(shape), *widths)


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("a.reshape(4, 2)", ValueError, "cannot reshape an array of size 6"),
        ("a.reshape(-1, 4)", ValueError, "cannot reshape"),
        ("a.reshape(-1, -1)", ValueError, "unknown"),
        ("a[:0].reshape(0, -1)", ValueError, "cannot reshape"),
        ("a.reshape(2**62 + len(a), 4)", ValueError, "cannot reshape|too large"),
        ("a[:0].reshape(2**62, 2**62, 0)", ValueError, "too large"),
        ("a.transpose(0, 0)", ValueError, "each axis"),
        ("np.flip(a, 2)", ValueError, "axis 2 is out of bounds"),
        ("np.moveaxis(a, (0, 0), (0, 1))", ValueError, "repeated"),
        ("a.squeeze(1)", ValueError, "length 3"),
        ("np.broadcast_to(a, (2, 4))", ValueError, "broadcast"),
        ("np.concatenate((a, a.T))", ValueError, "axis 1 has lengths 3 and 2"),
        ("np.concatenate((a, a[0]))", ValueError, "dimensions"),
        ("np.stack((a, a[:1]))", ValueError, "lengths 2 and 1"),
        ("np.repeat(a, -len(a))", ValueError, "-2 times"),
        ("np.repeat(a, [1, 2], 1)", ValueError, "broadcast"),
        ("np.pad(a, -len(a))", ValueError, "negative"),
        ("np.pad(a[:0], 1, 'edge')", ValueError, "empty axis"),
        ("np.arange(0, 5, len(a) - 2)", ZeroDivisionError, "step"),
        ("np.arange(a[0, 0] * np.nan)", ValueError, "not a number"),
        ("np.linspace(0, 1, -len(a))", ValueError, "negative"),
        ("a.item()", ValueError, "size 1"),
        ("a.item(6)", IndexError, "6"),
        ("np.diag(a)[0] = 1; 0", ValueError, "read-only"),
        ("np.broadcast_to(a + 1, (2, 2, 3)).fill(0)", ValueError, "read-only"),
    ],
)
def test_errors(code, kind, cause):
    Snippet(code).fails(kind, cause, sample((2, 3)))


def test_host_calls():
    std, a = jibe.ops.std, sample((2, 3))
    np.testing.assert_array_equal(std.reshape(a, (3, -1)), a.reshape(3, 2))
    np.testing.assert_array_equal(std.concatenate((a, a), axis=1), np.hstack((a, a)))
    np.testing.assert_array_equal(std.roll(a, 1, axis=0), np.roll(a, 1, 0))
    np.testing.assert_array_equal(std.transpose(a, (1, 0)), a.T)
    np.testing.assert_array_equal(std.arange(1, 9, 2), [1, 3, 5, 7])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("reshape", ((3, -1),)),
        ("ravel", ()),
        ("astype", (np.float32,)),
        ("roll", (1, 0)),
        ("repeat", (2, 1)),
        ("tile", ((2, 3),)),
        ("pad", (2, "edge")),
        ("triu", ()),
        ("diag", ()),
        ("append", (np.ones((1, 3)), 0)),
        ("take", (np.array([1, 0, 1]), 1)),
        ("sort", (0,)),
        ("argsort", ()),
        ("histogram", (4,)),
        ("median", (1,)),
    ],
)
def test_fakes_are_derived(name, arguments):
    for a in layouts(sample((2, 3))):
        assert jibe.check_fake(f"std::{name}", a, *arguments) == []


@pytest.mark.parametrize("name", ["nonzero", "bincount", "unique"])
def test_a_shape_that_depends_on_elements_has_no_fake(name):
    with pytest.raises(Exception, match="depend"):
        getattr(jibe.ops.std, name)(jibe.FakeArray(5, np.int64))

"""Expressions that use the wider NumPy library, beside NumPy on ordinary and awkward arrays."""

import inspect
import itertools

import numpy as np
import pytest
from beside_numpy import assert_same, numpy_answer, sample
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import polynomial

import jibe


def with_nans(a, share):
    a[np.random.default_rng(1).random(a.shape) < share] = np.nan
    return a


def variants(dtype, shapes, seed=0):
    made = [sample(dtype, shape, seed + i) for i, shape in enumerate(shapes)]
    if np.dtype(dtype).kind in "fc":
        made[1], made[2] = with_nans(made[1], 0.3), with_nans(made[2], 1)
    return made


# A case runs on the first of each of its names, then on the second, and so on. All the values of
# a name have one type, so a case compiles once.
VECTORS = [9, 70, 3, 1, 0, 200]
MATRICES = [(4, 6), (5, 40), (3, 3), (2, 2), (0, 4), (3, 0)]
SQUARES = [(3, 3), (1, 1), (12, 12), (2, 2), (0, 0), (5, 5)]
VALUES = {
    "x": variants("f8", VECTORS),
    "y": variants("f8", [5, 50, 4, 0, 2, 90], 10),
    "x32": variants("f4", VECTORS),
    "z": variants("c16", VECTORS),
    "i": variants("i8", VECTORS),
    "j": variants("i1", [4, 2, 1, 1, 0, 3], 20),
    "m": variants("f8", MATRICES),
    "k": variants("i4", MATRICES),
    "t": variants("f8", [(2, 3, 4), (3, 2, 6), (2, 2, 2), (2, 2, 2), (0, 2, 2), (2, 2, 0)]),
    "s": [sample("f8", shape) + 5 * np.eye(shape[0]) for shape in SQUARES],
    "n": [2, 7, -1, 1, 0, 12],
}


def source_of(expression, before):
    used = compile(f"{before}; {expression}", "", "exec").co_names
    names = ", ".join(name for name in used if name in VALUES)
    return f"import numpy as np\ndef f({names}): {before}; return {expression}"


def kernel(expression, trusted=False, before="pass"):
    return jibe.compile(source_of(expression, before), trusted=trusted).f


def compare(expression, ulps=0, trusted=False, before="pass"):
    compiled, plain, answers = kernel(expression, trusted, before), {}, 0
    exec(source_of(expression, before), plain)
    for turn in range(6):
        given = {name: VALUES[name][turn] for name in inspect.signature(compiled).parameters}
        try:
            expected = numpy_answer(plain["f"], **given)
        except (ValueError, IndexError, ZeroDivisionError) as error:
            kind = ValueError if isinstance(error, ValueError) else type(error)
            with pytest.raises(kind):
                compiled(**given)
        else:
            assert_same(compiled(**given), expected, ulps)
            answers += 1
    assert answers


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


EXACT = """
    np.nanprod(x[:9]), np.nancumsum(x), np.nancumprod(m[:, :5], 1), np.nansum(k, 0, np.int8)
    np.nanargmax(x), np.nanargmin(i)
    np.nanargmin(m, 1, keepdims=True)
    np.nanmedian(x32), np.nanmedian(i)
    np.nanmedian(m, 0, keepdims=True)
    np.union1d(x, j), np.setdiff1d(x, y)
    np.intersect1d(x, y), np.setxor1d(i, j)
    np.intersect1d(k, j, return_indices=True)
    np.setdiff1d(i, j, True), np.isin(k, j, invert=True)
    np.rot90(m, n), np.rot90(t, 3, (2, 0))
    np.atleast_3d(x), np.atleast_3d(m), np.atleast_3d(n), np.dstack((m, k))
    np.broadcast_arrays(x[:, None], j, 2)
    np.array(np.broadcast_shapes((n, 1), 3, ()))
    np.array([np.isscalar(n), np.isscalar(x), np.isscalar("a"), np.isscalar(np.array(1))])
    np.asarray_chkfinite(x, np.float32)
    (*np.hsplit(m, 2), *np.vsplit(m, (1, n)), *np.dsplit(t, 2))
    np.insert(x, n, 7), np.insert(i, 0, y[:0])
    np.insert(k, 1, np.arange(len(k)), 1)
    np.insert(m, j, 1.5, 1)
    np.insert(i, [2, 0, 2], [10, 20, 30])
    np.resize(x, (n, 5)), np.resize(k, 31)
    np.diagflat(k[:2], n), np.tri(n), np.tri(3, n, -1, np.int8)
    np.triu_indices_from(m, n), np.tril_indices_from(m)
    np.select([x > 1, x < 0], [x32, i], n), np.select((i > 0,), (i,))
    np.ediff1d(m), np.ediff1d(i, j, n)
    np.extract(m > 0, k), np.compress(j, m, 1)
    np.trim_zeros(i // 3), np.trim_zeros(x * 0, "f"), np.trim_zeros(i // 3, "b")
    np.vander(j), np.vander(x32, 4, True)
    np.inner(k, k), np.inner(i, i), np.inner(k, 2)
    np.unwrap(i * 3, period=4), np.unwrap(k, axis=0, period=5)
    np.array([m.flags.c_contiguous, m.flags.f_contiguous, m[:1].T.flags.contiguous])
    np.array([x[::2].flags.c_contiguous, t.T.flags.f_contiguous, m[:, :1].flags.f_contiguous])
    np.matrix_transpose(t), np.diag_indices(n, 3), np.ravel_multi_index((1, 2), (4, 5))
    np.ravel_multi_index((abs(j)[:, None], abs(i)), (n, 4))
    np.take(x, j * 40, mode="wrap"), np.take(m, n, 0, mode="clip"), x.take(i, mode="clip")
    np.atleast_1d(n, x), np.atleast_2d(x, m)
    np.array(np.ndarray((n, 2), np.int8).strides if n else (2, 1))
    np.lib.stride_tricks.sliding_window_view(x, n)
    np.lib.stride_tricks.sliding_window_view(m * 2, (2, 3)).sum((2, 3))
    np.lib.stride_tricks.sliding_window_view(k, (2, 2), (1, -1))
    np.mgrid[: abs(n), 1:4], np.mgrid[n:9:2], np.ogrid[0:n, -1:1:0.5], np.ogrid[1 : n : 5j]
    np.mgrid[0:1:3j, n:20:4], np.ogrid[:3,]
    np.polynomial.polynomial.polyadd(x, j), np.polynomial.polynomial.polysub(x32, x32)
    np.polynomial.polynomial.polymul(i, (1, n, 0)), np.polynomial.polyutils.trimseq(i // 3)
    np.polynomial.polynomial.polyval(x, j), np.polynomial.polynomial.polyval(j, k[:3])
    np.polynomial.polynomial.polyder(x32, n), np.polynomial.polynomial.polyder(k)
    np.einsum("ij,kj->ik", k, m), np.einsum("ij->", k), np.einsum("ba", k)
    np.einsum("i,i", i, x), np.einsum("i, j -> ji", i, j), np.einsum(",i", 2, x32)
    np.einsum("ii", s), np.einsum("ii->i", s), np.einsum("ij,jk,kl->il", s, s, s)
    np.einsum("...j,...j->...", t, t[:1]), np.einsum("i...", t), np.einsum("ij,ij->j", k > 0, k < 2)
    np.einsum("iji->j", t)
    np.linalg.matrix_power(k[:2, :2], abs(n))
    np.linalg.matrix_rank(s), np.linalg.matrix_rank(np.ones((2, 3, 3)), 0.5)
"""

ROUNDED = """
    np.nanvar(x), np.nanstd(z, ddof=1), np.nanvar(i)
    np.nanstd(m, 0, ddof=n, keepdims=True)
    np.nanmean(x32, dtype=np.float64), np.nanmean(i), np.nanstd(m, 1, None, np.zeros(len(m)))
    np.nanquantile(x32, 0.3), np.nanpercentile(i, 50)
    np.nanquantile(i, 1) if len(i) else np.int64(0)
    np.nanpercentile(m[:, :1] + np.arange(3), [10, 75, 100], 1) if len(m) else np.zeros((1, 1))
    np.unwrap(x * 4), np.unwrap(m * 3, 4.0, 0)
    np.geomspace(n, 1000, 7), np.geomspace(-1.5, -n - 2, 4, False)
    np.geomspace(1j, -2, n)
    np.bartlett(n) + 1, np.hanning(n) + 1, np.hamming(n), np.blackman(n) + 1
    np.kaiser(n, 5), np.kaiser(40, n * 8.0)
    np.linalg.matrix_power(s, n) + 1
    np.polynomial.polynomial.polydiv(x[:9], j)
    np.polynomial.polynomial.polyint(x32, n)
    np.polynomial.polynomial.polyint(k[:1] + np.ones((2, 1)))
    np.linalg.cond(s), np.linalg.cond(s, -2)
    np.linalg.cond(s, 1), np.linalg.cond(np.ones((2, 3, 3)), "fro")
    np.sort(np.roots(np.array([0, 1, -n - 20, 20 * n, 0]))), np.roots(x[:1])
"""


@pytest.mark.parametrize("expression", lines(EXACT))
def test_exact_results(expression):
    compare(expression)


@pytest.mark.parametrize("expression", lines(ROUNDED))
def test_rounded_results(expression):
    compare(expression, 200)


@pytest.mark.parametrize(
    "call",
    [
        "np.put(a, j * n, y)",
        "np.put(a.T, 1, 7)",
        "np.putmask(a, k > 0, j)",
        "np.copyto(a, j[:1], where=k > 0)",
        "np.copyto(a, a[::-1], where=k > 0)",
        "np.copyto(a, n)",
    ],
)
def test_writing_to_chosen_elements(call):
    compare(f"({call}, a)[1]", before="a = m.copy()")


def test_fitting_a_polynomial():
    x, y = np.linspace(-1, 2, 9), sample("f8", (9, 2))
    for arguments, weights in ((x, y, 3), None), ((np.arange(9), y[:, 0], 1), x + 2):
        expected = np.polyfit(*arguments, w=weights)
        np.testing.assert_allclose(jibe.ops.std.polyfit(*arguments, w=weights), expected)


@pytest.mark.parametrize("name, kth", [("x", "n"), ("k", "n"), ("z", "n"), ("x32", "(n, -2)")])
def test_a_partition_has_its_ranks_in_place(name, kth):
    compiled = kernel(f"np.partition({name}, {kth}, 0), {name}.argpartition({kth}, 0)")
    for a in VALUES[name]:
        for n in 0, 1, -1, 2, 33, 150:
            ranks = eval(kth)
            try:
                rising = np.sort(np.partition(a, ranks, 0), 0)
            except ValueError:
                with pytest.raises(ValueError, match="out of bounds"):
                    compiled(a, n)
                continue
            placed, order = compiled(a, n)
            assert_same(np.sort(order, 0), np.indices(a.shape)[0])
            for result in placed, np.take_along_axis(a, order, 0):
                for rank in np.atleast_1d(ranks) % len(a) if a.size else ():
                    parts = [np.sort(part, 0) for part in np.split(result, (rank, rank + 1))]
                    assert_same(np.concatenate(parts), rising)


@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_eigenvectors_are_only_scaled(dtype):
    for size in 0, 1, 4, 30:
        a = sample(dtype, (2, size, size))
        a = a if dtype == "c16" else np.triu(a) / size + np.diag(np.arange(size, dtype=dtype))
        (values, vectors), expected = jibe.ops.std.eig(a), np.linalg.eig(a)
        assert values.dtype == vectors.dtype == expected.eigenvalues.dtype
        np.testing.assert_allclose(np.sort(values), np.sort(expected.eigenvalues), atol=1e-5)
        np.testing.assert_allclose(np.sort(jibe.ops.std.eigvals(a)), np.sort(values), atol=1e-5)
        np.testing.assert_allclose(a @ vectors, vectors * values[:, None], atol=1e-4)
        np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, 1e-5)


@pytest.mark.parametrize(
    "expression, error, message",
    [
        ("np.linalg.eigvals(np.array([[0, -1], [1, 0]]))", ValueError, "astype.np.complex128"),
        ("np.roots([1, 0, 1])", ValueError, "astype.np.complex128"),
        ("np.linalg.eig(np.full((2, 2), np.nan))", np.linalg.LinAlgError, "infs or NaNs"),
        ("np.nanquantile([np.nan], 2)", ValueError, "from 0 to 1"),
        ("np.partition([1, 2], 0.5)", jibe.TypingError, "must be integers"),
        ("np.insert([1, 2], [True], 0)", jibe.TypingError, "integer or a vector"),
        ("np.einsum('ij->k', np.eye(2))", ValueError, "must be in an operand"),
        ("np.einsum('i', np.eye(2))", ValueError, "number of dimensions"),
        ("np.einsum('i.', np.eye(2))", ValueError, "must be a letter"),
        ("np.einsum('i,i', np.ones(2), np.ones(3))", ValueError, "broadcast"),
        ("np.lib.stride_tricks.as_strided([1], (9,), (8,))", jibe.TypingError, "trusted"),
        ("np.lib.stride_tricks.sliding_window_view([1], 1).fill(0)", ValueError, "read-only"),
        ("np.polynomial.polynomial.polyfit(1)", jibe.TypingError, "not available"),
        ("np.nditer(np.ones(2), ['multi_index'])", jibe.TypingError, "takes the flag"),
        ("np.mgrid[1:]", jibe.TypingError, "have a stop"),
        ("np.select([np.ones(2)], [1])", jibe.TypingError, "must be Boolean"),
    ],
)
def test_refusals(expression, error, message):
    with pytest.raises(error, match=message):
        kernel(expression)()


def test_trusted_source_may_choose_strides():
    compare("np.lib.stride_tricks.as_strided(x, (len(x) // 2, 2), (8, 8)) + 1", trusted=True)


def test_names_imported_from_numpys_modules():
    @jibe.jit
    def smooth(a):
        return polynomial.polyval(sliding_window_view(a, 2).mean(1), (1, 2)) + np.mgrid[:3]

    assert_same(smooth(np.arange(4.0)), np.array([2.0, 5, 8]))


@pytest.mark.parametrize("shapes", [[(3, 5), (9, 2), (0, 2), (7, 3)], [(3, 3, 3)]])
@pytest.mark.parametrize("values", [7, np.array([1, 2, 3, 4])])
def test_filling_a_diagonal(shapes, values):
    for shape, wrap in itertools.product(shapes, (False, True)):
        ours, theirs = np.zeros((2, *shape))
        jibe.ops.std.fill_diagonal(ours, values, wrap)
        np.fill_diagonal(theirs, values, wrap)
        assert_same(ours, theirs)

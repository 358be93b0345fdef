"""Solvers, factorisations and norms, against NumPy."""

import numpy as np
import pytest
from shape_cases import Snippet, assert_same, layouts, sample

import jibe

std = jibe.ops.std
LinAlgError = np.linalg.LinAlgError

each_type = pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16", "i2"])
RECTANGLES = [(1, 1), (5, 3), (3, 5), (4, 4), (70, 40), (40, 70), (0, 3), (3, 0), (0, 0)]


@pytest.fixture(autouse=True)
def lapack_prints_nothing(capfd):
    yield
    assert capfd.readouterr() == ("", "")


def tolerance_of(dtype):
    return 2e-4 if np.dtype(dtype) in ("f4", "c8") else 1e-9


def agrees(name, *args, **kwargs):
    expected = getattr(np.linalg, name)(*args, **kwargs)
    actual = getattr(std, name)(*args, **kwargs)
    assert getattr(actual, "_fields", None) == getattr(expected, "_fields", None)
    assert_same(actual, expected, tolerance_of(args[0].dtype))


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def positive_definite(shape, dtype):
    a = sample(shape, dtype)
    a = a // 30 if a.dtype.kind == "i" else a / 90
    return a @ adjoint(a) + np.eye(shape[-1], dtype=dtype)


def check_factors(actual, expected, product, original):
    """Vectors are fixed only up to a phase, so their types and their product are compared."""
    assert [(x.shape, x.dtype) for x in actual] == [(x.shape, x.dtype) for x in expected]
    assert all(x.flags.c_contiguous for x in actual)
    np.testing.assert_allclose(product, original, atol=100 * tolerance_of(product.dtype))


def check_orthonormal(columns):
    gram = adjoint(columns) @ columns
    assert np.allclose(gram, np.eye(gram.shape[-1]), atol=tolerance_of(gram.dtype))


@each_type
@pytest.mark.parametrize("size", [0, 1, 2, 3, 8, 9, 50])
def test_square_matrices(dtype, size):
    a, hermitian = sample((size, size), dtype), positive_definite((size, size), dtype)
    agrees("solve", a, sample(size, dtype, 1))
    agrees("solve", a, sample((size, 3), dtype, 1))
    agrees("solve", a, sample((size, 0), dtype, 1))
    agrees("inv", a)
    agrees("slogdet", a)
    if size < 10:
        agrees("det", a)
    for upper in False, True:
        agrees("cholesky", (np.triu if upper else np.tril)(hermitian), upper=upper)
    agrees("eigvalsh", a, "U")
    values, vectors = parts = std.eigh(np.tril(hermitian))
    check_factors(parts, np.linalg.eigh(hermitian), vectors * values @ adjoint(vectors), hermitian)
    assert list(values) == sorted(values)


@each_type
@pytest.mark.parametrize("shape", RECTANGLES, ids=str)
def test_rectangular_matrices(dtype, shape):
    a, shorter = sample(shape, dtype), min(shape)
    for mode in "reduced", "complete", "r":
        agrees("qr", a, mode)
    agrees("svd", a, compute_uv=False)
    for full in False, True:
        left, values, right = parts = std.svd(a, full)
        product = left[:, :shorter] * values @ right[:shorter]
        check_factors(parts, np.linalg.svd(a, full), product, a)
        check_orthonormal(left)
        check_orthonormal(adjoint(right))
    if a.size:
        agrees("pinv", a)
    for sides in shape[:1], (shape[0], 2), (shape[0], 0):
        agrees("lstsq", a, sample(sides, dtype, 1))


def test_layouts_stacks_and_mixed_types():
    for a in layouts(sample((4, 4)))[1:] + layouts(sample((2, 3, 4, 4)))[::2]:
        for name in "inv", "det", "qr", "eigvalsh":
            agrees(name, a)
        agrees("solve", a, sample(4))
    agrees("solve", sample((2, 1, 4, 4)), sample((3, 4, 2), np.complex64))
    agrees("solve", sample((4, 4), np.float32), sample(4, np.int8))
    agrees("lstsq", sample((6, 4)), sample(6, np.complex128))
    stack = positive_definite((3, 5, 5), np.complex64)
    for name in "cholesky", "slogdet", "pinv", "inv":
        agrees(name, stack)
    agrees("inv", stack[:0])
    left, values, right = parts = std.svd(stack)
    check_factors(parts, np.linalg.svd(stack), left * values[:, None] @ right, stack)


def test_deficient_rank():
    a = np.outer([1.0, 2, 4, 8], [1, 2, 4])
    agrees("lstsq", a, sample(4))
    agrees("lstsq", sample((6, 4)), sample(6), 0.7)
    agrees("pinv", a)
    agrees("det", a[:3])
    agrees("slogdet", a[:3])
    agrees("slogdet", np.ones((20, 20)))
    with pytest.raises(LinAlgError, match="Singular matrix"):
        std.inv(np.ones((20, 20)))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("np.linalg.solve(a, a[0])", "Singular matrix"),
        ("np.linalg.inv(np.stack((np.eye(3), a)))", "Singular matrix"),
        ("np.linalg.cholesky(-a)", "not positive definite"),
        ("np.linalg.inv(a[:2])", "square, not 2 by 3"),
        ("np.linalg.det(a[0])", "1-dimensional"),
        ("np.linalg.lstsq(a, a[:2])", "Incompatible dimensions"),
        ("np.linalg.svd(a * np.nan)", "did not converge"),
    ],
)
def test_errors(code, cause):
    Snippet(code).fails(LinAlgError, cause, np.ones((3, 3)))


@pytest.mark.parametrize("dtype", ["f8", "c16"])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("size", [3, 60])
def test_values_that_are_not_finite(dtype, bad, size):
    good = positive_definite((size, size), dtype)
    a = good.copy()
    a[2, 1] = bad
    for call in std.svd, std.eigh, std.pinv, lambda a: std.lstsq(a, good):
        with pytest.raises(LinAlgError, match="NaN or infinity"):
            call(a)
    assert_same(std.eigvalsh(a, "U"), std.eigvalsh(good, "U"))
    for result in std.solve(good, a), std.lstsq(good, a)[0], std.qr(a).R, std.det(a):
        assert not np.isfinite(result).all()


@pytest.mark.parametrize("dtype", ["f8", "c16"])
@pytest.mark.parametrize("place", range(4))
def test_nan_above_a_zero_is_not_singular(dtype, place):
    a = np.eye(2, dtype=dtype)
    a.flat[place] = np.nan
    assert np.isnan(std.det(a)) and np.isnan(std.inv(a)).any()


def test_a_matrix_past_lapacks_integers_is_refused():
    with pytest.raises(ValueError, match="limited to matrices of 268435456 elements"):
        std.svd(np.ones((2**14 + 1, 1)))
    with pytest.raises(ValueError, match="limited to 16777216 right-hand sides"):
        std.lstsq(np.ones((1, 1), complex), np.broadcast_to(1.0, (1, 2**24 + 1)))


@pytest.mark.parametrize("dtype", ["f4", "c16", "i1"])
def test_norms(dtype):
    a = sample((4, 5), dtype)
    a[0, 1] = 0
    for vector in a[0], a[0, :0]:
        agrees("norm", vector)
    for order in 2, 1, 0, 3, np.inf, -np.inf, 0.5:
        agrees("norm", a[0], order)
    for order in None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf:
        agrees("norm", a, order)


@pytest.mark.parametrize(
    "arguments",
    [
        "keepdims=True",
        "axis=1",
        "ord=np.inf, axis=-1, keepdims=True",
        "ord=-2.5, axis=0",
        "ord='fro', axis=(0, 2)",
        "ord=1, axis=(2, 0), keepdims=True",
        "ord=2, axis=(0, 1)",
    ],
)
def test_norms_along_axes(arguments):
    Snippet(f"np.linalg.norm(a - 1, {arguments})", 1e-12).agrees(sample((3, 4, 5)))


@pytest.mark.parametrize("arguments", ["a, 3", "a[0], 'fro'", "a[None], 1", "a, axis=2"])
def test_bad_norms(arguments):
    Snippet(f"np.linalg.norm({arguments})").fails(ValueError, "norm|axis", sample((3, 4)))


def test_fakes_are_derived():
    a = positive_definite((20, 20), np.float32)
    for name in "inv det slogdet cholesky qr svd eigh pinv norm cov trace".split():
        assert jibe.check_fake(f"std::{name}", a) == []
    for name in "solve matmul kron".split():
        assert jibe.check_fake(f"std::{name}", a, a[0]) == []


def test_results_have_names_in_kernels():
    code = "np.linalg.svd(a).S + np.linalg.eigh(a).eigenvalues + np.linalg.qr(a).R[0]"
    Snippet(code, 1e-12).agrees(sample((3, 3)))

"""Products of vectors and matrices, against NumPy."""

import itertools

import numpy as np
import pytest
from shape_cases import DTYPES, Snippet, assert_same, layouts

import jibe

std = jibe.ops.std


def whole(shape, dtype=np.float64, seed=0):
    """Small whole numbers, whose products sum exactly in any order."""
    parts = np.random.default_rng(seed).integers(-9, 10, (2, *shape))
    kind = np.dtype(dtype).kind
    numbers = parts[0] + 1j * parts[1] if kind == "c" else parts[0] > 5 if kind == "b" else parts[0]
    return np.asarray(numbers).astype(dtype)


def agrees(name, *args, **kwargs):
    assert_same(getattr(std, name)(*args, **kwargs), getattr(np, name)(*args, **kwargs))


# From empty, through what loops do, to what BLAS does.
SIZES = [(0, 3, 2), (2, 0, 3), (3, 2, 0), (1, 1, 1), (3, 4, 5), (1, 70, 90), (90, 70, 1)]
SIZES += [(70, 1, 90), (1, 5000, 1), (37, 41, 67)]


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_type(dtype):
    for rows, inner, columns in SIZES:
        a, b = whole((rows, inner), dtype), whole((inner, columns), dtype, 1)
        vector = whole((inner,), dtype, 2)
        for pair in (a, b), (a, vector), (vector, vector):
            agrees("matmul", *pair)


@pytest.mark.parametrize("dtype", [np.float64, np.complex64, np.int32])
def test_every_layout(dtype):
    for rows, inner, columns in (3, 4, 5), (37, 81, 67):
        lefts, rights = (
            layouts(whole((rows, inner), dtype)),
            layouts(whole((inner, columns), dtype)),
        )
        vectors = layouts(whole((inner,), dtype))[1:]
        for pair in itertools.product(lefts + vectors, rights + vectors):
            agrees("matmul", *pair)


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_operands_that_blas_reads_in_place_or_by_tiles(dtype):
    a = whole((1100, 1200), dtype)
    spread, repeated = a[::-2, ::2], np.broadcast_to(a[0, :600], (600, 600))
    agrees("matmul", a[5:55, 7:77], a[:70, 100:190])
    agrees("matmul", a[5:75, 7:77].T, a[3:143:2, 100:190])
    agrees("matmul", spread, repeated[:, :520])
    agrees("matmul", spread, a[:600, 3])
    agrees("matmul", a[:600, :600], repeated[:, 0])
    for part in a[:70, :45], a[:45, :70].T, spread:
        agrees("matmul", part, part.T)
    agrees("matmul", a[:70, :45], a[:50, :45].T)


def test_mixed_types():
    for left, right in ("i1", "u1"), ("i4", "f4"), ("f4", "c16"), ("?", "f4"), ("u8", "i8"):
        agrees("dot", whole((30, 40), "i1").clip(0).astype(left), whole((40, 20), right))
        agrees("dot", whole((40,), "i1").clip(0).astype(left), whole((40,), right))


@pytest.mark.parametrize("size", [4, 40])
def test_nan_and_infinity_reach_the_product(size):
    a, b = whole((size, size)), whole((size, size), seed=1)
    a[1, 2], a[2, 0], b[2], b[0, 1] = np.nan, np.inf, 0, 0
    with np.errstate(invalid="ignore"):
        agrees("matmul", a, b)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((5, 2, 3), (5, 3, 4)),
        ((3, 20, 30), (1, 30, 40)),
        ((0, 2, 3), (1, 3, 4)),
        ((2, 1, 2, 3), (5, 3, 4)),
        ((5, 2, 3), (3, 4)),
        ((2, 3), (5, 3, 4)),
        ((3,), (5, 3, 4)),
        ((5, 2, 3), (3,)),
    ],
)
@pytest.mark.parametrize("name", ["matmul", "dot"])
def test_stacks(name, left, right):
    agrees(name, whole(left), whole(right, seed=1))


@pytest.mark.parametrize(
    "code",
    [
        "(a + 1) @ (b * 2).T.T - 1",
        "a.dot(b).dot(b.T)",
        "a @= b @ b.T; a",
        "np.matmul(a, b @ b.T, out=a)",
        "np.dot(a[0], a[1]) + np.dot(2, a)",
        "np.dot([1, 2, 3, 4], b)",
        "np.vdot(a * 1j, a + 1j)",
        "np.outer(a, b[::-1, 0])",
        "np.kron(a, b.T)",
        "np.kron(a[0], b)",
        "np.kron(a[:0], b)",
        "np.kron(a[0], b[0] > 0)",
        "np.kron(a[None], 2.0)",
        "np.tensordot(a, b, 1)",
        "np.tensordot(a, b, 0)",
        "np.tensordot(a, a)",
        "np.tensordot(a[None], b[:, :3], ([2, 1], [0, 1]))",
        "np.trace(a), a.trace(1), np.trace(a, -5)",
        "np.trace(a.astype(np.int8))",
        "np.trace(b.reshape(2, 2, 5), 0, 1, 2)",
    ],
)
def test_in_kernels(code):
    Snippet(code).agrees(whole((3, 4)), whole((4, 5), seed=1))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("a @ a", "4 columns meet 3 rows"),
        ("a[0] @ a[:, 0]", "not aligned"),
        ("np.dot(a[0, :1], a[0])", "not aligned"),
        ("a[:, None] @ a.T[None].repeat(2, 0)", "broadcast"),
        ("np.matmul(a, 2)", "at least one dimension"),
        ("np.matmul(a[:1], a.T[:, :1], out=a)", "shape of the product"),
        ("np.tensordot(a, a.T)", "not aligned"),
        ("np.trace(a[0])", "dimension"),
        ("np.cov(a[None])", "dimensions"),
    ],
)
def test_errors(code, cause):
    Snippet(code).fails(ValueError, cause, whole((3, 4)))


@pytest.mark.parametrize("dtype", [np.int16, np.float32, np.complex128])
def test_covariance(dtype):
    a, b = whole((5, 200), dtype), whole((200,), dtype, 1)
    for code in (
        "np.cov(a)",
        "np.cov(a.T, rowvar=False, ddof=3)",
        "np.cov(b)",
        "np.cov(b, a[0], bias=1)",
    ):
        Snippet(code, 1e-12).agrees(a, b)


def test_a_long_dot_product_stays_accurate():
    a = np.broadcast_to(np.float32(0.1), 2**25)
    assert std.dot(a, np.broadcast_to(np.float32(1), 2**25)) == pytest.approx(3355443.25, 1e-6)


def test_blas_is_loaded_by_the_first_large_product(run_script):
    run_script("""
        import numpy as np
        import jibe

        def is_loaded():
            return "/libopenblas" in open("/proc/self/maps").read()

        loaded_by_numpy = is_loaded()
        jibe.ops.std.matmul(np.ones((8, 8)), np.ones((8, 8)))
        jibe.ops.std.matmul(np.ones((99, 99), int), np.ones((99, 99), int))
        assert is_loaded() == loaded_by_numpy
        jibe.ops.std.matmul(np.ones((99, 99)), np.ones((99, 99)))
        assert is_loaded()
    """)


@pytest.mark.parametrize("density", [0.0, 0.03, 0.3, 1.0])
def test_boolean_products_that_stop_early(density):
    random = np.random.default_rng(0)
    a, b = random.random((9, 700)) < density, random.random((700, 70)) < density
    for left in (a, np.asfortranarray(a), a[0]):
        for right in (b, np.asfortranarray(b), b[:, 0]):
            np.testing.assert_array_equal(jibe.ops.std.matmul(left, right), left @ right)

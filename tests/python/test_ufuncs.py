"""Kernels as ufuncs and generalized ufuncs, and stencils. NumPy's own are the reference."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import jibe

A = np.arange(1, 13).reshape(3, 4)


def same(found, expected):
    assert type(found) is type(expected)
    assert_array_equal(found, expected, strict=True)


def difference(a, b):
    return a - b


@pytest.fixture(scope="module", params=["lazy", "declared", "parallel"])
def subtract(request):
    signatures = ["int64(int64, int64)", "float32(float32, float32)", "f8(f8, f8)"]
    options = {"target": "parallel"} if request.param == "parallel" else {}
    return jibe.vectorize(None if request.param == "lazy" else signatures, **options)(difference)


def at(f):
    a = np.zeros(3)
    f.at(a, [0, 0, 2], np.ones(3))
    return a


@pytest.mark.parametrize(
    "use",
    [
        lambda f: f([1, 2], [[3], [4]]),
        lambda f: f(A, A[0], out=np.zeros((3, 4), int), where=A > 5),
        lambda f: f(A, 2, out=(np.empty((3, 4)),)),
        lambda f: f(A, A.T.copy().T, dtype=np.float64),
        lambda f: f(A.astype(np.float32), 0.5, order="F"),
        lambda f: f(A * 0.5, 1.0, out=np.empty((3, 4), int), casting="unsafe"),
        lambda f: f(np.ma.array(A, mask=A > 9), A),
        lambda f: f.reduce(np.arange(100_000)),
        lambda f: f.reduce(A, 1, keepdims=True),
        lambda f: f.reduce(A, axis=0, initial=3),
        lambda f: f.accumulate(np.arange(100_000)),
        lambda f: f.accumulate(A, axis=1),
        lambda f: f.reduceat(A[0], [0, 2]),
        lambda f: f.outer(A[0], A[1]),
        at,
    ],
)
def test_a_ufunc_gives_what_numpys_does(subtract, use):
    same(use(subtract), use(np.subtract))


def test_identity_and_attributes(subtract):
    add = jibe.vectorize(["float64(float64, float64)"], identity=0)(lambda a, b: a + b)
    assert (add.nin, add.nout, add.identity, add.types) == (2, 1, 0, ["dd->d"])
    assert add.reduce(np.empty(0)) == 0 and add.reduce(A, axis=None) == 78
    with pytest.raises(ValueError, match="no identity"):
        subtract.reduce(np.empty(0))
    with pytest.raises(TypeError, match="same_kind"):
        add(A, A, out=A.copy(), where=True)


def test_an_override_gets_the_ufunc_itself(subtract):
    class Labelled:
        def __array_ufunc__(self, ufunc, method, *inputs, **options):
            plain = [A if each is self else each for each in inputs]
            return ufunc, getattr(ufunc, method)(*plain, **options)

    class Refusing:
        __array_ufunc__ = None

    ufunc, result = subtract(1, Labelled())
    assert ufunc is subtract
    same(result, 1 - A)
    same(subtract.reduce(Labelled(), 1)[1], np.subtract.reduce(A, 1))
    with pytest.raises(TypeError, match="does not support ufuncs"):
        subtract(A, Refusing())


def test_errors_scopes_and_modes_reach_through_numpy():
    def gain(x):
        if x < 0:
            raise ValueError("negative")
        return x

    jibe.register_overload(gain, lambda x: x * 10, "custom_cpu")
    ufunc = jibe.vectorize(lambda x: gain(x))
    with pytest.raises(ValueError, match="negative"):
        ufunc([1] * 1000 + [-1])
    with jibe.switch_target("custom_cpu"):
        assert ufunc([1, 2]).tolist() == [10, 20]
    seen = []

    class Watch(jibe.Mode):
        def dispatch(self, op, args, kwargs):
            seen.append(op.name)
            return op(*args, **kwargs)

    with jibe.enable_mode(Watch()):
        assert ufunc([1, 2]).tolist() == [1, 2]
    assert seen == [ufunc.name]


def test_the_result_type_follows_an_overload():
    def halve(x):
        return x // 2

    ufunc = jibe.vectorize(lambda x: halve(x))
    same(ufunc([3]), np.array([1]))
    with jibe.register_overload(halve, lambda x: x / 2, "cpu"):
        same(ufunc([3]), np.array([1.5]))


def test_a_ufuncs_methods_in_a_kernel(subtract):
    def use(f, a):
        return f.reduce(a, 1), f.accumulate(a), f.outer(a[0], a[1])

    for found, expected in zip(jibe.jit(use)(subtract, A), use(np.subtract, A), strict=True):
        same(found, expected)


def dot(a, b, scale, out):
    out[0] = 0
    for i in range(len(a)):
        out[0] += a[i] * b[i] * scale


@pytest.fixture(scope="module", params=["cpu", "parallel"])
def inner(request):
    signatures = [f"void({t}[:], {t}[:], {t}, {t}[:])" for t in ("int64", "float64")]
    return jibe.guvectorize(signatures, "(n),(n),()->()", target=request.param)(dot)


def test_a_generalized_ufunc(inner):
    same(inner(A, A[0], 2), np.vecdot(A, A[0]) * 2)
    same(inner([1, 2], [3, 4], 0.5), np.float64(5.5))
    same(inner(A, A, 1, axis=0), np.vecdot(A, A, axis=0))
    same(inner(A, A.T, 1, axes=[0, 1, (), ()]), np.vecdot(A, A, axis=0))
    large = np.arange(400_000.0).reshape(-1, 4)
    same(inner(large, large, 1), np.vecdot(large, large))
    assert inner.signature == "(n),(n),()->()"
    with pytest.raises(ValueError, match="mismatch in its core dimension"):
        inner(A, A.T, 1)


def test_a_generalized_ufunc_in_a_kernel(inner):
    @jibe.jit
    def use(a, b):
        out = np.empty((2, 3))
        inner(a, b, np.array([[1], [2]]), out)
        return inner(a, b, 1), inner(b, b, 0.5), out

    found, expected = use(A, A[0]), np.vecdot(A, A[0])
    same(found[0], expected)
    same(found[1], np.float64(15))
    same(found[2], expected * np.array([[1.0], [2.0]]))
    with pytest.raises(ValueError, match="mismatch in its core dimension n"):
        use(A, A[0, :3])
    assert inner(jibe.FakeArray((5, 4), np.float64), jibe.FakeArray((4,), np.float64), 1).shape == (
        5,
    )


def test_outputs_may_give_the_types():
    @jibe.guvectorize("(n)->(n),()")
    def scan(a, sums, last):
        sums[:] = np.cumsum(a)
        last[0] = sums[-1]

    sums, last = scan(A, np.empty((3, 4), np.float32), np.empty(3, int))
    same(sums, np.cumsum(A, 1, np.float32))
    same(last, A.sum(1))
    with pytest.raises(TypeError, match="needs its outputs"):
        scan(A)


def test_inputs_are_written_only_if_that_is_declared():
    def clear(a, out):
        out[0] = a[0]
        a[0] = 0

    a = np.ones(2, np.float32)
    with pytest.raises(ValueError, match="read-only"):
        jibe.guvectorize("void(f8[:], f8[:])", "(n)->()")(clear)(a)
    assert jibe.guvectorize("void(f8[:], f8[:])", "(n)->()", writable_args=["a"])(clear)(a) == 1
    assert a.tolist() == [0, 1]


def test_pickling(subtract, inner):
    same(pickle.loads(pickle.dumps(subtract)).reduce(A), np.subtract.reduce(A))
    same(pickle.loads(pickle.dumps(inner))(A, A, 1), np.vecdot(A, A))
    same(pickle.loads(pickle.dumps(jibe.stencil(laplace)))(A), jibe.stencil(laplace)(A))


def laplace(a):
    return 0.25 * (a[-1, 0] + a[1, 0] + a[0, -1] + a[0, 1])


@pytest.mark.parametrize("parallel", [False, True])
def test_a_stencil(parallel):
    a = np.random.default_rng(0).random((40, 50))
    expected = np.full(a.shape, -1.0)
    expected[1:-1, 1:-1] = 0.25 * (a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:])
    smooth = jibe.stencil(cval=-1, parallel=parallel)(laplace)
    same(smooth(a), expected)
    same(jibe.jit(lambda a: smooth(a + 0))(a), expected)
    same(smooth(a[:1]), np.full((1, 50), -1.0))
    assert "vectorised" in smooth.explain(a)

    out = np.full(a.shape, -1.0)
    assert jibe.stencil(laplace)(a, out=out) is out
    same(out, expected)


def test_a_stencils_options():
    @jibe.stencil(neighborhood=[(-2, 0)], standard_indexing=["weights"])
    def trailing(a, weights, shift):
        return np.sum(a[-2:1] * weights) + a[shift]

    a = np.arange(5)
    same(trailing(a, np.array([1, 10, 100]), 0), np.array([0, 0, 212, 324, 436]))
    with pytest.raises(IndexError):
        trailing(a, np.ones(3), -3)
    with pytest.raises(ValueError, match="needs the option `neighborhood`"):
        jibe.stencil(lambda a, i: a[i])(a, 1)
    with pytest.raises(ValueError, match="`b` is smaller than `a`"):
        jibe.stencil(lambda a, b: a[0] + b[1])(a, a[:3])

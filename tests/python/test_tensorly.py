"""The back-end operators, and the real TensorLy running on them."""

import collections
import runpy
from pathlib import Path

import numpy as np
import pytest
import tensorly as tl
from shape_cases import assert_same, sample
from tensorly.decomposition import non_negative_parafac, parafac, tensor_train, tucker

import jibe

std = jibe.ops.std


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(Path(__file__).parents[2] / "examples/tensorly_backend.py")


class Count(jibe.Mode):
    def __init__(self):
        super().__init__()
        self.calls = collections.Counter()

    def dispatch(self, op, args, kwargs):
        self.calls[op.name.removeprefix("std::")] += 1
        return op(*args, **kwargs)


def noisy_low_rank():
    generator = np.random.default_rng(3)
    factors = [generator.random((length, 3)) for length in (12, 14, 16)]
    return np.einsum("ir,jr,kr->ijk", *factors) + 0.01 * generator.random((12, 14, 16))


def cp(data):
    weights, factors = parafac(data, 3, n_iter_max=20, tol=1e-15, normalize_factors=True)
    return weights, *factors


def non_negative_cp(data):
    start = np.random.RandomState(5)
    return non_negative_parafac(data, 3, n_iter_max=10, init="random", random_state=start).factors


def tucker_parts(data):
    core, factors = tucker(data, [3, 3, 3], n_iter_max=5, tol=0)
    return core, *factors


def train(data):
    return tensor_train(data, [1, 3, 3, 1]).factors


@pytest.mark.parametrize(
    ("decompose", "used"),
    [
        (cp, {"solve", "svd", "dot", "multiply", "sqrt"}),
        (non_negative_cp, {"dot", "clip", "multiply", "divide"}),
        (tucker_parts, {"svd", "dot", "moveaxis"}),
        (train, {"svd", "multiply"}),
    ],
)
def test_decompositions_match_the_numpy_back_end(example, decompose, used):
    expected = decompose(noisy_low_rank())
    with tl.backend_context("jibe"), Count() as count:
        actual = decompose(tl.tensor(noisy_low_rank()))
    assert all(isinstance(part, example["Tensor"]) for part in actual)
    assert_same([np.asarray(part) for part in actual], expected, 1e-7)
    assert used <= set(count.calls)


def test_the_example_recovers_its_tensor(example, capsys):
    with tl.backend_context("numpy"):
        example["main"]()
    errors = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert len(errors) == 2 and max(errors) < 1e-2


def test_back_end_updates_by_any_index(example):
    expected = np.zeros((3, 4, 2))
    with tl.backend_context("jibe"):
        actual = tl.zeros((3, 4, 2))
        for number, key in enumerate([np.s_[1:, ::2], np.s_[..., 1], np.s_[[0, 2], 3], 1]):
            actual = tl.index_update(actual, key, number + 1)
            expected[key] = number + 1
        assert_same(tl.to_numpy(actual), expected)


def test_a_tensor_obeys_or_refuses_each_keyword(example):
    tensor = np.array([[100, 100], [1, 2]], np.int8).view(example["Tensor"])
    out = np.zeros(2, np.int64)
    tensor.sum(axis=1, out=out)
    assert list(out) == [200, 3]
    assert tensor.max(initial=120) == 120
    assert tensor.sum(dtype=np.float32).dtype == np.float32
    assert [list(part) for part in divmod(tensor[1], 2)] == [[0, 1], [1, 0]]
    with pytest.raises(jibe.TypingError, match="where"):
        tensor.sum(where=np.array([True, False]))


def test_making_and_describing():
    a = std.tensor(((1, 2), (3, 4)), np.float32)
    assert_same(a, np.float32([[1, 2], [3, 4]]))
    assert std.is_tensor(a) and not std.is_tensor(1.0) and not std.is_tensor((a,))
    assert std.zeros(2, std.context(a)).dtype == np.float32
    for copy in std.tensor(a), std.to_numpy(a):
        assert_same(copy, a)
        assert not np.shares_memory(copy, a)
    for dtype in np.float32, np.float64, np.complex64:
        assert_same(std.eps(dtype), np.finfo(dtype).eps)


def test_index_and_update():
    a = sample((4, 5))
    assert_same(std.index(a, ((1, None), (None, None, -2))), a[1:, ::-2])
    assert_same(std.index(a, a > 0), a[a > 0])
    assert np.shares_memory(std.index_update(a, (2, (1, 3)), 7), a)
    assert list(a[2] == 7) == [False, True, True, False, False]
    with pytest.raises(IndexError):
        std.index_update(a, (4, 0), 1)


def test_khatri_rao():
    matrices = [sample((rows, 3), seed=rows) for rows in (2, 4, 5)]
    weights, mask = sample(3), sample((2, 4, 5), bool)
    expected = np.einsum("ir,jr,kr->ijkr", *matrices).reshape(-1, 3)
    assert_same(std.kr(tuple(matrices)), expected, 1e-13)
    assert_same(
        std.kr(tuple(matrices), weights, mask), expected * weights * mask.reshape(-1, 1), 1e-13
    )
    assert_same(std.kr((matrices[0],)), matrices[0])
    with pytest.raises(ValueError, match="same number of columns"):
        std.kr((matrices[0], sample((2, 1))))


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_truncated_decompositions(dtype):
    tolerance = 1000 * np.finfo(dtype).eps
    for rows, columns in (60, 25), (25, 60):
        a = sample((rows, 4), dtype) @ sample((4, columns), dtype, 1) / 1e4
        for left, values, right in std.partial_svd(a, 4), std.randomized_svd(a, 4, random_state=1):
            assert_same(values, np.linalg.svd(a)[1][:4], tolerance)
            assert_same(left * values @ right, a, tolerance)
        basis = std.randomized_range_finder(a, 6, random_state=2)
        assert_same(basis.conj().T @ basis, np.eye(6, dtype=dtype), tolerance)
        assert_same(basis @ (basis.conj().T @ a), a, tolerance)
        assert_same(basis, std.randomized_range_finder(a, 6, random_state=2))
    assert [part.shape for part in std.partial_svd(a, 30)] == [(25, 25), (25,), (30, 60)]
    with pytest.raises(ValueError, match="negative"):
        std.partial_svd(a, -1)

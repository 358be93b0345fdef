"""Sparse linear algebra."""

import numpy as np
from numba import prange

from ..case import LazyModule, expression, fitting, like_first, loop, torch, vectors

scipy_sparse = LazyModule("scipy.sparse")


def csr_inputs(rng, n):
    """Rows of 4 to 20 entries, at ascending columns scattered over the whole row."""
    lengths = rng.integers(4, 21, n)
    starts = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
    place = np.arange(starts[-1]) - np.repeat(starts[:-1], lengths)
    spacing = np.repeat(n // lengths, lengths)
    columns = (place * spacing + rng.random(len(place)) * spacing).astype(np.int32)
    return rng.random(n), starts, columns, rng.random(len(columns))


def as_sparse_matrix(peer, x, starts, columns, values):
    shape = len(x), len(x)
    if peer == "torch":
        return torch.sparse_csr_tensor(starts, columns, values, shape), x
    return scipy_sparse.csr_array((values, columns, starts), shape), x


@loop(
    fitting(12 * 12 + 20),
    csr_inputs,
    out=like_first,
    adapt=as_sparse_matrix,
    numpy=lambda matrix, x: matrix @ x,
    torch=lambda matrix, x: matrix @ x,
)
def csr_matvec(x, starts, columns, values, out):
    for row in prange(len(out)):
        total = 0.0
        for k in range(starts[row], starts[row + 1]):
            total += values[k] * x[columns[k]]
        out[row] = total


@expression(fitting(40), vectors(5))
def banded_residual(lower, diagonal, upper, x, b):
    residual = b[1:-1] - (lower[1:-1] * x[:-2] + diagonal[1:-1] * x[1:-1] + upper[1:-1] * x[2:])
    return np.sqrt(np.sum(residual * residual))

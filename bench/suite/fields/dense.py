"""Dense linear algebra."""

import numpy as np
from numba import prange

from ..case import LIKE_NUMPY, expression, fitting, grids, like_first, loop, torch, vectors


@loop(
    fitting(24),
    vectors(2),
    out=like_first,
    numpy=lambda x, y: 3.0 * x + y,
    torch=lambda x, y: torch.add(y, x, alpha=3.0),
    jax=LIKE_NUMPY,
)
def axpy(x, y, out):
    for i in prange(len(x)):
        out[i] = 3.0 * x[i] + y[i]


@loop(fitting(16), vectors(2), numpy=lambda x, y: np.dot(x, y), torch=LIKE_NUMPY, jax=LIKE_NUMPY)
def dot(x, y):
    total = 0.0
    for i in prange(len(x)):
        total += x[i] * y[i]
    return total


@loop(
    (32, 144, 600),
    grids(2),
    out=like_first,
    numpy=lambda a, b: a @ b,
    torch=LIKE_NUMPY,
    jax=LIKE_NUMPY,
    compute_bound=True,
)
def matmul(a, b, out):
    for i in prange(a.shape[0]):
        out[i, :] = 0.0
        for k in range(a.shape[1]):
            for j in range(b.shape[1]):
                out[i, j] += a[i, k] * b[k, j]


@expression(fitting(8, 2), lambda rng, n: (rng.random((n, n)), rng.random(n)))
def power_iteration(matrix, vector):
    for _ in range(4):
        product = matrix @ vector
        vector = product / np.sqrt(product @ product)
    return vector

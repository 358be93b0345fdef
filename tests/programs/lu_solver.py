"""Gaussian elimination with row pivoting."""

import numpy as np

from jibe import njit


@njit
def factorise(a):
    lu = a.astype(np.float64)
    n = lu.shape[0]
    rows = np.arange(n)
    for k in range(n - 1):
        pivot = k + np.argmax(np.abs(lu[k:, k]))
        if lu[pivot, k] == 0:
            raise ValueError("the matrix is singular")
        lu[[k, pivot]] = lu[[pivot, k]]
        rows[k], rows[pivot] = rows[pivot], rows[k]
        lu[k + 1 :, k] /= lu[k, k]
        lu[k + 1 :, k + 1 :] -= np.outer(lu[k + 1 :, k], lu[k, k + 1 :])
    return np.tril(lu, -1) + np.eye(n), np.triu(lu), rows


@njit
def solve(a, b):
    lower, upper, rows = factorise(a)
    x = b[rows]
    for i in range(len(x)):
        x[i] -= np.dot(lower[i, :i], x[:i])
    for i in reversed(range(len(x))):
        x[i] = (x[i] - upper[i, i + 1 :] @ x[i + 1 :]) / upper[i, i]
    return x, np.allclose(lower @ upper, a[rows])


def main(rng):
    return solve(rng.integers(-99, 99, (17, 17)), rng.random(17))

"""A sparse system, assembled in compressed rows and solved by conjugate gradients."""

import numpy as np

from jibe import njit, prange


@njit
def compress_rows(rows, columns, values, n):
    order = np.argsort(rows, kind="mergesort")
    starts = np.zeros(n + 1, np.int32)
    starts[1:] = np.cumsum(np.bincount(rows, minlength=n))
    return values[order], columns[order].astype(np.int32), starts


@njit(parallel=True)
def multiply(values, columns, starts, x):
    y = np.zeros(len(starts) - 1, x.dtype)
    for i in prange(len(y)):
        for k in range(starts[i], starts[i + 1]):
            y[i] += values[k] * x[columns[k]]
    return y


@njit
def solve(matrix, b, x=None):
    if x is None:
        x = np.zeros_like(b)
    residual = b - multiply(*matrix, x)
    direction = residual.copy()
    error = residual.dot(residual)
    while error > 1e-26:
        image = multiply(*matrix, direction)
        alpha = error / np.dot(direction, image)
        x += alpha * direction
        residual -= alpha * image
        error, previous = residual.dot(residual), error
        direction = residual + error / previous * direction
    return x


def main(rng):
    half = rng.random((40, 40)) * (rng.random((40, 40)) < 0.1)
    dense = half + half.T + 8 * np.eye(40)
    matrix = compress_rows(*np.nonzero(dense), dense[dense != 0], 40)
    return matrix, solve(matrix, rng.random(40)), solve(matrix, np.ones(40), rng.random(40))

"""The eigenvalues of a symmetric matrix, by plane rotations."""

import math

import numpy as np

from jibe import njit


@njit
def eigenvalues(matrix):
    a = np.array(matrix)
    n = len(a)
    for _ in range(8):
        for i in range(n - 1):
            for j in range(i + 1, n):
                if abs(a[i, j]) < 1e-15:
                    continue
                angle = 0.5 * math.atan2(2 * a[i, j], a[j, j] - a[i, i])
                c, s = math.cos(angle), math.sin(angle)
                for k in range(n):
                    a[k, i], a[k, j] = c * a[k, i] - s * a[k, j], s * a[k, i] + c * a[k, j]
                a[i], a[j] = c * a[i] - s * a[j], s * a[i] + c * a[j]
    return np.sort(np.diag(a))[::-1]


def main(rng):
    matrix = rng.random((11, 11))
    return eigenvalues(matrix + matrix.T)

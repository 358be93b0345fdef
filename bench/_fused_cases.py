"""Array expressions that Jibe and Numba both compile. Parameters name their inputs."""

import numpy as np


def polynomial(x, y):
    return 2.5 * x * x - 3 * x * y + y / 4 + 1


def squared_error(x, y):
    gap = x - y
    return np.mean(gap * gap)


def gelu(x32):
    inner = np.float32(0.7978846) * (x32 + np.float32(0.044715) * x32**3)
    return np.float32(0.5) * x32 * (np.float32(1) + np.tanh(inner))


def cross_entropy(x, y):
    return -np.sum(y * np.log(x) + (1 - y) * np.log(1 - x))


def leaky_step(x, y):
    return np.where(x > y, x - y, 0.01 * (x - y))


def largest_change(x):
    return np.max(np.abs(x[1:] - x[:-1]))


def laplacian(m):
    return m[:-2, 1:-1] + m[2:, 1:-1] + m[1:-1, :-2] + m[1:-1, 2:] - 4 * m[1:-1, 1:-1]


def row_distances(m, row):
    return np.sqrt(np.sum((m - row) ** 2, axis=1))


def standardise(x):
    return (x - x.mean()) / x.std()


def inside_circle(x, y):
    return np.sum(x * x + y * y < 1)


FUNCTIONS = [
    polynomial,
    squared_error,
    gelu,
    cross_entropy,
    leaky_step,
    largest_change,
    laplacian,
    row_distances,
    standardise,
    inside_circle,
]

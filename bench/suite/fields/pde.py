"""Solvers for partial differential equations."""

import numpy as np
from numba import prange

from ..case import LIKE_NUMPY, expression, fitting, grids, interior, like_first, loop, vectors


def jacobi_by_slices(u):
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


@loop(
    fitting(16, 2), grids(1), out=interior, numpy=jacobi_by_slices, torch=LIKE_NUMPY, jax=LIKE_NUMPY
)
def jacobi(u, out):
    for i in prange(1, u.shape[0] - 1):
        for j in range(1, u.shape[1] - 1):
            out[i - 1, j - 1] = 0.2 * (
                u[i, j] + u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]
            )


@loop(fitting(24, 2), grids(2), out=like_first)
def implicit_diffusion(u, diffusivity, out):
    """Solves a tridiagonal system along each row."""
    n = u.shape[1]
    for row in prange(u.shape[0]):
        upper = np.empty(n)
        pivot = 1.0 + 2.0 * diffusivity[row, 0]
        upper[0] = -diffusivity[row, 0] / pivot
        out[row, 0] = u[row, 0] / pivot
        for j in range(1, n):
            rate = diffusivity[row, j]
            pivot = 1.0 + 2.0 * rate + rate * upper[j - 1]
            upper[j] = -rate / pivot
            out[row, j] = (u[row, j] + rate * out[row, j - 1]) / pivot
        for j in range(n - 2, -1, -1):
            out[row, j] -= upper[j] * out[row, j + 1]


@expression(fitting(16, 3), grids(1, rank=3))
def heat_3d(u):
    centre = u[1:-1, 1:-1, 1:-1]
    return centre + 0.125 * (
        (u[2:, 1:-1, 1:-1] - 2.0 * centre + u[:-2, 1:-1, 1:-1])
        + (u[1:-1, 2:, 1:-1] - 2.0 * centre + u[1:-1, :-2, 1:-1])
        + (u[1:-1, 1:-1, 2:] - 2.0 * centre + u[1:-1, 1:-1, :-2])
    )


@expression(fitting(32, 2), grids(3))
def wave_2d(u, previous, speed):
    laplacian = u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4.0 * u[1:-1, 1:-1]
    return 2.0 * u[1:-1, 1:-1] - previous[1:-1, 1:-1] + speed[1:-1, 1:-1] ** 2 * laplacian


@expression(fitting(16), vectors(1), fastmath=False)
def burgers(u):
    left, right = u[:-1], u[1:]
    speed = np.maximum(np.abs(left), np.abs(right))
    flux = 0.25 * (left**2 + right**2) - 0.5 * speed * (right - left)
    return u[1:-1] - 0.1 * (flux[1:] - flux[:-1])

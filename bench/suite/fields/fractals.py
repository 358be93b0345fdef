"""Fractals."""

import numpy as np
from numba import prange

from ..case import expression, loop

MAX_STEPS = 200


@loop(
    (54, 256, 700),
    lambda rng, n: (np.linspace(-2.0, 1.0, n), np.linspace(-1.5, 1.5, n)),
    out=lambda xs, ys: np.empty((len(ys), len(xs)), np.int64),
    compute_bound=True,
    stray_share=0.002,
)
def mandelbrot(xs, ys, out):
    for i in prange(len(ys)):
        for j in range(len(xs)):
            real = imaginary = 0.0
            steps = 0
            while steps < MAX_STEPS and real * real + imaginary * imaginary < 4.0:
                real, imaginary = (
                    real * real - imaginary * imaginary + xs[j],
                    2.0 * real * imaginary + ys[i],
                )
                steps += 1
            out[i, j] = steps


def complex_plane(rng, n):
    axis = np.linspace(-1.5, 1.5, n)
    return [axis + 1j * axis[:, None]]


@expression((26, 126, 600), complex_plane, stray_share=0.002)
def newton_fractal(z):
    for _ in range(8):
        square = z * z
        z = z - (square * z - 1.0) / (3.0 * square)
    return z

"""Escape times of the Mandelbrot set, by pixel and by mask."""

import numpy as np

from jibe import njit, prange


@njit
def escape_time(c, limit):
    z = 0j
    for i in range(limit):
        z = z * z + c
        if z.real * z.real + z.imag * z.imag > 4:
            return i
    return limit


@njit(parallel=True)
def by_pixel(xs, ys, limit):
    image = np.zeros((ys.size, xs.size), dtype=np.uint8)
    for row in prange(ys.size):
        for column in prange(xs.size):
            image[row, column] = escape_time(complex(xs[column], ys[row]), limit)
    return image


@njit
def by_mask(xs, ys, limit):
    c = xs + 1j * ys[:, None]
    z, times = np.zeros_like(c), np.zeros(c.shape, int)
    alive = np.full(c.shape, True)
    for _ in range(limit):
        z[alive] = z[alive] ** 2 + c[alive]
        alive &= np.abs(z) <= 2
        times[alive] += 1
    return times


def main(rng):
    xs, ys = np.linspace(-1.99, 0.6, 37), np.linspace(-1.1, 1.2, 22)
    return by_pixel(xs, ys, 30), by_mask(xs, ys, 30)

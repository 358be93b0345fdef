"""A recursive V-cycle for Poisson's equation on a line."""

import numpy as np

from jibe import njit


@njit
def smooth(u, f, h):
    for _ in range(2):
        u[1:-1:2] = 0.5 * (u[:-2:2] + u[2::2] + h * h * f[1:-1:2])
        u[2:-1:2] = 0.5 * (u[1:-2:2] + u[3::2] + h * h * f[2:-1:2])


@njit
def v_cycle(u, f, h):
    smooth(u, f, h)
    if len(u) <= 3:
        return u
    residual = np.zeros_like(u)
    residual[1:-1] = f[1:-1] + np.diff(u, 2) / h**2
    coarse = np.convolve(residual, np.array([0.25, 0.5, 0.25]), "same")[::2]
    error = v_cycle(np.zeros(coarse.size), coarse, 2 * h)
    u += np.interp(np.arange(u.size), np.arange(0, u.size, 2), error)
    smooth(u, f, h)
    return u


def main(rng):
    return v_cycle(np.zeros(129), rng.random(129), 1 / 128)

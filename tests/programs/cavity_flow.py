"""Lid-driven flow in a square cavity, with a pressure Poisson equation."""

import numpy as np

from jibe import njit


@njit
def ddx(f, h):
    return (f[1:-1, 2:] - f[1:-1, :-2]) / (2 * h)


@njit
def ddy(f, h):
    return (f[2:, 1:-1] - f[:-2, 1:-1]) / (2 * h)


@njit
def neighbours(f):
    return f[1:-1, 2:] + f[1:-1, :-2] + f[2:, 1:-1] + f[:-2, 1:-1]


@njit
def cavity(n, steps, dt, viscosity):
    h = 1.0 / (n - 1)
    u, v, pressure = np.zeros((n, n)), np.zeros((n, n)), np.zeros((n, n))
    inner = (slice(1, -1), slice(1, -1))
    for _ in range(steps):
        source = (ddx(u, h) + ddy(v, h)) / dt - ddx(u, h) ** 2 - 2 * ddy(u, h) * ddx(v, h)
        for _ in range(20):
            pressure[inner] = (neighbours(pressure) - h * h * source) / 4
            pressure[:, -1] = pressure[:, -2]
            pressure[:, 0] = pressure[:, 1]
            pressure[0, :] = pressure[1, :]
            pressure[-1, :] = 0
        du = viscosity * (neighbours(u) - 4 * u[inner]) / h**2 - ddx(pressure, h)
        dv = viscosity * (neighbours(v) - 4 * v[inner]) / h**2 - ddy(pressure, h)
        du -= u[inner] * ddx(u, h) + v[inner] * ddy(u, h)
        dv -= u[inner] * ddx(v, h) + v[inner] * ddy(v, h)
        u[inner] += dt * du
        v[inner] += dt * dv
        u[-1, :] = 1
    return u, v, pressure


def main(rng):
    return cavity(17, 30, 0.001, 0.1)

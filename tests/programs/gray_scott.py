"""Reaction and diffusion on a torus."""

import numpy as np

from jibe import njit

FEED, KILL = 0.04, 0.06


@njit
def laplacian(z):
    return np.roll(z, 1, 0) + np.roll(z, -1, 0) + np.roll(z, 1, 1) + np.roll(z, -1, 1) - 4 * z


@njit
def simulate(n, steps):
    x, y = np.meshgrid(np.linspace(-1, 1, n), np.linspace(-1, 1, n))
    u, v = np.ones((n, n)), np.zeros((n, n))
    spot = x**2 + y**2 < 0.1
    u[spot], v[spot] = 0.5, 0.25
    for _ in range(steps):
        reaction = u * v * v
        u += 0.16 * laplacian(u) - reaction + FEED * (1 - u)
        v += 0.08 * laplacian(v) + reaction - (FEED + KILL) * v
    return u, v


def main(rng):
    return simulate(24, 60)

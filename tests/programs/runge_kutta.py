"""The Lorenz system under a solver that takes its equations as an argument."""

from collections import namedtuple

import numpy as np

from jibe import njit

Lorenz = namedtuple("Lorenz", "sigma rho beta")


@njit
def lorenz(t, state, constants):
    x, y, z = state
    sigma, rho, beta = constants
    return np.array([sigma * (y - x), x * (rho - z) - y, x * y - beta * z])


@njit
def integrate(f, start, times, *args):
    path = np.zeros((len(times),) + start.shape)
    path[0] = start
    for i, (t, h) in enumerate(zip(times[:-1], np.diff(times), strict=True)):
        k1 = f(t, path[i], *args)
        k2 = f(t + h / 2, path[i] + h / 2 * k1, *args)
        k3 = f(t + h / 2, path[i] + h / 2 * k2, *args)
        k4 = f(t + h, path[i] + h * k3, *args)
        path[i + 1] = path[i] + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    return path


def main(rng):
    return integrate(lorenz, rng.random(3), np.linspace(0, 2, 200), Lorenz(10, 28.0, 8 / 3))

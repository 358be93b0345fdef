"""Heat spreading through a plate with fixed edges, by Jacobi sweeps."""

import numpy as np

from jibe import njit


@njit
def solve(u, tolerance=1e-4, max_sweeps=400):
    u = u.copy()
    for sweep in range(max_sweeps):  # noqa: B007
        old = u.copy()
        u[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
        if np.abs(u - old).max() < tolerance:
            break
    return u, sweep


def main(rng):
    plate = np.zeros((19, 23))
    plate[0] = rng.random(23)
    return solve(plate), solve(plate.T, max_sweeps=20)

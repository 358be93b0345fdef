"""An acoustic wave in a box, in single precision."""

import math

import numpy as np

from jibe import njit, prange


@njit(parallel=True, fastmath=True)
def step(before, now, after, speed):
    nz, ny, nx = now.shape
    for k in prange(1, nz - 1):
        for j in range(1, ny - 1):
            for i in range(1, nx - 1):
                around = now[k - 1, j, i] + now[k + 1, j, i] + now[k, j - 1, i] + now[k, j + 1, i]
                around += now[k, j, i - 1] + now[k, j, i + 1] - 6 * now[k, j, i]
                after[k, j, i] = 2 * now[k, j, i] - before[k, j, i] + speed[k, j, i] * around


@njit
def propagate(speed, steps):
    before, now, after = np.zeros_like(speed), np.zeros_like(speed), np.zeros_like(speed)
    recorded = np.empty(steps, speed.dtype)
    for t in range(steps):
        now[3, 4, 9] += math.exp(-((t - 3) ** 2) / 4)
        step(before, now, after, speed)
        before, now, after = now, after, before
        recorded[t] = now[4, 4, 12]
    return now, recorded


def main(rng):
    return propagate(rng.uniform(0.1, 0.2, (8, 9, 21)).astype(np.float32), 12)

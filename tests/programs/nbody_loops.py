"""Gravitating bodies under leapfrog integration, written as loops."""

import numpy as np

from jibe import njit, prange


@njit(parallel=True)
def accelerations(position, mass, softening):
    n = position.shape[0]
    result = np.zeros((n, 3))
    for i in prange(n):
        ax = ay = az = 0.0
        for j in range(n):
            if i == j:
                continue
            dx = position[j, 0] - position[i, 0]
            dy = position[j, 1] - position[i, 1]
            dz = position[j, 2] - position[i, 2]
            pull = mass[j] * (dx * dx + dy * dy + dz * dz + softening**2) ** -1.5
            ax += pull * dx
            ay += pull * dy
            az += pull * dz
        result[i] = ax, ay, az
    return result


@njit
def leapfrog(position, velocity, mass, dt, steps):
    for _ in range(steps):
        position += dt / 2 * velocity
        velocity += dt * accelerations(position, mass, 0.1)
        position += dt / 2 * velocity


def main(rng):
    position, velocity = rng.normal(size=(2, 27, 3))
    leapfrog(position, velocity, rng.random(27), 0.01, 8)
    return position, velocity

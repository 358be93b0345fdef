"""N-body simulation."""

import math

import numpy as np
from numba import prange

from ..case import LIKE_NUMPY, expression, fitting, like_first, loop

SOFTENING = 0.01
BODY_COUNTS = (48, 256, 1200)


def bodies(rng, n):
    return rng.random((n, 3)), rng.random(n)


def accelerations_by_broadcasting(position, mass):
    offset = position[None, :, :] - position[:, None, :]
    squared = np.sum(offset * offset, axis=2) + SOFTENING
    return np.sum(offset * (mass / (squared * np.sqrt(squared)))[:, :, None], axis=1)


@loop(
    BODY_COUNTS,
    bodies,
    out=like_first,
    numpy=accelerations_by_broadcasting,
    torch=LIKE_NUMPY,
    jax=LIKE_NUMPY,
    compute_bound=True,
)
def accelerations(position, mass, out):
    for i in prange(len(mass)):
        ax = ay = az = 0.0
        for j in range(len(mass)):
            dx = position[j, 0] - position[i, 0]
            dy = position[j, 1] - position[i, 1]
            dz = position[j, 2] - position[i, 2]
            squared = dx * dx + dy * dy + dz * dz + SOFTENING
            pull = mass[j] / (squared * math.sqrt(squared))
            ax += pull * dx
            ay += pull * dy
            az += pull * dz
        out[i, 0] = ax
        out[i, 1] = ay
        out[i, 2] = az


@expression(BODY_COUNTS, bodies, parallel=False)
def potential_energy(position, mass):
    dx = position[:, 0:1] - position[:, 0]
    dy = position[:, 1:2] - position[:, 1]
    dz = position[:, 2:3] - position[:, 2]
    distance = np.sqrt(dx**2 + dy**2 + dz**2 + SOFTENING)
    return -0.5 * np.sum(mass[:, None] * mass / distance)


@expression(fitting(32), bodies)
def kinetic_energy(velocity, mass):
    return 0.5 * np.sum(mass * np.sum(velocity**2, axis=1))

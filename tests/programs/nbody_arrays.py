"""Gravitating bodies and what they conserve, written with broadcasting."""

import numpy as np

from jibe import njit


@njit
def invariants(position, velocity, mass):
    i, j = np.triu_indices(len(mass), 1)
    potential = -np.sum(mass[i] * mass[j] / np.linalg.norm(position[i] - position[j], axis=1))
    kinetic = 0.5 * np.sum(mass[:, None] * velocity**2)
    return kinetic + potential, (mass[:, None] * np.cross(position, velocity)).sum(0)


@njit
def simulate(position, velocity, mass, dt, steps):
    velocity = velocity - np.average(velocity, axis=0, weights=mass)
    for _ in range(steps):
        gaps = position[None, :, :] - position[:, None, :]
        distance = np.sqrt((gaps**2).sum(axis=-1))
        np.fill_diagonal(distance, np.inf)
        velocity += dt * (gaps * (mass / distance**3)[:, :, None]).sum(axis=1)
        position = position + dt * velocity
    return position, invariants(position, velocity, mass)


def main(rng):
    return simulate(*rng.normal(size=(2, 21, 3)), rng.random(21), 0.001, 10)

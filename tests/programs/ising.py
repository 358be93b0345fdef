"""Metropolis sweeps of a magnet, with a generator of its own."""

import numpy as np

from jibe import njit


@njit
def uniform(state):
    x = state[0]
    x ^= x << np.uint64(13)
    x ^= x >> np.uint64(7)
    x ^= x << np.uint64(17)
    state[0] = x
    return (x >> 11) / 2**53


@njit(cache=False, nogil=True)
def simulate(spins, temperature, sweeps, seed):
    state = np.array([seed], dtype=np.uint64)
    n, m = spins.shape
    magnetisation = np.zeros(sweeps)
    for sweep in range(sweeps):
        for _ in range(spins.size):
            i, j = divmod(int(uniform(state) * n * m), m)
            field = spins[i - 1, j] + spins[(i + 1) % n, j]
            field += spins[i, j - 1] + spins[i, (j + 1) % m]
            cost = 2 * spins[i, j] * field
            if cost <= 0 or uniform(state) < np.exp(-cost / temperature):
                spins[i, j] *= -1
        magnetisation[sweep] = spins.mean()
    return spins, magnetisation


def main(rng):
    return simulate(rng.choice(np.array([-1, 1], np.int8), (10, 12)), 2.2, 10, 123456789123)

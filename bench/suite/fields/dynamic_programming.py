"""Dynamic programming."""

import numpy as np

from ..case import expression, grids, jax, jnp, loop


@loop((76, 360, 4000), lambda rng, n: [rng.integers(0, 4, n, np.uint8) for _ in range(2)])
def edit_distance(first, second):
    table = np.empty((len(first) + 1, len(second) + 1), np.int32)
    for i in range(len(first) + 1):
        table[i, 0] = i
    for j in range(len(second) + 1):
        table[0, j] = j
    for i in range(1, len(first) + 1):
        for j in range(1, len(second) + 1):
            cost = 0 if first[i - 1] == second[j - 1] else 1
            table[i, j] = min(table[i - 1, j] + 1, table[i, j - 1] + 1, table[i - 1, j - 1] + cost)
    return table[-1, -1]


def shortest_paths_in_jax(distance):
    def through(k, distance):
        return jnp.minimum(distance, distance[:, k, None] + distance[k])

    return jax.lax.fori_loop(0, len(distance), through, distance)


@expression((36, 150, 360), grids(1), jax=shortest_paths_in_jax, parallel=False)
def floyd_warshall(distance):
    for k in range(len(distance)):
        distance = np.minimum(distance, distance[:, k : k + 1] + distance[k : k + 1, :])
    return distance

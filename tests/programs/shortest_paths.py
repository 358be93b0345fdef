"""Dijkstra's algorithm on a binary heap, and Floyd-Warshall's beside it."""

import numpy as np

from jibe import njit


@njit
def push(keys, nodes, size, key, node):
    i = size
    while i > 0 and keys[(i - 1) // 2] > key:
        keys[i], nodes[i] = keys[(i - 1) // 2], nodes[(i - 1) // 2]
        i = (i - 1) // 2
    keys[i], nodes[i] = key, node
    return size + 1


@njit
def pop(keys, nodes, size):
    top = keys[0], nodes[0]
    i, last = 0, size - 1
    while 2 * i + 1 < last:
        child = 2 * i + 1
        child += child + 1 < last and keys[child + 1] < keys[child]
        if keys[child] >= keys[last]:
            break
        keys[i], nodes[i] = keys[child], nodes[child]
        i = child
    keys[i], nodes[i] = keys[last], nodes[last]
    return top


@njit
def dijkstra(weight, start):
    distance = np.full(len(weight), np.inf)
    keys, nodes = np.empty(weight.size), np.empty(weight.size, np.int32)
    distance[start] = 0
    size = push(keys, nodes, 0, 0.0, start)
    while size:
        reached, u = pop(keys, nodes, size)
        size -= 1
        for v in np.where(np.isfinite(weight[u]))[0]:
            if reached + weight[u, v] < distance[v]:
                distance[v] = reached + weight[u, v]
                size = push(keys, nodes, size, distance[v], v)
    return distance


@njit
def all_pairs(weight):
    distance = weight.copy()
    for k in range(len(distance)):
        np.minimum(distance, distance[:, k, None] + distance[k], out=distance)
    return distance


def main(rng):
    weight = np.where(rng.random((30, 30)) < 0.3, rng.random((30, 30)), np.inf)
    return dijkstra(weight, 0), all_pairs(weight)

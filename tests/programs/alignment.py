"""Edit distance, local alignment and time warping."""

import numpy as np

from jibe import njit


@njit
def edit_distance(a, b):
    if len(a) < len(b):
        a, b = b, a
    previous = np.arange(len(b) + 1)
    for i, x in enumerate(a, 1):
        current = np.empty_like(previous)
        current[0] = i
        for j, y in enumerate(b, start=1):
            current[j] = min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (x != y))
        previous = current
    return previous[-1]


@njit
def local_alignment(a, b, gap=2):
    score = np.zeros((len(a) + 1, len(b) + 1), np.int16)
    best, where = 0, (0, 0)
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            match = score[i - 1, j - 1] + (3 if a[i - 1] == b[j - 1] else -3)
            score[i, j] = max(0, match, score[i - 1, j] - gap, score[i, j - 1] - gap)
            if score[i, j] > best:
                best, where = int(score[i, j]), (i, j)
    return best, where, score


@njit
def time_warp(a, b, band):
    cost = np.full((a.size + 1, b.size + 1), float("inf"))
    cost[0][0] = 0
    for i in range(a.size):
        for j in range(max(0, i - band), min(b.size, i + band + 1)):
            cost[i + 1, j + 1] = abs(a[i] - b[j]) + min(cost[i, j], cost[i + 1, j], cost[i, j + 1])
    return cost[-1, -1]


def main(rng):
    a, b = rng.integers(0, 4, 33, np.uint8), rng.integers(0, 4, 47, np.uint8)
    return edit_distance(a, b), local_alignment(a, b), time_warp(*rng.random((2, 40)), 5)

"""DBSCAN, with neighbours found through a dict of grid cells."""

import math

import numpy as np

from jibe import njit

NOISE, UNSEEN = -1, -2


@njit
def cluster(points, radius, least):
    def cell_of(i):
        return math.floor(points[i, 0] / radius), math.floor(points[i, 1] / radius)

    cells = {}
    for i in range(len(points)):
        cells.setdefault(cell_of(i), []).append(i)

    def near(i):
        x, y = cell_of(i)
        return [
            j
            for dx in range(-1, 2)
            for dy in range(-1, 2)
            for j in cells.get((x + dx, y + dy), [])
            if np.sum((points[i] - points[j]) ** 2) <= radius**2
        ]

    labels, centres = np.full(len(points), UNSEEN), []
    for first in range(len(points)):
        if labels[first] != UNSEEN:
            continue
        labels[first] = NOISE
        if len(near(first)) < least:
            continue
        members, pending = [], [first]
        while pending:
            i = pending.pop()
            if labels[i] < 0:
                labels[i] = len(centres)
                members.append(i)
                if len(found := near(i)) >= least:
                    pending += found
        centres.append(points[members].mean(axis=0))
    return labels, centres


def main(rng):
    return cluster(rng.normal(size=(90, 2)) * 0.4 + rng.integers(0, 2, (90, 2)) * 4, 0.45, 4)

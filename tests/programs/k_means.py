"""Clustering by Lloyd's algorithm, and a vote among nearest neighbours."""

import numpy as np

from jibe import njit


@njit
def squared_distances(a, b):
    return ((a[:, np.newaxis] - b) ** 2).sum(axis=2)


@njit
def cluster(points, k):
    centres = points[:k].copy()
    labels = np.full(len(points), -1)
    while True:
        nearest = squared_distances(points, centres).argmin(axis=1)
        if np.array_equal(nearest, labels):
            return centres, labels
        labels = nearest
        for j in range(k):
            if np.any(labels == j):
                centres[j] = points[labels == j].mean(axis=0)


@njit
def classify(queries, points, labels, k):
    votes = labels[np.argsort(squared_distances(queries, points), axis=1)[:, :k]]
    winners = np.empty(len(queries), labels.dtype)
    for i, row in enumerate(votes):
        winners[i] = np.bincount(row).argmax()
    return winners


def main(rng):
    points = rng.normal(size=(90, 3))
    centres, labels = cluster(points, 4)
    return centres, labels, classify(rng.normal(size=(11, 3)), points, labels, 5)

"""The rank of pages from a list of links."""

import numpy as np

from jibe import njit


@njit
def pagerank(links, n, damping=0.85):
    source, target = links.T
    degree = np.bincount(source, minlength=n)
    rank = np.full(n, 1 / n)
    for _ in range(40):
        shared = np.bincount(target, weights=rank[source] / degree[source], minlength=n)
        rank = (1 - damping) / n + damping * (shared + rank[degree == 0].sum() / n)
    return rank, np.argsort(-rank)[:5]


def main(rng):
    return pagerank(rng.integers(0, 50, (170, 2)), 50)

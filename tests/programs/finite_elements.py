"""A loaded elastic bar, assembled from linear elements."""

import numpy as np

from jibe import njit


@njit
def displacements(nodes, stiffness):
    n = nodes.size
    elements = np.column_stack((np.arange(n - 1), np.arange(1, n)))
    lengths = nodes[elements[:, 1]] - nodes[elements[:, 0]]
    matrix, load = np.zeros((n, n)), np.zeros(n)
    for e, ends in enumerate(elements):
        matrix[np.ix_(ends, ends)] += stiffness[e] / lengths[e] * np.array([[1, -1], [-1, 1]])
    np.add.at(load, elements.ravel(), np.repeat(lengths / 2, 2))
    free = np.ones(n, dtype=bool)
    free[[0, -1]] = False
    u = np.zeros(n)
    u[free] = np.linalg.solve(matrix[free][:, free], load[free])
    return u


def main(rng):
    return displacements(np.cumsum(1 + rng.random(15)), 1 + rng.random(14))

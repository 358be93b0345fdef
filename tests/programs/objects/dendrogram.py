"""Agglomerative clustering by average linkage, written out in Newick's notation."""

import numpy as np

from jibe import njit


@njit
def agglomerate(names, features):
    groups = {i: [i] for i in range(len(names))}
    spelled = dict(enumerate(names))
    heights = []

    def linkage(pair):
        a, b = groups[pair[0]], groups[pair[1]]
        return sum(np.abs(features[i] - features[j]).sum() for i in a for j in b) / (
            len(a) * len(b)
        )

    while len(groups) > 1:
        a, b = min(((a, b) for a in groups for b in groups if a < b), key=linkage)
        heights.append(linkage((a, b)))
        groups[a] += groups.pop(b)
        spelled[a] = "({},{}):{:.3f}".format(spelled[a], spelled.pop(b), heights[-1])  # noqa: UP032
    return spelled[0] + ";", np.array(heights)


def main(rng):
    return agglomerate([f"s{i}" for i in range(9)], rng.random((9, 3)))

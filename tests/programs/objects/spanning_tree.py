"""Kruskal's minimum spanning tree, on a class of disjoint sets."""

import itertools
import math

from jibe import njit


class DisjointSets:
    def __init__(self, count):
        self.parent = list(range(count))
        self.size = [1] * count
        self.count = count

    def find(self, item):
        if self.parent[item] != item:
            self.parent[item] = self.find(self.parent[item])
        return self.parent[item]

    def unite(self, a, b):
        a, b = self.find(a), self.find(b)
        if a == b:
            return False
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += self.size[b]
        self.count -= 1
        return True

    @property
    def is_connected(self):
        return self.count == 1


@njit
def spanning_tree(points):
    edges = [
        (math.hypot(points[a, 0] - points[b, 0], points[a, 1] - points[b, 1]), a, b)
        for a, b in itertools.combinations(range(len(points)), 2)
    ]
    sets, chosen, length = DisjointSets(len(points)), [], 0.0
    for distance, a, b in sorted(edges):
        if sets.unite(a, b):
            chosen.append((a, b))
            length += distance
        if sets.is_connected:
            break
    return chosen, length


def main(rng):
    return spanning_tree(rng.random((25, 2)))

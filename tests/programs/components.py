"""The connected regions of a picture, by union and find."""

import numpy as np

from jibe import njit


@njit
def find(parent, i):
    while parent[i] != i:
        parent[i] = parent[parent[i]]
        i = parent[i]
    return i


@njit
def label(picture):
    h, w = picture.shape
    parent = np.arange(picture.size, dtype=np.int32)
    for (y, x), is_set in np.ndenumerate(picture):
        for dy, dx in [(0, 1), (1, 0)]:
            if is_set and y + dy < h and x + dx < w and picture[y + dy, x + dx]:
                a, b = find(parent, y * w + x), find(parent, (y + dy) * w + x + dx)
                parent[max(a, b)] = min(a, b)
    for i in range(len(parent)):
        parent[i] = find(parent, i) if picture.flat[i] else i
    roots = np.where(picture, parent.reshape(h, w), -1)
    _, labels, areas = np.unique(roots, return_inverse=True, return_counts=True)
    return labels, areas[1:], np.unravel_index(np.argmax(labels), labels.shape)


def main(rng):
    return label(rng.random((15, 21)) < 0.5)

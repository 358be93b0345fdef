"""The convex hull of points, its area, and which other points it holds."""

import numpy as np

from jibe import njit


@njit(inline="always")
def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@njit
def half_hull(points):
    chain, size = np.empty_like(points), 0
    for point in points:
        while size >= 2 and turn(chain[size - 2], chain[size - 1], point) <= 0:
            size -= 1
        chain[size] = point
        size += 1
    return chain[: size - 1]


@njit
def survey(points, queries):
    points = points[np.lexsort((points[:, 1], points[:, 0]))]
    hull = np.vstack((half_hull(points), half_hull(points[::-1])))
    x, y = hull[:, 0], hull[:, 1]
    area = 0.5 * abs(np.dot(x, np.roll(y, 1)) - np.dot(y, np.roll(x, 1)))
    inside = np.zeros(len(queries), np.bool_)
    for q in range(len(queries)):
        for i in range(len(hull)):
            if turn(hull[i - 1], hull[i], queries[q]) < 0:
                break
        else:
            inside[q] = True
    return hull, area, np.delete(queries, np.flatnonzero(inside), axis=0)


def main(rng):
    return survey(rng.normal(size=(60, 2)), 2 * rng.normal(size=(25, 2)))

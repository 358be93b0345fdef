"""Forces between atoms in a periodic box, found through a list of cells."""

import numpy as np

from jibe import njit


@njit
def forces(position, box, cutoff):
    n, side = len(position), int(box / cutoff)
    cell = (position * side / box).astype(np.int64)
    head = np.full((side, side), -1, np.int32)
    following = -np.ones(n, dtype=np.int32)
    for i, (cx, cy) in enumerate(cell):
        following[i], head[cx, cy] = head[cx, cy], i
    force = np.zeros_like(position)
    energy = 0.0
    for i in range(n):
        for ox in (-1, 0, 1):
            for oy in range(-1, 2):
                j = head[(cell[i, 0] + ox) % side, (cell[i, 1] + oy) % side]
                while j >= 0:
                    gap = position[i] - position[j]
                    gap -= box * np.rint(gap / box)
                    r2 = gap @ gap
                    if j > i and r2 < cutoff**2:
                        inverse6 = 1 / r2**3
                        energy += 4 * inverse6 * (inverse6 - 1)
                        push = 24 * inverse6 * (2 * inverse6 - 1) / r2 * gap
                        force[i] += push
                        force[j] -= push
                    j = following[j]
    return force, energy


def main(rng):
    grid = np.argwhere(np.ones((9, 9))) * 1.2
    return forces(grid + rng.uniform(0, 0.2, grid.shape), 10.8, 2.5)

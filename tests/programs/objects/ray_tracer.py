"""Spheres under one light, with vectors as a dataclass that has operators."""

import math
from dataclasses import dataclass

import numpy as np

from jibe import njit


@dataclass(frozen=True)
class Vector:
    x: float
    y: float
    z: float

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other):
        return self + other * -1.0

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def __matmul__(self, other):
        return self.x * other.x + self.y * other.y + self.z * other.z

    def unit(self):
        return self * (1 / math.sqrt(self @ self))


@dataclass
class Sphere:
    centre: Vector
    radius: float

    def distance(self, origin, direction):
        offset = self.centre - origin
        along = offset @ direction
        inside = self.radius**2 - offset @ offset + along**2
        return along - math.sqrt(inside) if inside > 0 and along > 0 else None


@njit
def render(placements, size):
    spheres = [Sphere(Vector(x, y, z + 4), 0.5) for x, y, z in placements]
    eye, light = Vector(0.0, 0.0, 0.0), Vector(1.0, 1.0, -1.0).unit()
    image = np.zeros((size, size))
    for row, column in np.ndindex(image.shape):
        ray = Vector(column / size - 0.5, 0.5 - row / size, 1.0).unit()
        hits = [(d, each) for each in spheres if (d := each.distance(eye, ray)) is not None]
        if hits:
            distance, nearest = min(hits, key=lambda hit: hit[0])
            normal = (eye + ray * distance - nearest.centre).unit()
            image[row, column] = max(normal @ light, 0.1)
    return image


def main(rng):
    return render(rng.uniform(-1.5, 1.5, (6, 3)), 20)

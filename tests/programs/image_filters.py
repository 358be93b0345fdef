"""Median and bilateral filters, and a bilinear resize, pixel by pixel."""

import math

import numpy as np

from jibe import njit, prange


@njit(parallel=True)
def median_filter(image, radius):
    h, w = image.shape
    out = np.empty_like(image)
    for y in prange(h):
        for x in range(w):
            rows = slice(max(y - radius, 0), y + radius + 1)
            out[y, x] = np.median(image[rows, max(x - radius, 0) : x + radius + 1])
    return out


@njit
def bilateral(image, sigma):
    h, w = image.shape
    out = np.zeros((h, w))
    for y in range(h):
        for x in range(w):
            total = weights = 0
            for dy in range(-2, 3):
                for dx in range(-2, 3):
                    if 0 <= y + dy < h and 0 <= x + dx < w:
                        other = float(image[y + dy, x + dx])
                        gap = (other - image[y, x]) / sigma
                        weight = math.exp(-(dx * dx + dy * dy) / 4 - gap**2)
                        total += weight * other
                        weights += weight
            out[y, x] = total / weights
    return out


@njit
def resize(image, shape):
    out = np.empty(shape, dtype=np.float32)
    for y, x in np.ndindex(*shape):
        sy, sx = y * (image.shape[0] - 1) / shape[0], x * (image.shape[1] - 1) / shape[1]
        top, left = int(sy), math.floor(sx)
        fy, fx = sy - top, sx % 1
        upper = image[top, left] * (1 - fx) + image[top, left + 1] * fx
        lower = image[top + 1, left] * (1 - fx) + image[top + 1, left + 1] * fx
        out[y, x] = upper * (1 - fy) + lower * fy
    return out


def main(rng):
    image = rng.integers(0, 256, (13, 19), np.uint8)
    return median_filter(image, 1), bilateral(image, 40), resize(image, (20, 11))

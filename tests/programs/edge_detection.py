"""Edges in a colour image, after equalising its histogram."""

import numpy as np

from jibe import njit

SOBEL = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]], dtype=np.float32)


@njit
def equalise(gray):
    counts, _ = np.histogram(gray, bins=256, range=(0, 256))
    table = (255 * counts.cumsum() // gray.size).astype(np.uint8)
    return table[gray]


@njit
def correlate(image, kernel):
    h, w = image.shape
    padded = np.pad(image, 1, mode="edge")
    out = np.zeros((h, w), np.float32)
    for i, j in np.ndindex(kernel.shape):
        out += kernel[i, j] * padded[i : i + h, j : j + w]
    return out


@njit
def edges(rgb):
    gray = equalise((rgb.astype(np.uint16).sum(axis=-1) // 3).astype("uint8"))
    strength = np.hypot(correlate(gray, SOBEL), correlate(gray, SOBEL.T))
    marked = rgb.copy()
    marked[strength > np.percentile(strength, 80)] = (255, 0, 0)
    return strength, marked


def main(rng):
    return edges(rng.integers(0, 256, (18, 25, 3), np.uint8))

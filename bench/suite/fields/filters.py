"""Signal and image filters."""

import math

import numpy as np
from numba import prange

from ..case import LIKE_NUMPY, expression, fitting, grids, interior, loop

LUMA_RED, LUMA_GREEN, LUMA_BLUE = 0.299, 0.587, 0.114
SIXTEENTH = np.float32(1 / 16)


@loop(
    fitting(16),
    lambda rng, n: (rng.random(n), rng.random(16)),
    out=lambda signal, taps: np.empty(len(signal) - len(taps) + 1),
    numpy=lambda signal, taps: np.correlate(signal, taps, "valid"),
    torch=lambda signal, taps: signal.unfold(0, len(taps), 1) @ taps,
    jax=LIKE_NUMPY,
)
def fir(signal, taps, out):
    for i in prange(len(out)):
        total = 0.0
        for k in range(len(taps)):
            total += taps[k] * signal[i + k]
        out[i] = total


def sobel_by_slices(image):
    across = image[:, 2:] - image[:, :-2]
    down = image[2:] - image[:-2]
    gx = across[:-2] + 2 * across[1:-1] + across[2:]
    gy = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
    return np.sqrt(gx * gx + gy * gy)


@loop(
    fitting(16, 2), grids(1), out=interior, numpy=sobel_by_slices, torch=LIKE_NUMPY, jax=LIKE_NUMPY
)
def sobel(image, out):
    for i in prange(out.shape[0]):
        for j in range(out.shape[1]):
            gx = image[i, j + 2] + 2 * image[i + 1, j + 2] + image[i + 2, j + 2]
            gx -= image[i, j] + 2 * image[i + 1, j] + image[i + 2, j]
            gy = image[i + 2, j] + 2 * image[i + 2, j + 1] + image[i + 2, j + 2]
            gy -= image[i, j] + 2 * image[i, j + 1] + image[i, j + 2]
            out[i, j] = math.sqrt(gx * gx + gy * gy)


@expression(fitting(8, 2), grids(1, dtype=np.float32))
def gaussian_blur(image):
    rows = image[:-2] + image[1:-1] + image[1:-1] + image[2:]
    return (rows[:, :-2] + rows[:, 1:-1] + rows[:, 1:-1] + rows[:, 2:]) * SIXTEENTH


@expression(
    fitting(11, 2),
    lambda rng, n: [rng.integers(0, 256, (n, n, 3), np.uint8)],
    torch=lambda image: greyscale.kernel(image.double()),  # it would otherwise choose float32
)
def greyscale(image):
    return LUMA_RED * image[:, :, 0] + LUMA_GREEN * image[:, :, 1] + LUMA_BLUE * image[:, :, 2]


@expression(fitting(24), lambda rng, n: [(rng.random(2 * n) + 0.1).view(np.complex128)])
def fm_demodulate(samples):
    turn = samples[1:] * np.conj(samples[:-1])
    return np.arctan2(turn.imag, turn.real)

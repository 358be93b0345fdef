"""Neural-network layers, in float32. The constants are typed, as Numba would otherwise widen."""

import math

import numpy as np
from numba import prange

from ..case import expression, fitting, functional, jax, like_first, loop, special, torch

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
ROOT_HALF = np.float32(math.sqrt(0.5))
EPSILON = np.float32(1e-5)


def activations(rng, *shape):
    return rng.random(shape, np.float32) * 6 - 3


@loop(
    fitting(8),
    lambda rng, n: [activations(rng, n)],
    out=like_first,
    numpy=lambda x: HALF * x * (ONE + special.erf(x * ROOT_HALF)),
    torch=lambda x: functional.gelu(x),
    jax=lambda x: jax.nn.gelu(x, approximate=False),
    compute_bound=True,
)
def gelu(x, out):
    for i in prange(len(x)):
        out[i] = HALF * x[i] * (ONE + math.erf(x[i] * ROOT_HALF))


@loop(
    fitting(8 * 512),
    lambda rng, n: [activations(rng, n, 512)],
    out=like_first,
    numpy=lambda x: special.softmax(x, axis=1),
    torch=lambda x: torch.softmax(x, 1),
    jax=lambda x: jax.nn.softmax(x),
)
def softmax(x, out):
    for i in prange(x.shape[0]):
        highest = x[i, 0]
        for j in range(x.shape[1]):
            highest = max(highest, x[i, j])
        total = ZERO
        for j in range(x.shape[1]):
            out[i, j] = math.exp(x[i, j] - highest)
            total += out[i, j]
        for j in range(x.shape[1]):
            out[i, j] /= total


@expression(
    fitting(8 * 256),
    lambda rng, n: (activations(rng, n, 256), activations(rng, 256), activations(rng, 256)),
    torch=lambda x, gain, bias: functional.layer_norm(x, gain.shape, gain, bias),
    parallel=False,
)
def layer_norm(x, gain, bias):
    width = np.float32(x.shape[1])
    centred = x - (np.sum(x, axis=1) / width)[:, None]
    variance = np.sum(centred * centred, axis=1) / width
    return centred / np.sqrt(variance + EPSILON)[:, None] * gain + bias


@expression(
    (16, *fitting(8 * 64)[1:]),
    lambda rng, n: (activations(rng, n, 64), activations(rng, 64, 64), activations(rng, 64)),
    torch=lambda x, weights, bias: torch.addmm(bias, x, weights).relu_(),
)
def dense_relu(x, weights, bias):
    return np.maximum(x @ weights + bias, ZERO)

"""Statistics."""

import math

import numpy as np

from ..case import LIKE_NUMPY, expression, fitting, jnp, loop, torch, vectors

BINS = 100
LOG_TWO_PI = math.log(2 * math.pi)


@loop(fitting(8), vectors(1), numpy=lambda x: np.argmax(x), torch=LIKE_NUMPY, jax=LIKE_NUMPY)
def argmax(x):
    best = 0
    highest = x[0]
    for i in range(len(x)):
        if x[i] > highest:
            best = i
            highest = x[i]
    return best


@loop(
    fitting(8),
    lambda rng, n: [rng.random(n)],
    out=lambda x: np.empty(BINS, np.int64),
    numpy=lambda x: np.bincount((x * BINS).astype(np.int64), minlength=BINS),
    torch=lambda x: torch.histc(x, BINS, 0.0, 1.0),
    jax=lambda x: jnp.bincount((x * BINS).astype(np.int64), length=BINS),
    fastmath=False,
)
def histogram(x, out):
    out[:] = 0
    for value in x:
        if 0.0 <= value < 1.0:
            out[int(value * BINS)] += 1


@expression(fitting(16), lambda rng, n: (x := rng.random(n), x + rng.random(n)))
def correlation(x, y):
    dx = x - x.mean()
    dy = y - y.mean()
    return np.sum(dx * dy) / np.sqrt(np.sum(dx * dx) * np.sum(dy * dy))


@expression(fitting(24), vectors(3), fastmath=False)
def log_likelihood(x, mean, deviation):
    return -np.sum(0.5 * ((x - mean) / deviation) ** 2 + np.log(deviation) + 0.5 * LOG_TWO_PI)

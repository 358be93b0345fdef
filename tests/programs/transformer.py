"""One block of a causal transformer, in single precision."""

import math

import numpy as np

from jibe import njit


@njit
def layer_norm(x, eps=1e-5):
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + eps)


@njit
def gelu(x):
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


@njit
def split_heads(x, heads):
    return x.reshape(len(x), heads, -1).transpose(1, 0, 2)


@njit
def block(tokens, embedding, w_attention, w_up, w_down, heads):
    x = embedding[tokens]
    n, width = x.shape
    q, k, v = np.split(layer_norm(x) @ w_attention, 3, axis=-1)
    scores = split_heads(q, heads) @ split_heads(k, heads).swapaxes(-1, -2)
    scores /= math.sqrt(width // heads)
    scores = np.where(np.tril(np.ones((n, n), dtype=bool)), scores, -np.inf)
    weights = np.exp(scores - np.max(scores, axis=-1, keepdims=True))
    weights /= np.sum(weights, axis=-1, keepdims=True)
    x = x + (weights @ split_heads(v, heads)).transpose((1, 0, 2)).reshape(n, width)
    return x + gelu(layer_norm(x) @ w_up) @ w_down


def main(rng):
    shapes = (20, 16), (16, 48), (16, 32), (32, 16)
    weights = [0.3 * rng.standard_normal(shape, np.float32) for shape in shapes]
    return block(rng.integers(0, 20, 9), *weights, 4)

"""A long short-term memory run over a sequence."""

import math

import numpy as np

from jibe import njit, vectorize


@vectorize
def sigmoid(x):
    if x >= 0:
        return 1 / (1 + math.exp(-x))
    return math.exp(x) / (1 + math.exp(x))


@njit
def run(sequence, weights, bias):
    size = len(bias) // 4
    h = c = np.zeros(size)
    outputs = np.empty((len(sequence), size))
    for t, x in enumerate(sequence):
        gates = (weights @ np.concatenate((x, h)) + bias).reshape(4, size)
        keep, admit, show = sigmoid(gates[:3])
        c = keep * c + admit * np.tanh(gates[3])
        outputs[t] = h = show * np.tanh(c)
    return outputs, c


def main(rng):
    return run(rng.normal(size=(12, 5)), rng.normal(size=(28, 12)), rng.normal(size=28))

"""Training a two-layer network by back-propagation and Adam."""

import numpy as np

from jibe import njit


@njit
def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


@njit
def adam(weights, gradient, moments, t, rate=0.01):
    first, second = moments
    first[:] = 0.9 * first + 0.1 * gradient
    second[:] = 0.999 * second + 0.001 * np.square(gradient)
    weights -= rate * (first / (1 - 0.9**t)) / (np.sqrt(second / (1 - 0.999**t)) + 1e-8)


@njit
def train(x, labels, w1, w2, epochs):
    x = np.hstack((x, np.ones((len(x), 1))))
    moments1, moments2 = np.zeros((2, *w1.shape)), np.zeros((2, *w2.shape))
    losses = np.empty(epochs)
    for epoch in range(epochs):
        hidden = np.maximum(0, x @ w1)
        chances = softmax(hidden.dot(w2))
        losses[epoch] = -np.mean(np.log(chances[range(len(x)), labels]))
        error = (chances - np.eye(w2.shape[1])[labels]) / len(x)
        back = error @ w2.T
        back[hidden <= 0] = 0
        adam(w2, hidden.T @ error, moments2, epoch + 1)
        adam(w1, x.T @ back, moments1, epoch + 1)
    return losses, w1, (chances.argmax(1) == labels).mean()


def main(rng):
    weights = rng.normal(size=(6, 12)), rng.normal(size=(12, 3))
    return train(rng.normal(size=(40, 5)), rng.integers(0, 3, 40), *weights, 15)

"""Confidence intervals by resampling, and a two-sample test."""

import numpy as np

from jibe import njit


@njit
def interval(sample, draws):
    resampled = sample[draws]
    means = np.quantile(resampled.mean(axis=1), [0.025, 0.975])
    return means, np.median(resampled, axis=1).std()


@njit
def greatest_gap(a, b):
    both = np.concatenate((a, b))
    below_a = np.searchsorted(np.sort(a), both, side="right") / len(a)
    below_b = np.searchsorted(np.sort(b), both, side="right") / len(b)
    return np.max(np.abs(below_a - below_b))


@njit
def rank_correlation(a, b):
    return np.corrcoef(a.argsort().argsort(), b.argsort().argsort())[0, 1]


def main(rng):
    a, b = rng.normal(size=(2, 50))
    return interval(a, rng.integers(0, 50, (200, 50))), greatest_gap(a, b), rank_correlation(a, b)

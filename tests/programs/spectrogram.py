"""The power of a signal by time and frequency, and its peaks."""

import numpy as np

from jibe import njit


@njit
def spectrogram(signal, width, hop):
    signal = np.pad(signal - signal.mean(), width // 2, mode="reflect")
    starts = np.arange(0, len(signal) - width + 1, hop)
    frames = signal[starts[:, None] + np.arange(width)] * np.sin(np.linspace(0, np.pi, width)) ** 2
    basis = np.exp(-2j * np.pi * np.outer(np.arange(width), np.arange(width // 2 + 1)) / width)
    decibels = 10 * np.log10(np.abs(frames @ basis) ** 2 + 1e-6)
    level = decibels.mean(axis=0)
    peaks = np.flatnonzero((level[1:-1] > level[:-2]) & (level[1:-1] > level[2:])) + 1
    return decibels.clip(-30, None).T, peaks


def main(rng):
    return spectrogram(np.sin(0.7 * np.arange(300)) + rng.normal(0, 0.1, 300), 32, 8)

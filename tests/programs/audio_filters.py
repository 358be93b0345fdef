"""Recursive and windowed-sinc filters on 16-bit samples."""

import numpy as np

from jibe import njit


@njit
def biquads(sections, samples):
    state = np.zeros((sections.shape[0], 2))
    out = np.empty_like(samples)
    for n, sample in enumerate(samples):
        x = sample / 32768
        for s in range(len(sections)):
            b0, b1, b2, a1, a2 = sections[s]
            y = b0 * x + state[s, 0]
            state[s, 0] = b1 * x - a1 * y + state[s, 1]
            state[s, 1] = b2 * x - a2 * y
            x = y
        out[n] = max(-32768, min(32767, round(x * 32768)))
    return out


@njit(fastmath=True)
def decimate(samples, factor, length=21):
    taps = np.sinc((np.arange(length) - length // 2) / factor)
    taps *= 0.54 - 0.46 * np.cos(np.linspace(0, 2 * np.pi, length))
    out = np.zeros((len(samples) - length) // factor + 1)
    for i in range(out.size):
        for k in range(length):
            out[i] += taps[k] * samples[i * factor + k]
    return out / taps.sum()


def main(rng):
    samples = rng.integers(-30000, 30000, 500, np.int16)
    sections = np.array([[0.21, 0.43, 0.21, -0.41, 0.23], [0.93, 0.11, 0.31, -0.27, 0.13]])
    return biquads(sections, samples), decimate(samples, 3)

"""The strongest frequencies in each window of a stream, through a pipeline of generators."""

from collections import deque

import numpy as np

from jibe import njit


def make_smoother(weight):
    level = 0.0

    def smooth(sample):
        nonlocal level
        level += weight * (sample - level)
        return level

    return smooth


def windows(samples, width, hop):
    recent = deque(maxlen=width)
    for count, sample in enumerate(samples):
        recent.append(sample)
        if len(recent) == width and count % hop == 0:
            yield np.array(list(recent))


@njit
def strongest(recording, width):
    smooth = make_smoother(0.7)
    stream = windows([smooth(float(sample)) for sample in recording], width, width // 2)
    background = np.abs(np.fft.rfft(next(stream)))
    spectra = [np.abs(np.fft.rfft(window * np.hanning(width))) for window in stream]
    return [int(np.argmax(spectrum)) for spectrum in spectra], np.stack(spectra) - background


def main(rng):
    time = np.arange(400)
    return strongest((np.sin(time**2 / 500) + rng.normal(size=400) / 9).astype(np.float16), 32)

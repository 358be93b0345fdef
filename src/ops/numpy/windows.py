"""Windows that taper a signal. Each is a function of a position from -1 to 1."""

import numpy as np

from jibe import primitives as p

_SERIES_LIMIT = 25.0  # Past it, the terms of the asymptotic series fall below rounding error.


def _window(count, height, *options):
    if p.kind(count) != "scalar":
        p.refuse("the length of a window must be a number, not {}", count)
    last = np.float64(count) - 1
    return p.map(_window_element, np.arange(-last, last + 1, 2.0), last, height, options)


def _window_element(step, last, height, options):
    return np.float64(1) if last == 0 else height(step / last, *options)


def _triangle(x):
    return 1 - abs(x)


def _cosines(x, *weights):
    total = weights[0]
    for harmonic, weight in enumerate(weights[1:], 1):
        total += weight * np.cos(harmonic * np.pi * x)
    return total


def bartlett(M):
    """The triangular window of `M` points."""
    return _window(M, _triangle)


def hanning(M):
    """The Hann window of `M` points."""
    return _window(M, _cosines, 0.5, 0.5)


def hamming(M):
    """The Hamming window of `M` points."""
    return _window(M, _cosines, 0.54, 0.46)


def blackman(M):
    """The Blackman window of `M` points."""
    return _window(M, _cosines, 0.42, 0.5, 0.08)


def _bessel_i0(x):
    """The modified Bessel function of order 0, for an `x` that is not negative."""
    total = term = k = np.float64(1)
    while term > total * 2.0**-54:
        term *= x * x / (4 * k * k) if x < _SERIES_LIMIT else (2 * k - 1) ** 2 / (8 * k * x)
        total, k = total + term, k + 1
    return total if x < _SERIES_LIMIT else np.exp(x) * (total / np.sqrt(2 * np.pi * x))


def _kaiser_height(x, beta, peak):
    return _bessel_i0(beta * np.sqrt(1 - x * x)) / peak


def kaiser(M, beta):
    """The Kaiser window of `M` points, which narrows as `beta` grows."""
    beta = abs(np.float64(float(beta)))
    return _window(M, _kaiser_height, beta, _bessel_i0(beta))

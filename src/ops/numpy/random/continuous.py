"""One draw from each continuous distribution.

NumPy's streams fix the algorithms, and the order of each operation in them. Where its `Generator`
has moved on, `_is_legacy` picks what the legacy functions do.
"""

from math import fmod, pi, sqrt

import numpy as np

from ops.numpy.random.generators import _is_legacy, _next_exponential, _next_normal, _next_uniform
from ops.numpy.random.libm import _c_acos, _c_cos, _c_exp, _c_expm1, _c_log, _c_log1p, _c_pow


def _next_open_uniform(generator):
    while True:
        u = _next_uniform(generator)
        if u > 0:
            return u


def _sample_small_gamma(generator, shape):
    """Rejection from a power density with an exponential tail, for a shape under 1."""
    while True:
        u, allowance = _next_uniform(generator), _next_exponential(generator)
        if u > 1 - shape:
            excess = -_c_log((1 - u) / shape)
            u, allowance = 1 - shape + shape * excess, allowance + excess
        x = _c_pow(u, 1 / shape)
        if x <= allowance:
            return x


def _sample_standard_gamma(generator, shape):
    """Marsaglia and Tsang's method."""
    if shape == 1:
        return _next_exponential(generator)
    if shape < 1:
        return _sample_small_gamma(generator, shape) if shape > 0 else np.float64(0)
    d = shape - 1 / 3
    c = 1 / np.float64(sqrt(9 * d))
    while True:
        x = _next_normal(generator)
        v = 1 + c * x
        if v <= 0:
            continue
        v, u = v * v * v, _next_uniform(generator)
        if u < 1 - 0.0331 * (x * x) * (x * x) or _c_log(u) < 0.5 * x * x + d * (1 - v + _c_log(v)):
            return d * v


def _sample_gamma(generator, shape, scale):
    return scale * _sample_standard_gamma(generator, shape)


def _sample_chisquare(generator, df):
    return 2 * _sample_standard_gamma(generator, df / 2)


def _sample_f(generator, dfnum, dfden):
    above = _sample_chisquare(generator, dfnum) * dfden
    return above / (_sample_chisquare(generator, dfden) * dfnum)


def _sample_standard_t(generator, df):
    above = sqrt(df / 2) * _next_normal(generator)
    return above / sqrt(_sample_standard_gamma(generator, df / 2))


def _sample_standard_cauchy(generator):
    return _next_normal(generator) / _next_normal(generator)


def _share_from_logarithms(generator, log_x, log_y):
    """x / (x + y), where they are too small for a float."""
    if _is_legacy(generator):
        larger = max(log_x, log_y)
        return _c_exp(log_x - larger - _c_log(_c_exp(log_x - larger) + _c_exp(log_y - larger)))
    gap = log_x - log_y
    return _c_exp(-_c_log1p(_c_exp(-gap))) if gap > 0 else _c_exp(gap - _c_log1p(_c_exp(gap)))


def _sample_beta(generator, a, b):
    """A ratio of gammas, or Jöhnk's method if neither parameter is over 1."""
    if not (a <= 1 and b <= 1):
        x = _sample_standard_gamma(generator, a)
        return x / (x + _sample_standard_gamma(generator, b))
    if not _is_legacy(generator) and a < 3e-103 and b < 3e-103:
        return np.float64((a + b) * _next_uniform(generator) < a)
    while True:
        u, v = _next_uniform(generator), _next_uniform(generator)
        x, y = _c_pow(u, 1 / a), _c_pow(v, 1 / b)
        if x + y <= 1:
            if x + y > 0 if _is_legacy(generator) else x > 0 and y > 0:
                return x / (x + y)
            return _share_from_logarithms(generator, _c_log(u) / a, _c_log(v) / b)


def _sample_lognormal(generator, mean, sigma):
    return _c_exp(mean + sigma * _next_normal(generator))


def _sample_pareto(generator, a):
    power = _next_exponential(generator) / a
    return _c_exp(power) - 1 if _is_legacy(generator) else _c_expm1(power)


def _sample_weibull(generator, a):
    return a if a == 0 else _c_pow(_next_exponential(generator), 1 / a)


def _sample_power(generator, a):
    power = -_next_exponential(generator)
    return _c_pow(1 - _c_exp(power) if _is_legacy(generator) else -_c_expm1(power), 1 / a)


def _sample_rayleigh(generator, scale):
    if _is_legacy(generator):
        return scale * sqrt(-2 * _c_log1p(-_next_uniform(generator)))
    return scale * sqrt(2 * _next_exponential(generator))


def _sample_laplace(generator, loc, scale):
    u = _next_open_uniform(generator)
    distance = scale * _c_log(2 - u - u if u >= 0.5 else u + u)
    return loc - distance if u >= 0.5 else loc + distance


def _sample_gumbel(generator, loc, scale):
    return loc - scale * _c_log(-_c_log(1 - _next_open_uniform(generator)))


def _sample_logistic(generator, loc, scale):
    u = _next_open_uniform(generator)
    return loc + scale * _c_log(u / (1 - u))


def _sample_triangular(generator, left, mode, right):
    u, width = _next_uniform(generator), right - left
    if u <= (mode - left) / width:
        return left + sqrt(u * ((mode - left) * width))
    return right - sqrt((1 - u) * ((right - mode) * width))


def _sample_wald(generator, mean, scale):
    """Michael, Schucany and Haas's choice between two roots."""
    y = _next_normal(generator)
    y = mean * y * y
    if _is_legacy(generator):
        x = mean + mean / (2 * scale) * (y - sqrt(4 * scale * y + y * y))
    else:
        x = mean * (1 - 2 / (1 + sqrt(1 + 4 * scale / y)))
    return x if _next_uniform(generator) <= mean / (mean + x) else mean * mean / x


def _sample_vonmises(generator, mu, kappa):
    """Best and Fisher's rejection from a wrapped Cauchy distribution."""
    if kappa != kappa:
        return kappa
    if kappa < 1e-8:
        return pi * (2 * _next_uniform(generator) - 1)
    # The legacy rejection would never end from here on.
    if kappa > (1e150 if _is_legacy(generator) else 1e6):
        angle = mu + sqrt(1 / kappa) * _next_normal(generator)
        return angle + 2 * pi if angle < -pi else angle - 2 * pi if angle > pi else angle
    r = 1 + sqrt(1 + 4 * kappa * kappa)
    rho = (r - sqrt(2 * r)) / (2 * kappa)
    s = 1 / kappa + kappa if kappa < 1e-5 else (1 + rho * rho) / (2 * rho)
    while True:
        z = _c_cos(pi * _next_uniform(generator))
        w = (1 + s * z) / (s + z)
        y, v = kappa * (s - w), _next_uniform(generator)
        if y * (2 - y) - v >= 0 or _c_log(y / v) + 1 - y >= 0:
            angle = mu + (-_c_acos(w) if _next_uniform(generator) < 0.5 else _c_acos(w))
            wrapped = np.float64(fmod(abs(angle) + pi, 2 * pi) - pi)
            return -wrapped if angle < 0 else wrapped

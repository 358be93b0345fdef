"""One draw from each discrete distribution, and from those that are built on Poisson's.

NumPy's streams fix the algorithms. Where its `Generator` has moved on, `_is_legacy` picks
what the legacy functions do. Single letters are those of the papers.

A threshold that depends only on the parameters uses the kernel's own `exp` and `log`, which move
out of a loop. Their last place decides about one draw in 10**14.
"""

from math import exp, lgamma, log, log1p, sqrt

import numpy as np

from jibe import primitives as p
from ops.numpy.random.continuous import _sample_chisquare, _sample_gamma
from ops.numpy.random.generators import _is_legacy, _next_exponential, _next_normal, _next_uniform
from ops.numpy.random.libm import _c_exp, _c_expm1, _c_log, _c_log1p, _c_pow

LOG_OF_TWO_PI = 1.8378770664093453


def _rounded_down(x):
    return p.math("floor", np.float64(x))


def _log_factorial(k):
    """For a large `k` the rounding decides draws, so it is Stirling's series as NumPy sums it."""
    x = np.float64(k) + 1
    if x < 1000:
        return np.float64(lgamma(x))
    series = 1 / 12 - (1 / x) * (1 / x) / 360
    return series / x + 0.5 * LOG_OF_TWO_PI + (x - 0.5) * _c_log(x) - x


def _is_poisson_mean(lam):
    """It must be ten standard deviations under the largest int64."""
    return lam <= 9.223372006484771e18


def _sample_poisson(generator, lam):
    """A product of uniform numbers, or from 10 on Hörmann's transformed rejection, PTRS."""
    if not lam >= 10:
        count = 0
        if lam != 0:
            least, product = exp(-lam), _next_uniform(generator)
            while product > least:
                count, product = count + 1, product * _next_uniform(generator)
        return count
    if not _is_poisson_mean(lam):
        raise ValueError("the mean of a Poisson distribution is too large")
    b = 0.931 + 2.53 * np.float64(sqrt(lam))
    a = -0.059 + 0.02483 * b
    while True:
        u, v = _next_uniform(generator) - 0.5, _next_uniform(generator)
        margin = 0.5 - abs(u)
        k = _rounded_down((2 * a / margin + b) * u + lam + 0.43)
        if margin >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
            return int(k)
        if not 0 <= k < 2.0**63 or (margin < 0.013 and v > margin):
            continue
        height = _c_log(v) + _c_log(1.1239 + 1.1328 / (b - 3.4)) - _c_log(a / (margin * margin) + b)
        if height <= -lam + k * _c_log(lam) - _log_factorial(k):
            return int(k)


def _sample_negative_binomial(generator, n, chance):
    return _sample_poisson(generator, _sample_gamma(generator, n, (1 - chance) / chance))


def _sample_noncentral_chisquare(generator, df, nonc):
    if not _is_legacy(generator) and nonc != nonc:
        return nonc
    is_shifted = nonc != 0 and df > 1
    df = df - 1 if is_shifted else df + 2 * _sample_poisson(generator, nonc / 2)
    central = _sample_chisquare(generator, df)
    if is_shifted:
        shifted = _next_normal(generator) + sqrt(nonc)
        return central + shifted * shifted
    return central if nonc == nonc else nonc


def _sample_noncentral_f(generator, dfnum, dfden, nonc):
    above = _sample_noncentral_chisquare(generator, dfnum, nonc) * dfden
    return above / (_sample_chisquare(generator, dfden) * dfnum)


def _binomial_by_inversion(generator, n, r, log_q):
    q, mean = 1 - r, n * r
    first, bound = np.float64(exp(n * log_q)), min(np.float64(n), mean + 10 * sqrt(mean * q + 1))
    while True:
        count, mass, u = 0, first, _next_uniform(generator)
        while u > mass and count <= bound:
            count, u = count + 1, u - mass
            mass = (n - count + 1) * r * mass / (count * q)
        if count <= bound:
            return count


def _stirling_correction(x):
    square = x * x
    return (13680 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


def _btpe_accepts(n, r, m, y, v):
    """Whether `v` is under the probability of `y`, relative to that of the mode `m`."""
    q, k = 1 - r, abs(y - m)
    variance = n * r * q
    if k <= 20 or k >= variance / 2 - 1:
        odds, ratio = r / q, np.float64(1)
        for i in range(int(min(m, y)) + 1, int(max(m, y)) + 1):
            step = odds * (n + 1) / i - odds
            ratio = ratio * step if m < y else ratio / step
        return v <= ratio
    slack = k / variance * ((k * (k / 3 + 0.625) + 1 / 6) / variance + 0.5)
    estimate, height = -k * k / (2 * variance), _c_log(v)
    if height < estimate - slack or height > estimate + slack:
        return height < estimate
    x, f, z, w = y + 1, m + 1, n + 1 - m, n - y + 1
    bound = (
        (m + 0.5) * _c_log(f / x)
        + (n - m + 0.5) * _c_log(z / w)
        + (y - m) * _c_log(w * r / (x * q))
    )
    for each in f, z, x, w:
        bound += _stirling_correction(each)
    return not height > bound


def _binomial_by_btpe(generator, n, r):
    """Kachitvichyanukul and Schmeiser's triangle, parallelograms and exponential tails."""
    q, peak = 1 - r, n * r + r
    m = _rounded_down(peak)
    p1 = _rounded_down(2.195 * sqrt(n * r * q) - 4.6 * q) + 0.5
    left, right, c = m + 0.5 - p1, m + 0.5 + p1, 0.134 + 20.5 / (15.3 + m)
    left_rate, right_rate = (peak - left) / (peak - left * r), (right - peak) / (right * q)
    left_rate, right_rate = left_rate * (1 + left_rate / 2), right_rate * (1 + right_rate / 2)
    p2 = p1 * (1 + 2 * c)
    p3 = p2 + c / left_rate
    while True:
        u, v = _next_uniform(generator) * (p3 + c / right_rate), _next_uniform(generator)
        if u <= p1:
            return int(_rounded_down(m + 0.5 - p1 * v + u))
        if u <= p2:
            x = left + (u - p1) / c
            v = v * c + 1 - abs(m - x + 0.5) / p1
        elif u <= p3:
            x, v = left + _c_log(v) / left_rate, v * (u - p2) * left_rate
        else:
            x, v = right - _c_log(v) / right_rate, v * (u - p3) * right_rate
        y = _rounded_down(x)
        if 0 <= y <= n and (u > p2 or v <= 1) and _btpe_accepts(n, r, m, y, v):
            return int(y)


def _count_successes(generator, n, chance, is_legacy):
    if not is_legacy and (n == 0 or chance == 0):
        return 0
    r = chance if chance <= 0.5 else 1 - chance
    if r * n > 30:
        if n > 2**53:
            raise ValueError("a binomial distribution of over 2**53 trials needs n * p <= 30")
        count = _binomial_by_btpe(generator, np.float64(n), r)
    else:
        count = _binomial_by_inversion(generator, n, r, log(1 - r) if is_legacy else log1p(-r))
    return count if chance <= 0.5 else int(n) - count


def _sample_binomial(generator, n, chance):
    return _count_successes(generator, n, chance, _is_legacy(generator))


def _sample_geometric(generator, chance):
    if chance >= 1 / 3:
        u, count, mass, total = _next_uniform(generator), 1, chance, chance
        while u > total and mass > 0:
            count, mass = count + 1, mass * (1 - chance)
            total += mass
        return count
    if _is_legacy(generator):
        if 1 - chance == 1:
            raise ValueError("p is too small for np.random.geometric; use a generator's")
        trials = _c_log1p(-_next_uniform(generator)) / _c_log(1 - chance)
    else:
        trials = -_next_exponential(generator) / _c_log1p(-chance)
    return int(p.math("ceil", trials)) if abs(trials) < 2.0**63 else 2**63 - 1


def _sample_zipf(generator, a):
    """Devroye's rejection from a Pareto distribution."""
    if a >= 1025:
        return 1
    b = _c_pow(2, a - 1)
    while True:
        u, v = _next_uniform(generator), _next_uniform(generator)
        u = 1 - u if _is_legacy(generator) else u * _c_pow(2.0**63, 1 - a) + (1 - u)
        x = _rounded_down(_c_pow(u, -1 / (a - 1)))
        if 1 <= x < 2.0**63:
            t = _c_pow(1 + 1 / x, a - 1)
            if v * x * (t - 1) / (b - 1) <= t / b:
                return int(x)


def _sample_logseries(generator, chance):
    """Kemp's method LK."""
    while True:
        v = _next_uniform(generator)
        if v >= chance:
            return 1
        u = _next_uniform(generator)
        q = (
            1 - _c_exp(_c_log(1 - chance) * u)
            if _is_legacy(generator)
            else -_c_expm1(_c_log1p(-chance) * u)
        )
        if v > q * q:
            return 1 if v >= q else 2
        if v > 0:
            return int(_rounded_down(1 + _c_log(v) / _c_log(q)))


def _log_arrangements(few, many, taken, k):
    return (
        _log_factorial(k)
        + _log_factorial(few - k)
        + _log_factorial(taken - k)
        + _log_factorial(many - taken + k)
    )


def _hypergeometric_by_ratio(generator, few, many, nsample):
    """Stadlober's ratio of uniforms, HRUA. Counts the rarer kind in the sample or, if it is the
    smaller, in the rest."""
    total = few + many
    taken, share = min(nsample, total - nsample), few / total
    centre = taken * share + 0.5
    spread = sqrt((total - taken) * nsample * share * (1 - share) / (total - 1) + 0.5)
    width = 1.7155277699214135 * spread + 0.8989161620588988  # 2 sqrt(2 / e) and 3 - 2 sqrt(3 / e)
    mode = _rounded_down((taken + 1) * (few + 1) / (total + 2))
    at_mode = _log_arrangements(few, many, taken, mode)
    limit = min(min(taken, few) + 1, _rounded_down(centre + 16 * spread))
    while True:
        x, y = _next_uniform(generator), _next_uniform(generator)
        k = _rounded_down(centre + width * (y - 0.5) / x)
        if 0 <= k < limit:
            t = at_mode - _log_arrangements(few, many, taken, k)
            if x * (4 - x) - 3 <= t or (x * (x - t) < 1 and 2 * _c_log(x) <= t):
                return int(k)


def _sample_hypergeometric(generator, ngood, nbad, nsample):
    few, many = np.float64(min(ngood, nbad)), np.float64(max(ngood, nbad))
    if nsample > 10:
        rest = int(ngood) + int(nbad) - int(nsample)
        count = _hypergeometric_by_ratio(generator, few, many, np.float64(nsample))
        count = min(int(nsample), rest) - count if ngood > nbad else count
        return int(ngood) - count if rest < nsample else count
    count = 0
    for taken in range(nsample):
        if count < few:
            count += int(_next_uniform(generator) + (few - count) / (few + many - taken))
    return int(nsample) - count if ngood > nbad else count

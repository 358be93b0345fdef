"""The distributions. `seed=` takes a generator or an integer; else each thread has its own."""

import numpy as np

from jibe import primitives as p
from ops.numpy.random.continuous import (
    _sample_beta,
    _sample_chisquare,
    _sample_f,
    _sample_gamma,
    _sample_gumbel,
    _sample_laplace,
    _sample_logistic,
    _sample_lognormal,
    _sample_pareto,
    _sample_power,
    _sample_rayleigh,
    _sample_standard_cauchy,
    _sample_standard_gamma,
    _sample_standard_t,
    _sample_triangular,
    _sample_vonmises,
    _sample_wald,
    _sample_weibull,
)
from ops.numpy.random.discrete import (
    _is_poisson_mean,
    _sample_binomial,
    _sample_geometric,
    _sample_hypergeometric,
    _sample_logseries,
    _sample_negative_binomial,
    _sample_noncentral_chisquare,
    _sample_noncentral_f,
    _sample_poisson,
    _sample_zipf,
)
from ops.numpy.random.generators import (
    _engine,
    _generator,
    _is_pcg64,
    _is_sfc64,
    _next_up_to,
    _standard_draws,
    _words,
)
from ops.numpy.random.parameters import (
    _count_parameter,
    _draw_each,
    _holds_anywhere,
    _holds_everywhere,
    _nonnegative_parameter,
    _positive_parameter,
    _probability_parameter,
    _real_parameter,
    _size_of_draws,
)


def _scaled_draws(distribution, offset, scale, size, generator):
    drawn = _standard_draws(distribution, _size_of_draws(size, offset, scale), generator)
    if p.kind(drawn) == "scalar":
        return float(offset + scale * drawn)
    drawn[...] = offset + scale * drawn
    return drawn


def _dimensions(shape):
    if len(shape) == 0:
        return None
    return shape[0] if len(shape) == 1 else shape


def random(size=None, *, seed=None):
    """Uniform on [0, 1)."""
    return _standard_draws("uniform", size, _generator(seed))


def random_sample(size=None, *, seed=None):
    """Another name for `random`."""
    return random(size, seed=seed)


def ranf(size=None, *, seed=None):
    """Another name for `random`."""
    return random(size, seed=seed)


def sample(size=None, *, seed=None):
    """Another name for `random`."""
    return random(size, seed=seed)


def rand(*shape, seed=None):
    """Uniform on [0, 1), with an argument for each dimension."""
    return random(_dimensions(shape), seed=seed)


def standard_normal(size=None, *, seed=None):
    """Normal, with mean 0 and variance 1."""
    return _standard_draws("normal", size, _generator(seed))


def randn(*shape, seed=None, dtype=None):
    """Standard normal, with an argument for each dimension or one tuple of them."""
    drawn = standard_normal(_dimensions(shape), seed=seed)
    if dtype is None:
        return drawn
    return p.cast(drawn, dtype) if p.kind(drawn) == "scalar" else np.asarray(drawn, dtype)


def normal(loc=0.0, scale=1.0, size=None, *, seed=None):
    """Normal, with mean `loc` and standard deviation `scale`."""
    loc, scale = _real_parameter(loc), _nonnegative_parameter(scale, "scale")
    return _scaled_draws("normal", loc, scale, size, _generator(seed))


def uniform(low=0.0, high=1.0, size=None, *, seed=None):
    """Uniform on [low, high)."""
    generator, low = _generator(seed), _real_parameter(low)
    span = _real_parameter(high) - low
    if _holds_anywhere(span * 0 != 0):
        raise OverflowError("the range of a uniform distribution must be finite")
    if _is_pcg64(generator) and _holds_anywhere(span < 0):
        raise ValueError("high - low cannot be negative")
    return _scaled_draws("uniform", low, span, size, generator)


def standard_exponential(size=None, *, seed=None):
    """Exponential, with mean 1."""
    return _standard_draws("exponential", size, _generator(seed))


def exponential(scale=1.0, size=None, *, seed=None):
    """Exponential, with mean `scale`."""
    scale = _nonnegative_parameter(scale, "scale")
    return _scaled_draws("exponential", -0.0, scale, size, _generator(seed))


def power(a, size=None, *, seed=None):
    """On [0, 1], with the density `a * x ** (a - 1)`."""
    generator, a = _generator(seed), _positive_parameter(a, "a")
    if not _is_sfc64(generator):
        return _draw_each(_sample_power, float, size, generator, a)
    drawn = _standard_draws("uniform", _size_of_draws(size, a), generator)
    if p.kind(drawn) == "scalar":
        return float(drawn ** (1 / a))
    drawn[...] = drawn ** (1 / a)
    return drawn


def standard_gamma(shape, size=None, *, seed=None):
    """The gamma distribution with the scale 1."""
    return _draw_each(
        _sample_standard_gamma, float, size, seed, _nonnegative_parameter(shape, "shape")
    )


def gamma(shape, scale=1.0, size=None, *, seed=None):
    """The gamma distribution."""
    shape, scale = _nonnegative_parameter(shape, "shape"), _nonnegative_parameter(scale, "scale")
    return _draw_each(_sample_gamma, float, size, seed, shape, scale)


def beta(a, b, size=None, *, seed=None):
    """The beta distribution on [0, 1]."""
    a, b = _positive_parameter(a, "a"), _positive_parameter(b, "b")
    return _draw_each(_sample_beta, float, size, seed, a, b)


def chisquare(df, size=None, *, seed=None):
    """The sum of the squares of `df` normal numbers."""
    return _draw_each(_sample_chisquare, float, size, seed, _positive_parameter(df, "df"))


def noncentral_chisquare(df, nonc, size=None, *, seed=None):
    """As `chisquare`, for numbers whose squared means sum to `nonc`."""
    df, nonc = _positive_parameter(df, "df"), _nonnegative_parameter(nonc, "nonc")
    return _draw_each(_sample_noncentral_chisquare, float, size, seed, df, nonc)


def f(dfnum, dfden, size=None, *, seed=None):
    """Fisher's ratio of two variances."""
    dfnum, dfden = _positive_parameter(dfnum, "dfnum"), _positive_parameter(dfden, "dfden")
    return _draw_each(_sample_f, float, size, seed, dfnum, dfden)


def noncentral_f(dfnum, dfden, nonc, size=None, *, seed=None):
    """As `f`, with a noncentral numerator."""
    dfnum, dfden = _positive_parameter(dfnum, "dfnum"), _positive_parameter(dfden, "dfden")
    return _draw_each(
        _sample_noncentral_f, float, size, seed, dfnum, dfden, _nonnegative_parameter(nonc, "nonc")
    )


def standard_t(df, size=None, *, seed=None):
    """Student's t distribution."""
    return _draw_each(_sample_standard_t, float, size, seed, _positive_parameter(df, "df"))


def standard_cauchy(size=None, *, seed=None):
    """The ratio of two normal numbers."""
    return _draw_each(_sample_standard_cauchy, float, size, seed)


def lognormal(mean=0.0, sigma=1.0, size=None, *, seed=None):
    """Numbers whose logarithm is normal."""
    mean, sigma = _real_parameter(mean), _nonnegative_parameter(sigma, "sigma")
    return _draw_each(_sample_lognormal, float, size, seed, mean, sigma)


def pareto(a, size=None, *, seed=None):
    """Pareto's distribution, shifted to start at 0."""
    return _draw_each(_sample_pareto, float, size, seed, _positive_parameter(a, "a"))


def weibull(a, size=None, *, seed=None):
    """Weibull's distribution with the shape `a`."""
    return _draw_each(_sample_weibull, float, size, seed, _nonnegative_parameter(a, "a"))


def rayleigh(scale=1.0, size=None, *, seed=None):
    """The length of a pair of normal numbers."""
    return _draw_each(_sample_rayleigh, float, size, seed, _nonnegative_parameter(scale, "scale"))


def laplace(loc=0.0, scale=1.0, size=None, *, seed=None):
    """Exponential on both sides of `loc`."""
    loc, scale = _real_parameter(loc), _nonnegative_parameter(scale, "scale")
    return _draw_each(_sample_laplace, float, size, seed, loc, scale)


def gumbel(loc=0.0, scale=1.0, size=None, *, seed=None):
    """Gumbel's distribution of maxima."""
    loc, scale = _real_parameter(loc), _nonnegative_parameter(scale, "scale")
    return _draw_each(_sample_gumbel, float, size, seed, loc, scale)


def logistic(loc=0.0, scale=1.0, size=None, *, seed=None):
    """The logistic distribution."""
    loc, scale = _real_parameter(loc), _nonnegative_parameter(scale, "scale")
    return _draw_each(_sample_logistic, float, size, seed, loc, scale)


def wald(mean, scale, size=None, *, seed=None):
    """The inverse Gaussian distribution."""
    mean, scale = _positive_parameter(mean, "mean"), _positive_parameter(scale, "scale")
    return _draw_each(_sample_wald, float, size, seed, mean, scale)


def vonmises(mu, kappa, size=None, *, seed=None):
    """Angles from -pi to pi, which gather round `mu` as `kappa` grows."""
    mu, kappa = _real_parameter(mu), _nonnegative_parameter(kappa, "kappa")
    return _draw_each(_sample_vonmises, float, size, seed, mu, kappa)


def triangular(left, mode, right, size=None, *, seed=None):
    """Between `left` and `right`, and most often near `mode`."""
    left, mode, right = _real_parameter(left), _real_parameter(mode), _real_parameter(right)
    if _holds_anywhere((left > mode) | (mode > right) | (left == right)):
        raise ValueError("a triangle needs left <= mode <= right, and left < right")
    return _draw_each(_sample_triangular, float, size, seed, left, mode, right)


def poisson(lam=1.0, size=None, *, seed=None):
    """The number of events, where `lam` are expected."""
    lam = _nonnegative_parameter(lam, "lam")
    if not _holds_everywhere(_is_poisson_mean(lam)):
        raise ValueError("lam is too large, or NaN")
    return _draw_each(_sample_poisson, int, size, seed, lam)


def binomial(n, p, size=None, *, seed=None):
    """The number of successes in `n` trials."""
    n, chance = _count_parameter(n, "n"), _probability_parameter(p)
    return _draw_each(_sample_binomial, int, size, seed, n, chance)


def _chance_of_success(given):
    return _positive_parameter(_probability_parameter(given), "p")


def negative_binomial(n, p, size=None, *, seed=None):
    """The number of failures before `n` successes."""
    n, chance = _positive_parameter(n, "n"), _chance_of_success(p)
    if _holds_anywhere(n != n):
        raise ValueError("n cannot be NaN")
    return _draw_each(_sample_negative_binomial, int, size, seed, n, chance)


def geometric(p, size=None, *, seed=None):
    """The number of trials up to the first success."""
    return _draw_each(_sample_geometric, int, size, seed, _chance_of_success(p))


def zipf(a, size=None, *, seed=None):
    """Integers from 1, with probabilities in proportion to `k ** -a`."""
    a = _real_parameter(a)
    if not _holds_everywhere(a > 1):
        raise ValueError("a must be over 1")
    return _draw_each(_sample_zipf, int, size, seed, a)


def logseries(p, size=None, *, seed=None):
    """Integers from 1, with probabilities in proportion to `p ** k / k`."""
    chance = _probability_parameter(p)
    if _holds_anywhere(chance == 1):
        raise ValueError("p must be under 1")
    return _draw_each(_sample_logseries, int, size, seed, chance)


def hypergeometric(ngood, nbad, nsample, size=None):
    """The number of good items among `nsample` that are taken without replacement."""
    return _draw_hypergeometric(ngood, nbad, nsample, size, None)


def _draw_hypergeometric(ngood, nbad, nsample, size, generator):
    ngood, nbad = _count_parameter(ngood, "ngood"), _count_parameter(nbad, "nbad")
    nsample = _count_parameter(nsample, "nsample")
    if _holds_anywhere((nsample < 1) | (nsample - ngood > nbad)):
        raise ValueError("nsample must be from 1 to ngood + nbad")
    if _holds_anywhere(ngood > 2**53 - nbad):
        raise ValueError("ngood + nbad cannot be over 2**53")
    return _draw_each(_sample_hypergeometric, int, size, generator, ngood, nbad, nsample)


def _integer_range(low, high, dtype, endpoint):
    """The least number and the distance to the greatest, both as uint64."""
    if p.kind(low) != "scalar" or p.kind(high) != "scalar":
        p.refuse("the bounds of random integers must be scalars")
    if dtype.kind not in ("b", "i", "u"):
        p.refuse("random integers need an integer dtype")
    low, high = _whole_bound(low), _whole_bound(high)
    if low > high if endpoint else low >= high:
        raise ValueError("low >= high: there is no integer to draw")
    last = high if endpoint else high - 1
    if int(p.cast(low, dtype)) != low if dtype.itemsize < 8 else dtype.kind == "u" and low < 0:
        raise ValueError("low is out of bounds for the dtype")
    if last > (1 if dtype.kind == "b" else 2 ** (8 * dtype.itemsize - (dtype.kind == "i")) - 1):
        raise ValueError("high is out of bounds for the dtype")
    return p.cast(low, np.uint64), p.cast(last, np.uint64) - p.cast(low, np.uint64)


def _whole_bound(bound):
    return int(bound) if isinstance(bound, (float, np.float32)) else bound


def _draw_integers(low, high, size, dtype, endpoint, generator):
    if high is None:
        low, high = 0, low
    element = np.dtype(dtype)
    least, span = _integer_range(low, high, element, endpoint)
    if size is not None:
        drawn = p.allocate(size, dtype)
        p.runtime("fill_integers", _words(generator), _engine(generator), drawn, least, span)
        return drawn
    if element.itemsize >= 4:
        offset = _next_up_to(generator, span)
    else:
        width = 1 if element.kind == "b" else 8 * element.itemsize
        words = _words(generator)
        offset = p.call("random_narrow", np.uint64, words, _engine(generator), span, width)
    drawn = p.cast(least + offset, dtype)
    return dtype(drawn) if dtype is int or dtype is bool else drawn


def randint(low, high=None, size=None, dtype=int, *, seed=None):
    """Integers from `low` up to but not including `high`, or with no `high` from 0 up to `low`."""
    return _draw_integers(low, high, size, dtype, False, _generator(seed))

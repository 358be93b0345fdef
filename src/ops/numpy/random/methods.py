"""The methods of a generator."""

import numpy as np

from jibe import primitives as p
from ops.numpy.random.distributions import _draw_integers
from ops.numpy.random.generators import (
    _checked_generator,
    _is_pcg64,
    _next_uniform,
    _next_up_to,
    _repeated_draws,
)
from ops.numpy.random.libm import _c_log1p
from ops.numpy.random.sequences import _choose_from


def _next_single(generator):
    return p.cast(_next_up_to(generator, 2**32 - 1) >> 8, np.float32) * 2**-24


def _draws_singles(dtype):
    if np.dtype(dtype) not in (np.float32, np.float64):
        p.refuse("a generator draws float32 or float64")
    return np.dtype(dtype) == np.float32


def _require_double(dtype):
    if _draws_singles(dtype):
        p.refuse("a kernel draws this distribution in float64; convert the result with astype")


def _method_random(generator, size=None, dtype=np.float64):
    if _draws_singles(dtype):
        return _repeated_draws(_next_single, size, np.float32, _checked_generator(generator))
    return np.random.random(size, seed=_checked_generator(generator))


def _method_integers(generator, low, high=None, size=None, dtype=np.int64, endpoint=False):
    return _draw_integers(low, high, size, dtype, endpoint, _checked_generator(generator))


def _method_choice(generator, a, size=None, replace=True, p=None, *, shuffle=True):
    return _choose_from(a, size, replace, p, _checked_generator(generator), shuffle)


def _method_rand(generator, *shape):
    return np.random.rand(*shape, seed=_checked_generator(generator))


def _next_single_normal(generator):
    return p.call("random_single_normal", np.float32, generator)


def _method_standard_normal(generator, size=None, dtype=np.float64):
    if _draws_singles(dtype):
        if not _is_pcg64(_checked_generator(generator)):
            p.refuse("only a generator from default_rng draws normal numbers in float32")
        return _repeated_draws(_next_single_normal, size, np.float32, generator)
    return np.random.standard_normal(size, seed=_checked_generator(generator))


def _method_randn(generator, *shape):
    return np.random.randn(*shape, seed=_checked_generator(generator))


def _method_normal(generator, loc=0.0, scale=1.0, size=None):
    return np.random.normal(loc, scale, size, seed=_checked_generator(generator))


def _method_uniform(generator, low=0.0, high=1.0, size=None):
    return np.random.uniform(low, high, size, seed=_checked_generator(generator))


def _next_inverted_exponential(generator):
    return -_c_log1p(-_next_uniform(generator))


def _method_standard_exponential(generator, size=None, dtype=np.float64, method="zig"):
    _require_double(dtype)
    if p.constant(method, "the method") != "zig":
        _checked_generator(generator)
        return _repeated_draws(_next_inverted_exponential, size, np.float64, generator)
    return np.random.standard_exponential(size, seed=_checked_generator(generator))


def _method_exponential(generator, scale=1.0, size=None):
    return np.random.exponential(scale, size, seed=_checked_generator(generator))


def _method_power(generator, a, size=None):
    return np.random.power(a, size, seed=_checked_generator(generator))


def _method_standard_gamma(generator, shape, size=None, dtype=np.float64):
    _require_double(dtype)
    return np.random.standard_gamma(shape, size, seed=_checked_generator(generator))


def _method_gamma(generator, shape, scale=1.0, size=None):
    return np.random.gamma(shape, scale, size, seed=_checked_generator(generator))


def _method_beta(generator, a, b, size=None):
    return np.random.beta(a, b, size, seed=_checked_generator(generator))


def _method_chisquare(generator, df, size=None):
    return np.random.chisquare(df, size, seed=_checked_generator(generator))


def _method_noncentral_chisquare(generator, df, nonc, size=None):
    return np.random.noncentral_chisquare(df, nonc, size, seed=_checked_generator(generator))


def _method_f(generator, dfnum, dfden, size=None):
    return np.random.f(dfnum, dfden, size, seed=_checked_generator(generator))


def _method_noncentral_f(generator, dfnum, dfden, nonc, size=None):
    return np.random.noncentral_f(dfnum, dfden, nonc, size, seed=_checked_generator(generator))


def _method_standard_t(generator, df, size=None):
    return np.random.standard_t(df, size, seed=_checked_generator(generator))


def _method_standard_cauchy(generator, size=None):
    return np.random.standard_cauchy(size, seed=_checked_generator(generator))


def _method_lognormal(generator, mean=0.0, sigma=1.0, size=None):
    return np.random.lognormal(mean, sigma, size, seed=_checked_generator(generator))


def _method_pareto(generator, a, size=None):
    return np.random.pareto(a, size, seed=_checked_generator(generator))


def _method_weibull(generator, a, size=None):
    return np.random.weibull(a, size, seed=_checked_generator(generator))


def _method_rayleigh(generator, scale=1.0, size=None):
    return np.random.rayleigh(scale, size, seed=_checked_generator(generator))


def _method_laplace(generator, loc=0.0, scale=1.0, size=None):
    return np.random.laplace(loc, scale, size, seed=_checked_generator(generator))


def _method_gumbel(generator, loc=0.0, scale=1.0, size=None):
    return np.random.gumbel(loc, scale, size, seed=_checked_generator(generator))


def _method_logistic(generator, loc=0.0, scale=1.0, size=None):
    return np.random.logistic(loc, scale, size, seed=_checked_generator(generator))


def _method_wald(generator, mean, scale, size=None):
    return np.random.wald(mean, scale, size, seed=_checked_generator(generator))


def _method_vonmises(generator, mu, kappa, size=None):
    return np.random.vonmises(mu, kappa, size, seed=_checked_generator(generator))


def _method_triangular(generator, left, mode, right, size=None):
    return np.random.triangular(left, mode, right, size, seed=_checked_generator(generator))


def _method_poisson(generator, lam=1.0, size=None):
    return np.random.poisson(lam, size, seed=_checked_generator(generator))


def _method_binomial(generator, n, p, size=None):
    return np.random.binomial(n, p, size, seed=_checked_generator(generator))


def _method_negative_binomial(generator, n, p, size=None):
    return np.random.negative_binomial(n, p, size, seed=_checked_generator(generator))


def _method_geometric(generator, p, size=None):
    return np.random.geometric(p, size, seed=_checked_generator(generator))


def _method_zipf(generator, a, size=None):
    return np.random.zipf(a, size, seed=_checked_generator(generator))


def _method_logseries(generator, p, size=None):
    return np.random.logseries(p, size, seed=_checked_generator(generator))


def _method_randint(generator, low, high=None, size=None, dtype=int):
    return np.random.randint(low, high, size, dtype, seed=_checked_generator(generator))


def _method_shuffle(generator, x, axis=0):
    rows = x if p.constant(axis, "the axis") == 0 else np.swapaxes(x, 0, axis)
    np.random.shuffle(rows, seed=_checked_generator(generator))


def _method_permutation(generator, x, axis=0):
    if p.constant(axis, "the axis") == 0:
        return np.random.permutation(x, seed=_checked_generator(generator))
    shuffled = np.array(x)
    _method_shuffle(generator, shuffled, axis)
    return shuffled


def _method_multivariate_normal(generator, mean, cov, size=None, check_valid="warn", tol=1e-8):
    generator = _checked_generator(generator)
    return np.random.multivariate_normal(mean, cov, size, check_valid, tol, seed=generator)


def _method_multinomial(generator, n, pvals, size=None):
    return np.random.multinomial(n, pvals, size, seed=_checked_generator(generator))


def _method_dirichlet(generator, alpha, size=None):
    return np.random.dirichlet(alpha, size, seed=_checked_generator(generator))

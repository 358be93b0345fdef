"""Finance."""

import math

import numpy as np
from numba import prange

from ..case import LazyModule, expression, fitting, jax, like_first, loop, special, torch, vectors

scipy_signal = LazyModule("scipy.signal")

RATE, VOLATILITY = 0.02, 0.3
ROOT_HALF = math.sqrt(0.5)
DECAY = 0.94
WINDOW = 20


def call_prices(library, normal_cdf, spot, strike, years):
    spread = VOLATILITY * library.sqrt(years)
    d1 = (library.log(spot / strike) + (RATE + 0.5 * VOLATILITY**2) * years) / spread
    return spot * normal_cdf(d1) - strike * library.exp(-RATE * years) * normal_cdf(d1 - spread)


@loop(
    fitting(32),
    vectors(3),
    out=like_first,
    numpy=lambda *options: call_prices(np, special.ndtr, *options),
    torch=lambda *options: call_prices(torch, torch.special.ndtr, *options),
    jax=lambda *options: call_prices(jax.numpy, jax.scipy.special.ndtr, *options),
    compute_bound=True,
)
def black_scholes(spot, strike, years, out):
    for i in prange(len(spot)):
        spread = VOLATILITY * math.sqrt(years[i])
        d1 = (math.log(spot[i] / strike[i]) + (RATE + 0.5 * VOLATILITY**2) * years[i]) / spread
        held = 0.5 * (1.0 + math.erf(d1 * ROOT_HALF))
        exercised = 0.5 * (1.0 + math.erf((d1 - spread) * ROOT_HALF))
        out[i] = spot[i] * held - strike[i] * math.exp(-RATE * years[i]) * exercised


def variance_by_scan(returns):
    def step(variance, value):
        variance = DECAY * variance + (1.0 - DECAY) * value * value
        return variance, variance

    return jax.lax.scan(step, 0.0, returns)[1]


@loop(
    fitting(16),
    vectors(1),
    out=like_first,
    numpy=lambda returns: scipy_signal.lfilter([1.0 - DECAY], [1.0, -DECAY], returns * returns),
    jax=variance_by_scan,
    fastmath=False,
)
def ewma_variance(returns, out):
    variance = 0.0
    for i in range(len(returns)):
        variance = DECAY * variance + (1.0 - DECAY) * returns[i] * returns[i]
        out[i] = variance


def moving_average_in_torch(prices):
    totals = prices.cumsum(0)
    return (totals[WINDOW:] - totals[:-WINDOW]) / WINDOW


@expression(fitting(16), vectors(1), torch=moving_average_in_torch)
def moving_average(prices):
    totals = np.cumsum(prices)
    return (totals[WINDOW:] - totals[:-WINDOW]) / WINDOW

"""Option prices by formula, on a binomial tree and by simulation."""

import math

import numpy as np

from jibe import njit, prange


@njit
def normal_cdf(x):
    return 0.5 * math.erfc(-x / math.sqrt(2))


@njit(parallel=True)
def black_scholes(spot, strike, years, rate, volatility):
    price = np.empty_like(spot)
    for i in prange(spot.shape[0]):
        spread = volatility * math.sqrt(years[i])
        d1 = (math.log(spot[i] / strike) + rate * years[i]) / spread + spread / 2
        discounted = strike * math.exp(-rate * years[i])
        price[i] = spot[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread)
    return price


@njit
def american_put(spot, strike, rate, volatility, steps):
    up, growth = np.exp(volatility / np.sqrt(steps)), np.exp(rate / steps)
    chance = (growth - 1 / up) / (up - 1 / up)
    prices = spot * up ** np.arange(-steps, steps + 1, 2)
    values = np.maximum(strike - prices, 0)
    while len(values) > 1:
        prices = prices[:-1] * up
        values = (chance * values[1:] + (1 - chance) * values[:-1]) / growth
        values = np.maximum(values, strike - prices)
    return values.item()


@njit(parallel=True)
def asian_call(shocks, spot, strike, volatility):
    paths, steps = shocks.shape
    total = 0.0
    for path in prange(paths):
        price, average = spot, 0.0
        for shock in shocks[path]:
            price *= np.exp(volatility * shock / steps**0.5)
            average += price / steps
        total += max(average - strike, 0.0)
    return total / paths


def main(rng):
    return (
        black_scholes(rng.uniform(50, 150, 77), 100, rng.uniform(0.1, 2, 77), 0.03, 0.2),
        american_put(100, 105, 0.03, 0.2, 50),
        asian_call(rng.normal(size=(101, 12)), 100, 100, 0.2),
    )

"""Rolling and grouped statistics of prices with gaps."""

import math

import numpy as np

from jibe import njit


@njit
def rolling_deviation(x, window):
    out = np.zeros(len(x))
    count, mean, squares = 0, 0.0, 0.0
    for i in range(len(x)):
        if not math.isnan(x[i]):
            count += 1
            delta = x[i] - mean
            mean += delta / count
            squares += delta * (x[i] - mean)
        if i >= window and not np.isnan(x[i - window]):
            count -= 1
            delta = x[i - window] - mean
            mean -= delta / count
            squares -= delta * (x[i - window] - mean)
        out[i] = (squares / (count - 1)) ** 0.5 if count > 1 else 0
    return out


@njit
def group_means(keys, x, groups):
    totals, counts = np.zeros(groups), np.zeros(groups, np.uint32)
    for key, value in zip(keys, x):  # noqa: B905
        if value == value:
            totals[key] += value
            counts[key] += 1
    return totals / counts


@njit
def worst_drawdown(prices):
    known = np.where(np.isnan(prices), 0, np.arange(len(prices)))
    filled = prices[np.maximum.accumulate(known)]
    return (1 - filled / np.maximum.accumulate(filled)).max(), np.nanmean(prices)


def main(rng):
    prices = 100 + rng.normal(size=200).cumsum()
    prices[5::11] = np.nan
    keys = rng.integers(0, 7, 200, np.int8)
    return rolling_deviation(prices, 10), group_means(keys, prices, 7), worst_drawdown(prices)

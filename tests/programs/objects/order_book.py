"""Matching limit orders that come as an array of records."""

import bisect
from collections import deque
from typing import NamedTuple

import numpy as np

from jibe import njit

ORDER = np.dtype([("time", "datetime64[ms]"), ("is_buy", "?"), ("price", "i4"), ("size", "i4")])


class Trade(NamedTuple):
    price: int
    size: int
    resting: int


class Side:
    """Prices are negated for bids, so that the best is always the first."""

    def __init__(self):
        self.prices = []
        self.queues = {}

    def add(self, price, number, size):
        if price not in self.queues:
            bisect.insort(self.prices, price)
            self.queues[price] = deque()
        self.queues[price].append([number, size])

    def take(self, limit, size, trades):
        while size and self.prices and self.prices[0] <= limit:
            queue = self.queues[self.prices[0]]
            filled = min(size, queue[0][1])
            trades.append(Trade(abs(self.prices[0]), filled, queue[0][0]))
            size -= filled
            queue[0][1] -= filled
            if queue[0][1] == 0:
                queue.popleft()
            if not queue:
                del self.queues[self.prices.pop(0)]
        return size


@njit
def match_orders(orders):
    bids, asks, trades = Side(), Side(), []
    for number, order in enumerate(orders):
        own, other, sign = (bids, asks, 1) if order["is_buy"] else (asks, bids, -1)
        price = sign * int(order["price"])
        if left := other.take(price, int(order["size"]), trades):
            own.add(-price, number, left)
    lasted = orders["time"][-1] - orders["time"][0]
    return [tuple(trade) for trade in trades], asks.prices, lasted / np.timedelta64(1, "s")


def main(rng):
    orders = np.zeros(60, ORDER)
    orders["time"] = np.datetime64("2024-05-01") + np.cumsum(rng.integers(1, 900, 60)).astype(
        "m8[ms]"
    )
    orders["is_buy"] = rng.random(60) < 0.5
    orders["price"], orders["size"] = rng.integers(95, 106, 60), rng.integers(1, 20, 60)
    return match_orders(orders)

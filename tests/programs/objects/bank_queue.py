"""An event simulation of a queue with several tellers."""

import heapq
from collections import deque
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from jibe import njit


class Kind(IntEnum):
    ARRIVAL = 0
    DEPARTURE = 1


@dataclass(order=True)
class Event:
    time: float
    kind: Kind
    customer: int = field(compare=False)


@njit
def simulate(seed, customers, tellers, arrival_rate):
    random = np.random.default_rng(seed)
    events, queue, waits, idle = [Event(0.0, Kind.ARRIVAL, 0)], deque(), [], tellers
    longest = 0
    while events:
        event = heapq.heappop(events)
        if event.kind is Kind.ARRIVAL:
            queue.append(event)
            if event.customer + 1 < customers:
                later = event.time + random.exponential(1 / arrival_rate)
                heapq.heappush(events, Event(later, Kind.ARRIVAL, event.customer + 1))
        else:
            idle += 1
        while idle and queue:
            served = queue.popleft()
            idle -= 1
            waits.append(event.time - served.time)
            done = event.time + random.exponential()
            heapq.heappush(events, Event(done, Kind.DEPARTURE, served.customer))
        longest = max(longest, len(queue))
    return np.array(waits), longest


def main(rng):
    return simulate(int(rng.integers(100)), 200, 3, 2.7)

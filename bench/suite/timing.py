"""Best-of-many times, with the contenders taking turns."""

import math
import threading
import time
import timeit
from pathlib import Path

TURN_SECONDS = 0.002
SAMPLE_SECONDS = 0.0001  # long enough to hide the clock's own cost
PATIENCE_SECONDS = 0.25

# A pool's threads spin while they wait for work. These limits, about a millisecond, keep them awake
# from one call of a turn to the next, and let them sleep before the next contender's turn.
BRIEF_SPINNING = {"KMP_BLOCKTIME": "1", "GOMP_SPINCOUNT": "50000", "OPENBLAS_THREAD_TIMEOUT": "22"}


def is_running(task):
    try:
        return (task / "stat").read_text().rpartition(") ")[2].startswith("R")
    except OSError:  # the thread has ended
        return False


def wait_for_pools_to_sleep():
    own = str(threading.get_native_id())
    deadline = time.perf_counter() + PATIENCE_SECONDS
    while time.perf_counter() < deadline:
        if not any(
            is_running(task) for task in Path("/proc/self/task").iterdir() if task.name != own
        ):
            return
        time.sleep(0.0005)


def take_turn(timer, best):
    """The better of `best` and the times of a short burst of calls."""
    wait_for_pools_to_sleep()
    deadline = time.perf_counter() + TURN_SECONDS
    while True:
        repeats = max(1, int(SAMPLE_SECONDS / best))
        best = min(best, timer.timeit(repeats) / repeats)
        if time.perf_counter() > deadline:
            return best


def best_times(calls, seconds_each, set_up=lambda name: None):
    """The best seconds of each named call. Turns share a slow moment of the machine among all."""
    timers = {name: timeit.Timer(call) for name, call in calls.items()}
    best = dict.fromkeys(calls, math.inf)
    for turn in range(max(2, round(seconds_each / TURN_SECONDS))):
        for name, timer in timers.items():
            # Slow calls get fewer turns, but never under two.
            if turn < 2 or turn * best[name] < 2 * seconds_each:
                set_up(name)
                best[name] = take_turn(timer, best[name])
    return best

"""Random sequences of operations on dicts, sets and deques give what CPython gives, in its order.

Each function below interprets an array of steps, so it is compiled once for all the seeds."""

import time
from collections import OrderedDict, deque

import numpy as np
import pytest

import jibe


def run_dict(steps):
    d, seen = OrderedDict(), []
    for row in steps:
        choice, key, other = int(row[0]) % 16, int(row[1]), int(row[2])
        if choice < 6:
            d[key] = [other]
        elif choice < 9:
            seen.append(d.pop(key, [0])[0])
        elif choice < 12 and key in d:
            d.move_to_end(key, last=choice == 9)
        elif choice == 12 and d:
            seen.append(d.popitem(other % 2 == 0)[0])
        elif choice == 13:
            seen.append(len(d.setdefault(key, [])))
            d[key].append(other)
        elif choice == 14 and other % 8 == 0:
            d = d.copy()
            seen.extend(reversed(d))
        elif row[0] % 512 == 15:
            d.clear()
    return np.array(seen + list(d))


def run_set(steps):
    s, t, seen = set(), set(), []
    for row in steps:
        choice, key, other = int(row[0]) % 128, int(row[1]), int(row[2])
        if choice < 70:
            s.add(key)
        elif choice < 90:
            s.discard(key)
        elif choice < 105:
            t.add(other)
        elif choice < 115 and s:
            seen.append(s.pop())
        elif choice == 115:
            s, t = t, s
        elif choice == 116:
            s |= t
        elif choice == 117:
            s -= t
        elif choice == 118:
            s ^= t
        elif choice == 119:
            t &= s
        elif choice == 120:
            t.clear()
        elif choice < 126:
            seen.extend(
                s | t if choice == 121 else s & t if choice == 122 else s - t if choice == 123
                else s ^ t if choice == 124 else set(dict.fromkeys(s))
            )  # fmt: skip
        else:
            seen.extend(s)
    return np.array(seen + list(s) + list(t))


def run_set_of_pairs(steps):
    s = set()
    for row in steps:
        pair = int(row[1]), int(row[2]) % 3 / 2
        if row[0] % 3:
            s.add(pair)
        else:
            s.discard(pair)
    return np.array([hash(pair) for pair in s] + [hash(frozenset(s))])


def run_deque(steps):
    d, seen = deque(maxlen=None if len(steps) % 3 else len(steps) // 20), []
    for row in steps:
        choice, item, other = int(row[0]) % 12, int(row[1]), int(row[2])
        if choice < 3:
            d.append([item])
        elif choice < 6:
            d.appendleft([item])
        elif choice < 8 and d:
            seen.append((d.pop() if choice == 6 else d.popleft())[0])
        elif choice == 8:
            d.rotate(other % 41 - 20)
        elif choice == 9 and d:
            del d[other % len(d)]
        elif choice == 10 and len(d) != d.maxlen:
            d.insert(other % 41 - 20, [item])
        elif d:
            seen.append(d[other % len(d)][0])
    return np.array(seen + [each[0] for each in d] + [len(d)])


@pytest.mark.parametrize("run", [run_dict, run_set, run_set_of_pairs, run_deque])
def test_random_steps_agree_with_cpython(run):
    compiled = jibe.njit(run)
    for seed in range(200):
        random = np.random.default_rng(seed)
        steps = random.integers(0, 2**20, (random.integers(20, 800), 3))
        reach = 2 ** random.integers(2, 10)
        steps[:, 1:] = (steps[:, 1:] % reach - reach // 4) << random.choice([0, 0, 3, 20, 53])
        assert compiled(steps).tolist() == run(steps).tolist(), seed


def test_numbers_hash_as_in_cpython():
    compiled = jibe.njit(lambda number: hash(number))
    edges = [0, 1, 2**61 - 2, 2**61 - 1, 2**61, 2**62 + 5, 2**63 - 1]
    floats = np.random.default_rng(0).integers(0, 2**63, 300).view(np.float64)
    floats = [float(x) for x in floats if not np.isnan(x)] + [5e-324, 0.1, 2.0**61, np.inf]
    numbers = [sign * x for x in edges + floats for sign in (1, -1)]
    numbers += [-(2**63), True, 1.5 - 2j, -1 + 0j, np.True_, np.uint64(2**64 - 1), np.int8(-1)]
    numbers += [np.float32(0.1), np.complex64(0.1j), np.int64(-(2**63))]
    assert [compiled(x) for x in numbers] == [hash(x) for x in numbers]


def test_keys_that_differ_only_in_high_bits_stay_quick():
    @jibe.njit
    def fill(count, shift):
        keys = {i << shift for i in range(count)}
        return len(dict.fromkeys(keys, 0)) + len({np.nan + i for i in range(count)})

    fill(1, 0)
    started = time.process_time()
    assert [fill(100_000, shift) for shift in (16, 32, 45)] == [200_000] * 3
    assert time.process_time() - started < 5  # Probing every key would take minutes.

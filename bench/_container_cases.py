"""Kernels on lists, dicts, sets and strings, which Jibe, Numba and CPython can all run."""

import heapq

import numpy as np


def primes_by_trial(limit):
    primes = [2]
    for candidate in range(3, limit, 2):
        for prime in primes:
            if prime * prime > candidate:
                primes.append(candidate)
                break
            if candidate % prime == 0:
                break
    return len(primes), primes[-1]


def common_subsequence(a, b):
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a)):
        for j in range(len(b)):
            if a[i] == b[j]:
                table[i + 1][j + 1] = table[i][j] + 1
            else:
                table[i + 1][j + 1] = max(table[i][j + 1], table[i + 1][j])
    return table[-1][-1]


def breadth_first(sources, targets, count):
    neighbours = [[node][:0] for node in range(count)]
    for edge in range(len(sources)):
        neighbours[sources[edge]].append(targets[edge])
    depth = [-1] * count
    depth[0] = 0
    frontier = [0]
    while frontier:
        following = frontier[:0]
        for node in frontier:
            for other in neighbours[node]:
                if depth[other] < 0:
                    depth[other] = depth[node] + 1
                    following.append(other)
        frontier = following
    return sum(depth)


def cheapest_paths(costs):
    rows, columns = costs.shape
    best = [np.inf] * (rows * columns)
    best[0] = 0.0
    heap = [(0.0, 0, 0)]
    while heap:
        cost, row, column = heapq.heappop(heap)
        if cost > best[row * columns + column]:
            continue
        for r, c in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
            if 0 <= r < rows and 0 <= c < columns and cost + costs[r, c] < best[r * columns + c]:
                best[r * columns + c] = cost + costs[r, c]
                heapq.heappush(heap, (cost + costs[r, c], r, c))
    return best[-1]


def merge_intervals(starts, lengths):
    spans = sorted([(starts[i], starts[i] + lengths[i]) for i in range(len(starts))])
    merged = [spans[0]]
    for start, stop in spans:
        if start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], stop))
        else:
            merged.append((start, stop))
    return len(merged)


def next_greater(values):
    waiting, total = [0], 0
    for i in range(1, len(values)):
        while waiting and values[waiting[-1]] < values[i]:
            total += i - waiting.pop()
        waiting.append(i)
    return total


def most_frequent(values):
    counts = {values[0]: 0}
    for value in values:
        counts[value] = counts.get(value, 0) + 1
    return len(counts), max(counts.values())


def collatz_memo(limit):
    steps = {1: 0}
    longest = 0
    for start in range(2, limit):
        n, count = start, 0
        while n not in steps:
            n = 3 * n + 1 if n % 2 else n // 2
            count += 1
        steps[start] = count + steps[n]
        longest = max(longest, steps[start])
    return longest


def sparse_life(cells, generations):
    alive = {(0, 0)}
    for i in range(len(cells)):
        alive.add((cells[i, 0], cells[i, 1]))
    for _ in range(generations):
        around = {(0, 0): 0}
        for x, y in alive:
            for dx in range(-1, 2):
                for dy in range(-1, 2):
                    if dx or dy:
                        around[x + dx, y + dy] = around.get((x + dx, y + dy), 0) + 1
        following = {(0, 0)}
        for cell, count in around.items():
            if count == 3 or (count == 2 and cell in alive):
                following.add(cell)
        alive = following
    return len(alive)


def pairs_with_sum(values, wanted):
    seen, pairs = {values[0]}, 0
    for value in values:
        pairs += wanted - value in seen
        seen.add(value)
    return pairs


def word_counts(text):
    counts = {"": 0}
    for word in text.split():
        counts[word] = counts.get(word, 0) + 1
    return len(counts), max(counts.values())


def count_tokens(text):
    tokens, position = [""], 0
    while position < len(text):
        start = position
        while position < len(text) and text[position].isalpha():
            position += 1
        if position > start:
            tokens.append(text[start:position].upper())
        else:
            position += 1
    return len(tokens), tokens[-1]


def run_lengths(text):
    pieces, start = [""], 0
    for i in range(1, len(text) + 1):
        if i == len(text) or text[i] != text[start]:
            pieces.append(text[start] + str(i - start))
            start = i
    return len("".join(pieces))


def shared_kmers(text, k):
    half = len(text) // 2
    known = {text[:k]: 0}
    for i in range(half - k):
        known[text[i : i + k]] = i
    return sum([text[i : i + k] in known for i in range(half, len(text) - k)])


def cases(n):
    """Each kernel with arguments that make about `n` steps of work."""
    rng = np.random.default_rng(n)
    side = int(n**0.5)
    numbers = rng.integers(0, n // 4, n)
    vocabulary = ["".join(rng.choice(list("etaoinshr"), rng.integers(2, 9))) for _ in range(side)]
    prose = " ".join(rng.choice(vocabulary, n // 6))
    bases = "".join(rng.choice(list("ACGT"), n // 2, p=[0.7, 0.1, 0.1, 0.1]))
    return {
        primes_by_trial: (n // 4,),
        common_subsequence: (rng.integers(0, 4, side), rng.integers(0, 4, side)),
        breadth_first: (numbers, rng.permutation(numbers), n // 4),
        cheapest_paths: (rng.random((side // 2, side // 2)),),
        merge_intervals: (rng.random(n // 4), rng.random(n // 4) * 4 / n),
        next_greater: (rng.random(n),),
        most_frequent: (numbers,),
        collatz_memo: (n // 8,),
        sparse_life: (rng.integers(0, side // 8, (n // 200, 2)), 10),
        pairs_with_sum: (numbers, n // 4),
        word_counts: (prose,),
        count_tokens: (prose,),
        run_lengths: (bases,),
        shared_kmers: (bases, 12),
    }

"""Shuffling, choosing, and the distributions of vectors."""

import numpy as np

from jibe import primitives as p
from ops.numpy.random.continuous import _sample_beta, _sample_standard_gamma
from ops.numpy.random.discrete import _count_successes
from ops.numpy.random.generators import (
    _engine,
    _generator,
    _is_integral,
    _is_legacy,
    _next_up_to,
    _standard_draws,
    _words,
)
from ops.numpy.random.parameters import (
    _count_parameter,
    _nonnegative_parameter,
    _probability_parameter,
)


def _shuffle_rows(x, generator, engine):
    """The Fisher-Yates shuffle, from the end."""
    words = _words(generator)
    for i in range(len(x) - 1, 0, -1):
        j = p.cast(p.call("random_position", np.uint64, words, engine, np.uint64(i)), np.int64)
        if isinstance(x, list) or (x.ndim == 1 and x.dtype.kind != "V"):
            x[i], x[j] = x[j], x[i]
        else:
            row = x[j].copy()
            x[j] = x[i]
            x[i] = row


def shuffle(x, *, seed=None):
    """Reorders a list, or an array along its first axis, in place."""
    _shuffle_any(x, seed=seed)


def _shuffle_any(x, *, seed):
    if not isinstance(x, list) and (not isinstance(x, np.ndarray) or x.ndim == 0):
        p.refuse("shuffle needs a list or an array with at least one axis, not {}", x)
    generator = _generator(seed)
    _shuffle_rows(x, generator, _engine(generator))


def _list__numpy__shuffle(x, *, seed=None):
    _shuffle_any(x, seed=seed)


def _encoded__numpy__shuffle(x, *, seed=None):
    _shuffle_any(x, seed=seed)


def permutation(x, *, seed=None):
    """A shuffled copy of an array, or of `arange(x)` for an integer."""
    if p.kind(x) == "scalar" and not _is_integral(x):
        p.refuse("permutation needs an integer or an array, not {}", x)
    shuffled = np.arange(int(x)) if p.kind(x) == "scalar" else np.array(x)
    shuffle(shuffled, seed=seed)
    return shuffled


def _vector_parameter(given):
    if p.kind(given) != "array" or given.ndim != 1:
        p.refuse("this distribution needs a vector of parameters, not {}", given)
    return given.copy()


def _checked_weights(weights, population):
    checked = _vector_parameter(_nonnegative_parameter(weights, "a probability"))
    if len(checked) != population:
        raise ValueError("a and p must have the same size")
    is_single = p.kind(weights) == "array" and weights.dtype == np.float32
    if not abs(checked.sum() - 1) <= (2**-11.5 if is_single else 2**-26):
        raise ValueError("the probabilities do not sum to 1")
    return checked


def _weighted_positions(weights, size, generator):
    totals = np.cumsum(weights)
    totals /= totals[-1]
    return np.searchsorted(totals, _standard_draws("uniform", size, generator), "right")


def _distinct_by_weight(weights, count, generator):
    """Draws all that are missing, drops the repeats, and starts again without those found."""
    if np.count_nonzero(weights) < count:
        raise ValueError("there are fewer non-zero probabilities than draws")
    picked, found = np.zeros(count, np.int64), 0
    while found < count:
        for position in _weighted_positions(weights, count - found, generator):
            if weights[position] > 0:
                picked[found], weights[position] = position, 0
                found += 1
    return picked


def _shuffle_tail(positions, first, generator):
    for i in range(len(positions) - 1, first - 1, -1):
        j = int(_next_up_to(generator, i))
        positions[i], positions[j] = positions[j], positions[i]


def _add_if_new(table, number):
    """`table` is a hash set with a power of two of places, of which the free ones hold -1."""
    place = number & (len(table) - 1)
    while table[place] != -1 and table[place] != number:
        place = (place + 1) & (len(table) - 1)
    is_new = table[place] == -1
    table[place] = number
    return is_new


def _distinct_positions(population, count, generator, shuffles):
    if _is_legacy(generator):
        return permutation(population, seed=generator)[:count].copy()
    if population > 10000 and count > population // (50 if shuffles else 20):
        everything = np.arange(population)
        _shuffle_tail(everything, max(population - count, 1), generator)
        return everything[population - count :].copy()
    # Floyd's algorithm takes no memory in proportion to the population.
    picked, table = np.zeros(count, np.int64), np.full(2 << count.bit_length(), -1)
    for i in range(count):
        last = population - count + i
        picked[i] = _next_up_to(generator, last)
        if not _add_if_new(table, picked[i]):
            picked[i] = last
            _add_if_new(table, last)
    if shuffles:
        _shuffle_tail(picked, 1, generator)
    return picked


def _chosen_positions(population, size, replace, weights, generator, shuffles):
    shape = () if size is None else size
    count = 1 if size is None else np.broadcast_to(0, shape).size
    if population <= 0 and count > 0:
        raise ValueError("there is nothing to choose from")
    if replace:
        if weights is None:
            return np.random.randint(0, max(population, 1), size, seed=generator)
        drawn = _weighted_positions(_checked_weights(weights, population), size, generator)
        return int(drawn) if size is None else drawn
    if count > population:
        raise ValueError("a sample without replacement cannot be larger than the population")
    if weights is None:
        picked = _distinct_positions(population, count, generator, shuffles)
    else:
        picked = _distinct_by_weight(_checked_weights(weights, population), count, generator)
    return int(picked[0]) if size is None else picked.reshape(shape)


def _choose_from(a, size, replace, weights, seed, shuffles):
    generator = _generator(seed)
    if p.kind(a) == "scalar":
        if not _is_integral(a):
            p.refuse("choice needs an integer or an array, not {}", a)
        return _chosen_positions(int(a), size, replace, weights, generator, shuffles)
    items = np.asarray(a)
    if items.ndim == 0 or (_is_legacy(generator) and items.ndim > 1):
        p.refuse("choice needs an integer or a vector, not {}", a)
    chosen = items[_chosen_positions(len(items), size, replace, weights, generator, shuffles)]
    return chosen.copy() if size is None and items.ndim > 1 else chosen


def choice(a, size=None, replace=True, p=None, *, seed=None):
    """Elements of `a`, or of `arange(a)` for an integer, with the probabilities `p`."""
    return _choose_from(a, size, replace, p, seed, True)


def _vectors_to_draw(size, length, dtype):
    """Zeros of the shape `size + (length,)`, and a view of them as a matrix."""
    stack = np.broadcast_to(0, () if size is None else size)
    drawn = np.zeros(stack.shape + (length,), dtype)
    return drawn, drawn.reshape(stack.size, length)


def multinomial(n, pvals, size=None, *, seed=None):
    """How often each outcome comes up in `n` trials. The last takes what probability is left."""
    if p.kind(n) != "scalar":
        p.refuse("the number of trials must be a scalar, not {}", n)
    generator, n = _generator(seed), _count_parameter(n, "n")
    chances = _vector_parameter(_probability_parameter(pvals))
    if len(chances) == 0 or chances[:-1].sum() > 1 + 1e-12:
        raise ValueError("pvals is empty, or sum(pvals[:-1]) > 1")
    drawn, rows = _vectors_to_draw(size, len(chances), np.int64)
    for row in rows:
        trials, chance = n, np.float64(1)
        for i in range(len(chances) - 1):
            row[i] = _count_successes(generator, trials, chances[i] / chance, False)
            trials, chance = trials - row[i], chance - chances[i]
            if trials <= 0:
                break
        row[-1] += trials
    return drawn


def _break_stick(row, alpha, tails, generator):
    """For parameters so small that every gamma might be 0. `tails` sums them from each one on."""
    rest = np.float64(1)
    for i in range(len(row) - 1):
        share = _sample_beta(generator, alpha[i], tails[i + 1])
        row[i], rest = rest * share, rest * (1 - share)
        if tails[i + 1] == 0:
            break
    row[-1] = rest


def dirichlet(alpha, size=None, *, seed=None):
    """Vectors of shares that sum to 1."""
    generator, alpha = _generator(seed), _vector_parameter(_nonnegative_parameter(alpha, "alpha"))
    if _is_legacy(generator) and np.any(alpha == 0):
        raise ValueError("alpha must be positive")
    drawn, rows = _vectors_to_draw(size, len(alpha), np.float64)
    if not _is_legacy(generator) and np.all(alpha < 0.1):
        tails = np.cumsum(alpha[::-1])[::-1]
        if np.any(alpha > 0):
            for row in rows:
                _break_stick(row, alpha, tails, generator)
        return drawn
    for row in rows:
        total = np.float64(0)
        for i in range(len(row)):
            row[i] = _sample_standard_gamma(generator, alpha[i])
            total += row[i]
        for i in range(len(row)):
            row[i] *= 1 / total
    return drawn


def multivariate_normal(mean, cov, size=None, check_valid="warn", tol=1e-8, *, seed=None):
    """Normal vectors with that mean and covariance matrix."""
    generator = _generator(seed)
    mean, cov = np.asarray(mean, np.float64), np.asarray(cov, np.float64)
    if mean.ndim != 1 or cov.ndim != 2 or cov.shape != (len(mean), len(mean)):
        raise ValueError("mean must be a vector, and cov a square matrix of the same length")
    if check_valid not in ("warn", "raise", "ignore"):
        p.refuse("check_valid must be 'warn', 'raise' or 'ignore'")
    drawn, rows = _vectors_to_draw(size, len(mean), np.float64)
    normal = _standard_draws("normal", rows.shape, generator)
    u, s, vh = np.linalg.svd(cov)
    if check_valid == "raise" and not np.allclose((vh.T * s) @ vh, cov, tol, tol):
        raise ValueError("covariance is not symmetric positive-semidefinite")
    rows[...] = mean + normal @ (np.sqrt(s)[:, None] * (vh if _is_legacy(generator) else u.T))
    return drawn

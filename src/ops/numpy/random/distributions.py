"""Random numbers. `seed=` takes a generator or an integer; without it, each thread has its own."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _operand

GENERATOR_WORDS = 4


def _seed_bits(seed):
    if p.kind(seed) != "scalar" or np.result_type(seed).kind not in ("b", "i", "u"):
        p.refuse("a seed must be None, an integer or a generator, not {}", seed)
    if seed < 0:
        raise ValueError("a seed cannot be negative")
    return p.cast(seed, np.uint64)


def default_rng(seed=None):
    """A generator: `seed` if it is one, or a new one from that integer or from the thread's."""
    if p.kind(seed) != "array":
        made = p.allocate(GENERATOR_WORDS, np.uint64)
        p.call("random_seed", None, made, _any_bits() if seed is None else _seed_bits(seed))
        return made
    if seed.dtype != np.uint64 or seed.ndim != 1:
        p.refuse("{} is not a generator; make one with default_rng", seed)
    if len(seed) != GENERATOR_WORDS or not p.is_contiguous(seed):
        raise ValueError("this array is not a generator; make one with default_rng")
    # This store raises if it is read-only, and keeps a `prange` that shares it off threads.
    seed[0] = seed[0]
    return seed


def _generator(seed):
    return None if seed is None else default_rng(seed)


def _any_bits():
    return p.call("random_integer", np.uint64, None, np.uint64(2**64 - 1))


def seed(seed=None):
    """Restarts the calling thread's generator, from the system's entropy if there is no seed."""
    if seed is None:
        p.call("random_forget", None)
    else:
        p.call("random_seed", None, None, _seed_bits(seed))


def _standard_draws(distribution, size, seed):
    if size is None:
        return float(p.call("random_" + distribution, np.float64, _generator(seed)))
    drawn = p.allocate(size, np.float64)
    p.runtime("fill_" + distribution, _generator(seed), drawn)
    return drawn


def _size_of_draws(size, first, second):
    """With no size, there is one draw for each pair of parameters."""
    if size is not None or "array" not in (p.kind(first), p.kind(second)):
        return size
    return p.common_shape(first, second)


def _scaled_draws(distribution, offset, scale, size, seed):
    drawn = _standard_draws(distribution, _size_of_draws(size, offset, scale), seed)
    if p.kind(drawn) == "scalar":
        return float(offset) + float(scale) * drawn
    drawn[...] = offset + scale * drawn
    return drawn


def _dimensions(shape):
    if len(shape) == 0:
        return None
    return shape[0] if len(shape) == 1 else shape


def random(size=None, *, seed=None):
    """Uniform on [0, 1)."""
    return _standard_draws("uniform", size, seed)


def random_sample(size=None, *, seed=None):
    """Another name for `random`."""
    return random(size, seed=seed)


def rand(*shape, seed=None):
    """Uniform on [0, 1), with an argument for each dimension."""
    return random(_dimensions(shape), seed=seed)


def standard_normal(size=None, *, seed=None):
    """Normal, with mean 0 and variance 1."""
    return _standard_draws("normal", size, seed)


def randn(*shape, seed=None, dtype=None):
    """Standard normal, with an argument for each dimension or one tuple of them."""
    drawn = standard_normal(_dimensions(shape), seed=seed)
    if dtype is None:
        return drawn
    return p.cast(drawn, dtype) if p.kind(drawn) == "scalar" else np.asarray(drawn, dtype)


def _holds_anywhere(condition):
    return np.any(condition) if p.kind(condition) == "array" else condition


def normal(loc=0.0, scale=1.0, size=None, *, seed=None):
    """Normal, with mean `loc` and standard deviation `scale`."""
    loc, scale = _operand(loc), _operand(scale)
    if _holds_anywhere(scale < 0):
        raise ValueError("the scale of a normal distribution cannot be negative")
    return _scaled_draws("normal", loc, scale, size, seed)


def _as_double(given):
    return _operand(given) * np.float64(1)


def uniform(low=0.0, high=1.0, size=None, *, seed=None):
    """Uniform on [low, high)."""
    low = _as_double(low)
    span = _as_double(high) - low
    if _holds_anywhere(span * 0 != 0):
        raise OverflowError("the range of a uniform distribution must be finite")
    return _scaled_draws("uniform", low, span, size, seed)


def power(a, size=None, *, seed=None):
    """On [0, 1], with the density `a * x ** (a - 1)`."""
    a = _as_double(a)
    if _holds_anywhere(a <= 0):
        raise ValueError("the exponent of a power distribution must be positive")
    drawn = _standard_draws("uniform", _size_of_draws(size, a, a), seed)
    if p.kind(drawn) == "scalar":
        return float(drawn ** (1 / a))
    drawn[...] = drawn ** (1 / a)
    return drawn


def _integer_range(low, high, dtype):
    """The least number and the distance to the greatest, both as uint64."""
    if p.kind(low) != "scalar" or p.kind(high) != "scalar":
        p.refuse("the bounds of random integers must be scalars")
    if dtype.kind not in ("b", "i", "u"):
        p.refuse("random integers need an integer dtype")
    low, high = _whole_bound(low), _whole_bound(high)
    if low >= high:
        raise ValueError("low >= high: there is no integer to draw")
    last = high - 1
    if int(p.cast(low, dtype)) != low if dtype.itemsize < 8 else dtype.kind == "u" and low < 0:
        raise ValueError("low is out of bounds for the dtype")
    if last > (1 if dtype.kind == "b" else 2 ** (8 * dtype.itemsize - (dtype.kind == "i")) - 1):
        raise ValueError("high is out of bounds for the dtype")
    return p.cast(low, np.uint64), p.cast(last, np.uint64) - p.cast(low, np.uint64)


def _whole_bound(bound):
    return int(bound) if isinstance(bound, (float, np.float32)) else bound


def randint(low, high=None, size=None, dtype=int, *, seed=None):
    """Integers from `low` up to but not including `high`, or with no `high` from 0 up to `low`."""
    if high is None:
        low, high = 0, low
    least, span = _integer_range(low, high, np.dtype(dtype))
    if size is None:
        drawn = p.cast(least + p.call("random_integer", np.uint64, _generator(seed), span), dtype)
        return int(drawn) if dtype is int else drawn
    drawn = p.allocate(size, dtype)
    p.runtime("fill_integers", _generator(seed), drawn, least, span)
    return drawn


def _method_random(generator, size=None):
    return random(size, seed=generator)


def _method_rand(generator, *shape):
    return rand(*shape, seed=generator)


def _method_randn(generator, *shape):
    return randn(*shape, seed=generator)


def _method_standard_normal(generator, size=None):
    return standard_normal(size, seed=generator)


def _method_normal(generator, loc=0.0, scale=1.0, size=None):
    return normal(loc, scale, size, seed=generator)


def _method_uniform(generator, low=0.0, high=1.0, size=None):
    return uniform(low, high, size, seed=generator)


def _method_power(generator, a, size=None):
    return power(a, size, seed=generator)


def _method_randint(generator, low, high=None, size=None, dtype=int):
    return randint(low, high, size, dtype, seed=generator)


def _method_integers(generator, low, high=None, size=None, dtype=np.int64):
    return randint(low, high, size, dtype, seed=generator)

"""Generators, their seeds, and the draws that the runtime makes from them.

A generator is None for the calling thread's Mersenne Twister, 12 uint32s for NumPy's PCG64, or 4
uint64s for SFC64. So its type says which algorithms apply.
"""

import numpy as np

from jibe import primitives as p

# The engines of jit/runtime/numerics/random_engines.h.
LEGACY = 0
PYTHON = 1
PCG64 = 2
SFC64 = 3

PCG64_WORDS = 12
SFC64_WORDS = 4


def _engine(generator):
    if generator is None:
        return LEGACY
    return PCG64 if generator.dtype == np.uint32 else SFC64


def _python_engine():
    return PYTHON


def _is_pcg64(generator):
    return _engine(generator) == PCG64


def _is_sfc64(generator):
    return _engine(generator) == SFC64


def _is_integral(x):
    return p.kind(x) in ("scalar", "array") and np.result_type(x).kind in ("b", "i", "u")


def _seed_bits(seed):
    if p.kind(seed) != "scalar" or not _is_integral(seed):
        p.refuse("a seed must be None, an integer or a generator, not {}", seed)
    if seed < 0:
        raise ValueError("a seed cannot be negative")
    return p.cast(seed, np.uint64)


def _seed_vector(seed):
    given = np.asarray(seed)
    if given.ndim != 1 or not _is_integral(given):
        p.refuse("a seed must be None, an integer or a sequence of integers, not {}", seed)
    if np.any(given < 0):
        raise ValueError("a seed cannot be negative")
    return given.astype(np.uint64)


def _has_generator_type(x):
    return p.kind(x) == "array" and x.ndim == 1 and x.dtype in (np.uint32, np.uint64)


def _checked_generator(state):
    if not _has_generator_type(state):
        p.refuse("{} is not a generator; make one with default_rng", state)
    words = PCG64_WORDS if _is_pcg64(state) else SFC64_WORDS
    if len(state) != words or not p.is_contiguous(state):
        raise ValueError("this array is not a generator; make one with default_rng")
    # This store raises if it is read-only, and keeps a `prange` that shares it off threads.
    state[0] = state[0]
    return state


def _seeded_state(words, dtype, seed):
    made = p.allocate(words, dtype)
    p.call("random_seed", None, made, _engine(made), _seed_bits(seed))
    return made


def _generator(seed):
    """What the `seed=` of a distribution stands for."""
    if seed is None:
        return None
    if p.kind(seed) == "array":
        return _checked_generator(seed)
    return _seeded_state(SFC64_WORDS, np.uint64, seed)


def _any_sfc64():
    return _generator(p.call("random_integer", np.uint64, None, LEGACY, np.uint64(2**64 - 1)))


def default_rng(seed=None):
    """`seed` if it is a generator, or NumPy's PCG64 from integers or from the system's entropy."""
    if _has_generator_type(seed):
        if not _is_pcg64(seed):
            p.refuse(
                "{} could be seeds or a four-word state; pass seeds as int64, "
                "or a state to jibe.ops.std.check_random_state",
                seed,
            )
        return _checked_generator(seed)
    if p.kind(seed) == "scalar":
        return _seeded_state(PCG64_WORDS, np.uint32, seed)
    made = p.allocate(PCG64_WORDS, np.uint32)
    if seed is None:
        p.call("random_forget", None, made, PCG64)
        return made
    numbers = _seed_vector(seed)
    key, length = np.zeros(2 * len(numbers), np.uint32), 0
    for number in numbers:
        key[length] = p.cast(number, np.uint32)
        key[length + 1] = p.cast(number >> 32, np.uint32)
        length += 2 if number >> 32 else 1
    p.call("random_seed_from_key", None, made, key, length)
    return made


def seed(seed=None):
    """Restarts the calling thread's generator, from the system's entropy if there is no seed."""
    if seed is None:
        p.call("random_forget", None, None, LEGACY)
    elif p.kind(seed) == "scalar":
        if _seed_bits(seed) >= 2**32:
            raise ValueError("a seed must be between 0 and 2**32 - 1")
        p.runtime("seed_twister", LEGACY, _seed_bits(seed))
    else:
        numbers = _seed_vector(seed)
        if len(numbers) == 0 or np.any(numbers >= 2**32):
            raise ValueError("a seed must hold one or more integers between 0 and 2**32 - 1")
        # NumPy takes an array of one integer for that integer, but not so a list.
        if p.kind(seed) == "array" and len(numbers) == 1:
            p.runtime("seed_twister", LEGACY, numbers[0])
        else:
            p.runtime("seed_twister", LEGACY, numbers.astype(np.uint32))


def _next_uniform(generator):
    return p.call("random_uniform", np.float64, generator, _engine(generator))


def _next_normal(generator):
    return p.call("random_normal", np.float64, generator, _engine(generator))


def _next_exponential(generator):
    return p.call("random_exponential", np.float64, generator, _engine(generator))


def _next_up_to(generator, most):
    return p.call(
        "random_integer", np.uint64, generator, _engine(generator), p.cast(most, np.uint64)
    )


def _standard_draws(distribution, size, generator):
    if size is None:
        return float(p.call("random_" + distribution, np.float64, generator, _engine(generator)))
    drawn = p.allocate(size, np.float64)
    p.runtime("fill_" + distribution, generator, _engine(generator), drawn)
    return drawn

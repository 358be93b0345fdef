"""Generators, their seeds, and the draws that the runtime makes from them.

A generator is None for the calling thread's Mersenne Twister, an object for a `RandomState`, 12
uint32s for NumPy's PCG64, or 4 uint64s for SFC64. So its type says which algorithms apply.
"""

from math import sqrt

import numpy as np

from jibe import primitives as p
from ops.numpy.random.libm import _c_log

# The engines of jit/runtime/numerics/random_engines.h.
LEGACY = 0
PYTHON = 1
PCG64 = 2
SFC64 = 3
RANDOM_STATE = 4

PCG64_WORDS = 12
SFC64_WORDS = 4
TWISTER_WORDS = 625  # with the position


def _engine(generator):
    if generator is None:
        return LEGACY
    if p.kind(generator) == "RandomState":
        return RANDOM_STATE
    return PCG64 if generator.dtype == np.uint32 else SFC64


def _python_engine():
    return PYTHON


def _words(generator):
    """What the runtime takes for it."""
    return generator.words if p.kind(generator) == "RandomState" else generator


def _is_legacy(generator):
    return _engine(generator) in (LEGACY, RANDOM_STATE)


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


def _check_state(state, words, dtype):
    if p.kind(state) != "array" or state.ndim != 1 or state.dtype != dtype:
        p.refuse("{} is not a generator; make one with default_rng", state)
    if len(state) != words or not p.is_contiguous(state):
        raise ValueError("this array is not a generator; make one with default_rng")
    # This store raises if it is read-only, and keeps a `prange` that shares it off threads.
    state[0] = state[0]


def _checked_generator(state):
    if p.kind(state) == "RandomState":
        _check_state(state.words, TWISTER_WORDS, np.uint32)
        _check_state(state.spare, 2, np.uint64)
    elif _has_generator_type(state) and _is_pcg64(state):
        _check_state(state, PCG64_WORDS, np.uint32)
    else:
        _check_state(state, SFC64_WORDS, np.uint64)
    return state


def _unseeded_twister():
    """`spare` says whether the second of a pair of normal numbers is held, and has its bits."""
    words = np.zeros(TWISTER_WORDS, np.uint32)
    return p.object("RandomState", words=words, spare=np.zeros(2, np.uint64))


def _seeded_state(words, dtype, seed):
    made = p.allocate(words, dtype)
    p.call("random_seed", None, made, _engine(made), _seed_bits(seed))
    return made


def _generator(seed):
    """What the `seed=` of a distribution stands for."""
    if seed is None:
        return None
    if p.kind(seed) in ("array", "RandomState"):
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


def _seed_legacy(generator, seed):
    words, engine = _words(generator), _engine(generator)
    if seed is None:
        p.call("random_forget", None, words, engine)
    elif p.kind(seed) == "scalar":
        if _seed_bits(seed) >= 2**32:
            raise ValueError("a seed must be between 0 and 2**32 - 1")
        p.runtime("seed_twister", words, engine, _seed_bits(seed))
    else:
        numbers = _seed_vector(seed)
        if len(numbers) == 0 or np.any(numbers >= 2**32):
            raise ValueError("a seed must hold one or more integers between 0 and 2**32 - 1")
        # NumPy takes an array of one integer for that integer, but not so a list.
        if p.kind(seed) == "array" and len(numbers) == 1:
            p.runtime("seed_twister", words, engine, numbers[0])
        else:
            p.runtime("seed_twister", words, engine, numbers.astype(np.uint32))


def seed(seed=None):
    """Restarts the calling thread's generator, from the system's entropy if there is no seed."""
    _seed_legacy(None, seed)


def _list__numpy__seed(seed):
    _seed_legacy(None, seed)


def _next_uniform(generator):
    return p.call("random_uniform", np.float64, _words(generator), _engine(generator))


def _next_polar_normal(state):
    """Marsaglia's method makes two at a time."""
    spare = state.spare
    if p.cast(spare[0], np.uint32):
        held = p.bitcast(spare[1], np.float64)
        spare[0] = spare[1] = 0
        return held
    while True:
        first, second = 2 * _next_uniform(state) - 1, 2 * _next_uniform(state) - 1
        square = first * first + second * second
        if 0 < square < 1:
            factor = sqrt(-2 * _c_log(square) / square)
            spare[0], spare[1] = 1, p.bitcast(factor * first, np.uint64)
            return factor * second


def _next_normal(generator):
    if p.kind(generator) == "RandomState":
        return _next_polar_normal(generator)
    return p.call("random_normal", np.float64, generator, _engine(generator))


def _next_exponential(generator):
    return p.call("random_exponential", np.float64, _words(generator), _engine(generator))


def _next_up_to(generator, most):
    most = p.cast(most, np.uint64)
    return p.call("random_integer", np.uint64, _words(generator), _engine(generator), most)


def _repeated_draws(draw, size, dtype, generator):
    if size is None:
        return float(draw(generator))
    drawn = p.allocate(size, dtype)
    flat = drawn.reshape(drawn.size)
    for i in range(len(flat)):
        flat[i] = draw(generator)
    return drawn


def _standard_draws(distribution, size, generator):
    words, engine = _words(generator), _engine(generator)
    if distribution == "normal" and engine == RANDOM_STATE:
        return _repeated_draws(_next_polar_normal, size, np.float64, generator)
    if size is None:
        return float(p.call("random_" + distribution, np.float64, words, engine))
    drawn = p.allocate(size, np.float64)
    p.runtime("fill_" + distribution, words, engine, drawn)
    return drawn

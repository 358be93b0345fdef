"""Turns a case into a call of Jibe or of a peer, and checks what the call gives."""

import functools
from pathlib import Path

import numba
import numpy as np

import jibe

from .case import jax, torch

NUMBA_CACHE = Path(__file__).resolve().parents[2] / "build" / "bench" / "numba_cache"
TOLERANCE = {np.dtype(np.float32): 1e-4}
DEFAULT_TOLERANCE = 1e-7
CHECKED_AT_ONCE = 1 << 14


def compile_lazily(case, parallel, cached):
    """Jibe's and Numba's kernels: one source, the same options, and bounds checks for Jibe only."""
    options = {"fastmath": case.fastmath, "parallel": parallel}
    # Numba leaves the options out of its cache's key.
    numba.config.CACHE_DIR = str(NUMBA_CACHE / ("parallel" if parallel else "serial"))
    return {
        "jibe": jibe.jit(**options)(case.kernel),
        "numba": numba.njit(cache=cached, **options)(case.kernel),
    }


def peer_call(case, peer, inputs):
    """A call with its arguments already in the peer's own arrays, or None if there is no form."""
    function = case.written_for(peer)
    if function is None:
        return None
    if peer != "numpy":
        convert = torch.tensor if peer == "torch" else jax.device_put
        inputs = [convert(each) if isinstance(each, np.ndarray) else each for each in inputs]
    if case.adapt:
        inputs = case.adapt(peer, *inputs)
    if peer == "jax":
        compiled = jax.jit(function)
        return lambda: compiled(*inputs).block_until_ready()
    return functools.partial(function, *inputs)


def result_of(call, out):
    """`out` is spoilt first, so that an earlier contender's answer cannot pass for this one's."""
    if out is None:
        return np.asarray(call())
    out.fill(np.nan if out.dtype.kind == "f" else np.iinfo(out.dtype).max)
    call()
    return out


def check(case, result, expected):
    if result.shape != expected.shape:
        raise ValueError(f"wrong result: shape {result.shape}, not {expected.shape}")
    result, expected = result.ravel(), expected.ravel()
    tolerance = TOLERANCE.get(expected.dtype, DEFAULT_TOLERANCE)
    wrong = 0
    for start in range(0, len(expected), CHECKED_AT_ONCE):
        ours, theirs = (each[start : start + CHECKED_AT_ONCE] for each in (result, expected))
        if expected.dtype.kind in "fc":
            # A value near zero has the rounding error of its larger terms, hence the mean.
            size = np.abs(theirs)
            wrong += np.count_nonzero(~(np.abs(ours - theirs) <= tolerance * (size + size.mean())))
        else:
            wrong += np.count_nonzero(ours != theirs)
    if wrong > case.stray_share * len(expected):
        raise ValueError(f"wrong result: {wrong} of {len(expected)} values differ")

"""NumPy's functions, where Numba's have other types. Each replaces the one it is named for."""

import numpy as np

from jibe import primitives as p
from ops.builtins.numba_rules import _is_single


def _in_double(a):
    return a.astype(np.float64) if p.kind(a) == "array" and a.dtype == np.float32 else a


def _numba_numpy_clip(a, a_min=None, a_max=None, out=None):
    clipped = np.clip(a, a_min, a_max, out)
    return clipped.astype(a.dtype) if p.kind(a) == "array" and out is None else clipped


def _numba_numpy_linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None):
    start = np.float64(start) if _is_single(start) else start
    return np.linspace(start, stop, num, endpoint, retstep, dtype)


def _numba_numpy_median(a, axis=None):
    return np.median(_in_double(a), axis)


def _numba_numpy_nanmedian(a, axis=None):
    return np.nanmedian(_in_double(a), axis)


def _numba_numpy_nanmean(a, axis=None):
    return np.nanmean(_in_double(a), axis)


def _numba_numpy_var(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    return np.var(_in_double(a), axis, dtype, out, ddof, keepdims)


def _numba_numpy_std(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    return np.std(_in_double(a), axis, dtype, out, ddof, keepdims)


def _numba_numpy_nanvar(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    return np.nanvar(_in_double(a), axis, dtype, out, ddof, keepdims)


def _numba_numpy_nanstd(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
    return np.nanstd(_in_double(a), axis, dtype, out, ddof, keepdims)

"""The C library's scalar functions, which NumPy and CPython draw with.

A kernel's own may differ from these in the last place, since they agree with their vector forms.
"""

import numpy as np

from jibe import primitives as p


def _c_acos(x):
    return p.call("libm_acos", np.float64, p.cast(x, np.float64))


def _c_cos(x):
    return p.call("libm_cos", np.float64, p.cast(x, np.float64))


def _c_exp(x):
    return p.call("libm_exp", np.float64, p.cast(x, np.float64))


def _c_expm1(x):
    return p.call("libm_expm1", np.float64, p.cast(x, np.float64))


def _c_log(x):
    return p.call("libm_log", np.float64, p.cast(x, np.float64))


def _c_log1p(x):
    return p.call("libm_log1p", np.float64, p.cast(x, np.float64))


def _c_pow(x, y):
    return p.call("libm_pow", np.float64, p.cast(x, np.float64), p.cast(y, np.float64))

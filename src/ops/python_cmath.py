"""`cmath`, whose results are Python's numbers."""

import builtins
import math

import numpy as np

from jibe import primitives as p


def _cmath_sqrt(z):
    return complex(np.sqrt(complex(z)))


def _cmath_exp(z):
    return complex(np.exp(complex(z)))


def _cmath_log10(z):
    return complex(np.log10(complex(z)))


def _cmath_sin(z):
    return complex(np.sin(complex(z)))


def _cmath_cos(z):
    return complex(np.cos(complex(z)))


def _cmath_tan(z):
    return complex(np.tan(complex(z)))


def _cmath_sinh(z):
    return complex(np.sinh(complex(z)))


def _cmath_cosh(z):
    return complex(np.cosh(complex(z)))


def _cmath_tanh(z):
    return complex(np.tanh(complex(z)))


def _cmath_asin(z):
    return complex(np.arcsin(complex(z)))


def _cmath_acos(z):
    return complex(np.arccos(complex(z)))


def _cmath_atan(z):
    return complex(np.arctan(complex(z)))


def _cmath_asinh(z):
    return complex(np.arcsinh(complex(z)))


def _cmath_acosh(z):
    return complex(np.arccosh(complex(z)))


def _cmath_atanh(z):
    return complex(np.arctanh(complex(z)))


def _cmath_isnan(z):
    return bool(np.isnan(complex(z)))


def _cmath_isinf(z):
    return bool(np.isinf(complex(z)))


def _cmath_isfinite(z):
    return bool(np.isfinite(complex(z)))


def _cmath_log(z, base=None):
    natural = np.log(complex(z))
    return complex(natural if base is None else natural / np.log(complex(base)))


def _cmath_phase(z):
    return math.atan2(complex(z).imag, complex(z).real)


def _cmath_polar(z):
    return builtins.abs(complex(z)), _cmath_phase(z)


def _cmath_rect(r, phi):
    r, phi = float(r), float(phi)
    if r == 0 and not math.isfinite(phi):
        return 0j
    imag = math.copysign(1.0, r) * phi if phi == 0 else r * math.sin(phi)
    return p.make_complex(r * math.cos(phi), imag)


def _cmath_isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    a, b = complex(a), complex(b)
    gap = builtins.abs(a - b)
    bound = builtins.max(rel_tol * builtins.max(builtins.abs(a), builtins.abs(b)), abs_tol)
    return bool(a == b or (gap < math.inf and gap <= bound))

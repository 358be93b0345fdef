"""`cmath`, whose results are Python's numbers."""

import math

import numpy as np

from jibe import primitives as p


def sqrt(z):
    return complex(np.sqrt(complex(z)))


def exp(z):
    return complex(np.exp(complex(z)))


def log10(z):
    return complex(np.log10(complex(z)))


def sin(z):
    return complex(np.sin(complex(z)))


def cos(z):
    return complex(np.cos(complex(z)))


def tan(z):
    return complex(np.tan(complex(z)))


def sinh(z):
    return complex(np.sinh(complex(z)))


def cosh(z):
    return complex(np.cosh(complex(z)))


def tanh(z):
    return complex(np.tanh(complex(z)))


def asin(z):
    return complex(np.arcsin(complex(z)))


def acos(z):
    return complex(np.arccos(complex(z)))


def atan(z):
    return complex(np.arctan(complex(z)))


def asinh(z):
    return complex(np.arcsinh(complex(z)))


def acosh(z):
    return complex(np.arccosh(complex(z)))


def atanh(z):
    return complex(np.arctanh(complex(z)))


def isnan(z):
    return bool(np.isnan(complex(z)))


def isinf(z):
    return bool(np.isinf(complex(z)))


def isfinite(z):
    return bool(np.isfinite(complex(z)))


def log(z, base=None):
    natural = np.log(complex(z))
    return complex(natural if base is None else natural / np.log(complex(base)))


def phase(z):
    return math.atan2(complex(z).imag, complex(z).real)


def polar(z):
    return abs(complex(z)), phase(z)


def rect(r, phi):
    r, phi = float(r), float(phi)
    if r == 0 and not math.isfinite(phi):
        return 0j
    imag = math.copysign(1.0, r) * phi if phi == 0 else r * math.sin(phi)
    return p.make_complex(r * math.cos(phi), imag)


def isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    a, b = complex(a), complex(b)
    gap = abs(a - b)
    bound = max(rel_tol * max(abs(a), abs(b)), abs_tol)
    return bool(a == b or (gap < math.inf and gap <= bound))

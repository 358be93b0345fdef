"""`np.polynomial.Polynomial`: a power series in a variable that maps `domain` onto `window`."""

import numpy as np

from jibe import primitives as p
from ops.numpy.power_series import (
    _polynomial_polyadd,
    _polynomial_polyder,
    _polynomial_polyint,
    _polynomial_polymul,
    _polynomial_polysub,
    _polynomial_polyval,
    _polyutils_as_series,
)


def _interval(ends):
    made = _polyutils_as_series(((-1.0, 1.0) if ends is None else ends,), False)[0]
    if len(made) != 2:
        raise ValueError("a polynomial's domain and window have two elements each")
    return made


def _Polynomial__new__(coef, domain=None, window=None):
    coef = _polyutils_as_series((coef,), False)[0]
    return p.object("Polynomial", coef=coef, domain=_interval(domain), window=_interval(window))


def _with_terms(like, coef):
    return _Polynomial__new__(coef, like.domain, like.window)


def _Polynomial__get__coef(self):
    return self.coef


def _Polynomial__get__domain(self):
    return self.domain


def _Polynomial__get__window(self):
    return self.window


def _Polynomial__len__(self):
    return len(self.coef)


def _Polynomial__iter__(self):
    return self.coef


def _Polynomial__degree(self):
    return len(self.coef) - 1


def _Polynomial__mapparms(self):
    old, new = self.domain, self.window
    length = old[1] - old[0]
    return (old[1] * new[0] - old[0] * new[1]) / length, (new[1] - new[0]) / length


def _Polynomial__call__(self, arg):
    offset, scale = _Polynomial__mapparms(self)
    x = arg if p.kind(arg) == "scalar" else np.asarray(arg)
    return _polynomial_polyval(offset + scale * x, self.coef)


def _Polynomial__deriv(self, m=1):
    scale, coef = _Polynomial__mapparms(self)[1], _polynomial_polyder(self.coef, min(m, 0))
    for _ in range(min(m, len(coef))):
        coef = _polynomial_polyder(np.astype(coef * scale, coef.dtype))
    return _with_terms(self, coef)


def _Polynomial__integ(self, m=1):
    scale, coef = 1.0 / _Polynomial__mapparms(self)[1], _polynomial_polyint(self.coef, min(m, 0))
    for _ in range(m):
        coef = _polynomial_polyint(np.astype(coef * scale, coef.dtype))
    return _with_terms(self, coef)


def _terms_beside(self, other):
    if p.kind(other) != "Polynomial":
        return other
    if not (
        np.array_equal(self.domain, other.domain) and np.array_equal(self.window, other.window)
    ):
        raise TypeError("the polynomials' domains or windows differ")
    return other.coef


def _Polynomial__add__(self, other):
    return _with_terms(self, _polynomial_polyadd(self.coef, _terms_beside(self, other)))


def _Polynomial__radd__(self, other):
    return _Polynomial__add__(self, other)


def _Polynomial__sub__(self, other):
    return _with_terms(self, _polynomial_polysub(self.coef, _terms_beside(self, other)))


def _Polynomial__rsub__(self, other):
    return _with_terms(self, _polynomial_polysub(other, self.coef))


def _Polynomial__mul__(self, other):
    return _with_terms(self, _polynomial_polymul(self.coef, _terms_beside(self, other)))


def _Polynomial__rmul__(self, other):
    return _with_terms(self, _polynomial_polymul(other, self.coef))


def _Polynomial__neg__(self):
    return _with_terms(self, -self.coef)

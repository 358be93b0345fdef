"""The `math` and `cmath` modules."""

import cmath
import math
from math import sqrt as square_root


def constants():
    return math.pi, math.e, math.tau, math.inf, math.nan


#: constants() == (3.141592653589793, 2.718281828459045, 6.283185307179586, inf, nan)


def root(x):
    return square_root(x)


#: root(2) == 1.4142135623730951
#: root(f64(6.25)) == 2.5
#! root(f32(6.25)) == f32(2.5)
#! root(-1.0) == nan


def exponentials(x):
    return math.exp(x), math.expm1(x), math.exp2(x)


#: exponentials(0.5) == approx((1.6487212707001282, 0.6487212707001282, 1.4142135623730951))
#! exponentials(2000.0) == (inf, inf, inf)


def logarithms(x):
    return math.log(x), math.log2(x), math.log10(x)


#: logarithms(1000) == approx((6.907755278982137, 9.965784284662087, 3.0))
#! logarithms(0.0) == (-inf, -inf, -inf)


def more_logarithms(x):
    return math.log1p(x), math.log(x, 3)


#: more_logarithms(81.0) == approx((4.406719247264253, 4.0))


def circular(x):
    return math.sin(x), math.cos(x), math.tan(x)


#: circular(0.5) == approx((0.479425538604203, 0.8775825618903728, 0.5463024898437905))
#: circular(-0.0) == (-0.0, 1.0, -0.0)


def inverse_circular(x):
    return math.asin(x), math.acos(x), math.atan(x)


#: inverse_circular(0.5) == approx((0.5235987755982989, 1.0471975511965979, 0.4636476090008061))


def hyperbolic(x):
    return math.sinh(x), math.cosh(x), math.tanh(x)


#: hyperbolic(0.5) == approx((0.5210953054937474, 1.1276259652063807, 0.46211715726000974))


def inverse_hyperbolic(x):
    return math.asinh(x), math.acosh(x + 1), math.atanh(x)


#: inverse_hyperbolic(0.5) == approx((0.48121182505960347, 0.9624236501192069, 0.5493061443340548))


def error_functions(x):
    return math.erf(x), math.erfc(x)


#: error_functions(0.5) == approx((0.5204998778130465, 0.4795001221869535))


def gammas(x):
    return math.gamma(x), math.lgamma(x), math.cbrt(x)


#: gammas(8.0) == approx((5040.0, 8.525161361065415, 2.0))


def of_two(a, b):
    return math.atan2(a, b), math.hypot(a, b), math.pow(a, b)


#: of_two(-3, 4) == approx((-0.6435011087932844, 5.0, 81.0))


def exact_of_two(a, b):
    return math.fmod(a, b), math.copysign(a, b), math.remainder(a, b)


#: exact_of_two(7.5, -2.0) == (1.5, -7.5, -0.5)


def to_integers(x):
    return math.floor(x), math.ceil(x), math.trunc(x)


#: to_integers(-2.5) == (-3, -2, -2)
#: to_integers(9007199254740993) == (9007199254740993, 9007199254740993, 9007199254740993)
#: to_integers(f64(0.5)) == (0, 1, 0)
#: to_integers(nan) == raises(ValueError)
#: to_integers(inf) == raises(OverflowError)


def classify(x):
    return math.isnan(x), math.isinf(x), math.isfinite(x)


#: classify(nan) == (True, False, False)
#: classify(f32(-inf)) == (False, True, False)
#: classify(3) == (False, False, True)


def angles(x):
    return math.degrees(x), math.radians(x), math.fabs(x)


#: angles(-2) == approx((-114.59155902616465, -0.03490658503988659, 2.0))


def pieces(x):
    return math.frexp(x), math.modf(x), math.ldexp(x, 3)


#: pieces(-6.5) == ((-0.8125, 3), (-0.5, -6.0), -52.0)
#: pieces(0.0) == ((0.0, 0), (0.0, 0.0), 0.0)


def divisors(a, b):
    return math.gcd(a, b), math.lcm(a, b)


#: divisors(-12, 18) == (6, 36)
#: divisors(0, 0) == (0, 0)


def integer_root(n):
    return math.isqrt(n)


#: integer_root(9223372030926249000) == 3037000498
#: integer_root(9223372030926249001) == 3037000499
#: integer_root(-1) == raises(ValueError)


def counting(n, k):
    return math.factorial(k), math.comb(n, k)


#: counting(60, 20) == (2432902008176640000, 4191844505805495)


def close(a, b):
    return math.isclose(a, b), math.isclose(a, b, abs_tol=0.1)


#: close(1.0, 1.05) == (False, True)


def complex_root(z):
    return cmath.sqrt(z)


#: complex_root(-4) == 0.0 + 2.0j
#: complex_root(3 - 4j) == approx(2.0 - 1.0j)


def spiral(z):
    return cmath.exp(z), cmath.phase(z)


#: spiral(1 + 1j) == approx((1.4686939399158851 + 2.2873552871788423j, 0.7853981633974483))


def complex_logarithm(z):
    return cmath.log(z)


#: complex_logarithm(1 + 1j) == approx(0.34657359027997264 + 0.7853981633974483j)


def polar_and_back(z):
    return cmath.rect(*cmath.polar(z))


#: polar_and_back(3 + 4j) == approx(3.0000000000000004 + 3.9999999999999996j)


def missing(x):
    return math.sine(x)


#! missing(1.0) == raises(TypingError, "sine", "math.sine(x)")


def exact_total(items):
    return math.fsum(items)


#: exact_total(f64([0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1])) == 1.0
#: exact_total(f64([1e100, 1, -1e100, 1e-100])) == 1.0
#: exact_total(f64([1e-16, 1, 1e16])) == 1.0000000000000002e+16
#: exact_total((1, inf)) == inf
#: exact_total(()) == 0.0

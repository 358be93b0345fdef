"""Python's built-in functions."""


def absolute(x):
    return abs(x)


#: absolute(-3) == 3
#: absolute(-0.0) == 0.0
#: absolute(True) == 1
#: absolute(3e200 + 4e200j) == approx(4.9999999999999995e+200)
#! absolute(-9223372036854775808) == raises(OverflowError)


def extremes(a, b):
    return min(a, b), max(a, b)


#: extremes(2, -1) == (-1, 2)
#: extremes(nan, 1.0) == (nan, nan)
#: extremes(1.0, nan) == (1.0, 1.0)
#: extremes(0.0, -0.0) == (0.0, 0.0)
#: extremes(u8(200), u8(3)) == (u8(3), u8(200))
#! extremes(1, 2.5) == (1.0, 2.5)
#! extremes(u8(200), -1) == (i64(-1), i64(200))


def extremes_of(items):
    return min(items), max(items)


#: extremes_of((3, 1, 2)) == (1, 3)
#: extremes_of(f32([3, 1, 2])) == (f32(1.0), f32(3.0))
#: extremes_of(f64([1, nan, 2])) == (f64(1.0), f64(2.0))
#: extremes_of(f64([])) == raises(ValueError)


def clamp(x):
    return max(0, min(x, 10, 5))


#: clamp(7) == 5
#: clamp(f32(2.5)) == f32(2.5)
#! clamp(f32(-1)) == f32(0)


def length(x):
    return len(x)


#: length(zeros(f64, (3, 2))) == 3
#: length((1, 2.0)) == 2
#! length(3) == raises(TypingError)


def to_int(x):
    return int(x)


#: to_int(-2.9) == -2
#: to_int(True) == 1
#: to_int(u8(200)) == 200
#: to_int(f32(1e10)) == 10000000000
#: to_int(-9223372036854775808.0) == -9223372036854775808
#: to_int(nan) == raises(ValueError, "NaN", "int(x)")
#: to_int(inf) == raises(OverflowError)
#! to_int(9223372036854775808.0) == raises(OverflowError)
#! to_int(u64(9223372036854775808)) == raises(OverflowError)


def to_float(x):
    return float(x)


#: to_float(3) == 3.0
#: to_float(f32(0.1)) == 0.10000000149011612
#: to_float(u64(18446744073709551615)) == 1.8446744073709552e+19


def specials():
    return float("inf"), float("-inf"), float("nan"), int(), float(), bool()


#: specials() == (inf, -inf, nan, 0, 0.0, False)


def to_complex(a, b):
    return complex(a), complex(a, b)


#: to_complex(1, 2.5) == (1.0 + 0.0j, 1.0 + 2.5j)
#: to_complex(f32(0.5), 1) == (0.5 + 0.0j, 0.5 + 1.0j)
#: to_complex(1j, 1j) == (0.0 + 1.0j, -1.0 + 1.0j)


def nearest(x):
    return round(x)


#: nearest(0.5) == 0
#: nearest(1.5) == 2
#: nearest(-2.5) == -2
#: nearest(7) == 7
#: nearest(f32(2.5)) == 2
#: nearest(nan) == raises(ValueError)


def to_digits(x, digits):
    return round(x, digits)


#: to_digits(3.14159, 2) == 3.14
#: to_digits(2.675, 2) == 2.67
#: to_digits(0.125, 2) == 0.12
#: to_digits(1234.5, -2) == 1200.0
#: to_digits(1e300, 20) == 1e+300
#: to_digits(1250, -2) == 1200
#: to_digits(1350, -2) == 1400
#: to_digits(7, 2) == 7
#: to_digits(f64(2.675), 2) == f64(2.68)


def quotient(a, b):
    return divmod(a, b)


#: quotient(-7, 2) == (-4, 1)
#: quotient(7.5, -2) == (-4.0, -0.5)
#: quotient(u8(200), 7) == (u8(28), u8(4))
#: quotient(1, 0) == raises(ZeroDivisionError)


def powers(a, b):
    return pow(a, b)


#: powers(2, 10) == 1024
#: powers(2.0, -1) == 0.5


def modular(a, b, m):
    return pow(a, b, m)


#: modular(3, 200, 1000) == 1
#: modular(123456789123, 987654321, 9223372036854775783) == 3224504524924993594
#: modular(-3, 3, 7) == 1
#: modular(3, 3, -7) == -1
#: modular(3, 0, 1) == 0
#: modular(3, -2, 7) == 4
#: modular(5, -1, 9223372036854775783) == 5534023222112865470
#: modular(2, -1, 4) == raises(ValueError, "inverse")
#: modular(3, 3, 0) == raises(ValueError)


def total(items):
    return sum(items)


#: total((1, 2, 3)) == 6
#: total((1, 0.5)) == 1.5
#: total(()) == 0
#: total(f64([0.5, 0.25])) == f64(0.75)
#: total(i64([[1, 2], [3, 4]])) == i64([4, 6])


def total_from(n):
    return sum(range(n), 100)


#: total_from(5) == 110


def quantifiers(items):
    return any(items), all(items)


#: quantifiers((0, 2)) == (True, False)
#: quantifiers(()) == (False, True)
#: quantifiers(f64([1, 2])) == (True, True)


def shadowed(len):
    return len + 1


#: shadowed(1) == 2

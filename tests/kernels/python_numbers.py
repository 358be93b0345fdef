"""Arithmetic on Python's own int, float, bool and complex."""


def add(a, b):
    return a + b


#: add(2, 3) == 5
#: add(2, 0.5) == 2.5
#: add(True, True) == 2
#: add(True, 1.5) == 2.5
#: add(1, 2j) == 1.0 + 2.0j
#: add(0.1, 0.2) == 0.30000000000000004
#: add(-0.0, -0.0) == -0.0
#: add(9223372036854775806, 1) == 9223372036854775807
#! add(9223372036854775807, 1) == raises(OverflowError, "np.uint64", "a + b")
#! add(1, None) == raises(TypingError, "None", "a + b")
#! add(1, "one") == raises(TypingError)


def subtract(a, b):
    return a - b


#: subtract(False, True) == -1
#: subtract(inf, inf) == nan
#: subtract(-9223372036854775807, 1) == -9223372036854775808
#! subtract(-9223372036854775807, 2) == raises(OverflowError)


def multiply(a, b):
    return a * b


#: multiply(-3037000499, 3037000499) == -9223372030926249001
#: multiply(1e200, 1e200) == inf
#: multiply(1 + 2j, 3 - 4j) == 11.0 + 2.0j
#: multiply(0, -1.0) == -0.0
#! multiply(3037000500, 3037000500) == raises(OverflowError)


def divide(a, b):
    return a / b


#: divide(7, 2) == 3.5
#: divide(0, -5) == -0.0
#: divide(True, True) == 1.0
#: divide(9007199254740993, 3) == 3002399751580331.0
#: divide(1 + 2j, 3 - 4j) == approx(-0.2 + 0.4j)
#: divide(1e200 + 1e200j, 1e200 + 0j) == 1.0 + 1.0j
#: divide(True, 9007199254740993) == 1.1102230246251564e-16
#: divide(1, 0) == raises(ZeroDivisionError, "zero", "a / b")
#: divide(1.0, -0.0) == raises(ZeroDivisionError)
#: divide(1j, 0) == raises(ZeroDivisionError)


def floor_divide(a, b):
    return a // b


#: floor_divide(7, 2) == 3
#: floor_divide(-7, 2) == -4
#: floor_divide(7, -2) == -4
#: floor_divide(-7, -2) == 3
#: floor_divide(-7.5, 2) == -4.0
#: floor_divide(1.0, 0.1) == 9.0
#: floor_divide(-1.0, inf) == -1.0
#: floor_divide(0.0, -3.0) == -0.0
#: floor_divide(1, 0) == raises(ZeroDivisionError)
#: floor_divide(1.0, 0.0) == raises(ZeroDivisionError)
#! floor_divide(-9223372036854775808, -1) == raises(OverflowError)
#! floor_divide(1j, 2) == raises(TypingError)


def remainder(a, b):
    return a % b


#: remainder(-7, 2) == 1
#: remainder(7, -2) == -1
#: remainder(-6, 3) == 0
#: remainder(7.5, -2) == -0.5
#: remainder(6.0, -3.0) == -0.0
#: remainder(-1e-20, 1.0) == 1.0
#: remainder(-1.0, inf) == inf
#: remainder(-9223372036854775808, -1) == 0
#: remainder(1, 0) == raises(ZeroDivisionError)
#: remainder(1.5, 0) == raises(ZeroDivisionError)


def by_constants(a):
    return a // 4, a % 4, a // -3, a % -3, a // 1, a % 1


#: by_constants(-7) == (-2, 1, 2, -1, -7, 0)
#: by_constants(7) == (1, 3, -3, -2, 7, 0)
#: by_constants(-7.5) == (-2.0, 0.5, 2.0, -1.5, -8.0, 0.5)


def power(a, b):
    return a**b


#: power(3, 4) == 81
#: power(0, 0) == 1
#: power(-2, 63) == -9223372036854775808
#: power(-1, 9223372036854775807) == -1
#: power(2.0, -2) == 0.25
#: power(-8.0, 3.0) == -512.0
#: power(2, 0.5) == approx(1.4142135623730951)
#: power(nan, 0) == 1.0
#: power(1j, 2) == -1.0 + 0.0j
#: power(1 + 1j, 0.5) == approx(1.0986841134678098 + 0.45508986056222733j)
#: power(0.0, -1) == raises(ZeroDivisionError)
#! power(2, 63) == raises(OverflowError)
#! power(2, -1) == raises(ValueError, "negative")
#! power(-8.0, 0.5) == nan


def literal_powers(a):
    return a**0, a**1, a**2, a**3, a**-1, a**-2


#: literal_powers(2) == (1, 2, 4, 8, 0.5, 0.25)
#: literal_powers(-0.5) == (1.0, -0.5, 0.25, -0.125, -2.0, 4.0)
#: literal_powers(0) == raises(ZeroDivisionError)


def root(a):
    return a**0.5


#: root(9) == 3.0
#: root(-0.0) == 0.0
#: root(-inf) == inf


def bitwise(a, b):
    return a & b, a | b, a ^ b


#: bitwise(12, -6) == (8, -2, -10)
#: bitwise(True, False) == (False, True, True)
#: bitwise(True, 2) == (0, 3, 3)
#! bitwise(1.0, 1) == raises(TypingError)


def shift_left(a, b):
    return a << b


#: shift_left(-3, 4) == -48
#: shift_left(-1, 63) == -9223372036854775808
#: shift_left(0, 200) == 0
#: shift_left(1, -1) == raises(ValueError, "negative")
#! shift_left(1, 63) == raises(OverflowError)
#! shift_left(1, 64) == raises(OverflowError)


def shift_right(a, b):
    return a >> b


#: shift_right(-17, 2) == -5
#: shift_right(-17, 64) == -1
#: shift_right(17, 200) == 0
#: shift_right(1, -1) == raises(ValueError)


def signs(a):
    return -a, +a, not a


#: signs(3) == (-3, 3, False)
#: signs(0.0) == (-0.0, 0.0, True)
#: signs(nan) == (nan, nan, False)
#: signs(True) == (-1, 1, False)
#: signs(1 - 2j) == (-1.0 + 2.0j, 1.0 - 2.0j, False)
#! signs(-9223372036854775808) == raises(OverflowError)


def invert(a):
    return ~a


#: invert(5) == -6
#: invert(True) == -2


def parts(z):
    return z.real, z.imag, z.conjugate()


#: parts(1 + 2j) == (1.0, 2.0, 1.0 - 2.0j)
#: parts(1.5) == (1.5, 0.0, 1.5)
#: parts(3) == (3, 0, 3)


def in_place(a, b):
    a += b
    a *= b
    a -= 1
    a //= 2
    a **= 2
    a %= 1000
    a <<= 3
    a >>= 1
    a |= 1
    a &= 0xFFF
    a ^= b
    a /= 4
    return a


#: in_place(5, 7) == 680.5


def bits(n):
    return n.bit_length(), n.bit_count()


#: bits(0) == (0, 0)
#: bits(-5) == (3, 2)
#: bits(-9223372036854775808) == (64, 1)


def is_whole(x):
    return x.is_integer()


#: is_whole(-2.0) == True
#: is_whole(2.5) == False
#: is_whole(inf) == False

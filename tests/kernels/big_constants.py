"""Constant expressions fold exactly, whatever their size."""

import numpy as np

MASK = (1 << 64) - 1
HUGE = 10**30


def folded():
    return HUGE // 10**28, (HUGE + 7) % 10, 2**100 >> 98, -(2**63), MASK - (MASK - 5)


#: folded() == (100, 7, 4, -9223372036854775808, 5)


def folded_floats():
    return HUGE / 10**29, float(2**70), 2**64 * 0.5, 2**-2


#: folded_floats() == (10.0, 1.1805916207174113e+21, 9.223372036854776e+18, 0.25)


def folded_comparisons():
    return HUGE > MASK, 2**53 + 1 == float(2**53), -HUGE < 0


#: folded_comparisons() == (True, False, True)


def unit_interval(u):
    return u / 2**64


#: unit_interval(u64(9223372036854775808)) == f64(0.5)
#: unit_interval(4.0) == 2.168404344971009e-19


def mix(x):
    return (x * 0x9E3779B97F4A7C15 & MASK) >> 32


#: mix(u64(12345)) == u64(2704073259)
#! mix(12345) == raises(OverflowError, "uint64")


def as_unsigned():
    return np.uint64(MASK), np.uint64(2**63)


#: as_unsigned() == (u64(18446744073709551615), u64(9223372036854775808))


def below_huge(x):
    return x < HUGE, x == MASK


#: below_huge(u64(18446744073709551615)) == (b8(True), b8(True))
#: below_huge(1e29) == (True, False)


def too_big():
    return 2**63


#! too_big() == raises(OverflowError)


def literals():
    return 0b101, 0o17, 0xFF, 1_000_000, 1e3, 0.5j


#: literals() == (5, 15, 255, 1000000, 1000.0, 0.0 + 0.5j)

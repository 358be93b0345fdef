"""A literal that meets a narrow NumPy number keeps Python's arithmetic on its own path."""

import math

import numpy as np

import jibe


def past_the_end(img, i):
    return int((img[i] if i < len(img) else 255) + 1)


#: past_the_end(u8([7, 255]), 2) == 256
#: past_the_end(u8([7, 255]), 0) == 8
#: past_the_end(u8([7, 255]), 1) == 0


def by_statement(img, i):
    if i < len(img):
        level = img[i]
    else:
        level = 0
    return int(level - 1), int(-level), int(~level), int((level - 1) * 200), int(level << 7)


#: by_statement(u8([3]), 1) == (-1, 0, -1, -200, 0)
#: by_statement(u8([3]), 0) == (2, 253, 252, 144, 128)


def at_or(img, i, border):
    if i >= len(img):
        return border
    return img[i]


def through_returns(img, i):
    return int(at_or(img, i, 200) + at_or(img, i + 1, 100))


#: through_returns(u8([9, 250]), 2) == 300
#: through_returns(u8([9, 250]), 1) == 94
#: through_returns(u8([9, 250]), 0) == 3


def by_builtins(x):
    return int(max(x, 100) * 2), int((x or 127) + 1), int(abs(min(x, -128))), int(max(x, 12) ** 2)


#: by_builtins(i8(0)) == (200, 128, 128, 144)


def by_ufuncs(x):
    level = max(x, 255)
    return int(np.add(level, 1)), int(np.square(level)), int(sum((level, level)))


#: by_ufuncs(u8(3)) == (256, 65025, 510)


def round_a_loop(img):
    last, total = img[0], 0
    for i in range(len(img) + 2):
        total += int(last + 1)
        last = img[i] if i < len(img) else 255
    return total


#: round_a_loop(u8([255, 1])) == 258


def hashed(x, use):
    h = x if use else 1
    for _ in range(3):
        h = h * 65599 + 7
    return int(h)


#: hashed(u32(1), False) == 282317629177606
#: hashed(u32(1), True) == 838876934


def store_next(img, i):
    img[0] = (img[i] if i < len(img) else 255) + 1
    return img


#: store_next(u8([255]), 0) == u8([0])
#: store_next(u8([255]), 1) == raises(OverflowError, "256")


def unsigned_or(x, k, use):
    return bool((x if use else k) + 1 > 0)


#: unsigned_or(u64(18446744073709551615), 1, True) == False
#: unsigned_or(u64(1), 9223372036854775806, False) == True


def truth_values(x, k):
    return int((x > 0 or k > 0) + True)


#: truth_values(f64(0), 1) == 2
#: truth_values(f64(1), 1) == 1


def in_single_precision(x):
    y = x if x > 0 else 1
    return float(y + 0.1), float(y / 3), bool(y < 1.00000001), math.isinf(y * 1e300)


#: in_single_precision(f32(-1)) == (1.1, 0.3333333333333333, True, False)
#: in_single_precision(f32(1)) == (1.100000023841858, 0.3333333432674408, False, True)


def rectified(x):
    return (x if x > 0 else 0) * 0.5


#: rectified(f32(3)) == f32(1.5)
#! rectified(f32(-3)) == f32(0)


@jibe.vectorize
def leaky(x, slope):
    return max(x, 0) + min(x, 0) * slope


#! leaky(f32([-2, 2]), 0.25) == f32([-0.5, 2])

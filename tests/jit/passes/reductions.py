"""Loop-carried variables in vector lanes."""

import numpy as np

from jibe import jit, prange


#: explain total(i64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#: asm total(i64[::1]) on x86-64-v3
#+ vpaddq.*ymm
#: passes:vectorise_loops total(i64[::1]) on x86-64-v3
#+ i64 x 16 = add
#+ i64 = reduce add
#: explain total(f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: scalar: .*floats in order
#: asm total(f64[::1]) on x86-64-v3
#- addpd
def total(a):
    s = a[0]
    for i in range(1, len(a)):
        s += a[i]
    return s


#: explain fast_total(f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#: asm fast_total(f64[::1]) on x86-64-v3
#+ vaddpd.*ymm
@jit(fastmath=True)
def fast_total(a):
    s = 0.0
    for x in a:
        s += x
    return s


#: explain dot(f64[::1], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
@jit(parallel=True)
def dot(a, b):
    s = 0.0
    for i in prange(len(a)):
        s += a[i] * b[i]
    return s


#: explain count_positive(f32[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def count_positive(a):
    n = 0
    for x in a:
        if x > 0:
            n += 1
    return n


#: explain extremes(f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#: explain extremes(i16[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def extremes(a):
    low = high = a[0]
    for x in a:
        low, high = min(low, x), max(high, x)
    return low, high


#: explain index_of_least(f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def index_of_least(a):
    best, least = 0, a[0]
    for i in range(len(a)):
        if a[i] < least:
            best, least = i, a[i]
    return best


#: explain last_zero(i64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def last_zero(a):
    found = -1
    for i in range(len(a)):
        if a[i] == 0:
            found = i
    return found


#: explain checksum(u32[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def checksum(a):
    bits = np.uint32(0)
    for x in a:
        bits ^= x
    return bits


#: explain array_sum(f64[::1]) on x86-64-v3 x86-64-v4
#+ array operation: vectorised
#: asm array_sum(f64[::1]) on x86-64-v3
#+ vaddpd.*ymm
def array_sum(a):
    return np.sum(a)


#: explain column_maxima(f64[:,::1]) on x86-64-v3 x86-64-v4
#+ array operation: vectorised
#: asm column_maxima(f64[:,::1]) on x86-64-v3
#+ v(max|cmp[a-z]+)pd.*ymm
def column_maxima(a):
    return a.max(axis=0)


#: explain horner(f64[::1], float) on x86-64-v3 x86-64-v4
#+ loop: scalar
@jit(fastmath=True)
def horner(coefficients, x):
    y = 0.0
    for c in coefficients:
        y = y * x + c
    return y

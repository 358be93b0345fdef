"""Plain and strided loops in vector lanes."""

import math

import numpy as np

from jibe import jit


#: explain axpy(float, f64[::1], f64[::1]) on x86-64-v2 x86-64-v3 x86-64-v4
#+ loop: vectorised
#+ if arrays overlap
#: asm axpy(float, f64[::1], f64[::1]) on x86-64-v2
#+ mulpd.*xmm
#- ymm
#: asm axpy(float, f64[::1], f64[::1]) on x86-64-v3
#+ vmulpd.*ymm
#- zmm|vfmadd
#: asm axpy(float, f64[::1], f64[::1]) on x86-64-v4
#+ vmulpd.*zmm
#: asm axpy(f32, f32[::1], f32[::1]) on x86-64-v3
#+ vmulps.*ymm
def axpy(a, x, y):
    for i in range(len(x)):
        y[i] += a * x[i]


#: asm fast_axpy(float, f64[::1], f64[::1]) on x86-64-v3
#+ vfmadd.*ymm
@jit(fastmath=True)
def fast_axpy(a, x, y):
    for i in range(len(x)):
        y[i] += a * x[i]


#: explain invert(u8[::1]) on x86-64-v3
#+ loop: vectorised, 32 lanes
#: explain invert(i32[::1]) on x86-64-v3
#+ loop: vectorised, 8 lanes
def invert(a):
    for i in range(len(a)):
        a[i] = ~a[i]


def smoothstep(x):
    return x * x * (3 - 2 * x)


#: explain through_helper(f64[::1]) on x86-64-v3
#+ loop: vectorised
def through_helper(a):
    for i, x in enumerate(a):
        a[i] = smoothstep(x)


#: asm exponentials(f64[::1]) on x86-64-v3
#+ _ZGVdN4v_exp
#: asm exponentials(f32[::1]) on x86-64-v4
#+ _ZGVeN16v_expf
def exponentials(a):
    return np.exp(a)


#: explain roots(f64[::1]) on x86-64-v3
#+ loop: vectorised
#: asm roots(f64[::1]) on x86-64-v3
#+ vsqrtpd.*ymm
def roots(a):
    for i in range(len(a)):
        a[i] = math.sqrt(a[i])


#: explain reverse(f64[::1], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#: llvm reverse(f64[::1], f64[::1]) on x86-64-v3 x86-64-v4
#- gather
#: passes:vectorise_loops reverse(f64[::1], f64[::1]) on x86-64-v3
#+ f64 x 4 = load .* step -1
def reverse(a, out):
    for i in range(len(a)):
        out[i] = a[len(a) - 1 - i]


#: explain pair_sums(f64[::1], f64[::1]) on x86-64-v4
#+ loop: vectorised
def pair_sums(a, out):
    for i in range(len(out)):
        out[i] = a[2 * i] + a[2 * i + 1]


#: explain square(c128[::1]) on x86-64-v3 x86-64-v4
#+ array operation: vectorised
#: llvm square(c128[::1]) on x86-64-v3 x86-64-v4
#- gather|scatter
#: passes:vectorise_loops square(c128[::1]) on x86-64-v3
#+ f64 x 8 = load
#+ f64 x 4 = alternate 0
#+ f64 x 8 = interleave
def square(z):
    return z * z


#: explain column_sines(f64[:], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def column_sines(a, out):
    for i in range(len(a)):
        out[i] = math.sin(a[i])


# Strides that only the call knows.
#: explain sines(f64[:], f64[:]) on x86-64-v4
#+ loop: vectorised
def sines(a, out):
    for i in range(len(a)):
        out[i] = math.sin(a[i])


#: explain look_up(f64[::1], i64[::1], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def look_up(table, index, out):
    for i in range(len(out)):
        out[i] = math.exp(table[index[i]])


#: explain running_sum(f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: scalar
def running_sum(a):
    for i in range(1, len(a)):
        a[i] += a[i - 1]


#: explain count_into(i64[::1], i64[::1]) on x86-64-v3 x86-64-v4
#+ loop: scalar
def count_into(bins, counts):
    for b in bins:
        counts[b] += 1

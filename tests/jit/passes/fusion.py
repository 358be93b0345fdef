"""Array expressions that become one loop, and the buffers that they need."""

import numpy as np


#: explain polynomial(f64[::1]) on x86-64-v3
#1 array operation
#+ array operation: vectorised
#: typed polynomial(f64[::1]) on x86-64-v3
#1 allocate
def polynomial(x):
    square = x * x
    return np.sqrt(3 * square + 2 * x + 1)


#: explain distance(f64[::1], f64[::1]) on x86-64-v3
#1 vectorised
#: typed distance(f64[::1], f64[::1]) on x86-64-v3
#- allocate
def distance(a, b):
    return np.sqrt(np.sum((a - b) ** 2))


#: typed select(f64[:,::1], f64[::1]) on x86-64-v3
#1 allocate
def select(a, row):
    return np.where(a > row, a - row, np.exp(a))


def centre(a):
    return a[1:] - a[:-1]


#: typed through_helper(f64[::1]) on x86-64-v3
#- allocate
def through_helper(a):
    return np.abs(centre(a * 2)).max()


#: typed views(f64[:,::1]) on x86-64-v3
#- allocate|for
def views(a):
    return a.T[::-1, 1:][None][0, 0, 0]


#: typed unused(f64[::1]) on x86-64-v3
#- allocate|for
def unused(a):
    _ = a * 2 + 1
    return len(a)


# Updates in place reuse the array's own buffer.
#: typed in_place(f64[::1]) on x86-64-v3
#- allocate
def in_place(a):
    a *= 2
    a[:] = a * a + 1
    np.sqrt(a, out=a)


#: typed fill_fresh(f64[::1]) on x86-64-v3
#1 allocate
def fill_fresh(a):
    out = np.empty_like(a)
    out[:] = a * 2
    out += a
    return out


# The right side must be read in full before any of it is overwritten.
#: typed shift(f64[::1]) on x86-64-v3
#1 allocate
def shift(a):
    a[1:] = a[:-1] * 2


#: typed iterate(f64[::1], int) on x86-64-v3
#1 allocate
#: explain iterate(f64[::1], int) on x86-64-v3
#1 array operation: vectorised
def iterate(a, steps):
    for _ in range(steps):
        a = a * a * 0.5 + 1
    return a

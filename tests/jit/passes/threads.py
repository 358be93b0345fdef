"""Which loops may run on several threads."""

import numpy as np

from jibe import jit, prange


#: explain scale(f64[::1], f64[::1]) on x86-64-v3
#+ loop: vectorised
#+ on threads when it is large and a test on entry finds no element shared
@jit(parallel=True)
def scale(a, out):
    for i in prange(len(a)):
        out[i] = 2 * a[i]


#: explain not_asked(f64[::1], f64[::1]) on x86-64-v3
#- on threads
#: passes:make_tasks not_asked(f64[::1], f64[::1]) on x86-64-v3
#- closure
def not_asked(a, out):
    for i in prange(len(a)):
        out[i] = 2 * a[i]


#: explain total(f64[::1]) on x86-64-v3
#+ loop: vectorised
#+ on threads
#: passes:make_tasks total(f64[::1]) on x86-64-v3
#+ = closure jibe.task
#+ set %[0-9]+ -0.0
#+ = for .* from
#+ call jibe_rt_run_blocks
#+ raise
#+ = for
#+ f64 = add
#: passes:outline_closures total(f64[::1]) on x86-64-v3
#+ call jibe_rt_run_blocks
#+ ^function jibe.task
#- closure
@jit(parallel=True)
def total(a):
    s = 0.0
    for i in prange(len(a)):
        s += a[i]
    return s


#: explain rows(f64[:,::1]) on x86-64-v3
#1 on threads
#+ on threads
#+ loop: vectorised
@jit(parallel=True)
def rows(a):
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            a[i, j] *= i


#: explain expression(f64[::1]) on x86-64-v3
#+ array operation: vectorised
#+ on threads
@jit(parallel=True)
def expression(a):
    return np.exp(a) + 1


#: explain row_sums(f64[:,::1]) on x86-64-v3
#+ on threads
@jit(parallel=True)
def row_sums(a):
    return np.sum(a * a, axis=1)


#: explain few(f64[::1]) on x86-64-v3
#- on threads
@jit(parallel=True)
def few(a):
    for i in prange(4):
        a[i] = 0


#: explain find(f64[::1]) on x86-64-v3
#+ on one thread
@jit(parallel=True)
def find(a):
    for i in prange(len(a)):
        if a[i] < 0:
            return i
    return -1

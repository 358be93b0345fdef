"""Loops that may run for long look for a request to stop. One pass over an array does not."""

import numpy as np


#: passes:place_polls collatz(int) on x86-64-v3
#+ loop
#+ poll
def collatz(n):
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
    return n


#: passes:place_polls count_to(int) on x86-64-v3
#+ poll
def count_to(n):
    x = 0.5
    for _ in range(n):
        x = 3.9 * x * (1 - x)
    return x


#: passes:place_polls one_pass(f64[:,::1]) on x86-64-v3
#- poll
def one_pass(a):
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            a[i, j] += 1


#: passes:place_polls expression(f64[::1]) on x86-64-v3
#- poll
def expression(a):
    return np.sum(a * a)


#: passes:place_polls few(float) on x86-64-v3
#- poll
def few(x):
    for _ in range(20):
        x = 3.9 * x * (1 - x)
    return x


# Once for each pass, and not inside it.
#: passes:place_polls many_passes(f64[::1], int) on x86-64-v3
#1 poll
#+ for
#+ poll
#+ for
def many_passes(a, steps):
    for _ in range(steps):
        for i in range(len(a)):
            a[i] *= 0.5


#: passes:place_polls all_pairs(f64[::1]) on x86-64-v3
#1 poll
def all_pairs(a):
    close = 0
    for x in a:
        for y in a:
            close += abs(x - y) < 1
    return close

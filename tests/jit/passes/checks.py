"""Checks that are proved needless, that are hoisted out of their loop, and that must stay."""

from jibe import jit


#: typed own_range(f64[::1]) on x86-64-v3
#- IndexError|OverflowError
#: explain own_range(f64[::1]) on x86-64-v3
#- stays|hoisted
def own_range(a):
    for i in range(len(a)):
        a[i] = i + 1


#: typed own_shape(f64[:,:]) on x86-64-v3
#- IndexError|OverflowError
def own_shape(a):
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            a[i, j] = 0


#: typed halve(int) on x86-64-v3
#- ZeroDivisionError
def halve(n):
    return n // 2, n % 2


#: typed divide(int, int) on x86-64-v3
#+ ZeroDivisionError
def divide(n, d):
    return n // d


#: explain differences(f64[::1], f64[::1]) on x86-64-v3
#+ loop: vectorised
#+ hoisted out of the loop
#- stays
#: explain differences(f64[:], f64[:]) on x86-64-v3
#+ hoisted out of the loop
#- stays
#: llvm differences(f64[::1], f64[::1]) on x86-64-v3
#+ is out of bounds
def differences(a, out):
    for i in range(len(out)):
        out[i] = a[i + 1] - a[i]


#: explain stencil(f64[:,::1], f64[:,::1]) on x86-64-v3
#+ one test on entry serves all the loops inside it
#+ loop: vectorised
#- stays
def stencil(u, out):
    for i in range(1, u.shape[0] - 1):
        for j in range(1, u.shape[1] - 1):
            out[i, j] = u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]


#: explain same_divisor(i64[::1], int) on x86-64-v3
#- stays
def same_divisor(a, d):
    for i in range(len(a)):
        a[i] = i // d


#: explain permute(f64[::1], i64[::1], f64[::1]) on x86-64-v3
#+ hoisted out of the loop
#1 IndexError stays
def permute(a, index, out):
    for i in range(len(out)):
        out[i] = a[index[i]]


#: llvm unchecked(f64[::1], i64[::1], f64[::1]) on x86-64-v3
#- is out of bounds
@jit(boundscheck=False)
def unchecked(a, index, out):
    for i in range(len(out)):
        out[i] = a[index[i]]


# The first version has no check, and the second is the loop as written.
#: passes:version_loops shifted(f64[:], f64[:], int) on x86-64-v3
#+ ^  if
#+ = for
#+ store
#+ ^  \} else
#+ = for
#+ = wrap
#+ fail_if .*IndexError
#1 IndexError
#1 = wrap
def shifted(a, out, by):
    for i in range(len(out)):
        out[i] = a[i + by]


# Two versions of the nest, and not two of each loop in it.
#: passes:version_loops transpose(f64[:,:], f64[:,:]) on x86-64-v3
#1 \} else
#4 = for
def transpose(a, out):
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = a[j, i]


#: passes:split_index_checks chase(i64[::1], int) on x86-64-v3
#+ if %[0-9]+ rare
#+ fail_if .*IndexError
#- = wrap
def chase(links, node):
    while node:
        node = links[node]


# Outside a loop, a branch would only add to the code.
#: passes:split_index_checks element(i64[::1], int) on x86-64-v3
#+ = wrap
#- rare
def element(a, i):
    return a[i]

"""Generators and generator expressions that one loop uses up."""

import numpy as np


def evens(n):
    for i in range(n):
        if i % 2 == 0:
            yield i


def total_of_evens(n):
    total = 0
    for x in evens(n):
        total += x
    return total


#: total_of_evens(7) == 12
#: total_of_evens(0) == 0


def framed(a):
    yield -1
    for x in a:
        if x < 0:
            return
        yield x
    yield 0.5


def leaves_in_every_way(a, stop):
    total, last = 0, None
    for x in framed(a):
        if x == 2:
            continue
        if x == stop:
            break
        if x > 100:
            return -7.0, -7.0
        total += x
        last = x
    else:
        total += 1000
    return total, last


#! leaves_in_every_way(f64([1, 2, 3]), 9) == (f64(1003.5), f64(0.5))
#! leaves_in_every_way(f64([1, 2, 3, 4]), 4) == (f64(3), f64(3))
#! leaves_in_every_way(f64([1, 200]), 4) == (f64(-7), f64(-7))
#: leaves_in_every_way(f64([1, -5, 3]), 4) == (f64(1000), f64(1))


def pairs(n):
    for i in evens(n):
        yield from ((i, j) for j in range(i) if (i + j) % 3)


def nested(n):
    total = 0
    for i, j in pairs(n):
        for k in evens(j):
            if k > 2:
                break
            total += i * j + k
    return total


#: nested(9) == 406


def reductions(a):
    return sum(x * x for x in a), any(x > 2 for x in a), all(x > 2 for x in a), 4 in evens(9)


#: reductions(f64([1, 2, 3])) == (f64(14), True, False, True)


def sums_rows(a):
    return sum(row * 2 for row in a)


#: sums_rows(f64([[1, 2], [3, 4]])) == f64([8, 12])


def counted(a, n):
    total = 0
    for i, (x, e, k) in enumerate(zip(a, evens(n), range(100)), 1):
        total += i * (x + e + k)
    return total


#: counted(i64([10, 20, 30]), 3) == i64(56)
#: counted(i64([10]), 9) == i64(10)


def strictly(a, n):
    return sum(x * e for x, e in zip(a, evens(n), strict=True))


#: strictly(i64([1, 2]), 3) == i64(4)
#: strictly(i64([1, 2]), 5) == raises(ValueError, "differ in length")
#: strictly(i64([1, 2]), 1) == raises(ValueError, "differ in length")


def unpacks(n):
    a, b, c = evens(n)
    return a, b, c


#: unpacks(5) == (0, 2, 4)
#: unpacks(3) == raises(ValueError, "cannot unpack 2 values into 3")
#: unpacks(9) == raises(ValueError, "too many values")


def spreads(a):
    shape = tuple(n + 1 for n in a.shape)
    return np.zeros(shape).shape, max(*(a.shape[i] for i in range(a.ndim)))


#: spreads(zeros(f64, (1, 4))) == ((2, 5), 4)


def spreads_unknown(a):
    return tuple(x for x in a)


#! spreads_unknown(f64([1])) == raises(TypingError, "use a list", "for x in a")


def guarded(a):
    for i in range(5):
        try:
            yield a[i]
        except IndexError:
            yield a[0]


def whose_try(a, b):
    total, n = 0, 0
    try:
        for x in guarded(a):
            total += x * b[n]
            n += 1
    except IndexError:
        total = -total
    return total, n


#: whose_try(i64([1, 2]), i64([1, 1, 1, 1, 1])) == (i64(6), 5)
#: whose_try(i64([1, 2]), i64([1, 1, 1])) == (i64(-4), 3)


def shares_variables(n):
    calls, limit = 0, n

    def upto():
        nonlocal calls
        i = 0
        while i < limit:
            calls += 1
            yield i
            i += 1

    for i in upto():
        if i == 1:
            limit -= 2
    return calls, any((seen := i) > 1 for i in range(n)), seen


#: shares_variables(6) == (4, True, 2)


def multiples(k, n):
    return (k * i for i in range(n))


def outlives(k, n):
    return sum(multiples(k, n))


#: outlives(3, 4) == 18


def countdown(n):
    if n:
        yield n
        yield from countdown(n - 1)


def recursive(n):
    return sum(countdown(n))


#! recursive(2) == raises(TypingError, "cannot be recursive", "yield from")


def deletes(x, twice):
    y = x
    del y
    if twice:
        del y
    return x


#: deletes(1, False) == 1
#: deletes(1, True) == raises(UnboundLocalError, "`y`")


def comprehends(n):
    i = 7
    grid = [[i * j for j in range(i) if j] for i in range(n) if (last := i) != 1]
    return str(grid), i, last


#: comprehends(4) == ("[[], [2], [3, 6]]", 7, 3)

SQUARES = [i * i for i in range(4)]


def reads_squares(i):
    list = 3
    return SQUARES[i], [x + list for x in reversed(SQUARES)][0]


#: reads_squares(2) == (4, 12)


def sums_narrow(a):
    return sum(x for x in a), sum([x * 2 for x in a])


#: sums_narrow(f32([16777216, 1, 1])) == (f32(16777216), f32(33554432))
#! sums_narrow(f32([])) == (f32(0), f32(0))

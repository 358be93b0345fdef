import math

import numpy as np
from jibe import njit, prange


class Negative(ValueError):
    pass


def at(a, i):
    if i == 7:
        raise Negative("seven")
    return a[i]


def classify(a, i, d):
    step = 0
    try:
        step = 1
        x = at(a, i)
        step = 2
        x += 12 // d
        assert d != 5
    except LookupError:
        return step, -1
    except (ArithmeticError, ValueError):
        return step, -2
    except:  # noqa: E722
        return step, -3
    else:
        step = 6 // (d - 1)
    return step, int(x)


#: classify(i64([4, 5]), 1, 3) == (3, 9)
#: classify(i64([4, 5]), -3, 3) == (1, -1)
#: classify(i64([4, 5]), 7, 3) == (1, -2)
#: classify(i64([4, 5]), 0, 0) == (2, -2)
#: classify(i64([4, 5]), 0, 5) == (2, -3)
#: classify(i64([4, 5]), 0, 1) == raises(ZeroDivisionError, "zero", "step = 6")


def gather(a, positions):
    total = 0
    misses = 0
    for i in positions:
        try:
            if i == 100:
                break
            if i == 1:
                continue
            total += a[i]
        except IndexError:
            misses += 1
            if misses == 3:
                break
            continue
        total *= 2
    return total, misses


#: gather(f64([1, 2, 3]), i64([0, 9, 1, -1, 100, 0])) == (f64(10), 1)
#: gather(f64([1, 2, 3]), i64([0, 9, -4, 3, 0])) == (f64(2), 3)


@njit(parallel=True)
def sum_until_the_end(a, n):
    total = 0.0
    try:
        for i in prange(n):
            total += a[i]
            a[i] = 0
    except IndexError:
        total = -total
    return total


#: ones = f64([1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1])
#: sum_until_the_end(ones, 2) == f64(2)
#: sum_until_the_end(ones, 1000000) == f64(-9)
#: ones == zeros(f64, (11,))


def passes_on(a, i, d, log):
    try:
        try:
            return at(a, i) + 1 // d
        except Exception:
            log[0] += 1
            raise
    except ZeroDivisionError:
        return a[0]


#: log = i64([0])
#: passes_on(i64([4]), 0, 0, log) == i64(4)
#: passes_on(i64([4]), 3, 1, log) == raises(IndexError, "index 3", "return a[i]")
#: passes_on(i64([4]), 7, 1, log) == raises("Negative", "seven")
#: passes_on(i64([4]), 0, 1, log) == i64(5)
#: log == i64([3])


def arrays_at_the_failure(a, b):
    kept = a + 1
    try:
        kept = kept * 2
        kept = kept + b
        kept = kept**b
    except ValueError:
        return -kept
    return kept


#: arrays_at_the_failure(i64([1, 2]), i64([1, 2])) == i64([5, 64])
#: arrays_at_the_failure(i64([1, 2]), i64([1, 2, 3])) == i64([-4, -6])
#: arrays_at_the_failure(i64([1, 2]), i64([1, -1])) == i64([-5, -5])


def counts_in_a_cell(a):
    count = 0

    def visit(i):
        nonlocal count
        count += 1
        return a[i]

    try:
        while True:
            visit(count)
    except IndexError:
        return count


#: counts_in_a_cell(f64([1, 2, 3])) == 4


def unassigned(a, i):
    try:
        x = a[i]
    except IndexError:
        pass
    try:
        return x
    except NameError:
        return a[0]


#: unassigned(f64([1, 2]), 1) == f64(2)
#: unassigned(f64([1, 2]), 2) == f64(1)


def to_int(x):
    try:
        return int(x) * 4
    except OverflowError:
        return -1
    except ValueError:
        return -2


#: to_int(2.5) == 8
#: to_int(inf) == -1
#: to_int(nan) == -2
#! to_int(1e30) == raises(OverflowError, "out of bounds")
#! to_int(4e18) == raises(OverflowError)


def stops(n):
    try:
        if n < 0:
            raise StopIteration
        return len(np.zeros(n))
    except Exception:
        return -1


#: stops(-1) == -1
#! stops(4611686018427387904) == raises(MemoryError)


def refused(how, a):
    if how == "memory":
        try:
            return a + 1
        except MemoryError:
            return a
    if how == "raise":
        raise
    try:
        return math.sqrt(a[0])
    except ValueError:
        return 0.0


#! refused("memory", f64([1])) == raises(TypingError, "cannot catch MemoryError")
#! refused("raise", f64([1])) == raises(TypingError, "say what to raise")
#! refused("math", f64([1])) == raises(TypingError, "np.isfinite", "math.sqrt")

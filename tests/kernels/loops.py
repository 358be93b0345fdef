"""`for` and `while`."""

import numpy as np
from jibe import prange


def walk(start, stop, step):
    count = 0
    last = -99
    for i in range(start, stop, step):
        count += 1
        last = i
    return count, last


#: walk(0, 10, 3) == (4, 9)
#: walk(10, 0, -3) == (4, 1)
#: walk(5, 5, 1) == (0, -99)
#: walk(5, 0, 1) == (0, -99)
#: walk(u8(250), u8(255), i8(2)) == (3, 254)
#: walk(9223372036854775800, 9223372036854775807, 5) == (2, 9223372036854775805)
#: walk(-9223372036854775807, 9223372036854775807, 4611686018427387904) == (4, 4611686018427387905)
#: walk(9223372036854775807, -9223372036854775808, -9223372036854775808) == (2, -1)
#: walk(0, 1, 0) == raises(ValueError, "zero", "range(")
#! walk(0, 1.0, 1) == raises(TypingError)


def counter_after(n):
    for i in range(n):
        pass
    return i


#: counter_after(3) == 2
#: counter_after(0) == raises(UnboundLocalError)


def counter_is_reassigned(n):
    total = 0
    for i in range(n):
        n -= 1
        i *= 10
        total += i
    return total, i, n


#: counter_is_reassigned(4) == (60, 30, 0)


def find(a, wanted):
    for i, x in enumerate(a):
        if x == wanted:
            break
    else:
        i = -1
    return i


#: find(i32([5, 6, 7]), 6) == 1
#: find(i32([5, 6, 7]), 8) == -1
#: find(i32([]), 8) == -1


def count_primes(n):
    count = 0
    for candidate in range(2, n):
        divisor = 2
        while divisor * divisor <= candidate:
            if candidate % divisor == 0:
                break
            divisor += 1
        else:
            count += 1
    return count


#: count_primes(100) == 25


def else_leaves_the_outer_loop(n):
    for i in range(n):
        for j in range(3):
            if i == j:
                break
        else:
            break
        continue
    return i


#: else_leaves_the_outer_loop(10) == 3


def odd_total(n):
    total = 0
    while True:
        n -= 1
        if n < 0:
            return total
        if n % 2 == 0:
            continue
        total += n


#: odd_total(10) == 25


def collatz(n):
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


#: collatz(27) == 111


def fibonacci(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


#: fibonacci(90) == 2880067194370816120
#! fibonacci(100) == raises(OverflowError, "np.uint64", "a + b")


def total(a):
    s = 0
    for x in a:
        s += x
    return s


#: total(f64([0.5, 0.25, 2])[::-1]) == f64(2.75)
#: total((1, 2.5, True)) == 4.5
#: total(c128([1j, 2])) == c128(2.0 + 1.0j)
#! total(f32([0.5, 0.25])) == f64(0.75)
#! total(f64([])) == f64(0)
#! total(3) == raises(TypingError)


def widens_late(n):
    a = b = c = 0
    for _ in range(n):
        a, b, c = b, c, 0.5
    return a


#: widens_late(3) == 0.5
#! widens_late(1) == 0.0


def rows(m):
    out = np.zeros(len(m))
    for i, row in enumerate(m):
        for x in row:
            out[i] += x
    return out


#: rows(i32([[1, 2, 3], [4, 5, 6]])) == f64([6.0, 15.0])
#: rows(i32([[1, 2, 3], [4, 5, 6]]).T) == f64([5.0, 7.0, 9.0])


def zipped(a, b):
    s = 0.0
    for k, (x, y, i) in enumerate(zip(a, b, range(10, 99)), start=1):
        s += k * x * y + i
    return s


#: zipped(f64([1, 2, 3]), f64([4, 5])) == f64(45.0)
#: zipped(f64([1, 2, 3]), (4.0, 5.0)) == f64(45.0)


def backwards(a):
    digits = 0
    for i in reversed(range(1, 8, 3)):
        digits = digits * 10 + i
    for x in reversed(a):
        digits = digits * 10 + int(x)
    return digits


#: backwards(u8([2, 3])) == 74132


def sees_writes(a):
    for i, x in enumerate(a):
        if i + 1 < len(a):
            a[i + 1] += x
    return a


#: sees_writes(i64([1, 1, 1, 1])) == i64([1, 2, 3, 4])


def neighbours(grid, i, j):
    count = 0
    for di, dj in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        if not (0 <= i + di < grid.shape[0] and 0 <= j + dj < grid.shape[1]):
            continue
        if grid[i + di, j + dj] < 0:
            break
        count += 1
    else:
        count += 100
    return count


#: neighbours(i8([[1, 1], [1, 1]]), 0, 0) == 102
#: neighbours(i8([[1, -1], [1, 1]]), 0, 0) == 1


def double_buffer(a, steps):
    b = np.empty_like(a)
    for _ in range(steps):
        for i in range(len(a)):
            b[i] = a[i - 1] + a[i]
        a, b = b, a
    return a


#: double_buffer(i64([1, 0, 0, 0]), 3) == i64([1, 3, 3, 1])
#: double_buffer(i64([1, 0, 0, 0]), 0) == i64([1, 0, 0, 0])


def shrinking_view(a):
    steps = 0
    while len(a) > 1:
        a = a[::2]
        steps += 1
    return steps, a


#: shrinking_view(f32([1, 2, 3, 4, 5])) == (3, f32([1.0]))


def serial_prange(a):
    for i in prange(1, len(a)):
        a[i] += a[i - 1]
    return a


#: serial_prange(i64([1, 2, 3, 4])) == i64([1, 3, 6, 10])


def range_as_value(n):
    steps = range(1, n, 2)
    return len(steps), sum(steps)


#: range_as_value(8) == (4, 16)


def sliced_range(n, start, stop, step):
    digits = 0
    for i in range(1, n, 2)[start:stop:step]:
        digits = digits * 10 + i
    return digits


#: sliced_range(10, None, None, -1) == 97531
#: sliced_range(10, 1, 99, 2) == 37
#: sliced_range(10, 7, None, 1) == 0
#: sliced_range(0, None, None, -2) == 0


def strict_pairs(a, b):
    count = 0
    for _ in zip(a, b, strict=True):
        count += 1
    return count


#: strict_pairs(f64([1, 2]), i8([3, 4])) == 2
#: strict_pairs(f64([1, 2]), i8([3])) == raises(ValueError, "length")


def every_index(a):
    out = np.zeros(a.shape, np.int64)
    for count, (i, j) in enumerate(np.ndindex(a.shape)):
        out[i, j] = count
    for index, x in np.ndenumerate(a):
        out[index] += 10 * x
    return out


#: every_index(i8([[1, 2, 3], [4, 5, 6]]).T) == i64([[10, 41], [22, 53], [34, 65]])
#: every_index(zeros(i8, (2, 0))) == zeros(i64, (2, 0))


def iterator_used_once(a):
    pairs = enumerate(a)
    total = 0
    for i, _ in pairs:
        total += i
    return total


def iterator_used_again(a, n):
    pairs = enumerate(a)
    total = 0
    for _ in range(n):
        for i, _ in pairs:
            total += i
    return total


#: iterator_used_once(f64([5, 6, 7])) == 3
#: iterator_used_again(f64([5, 6, 7]), 2) == 3


def first_slow_to_halve(a):
    for i in range(len(a)):
        x = a[i]
        halvings = 0.0
        while x > 1:
            x *= 0.5
            halvings += 1
        if halvings > 3:
            return i
    return -1


def first_positive(a):
    for i in range(len(a)):
        x = a[i]
        if x < 0:
            while True:
                pass
        if x > 0:
            return i
    return -1


# A lane past the one that returns would never finish.
#: first_slow_to_halve(f64([1, 2, 100, inf, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1])) == 2
#: first_positive(f64([0, 0, 5, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])) == 2


def shifted_product(a, out, total):
    for i in range(len(a) - 2):
        total *= a[i + 2]
        out[i] += a[i]
    return total


# A masked load stays before a store that overlaps it.
#: ones = u8([1, 1, 1, 1, 1, 1, 1])
#: shifted_product(ones, ones, u8(1)) == u8(1)

"""Calls between kernels, and how arguments bind."""

import numpy as np

SCALE = 10


def digits(a, b=2, c=SCALE):
    return a * 100 + b * 10 + c


SCALE = 3


#: digits(1) == 130
#: digits(1, c=5) == 125
#: digits(c=1, b=2, a=3) == 321
#! digits() == raises(TypingError, "'a'")
#! digits(1, 2, 3, 4) == raises(TypingError, "4 were given")
#! digits(1, d=2) == raises(TypingError, "'d'")


def calls_digits(t):
    return digits(1), digits(1, c=0.5), digits(*t), digits(*t, c=SCALE)


#: calls_digits((4, 5)) == (130, 120.5, 460, 453)


def wrong_count():
    return digits(1, 2, 3, 4)


#! wrong_count() == raises(TypingError, "4 were given", "digits(1, 2, 3, 4)")


def marked(a, /, b, *rest, scale=1):
    return (a + b + sum(rest)) * scale, len(rest)


#: marked(1, 2) == (3, 0)
#: marked(1, 2, 3, 4.5, scale=2) == (21.0, 2)
#: marked(1, b=2) == (3, 0)


def forwards(*args):
    return marked(*args, *args, scale=-1)


#: forwards(1, 2) == (-6, 2)


def bump(counter):
    counter[0] += 1
    return int(counter[0])


def arguments_run_as_written():
    counter = np.zeros(1, np.int64)
    return digits(c=bump(counter), a=bump(counter), b=bump(counter))


#: arguments_run_as_written() == 231


def square(x):
    return x * x


def each_type():
    return square(3), square(1.5), square(np.uint8(20))


#: each_type() == (9, 2.25, u8(144))


def twice(f, x):
    return f(f(x))


#: twice(square, 3) == 81


def passes_kernels(x):
    f = square
    return twice(f, x), twice(abs, -x), twice(defined_later, x)


def defined_later(x):
    return x + 1


#: passes_kernels(2) == (16, 2, 4)


def factorial(n):
    return 1 if n <= 1 else n * factorial(n - 1)


#: factorial(20) == 2432902008176640000
#! factorial(21) == raises(OverflowError)


def constant_recursion():
    return factorial(5)


#: constant_recursion() == 120


def fibonacci(n):
    if n > 1:
        return fibonacci(n - 1) + fibonacci(n - 2)
    return n


#: fibonacci(15) == 610
#: fibonacci(4.0) == 3.0


def is_even(n):
    return True if n == 0 else is_odd(n - 1)


def is_odd(n):
    return False if n == 0 else is_even(n - 1)


#: is_even(101) == False


def halves(x, n):
    return x if n == 0 else halves(x / 2, n - 1)


#: halves(8, 2) == 2.0


def quicksort(a):
    if len(a) < 2:
        return
    cut = 0
    for i in range(len(a) - 1):
        if a[i] < a[-1]:
            a[i], a[cut] = a[cut], a[i]
            cut += 1
    a[cut], a[-1] = a[-1], a[cut]
    quicksort(a[:cut])
    quicksort(a[cut + 1 :])


#: unsorted = i32([5, 2, 8, 1, 9, 3, 3])
#: quicksort(unsorted) == None
#: unsorted == i32([1, 2, 3, 3, 5, 8, 9])


def pascal_row(n):
    row = np.ones(n + 1, np.int64)
    if n > 1:
        above = pascal_row(n - 1)
        for i in range(1, n):
            row[i] = above[i - 1] + above[i]
    return row


#: pascal_row(6) == i64([1, 6, 15, 20, 15, 6, 1])


def extended_gcd(a, b):
    if b == 0:
        return a, 1, 0
    g, x, y = extended_gcd(b, a % b)
    return g, y, x - a // b * y


#: extended_gcd(240, 46) == (2, -9, 47)


def flatten_total(t):
    return 0 if len(t) == 0 else t[0] + flatten_total(t[1:])


#: flatten_total((1, 2.5, 3)) == 6.5


def runaway(n):
    return 0 if n < 0 else runaway(n + 1) % 7 + 1


#: runaway(0) == raises(RecursionError)


def llvm(n):
    return 0 if n < 1 else llvm(n - 1) + 1


#: llvm(5) == 5


def not_callable(x):
    return x(1)


#! not_callable(1) == raises(TypingError)

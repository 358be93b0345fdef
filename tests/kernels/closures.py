"""Lambdas and nested functions."""

import numpy as np
from jibe import jit, prange, vectorize

DOUBLE = lambda x: 2 * x
TABLE = DOUBLE(np.arange(3))
LATER = lambda i: TABLE[i]


def apply(f, x, then=lambda y: y + 1):
    return then(f(x))


def for_each(f, a):
    for x in a:
        if x < 0:
            return
        f(x)


def simple(x):
    def add(y, /, z=x * 10, *rest, scale=1):
        return (x + y + z + len(rest)) * scale

    return add(1), add(1, 2, 3, scale=2), apply(DOUBLE, x), apply(lambda y: apply(add, y), 0)


#: simple(1) == (12, 10, 3, 13)


def top_level(i):
    return LATER(i)


#: top_level(2) == i64(4)


def binds_late(x, n):
    late, early = lambda: x, lambda x=x: x
    for i in range(n):
        x += i
    if n > 2:
        x *= 2
    return late(), early()


#: binds_late(1, 4) == (14, 1)
#: binds_late(1, 2) == (2, 1)


def made_in_a_loop(n):
    for i in range(n):
        f = lambda k=i * 2: i + k
    i = 100
    return f()


#: made_in_a_loop(3) == 104
#: made_in_a_loop(0) == raises(UnboundLocalError, "`f`")


def counts(a):
    total, count = 0.0, 0

    def note(x):
        nonlocal total, count
        if x > 5:
            count += 10
            return
        total += float(x)
        count += 1

    for_each(note, a)
    return total, count


#: counts(f64([1, 9, 2, -1, 4])) == (3.0, 12)
#: counts(f64([])) == (0.0, 0)


def in_conditions(n):
    calls = 0

    def step():
        nonlocal calls
        calls += 1
        return calls < n

    while step():
        pass
    after_loop = calls
    _ = n > 3 and step()
    _ = step() if n > 4 else False
    assert n > 0, step()
    return after_loop, calls


#: in_conditions(1) == (1, 1)
#: in_conditions(4) == (4, 5)
#: in_conditions(5) == (5, 7)


def three_deep(n):
    x = 1

    def middle():
        y = 2

        def inner():
            nonlocal x, y
            x, y = x + y, y + 1

        for _ in range(n):
            inner()
        return y

    def sibling():
        return middle() + x

    return sibling(), sibling(), x


#: three_deep(2) == (10, 15, 11)


def shadows(x):
    def inner():
        x = 5
        return x + (lambda x: x)(1)

    return inner(), x


#: shadows(1) == (6, 1)


def rebinds_an_array(a, n):
    def grow(by):
        nonlocal a
        if by % 2:
            a = np.concatenate((a, a[:1] + by))

    before = a * 2
    for i in range(n):
        grow(i)
    return a, before


#: rebinds_an_array(f64([1]), 4) == (f64([1, 2, 4]), f64([2]))


def assigned_only_inside(x):
    def fill():
        nonlocal y
        y = x

    if x < 0:
        y = 0
    if x > 0:
        fill()
    return y


#: assigned_only_inside(3) == 3
#: assigned_only_inside(0) == raises(UnboundLocalError, "`y`")


def over_a_tuple(x):
    for f in (lambda v: v + 1, lambda v: v * x, abs):
        x = f(x)
    return x


#: over_a_tuple(-4) == 9


def fails_inside(a):
    def at(i):
        return a[i]

    return at(5)


#: fails_inside(f64([1])) == raises(IndexError, "index 5", "return a[i]")


@jit(parallel=True)
def in_threads(n):
    out = np.zeros(n, np.int64)
    total = 0

    def add(x):
        nonlocal total
        total += x

    for i in prange(n):
        t = i % 7
        out[i] = apply(lambda v: v * t, i)
        add(t)
    return int(out.sum()), total


#: in_threads(700000) == (735002450000, 2100000)


@jit(error_model="numpy")
def shares_options(x):
    return (lambda: 1.0 / x)()


#! shares_options(0.0) == inf


def make_adder(x):
    return lambda y: x + y


def uses_a_returned_one(x):
    return make_adder(x)(1)


#! make_adder(1) == raises(TypingError, "cannot leave")
#: uses_a_returned_one(1) == 2


def escapes(x):
    f = None

    def define(y):
        nonlocal f
        f = lambda: y

    define(x)
    return f()


#! escapes(1) == raises(TypingError, "has ended", "return f()")


def recursive(n):
    def factorial(k):
        return 1 if k < 2 else k * factorial(k - 1)

    return factorial(n)


#: recursive(3) == 6


def repeat(f, n):
    return f(0) if n == 0 else repeat(f, n - 1)


def passed_to_recursion(n):
    return repeat(lambda x: x + n, n)


#: passed_to_recursion(3) == 3


def chosen_at_run_time(x):
    f = (lambda: 1) if x > 0 else (lambda: 2)
    return f()


#: chosen_at_run_time(1) == 1
#: chosen_at_run_time(0) == 2


@vectorize
def apply_to_each(x, f):
    return f(x)


def passed_to_vectorize(a):
    return apply_to_each(a, lambda x: x)


#! passed_to_vectorize(f64([1])) == raises(TypingError, "`for` loop")


def returned_one_binds_late(k):
    def scaler(by):
        return lambda x: x * by + k

    twice = scaler(2)
    first = twice(1)
    k += 10
    return first, twice(1)


#: returned_one_binds_late(1) == (3, 13)


def parity_of_depths(parents):
    def is_even(node):
        return parents[node] < 0 or is_odd(parents[node])

    def is_odd(node):
        return parents[node] >= 0 and is_even(parents[node])

    return sum(int(is_even(node)) for node in range(len(parents)))


#: parity_of_depths(i64([-1, 0, 1, 2, 1])) == 3


def make_counter(step):
    count = 0

    def advance():
        nonlocal count
        count += step
        return count

    return advance, lambda: count


def counts_apart(n):
    advance, read = make_counter(2)
    other, _ = make_counter(5)
    for _i in range(n):
        advance()
    return read(), other()


#: counts_apart(3) == (6, 5)


def numbers_the_tree(parents):
    children = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)
    order, clock = [], 0

    def visit(node):
        nonlocal clock
        for child in children[node]:
            visit(child)
        clock += 1
        order.append((node, clock))

    visit(0)
    return str(order), clock


#: numbers_the_tree(i64([-1, 0, 0, 1])) == ("[(3, 1), (1, 2), (2, 3), (0, 4)]", 4)


def halve(x):
    return x // 2


def takes_turns(n):
    calls = 0

    def count(x):
        nonlocal calls
        calls += 1
        return x

    step, x = halve, 100
    for i in range(n):
        x = step(x)
        step = (count if i % 3 else lambda x, k=i: x + k + 1) if i != 2 else abs
    return x, calls, sum(f(1) for f in [lambda x, k=k: x + k for k in range(n)])


#: takes_turns(6) == (55, 2, 21)

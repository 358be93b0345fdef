"""`:=`, which assigns in the middle of an expression."""

import numpy as np


def in_order(x):
    return x + (x := x * 10) + x, (y := 2), y


#: in_order(1) == (21, 2, 2)


def augments(x):
    x += (x := 5)
    return x


#: augments(1) == 6


def halves(n):
    steps = 0
    while (n := n // 2) > 3:
        steps += 1
        if n == 50:
            break
    else:
        steps = -steps
    return n, steps


#: halves(40) == (2, -3)
#: halves(200) == (50, 2)
#: halves(1) == (0, 0)


def last_test_is_kept(a):
    i = 0
    while (rest := a[i:] * 2).sum() > 10:
        i += 1
    return rest


#: last_test_is_kept(i64([5, 4, 3, 2])) == i64([6, 4])


def changes_type_in_a_while(a):
    total, i = 0, -1
    while (i := i + 1) < len(a):
        total = total + a[i]
    return total, i


#: changes_type_in_a_while(f64([[1, 2], [3, 4]])) == (f64([4, 6]), 2)


def may_be_skipped(x):
    y = z = w = -1
    first = x > 0 and (y := x * 2) > 4
    second = (z := 7) if x > 2 else 0
    third = 0 < x < (w := 3)
    return first, second, third, y, z, w


#: may_be_skipped(0) == (False, 0, False, -1, -1, -1)
#: may_be_skipped(1) == (False, 0, True, 2, -1, 3)
#: may_be_skipped(3) == (True, 7, False, 6, 7, 3)


def never_assigned(x):
    if x > 0 or (y := x) < 0:
        return y
    return 0


#: never_assigned(-2) == -2
#: never_assigned(2) == raises(UnboundLocalError, "`y`")


def carried(a):
    best = 0.0
    out = np.zeros(len(a))
    for i in range(len(a)):
        out[(j := len(a) - 1 - i)] = (best := max(best, float(a[i])))
    return out, j


#: carried(f64([1, 3, 2])) == (f64([3, 3, 1]), 0)


def in_a_message(x):
    assert x > 0, (x := x - 1)
    return x


#: in_a_message(2) == 2
#: in_a_message(0) == raises(AssertionError, "-1")

OUTSIDE = (INNER := 2)


def at_the_top_level():
    return OUTSIDE


#! at_the_top_level() == raises(TypingError, "only inside a kernel")

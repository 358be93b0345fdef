"""`raise`, `assert`, and where errors point."""

import numpy as np


def checked_root(x):
    if x < 0:
        raise ValueError("x must not be negative: 100% {sure}")
    return x**0.5


#: checked_root(4) == 2.0
#: checked_root(-4) == raises(ValueError, "negative: 100% {sure}", "raise ValueError")
#: checked_root(9) == 3.0


def raises_by_number(n):
    if n == 0:
        raise IndexError
    if n == 1:
        raise RuntimeError()
    if n == 2:
        raise NotImplementedError("later")
    if n == 3:
        raise ArithmeticError("sum") from None
    if n == 4:
        raise TypeError(f"cannot take {n}")
    raise Exception("last")


#: raises_by_number(0) == raises(IndexError)
#: raises_by_number(1) == raises(RuntimeError)
#: raises_by_number(2) == raises(NotImplementedError, "later")
#: raises_by_number(3) == raises(ArithmeticError, "sum")
#: raises_by_number(4) == raises(TypeError, "cannot take 4")
#: raises_by_number(5) == raises(Exception, "last")


def raises_other_classes(n):
    if n == 0:
        raise AttributeError(f"no field {n}")
    if n == 1:
        raise RuntimeWarning
    if n == 2:
        raise IOError("an alias")
    if n == 3:
        raise ValueError("\x04NameError\x04")
    raise TimeoutError("after", n)


#: raises_other_classes(0) == raises(AttributeError, "no field 0", "raise AttributeError")
#: raises_other_classes(1) == raises(RuntimeWarning)
#: raises_other_classes(2) == raises(OSError, "an alias")
#! raises_other_classes(3) == raises(ValueError, "NameError")
#: raises_other_classes(4) == raises(TimeoutError, "('after', 4)")


class SolverError(ArithmeticError):
    """A class of the user's own."""


class Diverged(SolverError):
    pass


class Detailed(ValueError):
    def __init__(self, step):
        super().__init__(f"at {step}")


def raises_its_own(n):
    if n > 0:
        raise Diverged(f"after {n} steps")
    raise SolverError


def raises_detailed():
    raise Detailed(3)


#: raises_its_own(2) == raises("Diverged", "after 2 steps", "raise Diverged")
#: raises_its_own(0) == raises("SolverError")
#: raises_detailed() == raises("Detailed", "at 3", "raise Detailed")


def raises_a_group():
    raise ExceptionGroup("several")


#! raises_a_group() == raises(TypingError, "one of the exceptions")


def exits():
    raise SystemExit((0,))


#! exits() == raises(TypingError, "a message or an int")


def formatted(n):
    if n == 0:
        raise ValueError("bad size %d" % n)
    if n == 1:
        raise ValueError("bad size {}".format(n))
    if n == 2:
        raise ValueError("bad size", n)
    raise ValueError("bad size " + str(n))


#: formatted(0) == raises(ValueError, "bad size")
#: formatted(1) == raises(ValueError, "bad size")
#: formatted(2) == raises(ValueError, "('bad size', 2)")
#: formatted(3) == raises(ValueError, "bad size 3")


def asserts(a, n):
    assert n > 0
    assert a.ndim == 1, "a must be a vector"
    assert len(a) == n, f"expected {n} items"
    return a[n - 1]


#: asserts(f64([1, 2]), 2) == f64(2.0)
#: asserts(f64([1, 2]), 0) == raises(AssertionError, "", "assert n > 0")
#: asserts(f64([[1, 2]]), 1) == raises(AssertionError, "a must be a vector")
#: asserts(f64([1, 2]), 3) == raises(AssertionError, "expected 3 items")


def inner(a, i):
    return a[i] * 2


def outer(n):
    scratch = np.ones(3)
    for i in range(n):
        more = np.ones(i + 1)
        scratch[0] += inner(scratch, i) + more[i]
    return scratch[0]


#: outer(3) == f64(10.0)
#: outer(4) == raises(IndexError, "index 3", "a[i] * 2")


def fills_until_it_fails(a, n):
    for i in range(n):
        a[i] = i + 1


#: partial = zeros(i32, (20,))
#: fills_until_it_fails(partial, 21) == raises(IndexError, "index 20")
#: partial[17:] == i32([18, 19, 20])


def constant_failure(c):
    return 1 // 0 if c else 5


#: constant_failure(False) == 5
#: constant_failure(True) == raises(ZeroDivisionError)


def unused_failure(a, n):
    a[n]
    1 / n


#: unused_failure(f64([1]), 1) == raises(IndexError)
#: unused_failure(f64([1]), 0) == raises(ZeroDivisionError)


def raises_a_number():
    raise 3


#! raises_a_number() == raises(TypingError)

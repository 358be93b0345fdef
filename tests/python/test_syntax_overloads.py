"""`+` and its kin are the operators of `np.add` and its kin."""

import numpy as np
import pytest

import jibe

SPELLINGS = {
    "add": "a + b",
    "subtract": "a - b",
    "multiply": "a * b",
    "divide": "a / b",
    "floor_divide": "a // b",
    "remainder": "a % b",
    "power": "a ** b",
    "left_shift": "a << b",
    "right_shift": "a >> b",
    "bitwise_and": "a & b",
    "bitwise_or": "a | b",
    "bitwise_xor": "a ^ b",
    "equal": "a == b",
    "not_equal": "a != b",
    "less": "a < b",
    "less_equal": "a <= b",
    "greater": "a > b",
    "greater_equal": "a >= b",
    "negative": "-a",
    "positive": "+a",
    "invert": "~a",
    "absolute": "abs(a)",
}
A, B = np.array([6, 7]), np.array([2, 3])


@pytest.fixture
def target(unique):
    jibe.register_target(unique)
    return unique


@pytest.mark.parametrize("name", SPELLINGS)
def test_syntax_follows_an_overload_for_numbers(name, target):
    function = getattr(np, name)
    given = (A, B)[: function.nin]
    parameters = ", ".join(["a: int", "b: int"][: function.nin])
    made = jibe.compile(f"def mine({parameters}): return 99\ndef f(a, b): return {SPELLINGS[name]}")
    with jibe.switch_target(target):
        assert np.array_equal(made.f(A, B), function(*given))
        with jibe.register_overload(function, made.mine, target=target):
            assert made.f(A, B).tolist() == [99, 99]
            assert getattr(jibe.ops.std, name)(*given).tolist() == [99, 99]
            assert made.f(A[0], 2) == 99
            with jibe.switch_target("cpu"):
                assert np.array_equal(made.f(A, B), function(*given))
        assert np.array_equal(made.f(A, B), function(*given))


def test_an_overload_for_arrays_takes_them_whole_and_may_use_its_own_syntax(target):
    def reversed_sum(a: np.ndarray, b):
        return (a + b)[::-1]

    @jibe.jit
    def kernel(a, b):
        c = a + b
        c += 10
        return c, a[0] + b[0]

    with jibe.register_overload(np.add, jibe.jit(reversed_sum), target=target):
        with jibe.switch_target(target):
            summed, first = kernel(A, np.array([0, 100]))
    assert (summed.tolist(), first) == ([16, 117], 6)


def test_indices_and_the_library_keep_the_standard_sum(target):
    def saturating(a, b):
        return np.minimum(a + b, 1)

    @jibe.jit
    def kernel(a, i, x):
        return a[i + 1], np.sum(a), x + 5.0

    with jibe.register_overload(np.add, jibe.jit(saturating), target=target):
        with jibe.switch_target(target):
            assert kernel(np.array([1, 2, 3]), 1, 2.0) == (3, 6, 1.0)


def test_an_observer_sees_operators_on_arrays():
    class Names(jibe.Mode):
        seen = []

        def dispatch(self, op, args, kwargs):
            return op(*args, **kwargs)

        def enter_nested(self, op, args, kwargs, where):
            self.seen.append(op)

    @jibe.jit
    def kernel(a, b):
        c = -a * b
        c += len(a) + 1
        return c @ b

    with Names():
        assert kernel(A, B) == -72
    std = jibe.ops.std
    assert Names.seen == [std.negative, std.multiply, std.add, std.matmul]

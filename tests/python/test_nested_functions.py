"""Lambdas and nested functions in kernels that come from Python functions."""

import pickle

import numpy as np
import pytest

import jibe

OFFSET = 100


def make_kernel(scale):
    @jibe.jit
    def weighted(a, key=None):
        total = 0.0

        def add(x, weigh=lambda v: v * scale + OFFSET):
            nonlocal total
            total += weigh(x)

        for x in a:
            match sign := int(np.sign(x)):
                case 1 | -1:
                    add(x * sign)
        return total

    return weighted


def test_they_see_the_kernel_its_closure_and_its_globals():
    kernel, a = make_kernel(2), np.array([1.0, 0.0, -3.0])
    assert kernel(a) == kernel.py_func(a) == 208.0


def test_pickling_keeps_the_names_that_only_they_use():
    assert pickle.loads(pickle.dumps(make_kernel(3)))(np.array([2.0])) == 106.0


def test_a_kernel_that_is_a_lambda_may_hold_another():
    assert jibe.jit(lambda x: (lambda y: x - y)(1))(5) == 4


def test_a_variable_outside_the_kernel_cannot_be_rebound():
    calls = 0

    @jibe.jit
    def count():
        def inner():
            nonlocal calls
            calls += 1

        inner()

    with pytest.raises(jibe.TypingError, match="outer names"):
        count()


def test_a_mode_sees_a_call_that_takes_one():
    @jibe.jit
    def apply(f, x):
        return f(x)

    @jibe.jit
    def outer(x):
        return apply(lambda y: y + x, 1)

    lines = []
    with jibe.TraceMode(lines.append):
        assert outer(2) == 3
    assert any("apply" in line for line in lines)

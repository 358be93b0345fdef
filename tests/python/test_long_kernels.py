"""Long kernels are compiled in segments, which must pass every kind of value on."""

import numpy as np
import pytest

import jibe

STEPS = """
    a = a * 0.5 + x[{k} % 8]
    t = x * a + {k}
    for i in range(n):
        b += t[i] * 0.001
    if b > a:
        x[1:] = x[:-1] * 0.5
    total = total + t[::-1]
"""


def test_a_long_kernel_agrees_with_cpython_and_fails_on_the_right_line():
    steps = "".join(STEPS.format(k=k) for k in range(40))
    source = f"def f(x, a, b, n, m):\n    total = x * 0\n{steps}    return a, b, total, x[m]\n"
    scope = {}
    exec(source, scope)
    kernel = jibe.compile(source).f
    assert "jibe.segment" in kernel.llvm(np.arange(8.0), 1.0, 2.0, 8, 3)
    np.testing.assert_equal(
        kernel(np.arange(8.0), 1.0, 2.0, 8, 3), scope["f"](np.arange(8.0), 1.0, 2.0, 8, 3)
    )
    with pytest.raises(IndexError, match="index 8 ") as caught:
        kernel(np.arange(8.0), 1.0, 2.0, 8, 8)
    assert caught.traceback[-1].lineno + 1 == source.count("\n")


LEAVING = """
            a = a * 0.5 + x[{k} % 8]
            x[i % 8] += a / 64
            if turn == {k}:
                break
            if turn == 1000 + {k}:
                continue
            if turn == 2000 + {k}:
                return a, -{k}
            if turn == 3000 + {k}:
                a = x[turn]
"""


def largest_function(llvm):
    return max(body.count("\n") for body in llvm.split("\ndefine "))


def test_a_long_loop_body_is_cut_and_can_be_left_in_every_way():
    steps = "".join(LEAVING.format(k=k) for k in range(250))
    source = (
        "def f(x, a, turn):\n"
        "    for j in range(len(x) // 4):\n"
        f"        for i in range(len(x)):{steps}"
        "    return a, j\n"
    )
    scope = {}
    exec(source, scope)
    kernel = jibe.compile(source).f
    llvm = kernel.llvm(np.arange(8.0), 1.0, 0)
    assert largest_function(llvm) < llvm.count("\n") / 4
    for turn in (-1, 0, 130, 1130, 2130, 2249):
        ours, theirs = np.arange(8.0), np.arange(8.0)
        assert kernel(ours, 1.0, turn) == scope["f"](theirs, 1.0, turn)
        np.testing.assert_equal(ours, theirs)
    with pytest.raises(IndexError, match="index 3200 "):
        kernel(np.arange(8.0), 1.0, 3200)


def test_a_long_body_on_threads_is_cut_too():
    steps = "".join(f"        for _ in range(x[i] % {k + 1}): total += 1\n" for k in range(250))
    source = (
        "import jibe\n@jibe.jit(parallel=True)\ndef f(x):\n    total = 0\n"
        f"    for i in jibe.prange(len(x)):\n{steps}    return total\n"
    )
    x = np.arange(1000)
    kernel = jibe.compile(source).f
    llvm = kernel.llvm(x)
    assert "jibe.task" in llvm and largest_function(llvm) < llvm.count("\n") / 4
    assert kernel(x) == sum((x % (k + 1)).sum() for k in range(250))

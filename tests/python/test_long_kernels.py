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

"""A kernel holds about as many arrays at once as NumPy does for the same source."""

import textwrap

import pytest

STEP = "np.roll(a, 1) * 0.5"
LINES = {
    "loops in a row": f"for k in range(n): a = {STEP}",
    "statements": f"a = np.cumsum({STEP})",
    "branches": f"if n > 1: a = {STEP}",
    "choices": f"b = np.cumsum({STEP})\nif n > 1: a = b",
    "swapped buffers": "b = np.empty_like(a)\nfor k in range(n): b[:] = a + 1; a, b = b, a",
    "early returns": "a = early(a, n)",
    "recursion": "a = again(a, n)",
}
PROGRAM = """
import re
import numpy as np
import jibe

def early(a, n):
    t = np.cumsum(a * 0)
    if n > 1:
        return np.roll(t, 1)
    return np.cumsum(t)

def again(a, n):
    return again(np.roll(a, 1), n - 1) if n > 2 else np.roll(a, 1)

def work(a, n):
    a = a.copy()
    {around}
{lines}
    return a

def most_arrays_held(function, a):
    def peak():
        return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
    function(a[:8], 3)
    open("/proc/self/clear_refs", "w").write("5")
    before = peak()
    return function(a, 3).sum(), (peak() - before) / a.nbytes

a = np.ones(1 << 19)
(found, held), (expected, needed) = (most_arrays_held(f, a) for f in (jibe.jit(work), work))
assert found == expected
assert 1 < held < needed + 2.5, (held, needed)
"""


@pytest.mark.parametrize("around", ["if True:", "for turn in range(n - 1):"])
@pytest.mark.parametrize("name", LINES)
def test_twenty_in_a_row_hold_what_one_does(name, around, run_script):
    lines = textwrap.indent("\n".join([LINES[name]] * 20), " " * 8)
    # The C library then returns each array to the system as it is freed.
    run_script(PROGRAM.format(around=around, lines=lines), MALLOC_MMAP_THRESHOLD_="65536")

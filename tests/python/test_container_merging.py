"""Python's containers that something else changes while a kernel does."""

import collections
import contextlib
import types

import pytest

import jibe


def run_beside(kernel_step, other_step, target):
    """The other step runs in the middle of the call, as a thread's might."""
    source = f"def f(c):\n    print()\n    {kernel_step}"
    stdout = types.SimpleNamespace(write=lambda _: exec(other_step, {"c": target}))
    with contextlib.redirect_stdout(stdout):
        jibe.compile(source, trusted=True).f(target)
    return target


@pytest.mark.parametrize(
    ("kernel_step", "other_step", "target", "expected"),
    [
        ("c.append(3)", "c.append(2)", [1], [1, 2, 3]),
        ("c.append(3)", "c.pop(0)", [1, 2], [2, 3]),
        ("c[0] = 5", "c[1] = 6", [1, 2], [5, 6]),
        ("c.append(3)", "c.appendleft(0)", collections.deque([1]), collections.deque([0, 1, 3])),
        ("del c[1]; c[3] = 0.5", "c[2] = 7.5; c[4] = 0", {1: 1.5, 2: 2.5}, {2: 7.5, 3: 0.5, 4: 0}),
        ("c.remove(1); c.add(3)", "c.remove(2); c.add(4)", {1, 2}, {3, 4}),
    ],
)
def test_both_changes_are_kept(kernel_step, other_step, target, expected):
    assert run_beside(kernel_step, other_step, target) == expected


def test_changes_that_do_not_merge_are_an_error():
    items = [2, 1]
    with pytest.raises(RuntimeError, match="changed elsewhere"):
        run_beside("c.sort()", "c.append(3)", items)
    assert items == [2, 1, 3]

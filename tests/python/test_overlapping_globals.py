"""Global arrays may be views of the same memory, as arguments may."""

import numpy as np
import pytest

import jibe

SOURCE = """
def read_back():
    first[3] = 1
    second[0] = 2
    return first[3]

def shift_down():
    for i in range(len(second)):
        first[i] = second[i]

def shift_up():
    for i in range(len(second)):
        second[i] = first[i]

def shift_some(n):
    total = 0
    for i in range(n):
        total += np.int64(np.signbit(second[i].real))
        first[i] = second[i]
    return total
"""


def views(dtype):
    whole = (np.arange(40) - 20).astype(dtype)
    return {"np": np, "first": whole[:-3], "second": whole[3:]}


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
@pytest.mark.parametrize(
    "name, args", [("read_back", ()), ("shift_down", ()), ("shift_up", ()), ("shift_some", (9,))]
)
def test_a_write_through_one_is_seen_through_the_other(name, args, dtype):
    ours, theirs = views(dtype), views(dtype)
    exec(SOURCE, theirs)
    kernel = getattr(jibe.compile(SOURCE, trusted=True, globals=ours), name)
    assert kernel(*args) == theirs[name](*args)
    np.testing.assert_equal(ours["first"].base, theirs["first"].base)

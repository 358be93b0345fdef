import numpy as np
import pytest
import random_loops

import jibe


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_random_loops_agree_with_cpython(first):
    for seed in range(first, first + 50):
        random_loops.check(seed)


def test_a_masked_load_stays_before_a_store_that_overlaps_it():
    source = (
        "def f(a, out, total):\n"
        "    for i in range(len(a) - 2):\n"
        "        total *= a[i + 2]\n"
        "        out[i] += a[i]\n"
        "    return total\n"
    )
    a = np.ones(7, np.uint8)
    assert jibe.compile(source).f(a, a, np.uint8(1)) == 1

import pytest
import random_loops


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_random_loops_agree_with_cpython(first):
    for seed in range(first, first + 50):
        random_loops.check(seed)

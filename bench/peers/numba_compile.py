"""Prints the seconds that Numba takes to compile and first call each kernel of a file."""

import runpy
import sys
import time

import numba
import numpy as np

for name, kernel in runpy.run_path(sys.argv[1]).items():
    if name.startswith("_") or not callable(kernel):
        continue
    times = []
    for _ in range(5):
        arguments = 2.0, np.ones(4), np.ones((4, 4))
        start = time.perf_counter()
        result = numba.njit(kernel)(*arguments)
        times.append(time.perf_counter() - start)
        assert result == kernel(2.0, np.ones(4), np.ones((4, 4)))
    print(name, min(times))

"""Prints the result of a file's `loop` kernel, which Numba keeps in its disk cache."""

import os
import sys

import numba
import numpy as np

folder, file = os.path.split(sys.argv[1])
sys.path.insert(0, folder)
kernels = __import__(file.removesuffix(".py"))
print(numba.njit(cache=True)(kernels.loop)(2.0, np.ones(4), np.ones((1, 1))))

"""The functions of Numba's own that kernels call."""

import numpy as np

from jibe import primitives as p


def _jibe_literal_unroll(container):
    """A loop over a tuple whose items differ in type is always unrolled."""
    return container


def _jibe_literally(obj):
    return p.constant(obj, "the argument of literally")


def _jibe_pndindex(*shape):
    return np.ndindex(*shape)

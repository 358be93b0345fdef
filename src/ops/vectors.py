"""Vectors in space."""

import numpy as np


def cross(a, b):
    """The cross product of vectors of three elements, along the last axis."""
    a, b = asarray(a), asarray(b)
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ValueError("cross takes vectors of three elements")
    product = empty((a + b).shape, np.result_type(a, b))
    for i, j, k in (0, 1, 2), (1, 2, 0), (2, 0, 1):
        product[..., i] = a[..., j] * b[..., k] - a[..., k] * b[..., j]
    return product

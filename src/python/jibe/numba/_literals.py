"""Functions that tell the compiler something, as they are when Python runs them."""

from typing import TypeVar

import numpy as np

_T = TypeVar("_T")


def literal_unroll(container: _T) -> _T:
    """Marks a loop over a tuple whose items differ in type."""
    return container


def literally(obj: _T) -> _T:
    """Has the kernel compiled for each value of this argument."""
    return obj


def pndindex(*shape: int) -> np.ndindex:
    """`np.ndindex`, for a loop whose iterations are independent."""
    return np.ndindex(*shape)

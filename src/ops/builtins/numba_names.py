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


def _jibe_get_num_threads():
    return int(p.call("thread_count", np.int64))


def _jibe_get_thread_id():
    return int(p.call("thread_number", np.int64))


def _jibe_set_num_threads(n):
    if not p.is_trusted():
        p.refuse("source that is not trusted may not set the number of threads")
    if not p.call("set_thread_count", np.int64, np.int64(n)):
        p.fail(ValueError, "there cannot be {} threads", n)

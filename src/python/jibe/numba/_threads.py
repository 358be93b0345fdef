"""Numba's functions for threads."""

import contextlib
import numbers
from collections.abc import Iterator

from .. import _core
from . import config

_chunk_size = 0

if config.NUMBA_NUM_THREADS != config.NUMBA_DEFAULT_NUM_THREADS:
    _core.set_num_threads(config.NUMBA_NUM_THREADS)


def get_num_threads() -> int:
    return _core.get_num_threads()


def set_num_threads(n: int) -> None:
    if not isinstance(n, numbers.Integral):
        raise TypeError(f"the number of threads is an integer, not {n!r}")
    if not 1 <= n <= config.NUMBA_NUM_THREADS:
        raise ValueError(f"the number of threads is from 1 to {config.NUMBA_NUM_THREADS}, not {n}")
    _core.set_num_threads(int(n))


def get_thread_id() -> int:
    """In a `prange`, the number of the thread that runs the iteration. Elsewhere it is 0."""
    return 0


def threading_layer() -> str:
    return "jibe"


def get_parallel_chunksize() -> int:
    return _chunk_size


def set_parallel_chunksize(n: int) -> int:
    """Numba balances a loop's load only when given this. Jibe's threads always do."""
    global _chunk_size
    if n < 0:
        raise ValueError(f"a chunk size cannot be negative, as {n} is")
    earlier, _chunk_size = _chunk_size, n
    return earlier


@contextlib.contextmanager
def parallel_chunksize(n: int) -> Iterator[None]:
    earlier = set_parallel_chunksize(n)
    try:
        yield
    finally:
        set_parallel_chunksize(earlier)

"""Numba's public API, with Numba's rules. `install()` makes `import numba` give this package."""

from typing import Any

from .._errors import TypingError
from .._kernel import prange
from . import _modules, config, errors, types
from ._dispatcher import jit, njit
from ._install import install
from ._literals import literal_unroll, literally, pndindex
from ._threads import (
    get_num_threads,
    get_parallel_chunksize,
    get_thread_id,
    parallel_chunksize,
    set_num_threads,
    set_parallel_chunksize,
    threading_layer,
)
from ._typeof import from_dtype, typeof
from .errors import *  # noqa: F403
from .types import *  # noqa: F403

_ON_FIRST_USE = "carray cfunc experimental farray guvectorize objmode stencil vectorize".split()

__all__ = [
    "TypingError",
    "config",
    "from_dtype",
    "get_num_threads",
    "get_parallel_chunksize",
    "get_thread_id",
    "install",
    "jit",
    "literal_unroll",
    "literally",
    "njit",
    "parallel_chunksize",
    "pndindex",
    "prange",
    "set_num_threads",
    "set_parallel_chunksize",
    "threading_layer",
    "typeof",
    "types",
    *_ON_FIRST_USE,
    *errors.__all__,
    *types.__all__,
]

__version__ = config.NUMBA_VERSION
version_info = config.VERSION_INFO


def __getattr__(name: str) -> Any:
    """The rest is imported on first use, which keeps importing this package quick."""
    return _modules.find_top_level(name)

"""Numba's settings, from its environment variables."""

import os
import warnings
from typing import Any, NamedTuple

from .. import _core


class VersionInfo(NamedTuple):
    major: int
    minor: int
    patch: int
    short: tuple[int, int]
    full: tuple[int, int, int]
    string: str


NUMBA_VERSION = "0.68.0"  # whose behaviour this package follows
VERSION_INFO = VersionInfo(0, 68, 0, (0, 68), (0, 68, 0), NUMBA_VERSION)


def _read_number(name: str, default: Any) -> Any:
    text = os.environ.get(name)
    try:
        return default if text is None else int(text)
    except ValueError:
        warnings.warn(f"{name} is {text!r}, not a number", RuntimeWarning, stacklevel=1)
        return default


# These take effect.
DISABLE_JIT: int = _read_number("NUMBA_DISABLE_JIT", 0)
BOUNDSCHECK: int | None = _read_number("NUMBA_BOUNDSCHECK", None)
NUMBA_DEFAULT_NUM_THREADS = _core.get_num_threads()
NUMBA_NUM_THREADS: int = _read_number("NUMBA_NUM_THREADS", NUMBA_DEFAULT_NUM_THREADS)

# Programs read and set these, which choose among parts of Numba and change no result.
CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR", "")
CPU_FEATURES = os.environ.get("NUMBA_CPU_FEATURES")
CPU_NAME = os.environ.get("NUMBA_CPU_NAME")
THREADING_LAYER = os.environ.get("NUMBA_THREADING_LAYER", "default")
THREADING_LAYER_PRIORITY = ["tbb", "omp", "workqueue"]
DEBUG = DEBUG_CACHE = DEVELOPER_MODE = DISABLE_PERFORMANCE_WARNINGS = ENABLE_CUDASIM = 0
DISABLE_CUDA = 1
IS_32BITS = IS_OSX = IS_WIN32 = USING_SVML = False
MACHINE_BITS = 64

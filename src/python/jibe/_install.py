"""What the wheel holds beside the Python files, and what it needs of the system."""

import importlib
import os
import re

PACKAGE_DIR = os.path.dirname(os.path.abspath(__file__))


def get_include() -> str:
    """The folder that holds `jibe/jibe.h`, for building plugins."""
    return os.path.join(PACKAGE_DIR, "include")


def get_library_dir() -> str:
    """The folder that holds the `libjibe.so` that this package uses, for linking plugins."""
    return os.path.join(PACKAGE_DIR, "lib")


def load_extension() -> None:
    # NumPy goes first: it may bring a newer libstdc++ than the one that LLVM would load.
    importlib.import_module("numpy")
    try:
        importlib.import_module("jibe._core")
    except ImportError as error:
        if missing := re.search(
            r"\b(lib[\w+]+)\.so\.(\d+)\S*: cannot open shared object", str(error)
        ):
            package = {"libz": "zlib1g"}.get(missing[1], missing[1] + missing[2])
            raise ImportError(f"Jibe needs the Debian package {package} ({error})") from None
        raise

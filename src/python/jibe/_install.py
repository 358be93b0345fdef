"""What the wheel holds beside the Python files, and what it needs of the system."""

import importlib
import os
import re

PACKAGE_DIR = os.path.dirname(os.path.abspath(__file__))

# The Debian package that holds each shared library.
_SYSTEM_PACKAGES = {
    r"libLLVM(?:-|\.so\.)(\d+).*": r"libllvm\1",
    r"libopenblas\..*": "libopenblas0",
    r"liblapacke\..*": "liblapacke",
    r"(lib\w+)\.so\.(\d+).*": r"\1\2",
}


def get_include() -> str:
    """The folder that holds `jibe/jibe.h`, for building plugins."""
    return os.path.join(PACKAGE_DIR, "include")


def get_library_dir() -> str:
    """The folder that holds the `libjibe.so` that this package uses, for linking plugins."""
    return os.path.join(PACKAGE_DIR, "lib")


def explain_missing_library(loader_message: str) -> str | None:
    missing = re.match(r"(lib\S+): cannot open shared object file", loader_message)
    for pattern, package in _SYSTEM_PACKAGES.items():
        if missing and (found := re.fullmatch(pattern, missing[1])):
            return (
                f"Jibe needs the system's {missing[1]}, which is not installed. "
                f"On Debian or Ubuntu, run: apt-get install {found.expand(package)}"
            )
    return None


def load_extension() -> None:
    # NumPy goes first: it may bring a newer libstdc++ than the one that libLLVM would load.
    importlib.import_module("numpy")
    try:
        importlib.import_module("jibe._core")
    except ImportError as error:
        if advice := explain_missing_library(str(error)):
            raise ImportError(advice, name="jibe") from error
        raise

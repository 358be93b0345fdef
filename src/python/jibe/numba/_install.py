"""Making `import numba` give this package."""

import importlib
import os
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import config

_SHIM = os.path.join(os.path.dirname(__file__), "_shim")


class _Aliases:
    """Finds `numba.NAME` as the very module that `jibe.numba.NAME` is."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.partition(".")[0] != "numba":
            return None
        try:
            module = importlib.import_module(f"jibe.{name}")
        except ModuleNotFoundError as error:
            if error.name != f"jibe.{name}":
                raise
            return None
        return ModuleSpec(name, self, loader_state=module)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        sys.modules[module.__name__] = module.__spec__.loader_state

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """Answers `importlib.metadata.version("numba")`."""
        if context.name != "numba":
            return
        from importlib.metadata import Distribution

        class Emulated(Distribution):
            def read_text(self, filename: str) -> str | None:
                text = f"Metadata-Version: 2.1\nName: numba\nVersion: {config.NUMBA_VERSION}\n"
                return text if filename == "METADATA" else None

            def locate_file(self, path: Any) -> Any:
                return os.path.join(os.path.dirname(_SHIM), path)

        yield Emulated()


def install() -> None:
    """From now on `import numba` gives Jibe, here and in the processes that this one starts."""
    package: ModuleType = sys.modules["jibe.numba"]
    present = sys.modules.get("numba")
    if present is package:
        return
    if present is not None:
        raise RuntimeError("Numba is imported already; call jibe.numba.install() before that")
    sys.modules["numba"] = package
    sys.meta_path.insert(0, _Aliases())
    # `multiprocessing` gives its workers `sys.path`, and other children get the environment.
    if _SHIM not in sys.path:
        sys.path.insert(0, _SHIM)
    inherited = [each for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each]
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys([_SHIM, *inherited]))

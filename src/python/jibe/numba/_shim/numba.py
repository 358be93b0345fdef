"""What `import numba` finds in a process that was started after `jibe.numba.install()`."""

import importlib
import importlib.util
import os
import sys

del sys.modules["numba"]  # The import gives whatever takes its place.
if importlib.util.find_spec("jibe"):
    importlib.import_module("jibe.numba").install()
else:  # a Python from another environment
    sys.path[:] = [each for each in sys.path if each != os.path.dirname(__file__)]
    importlib.import_module("numba")

"""Runs a program with `import numba` giving Jibe."""

import os
import runpy
import sys

from ._install import install

_USAGE = "usage: python -m jibe.numba (SCRIPT | -m MODULE | -c CODE) [ARGUMENT...]"


def main() -> None:
    arguments = sys.argv[1:]
    option = arguments.pop(0) if arguments and arguments[0].startswith("-") else None
    if option in ("-h", "--help"):
        print(_USAGE)
        return
    if not arguments or option not in (None, "-m", "-c"):
        sys.exit(_USAGE)
    if option is None and not os.path.exists(arguments[0]):
        sys.exit(f"jibe.numba: there is no file {arguments[0]}")
    if option is None and not sys.flags.safe_path:  # It starts as the current directory.
        sys.path[0] = os.path.dirname(os.path.realpath(arguments[0]))
    install()
    sys.argv = arguments
    if option == "-m":
        runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
    elif option == "-c":
        code, sys.argv[0] = arguments[0], "-c"
        program = sys.modules["__main__"] = type(sys)("__main__")
        exec(compile(code, "<string>", "exec"), vars(program))
    else:
        runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    main()

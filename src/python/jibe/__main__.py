"""The `jibe` command, which is a program of its own inside the package."""

import os
import signal
import sys

from ._install import PACKAGE_DIR


def main() -> None:
    # Python ignores these signals, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(os.path.join(PACKAGE_DIR, "bin", "jibe"), ["jibe", *sys.argv[1:]])


if __name__ == "__main__":
    main()

"""A kernel that uses the plugin's operator. Run it with `--load build/example_signal.so`."""

import jibe


def peak(samples, window):
    return jibe.ops.signal.moving_average(samples, window).max()

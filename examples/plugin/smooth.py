"""Kernels that use the plugin's operator. Run them with `--load build/example_signal.so`."""

import jibe


def peak(samples, window):
    smoothed = jibe.ops.signal.moving_average(samples, window)
    highest = smoothed[0]
    for value in smoothed:
        highest = max(highest, value)
    return highest

"""The kernels, in one file for each field."""

"""What is built on kernels and choosers: ufuncs, stencils, foreign code and blocks of Python."""

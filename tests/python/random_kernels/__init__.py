"""Random well-typed kernels, compared with CPython and NumPy. See `python -m random_kernels -h`.

A seed becomes a case (`cases`): a kernel, as a tree of typed nodes (`tree`, written by
`statements` and `expressions` from the tables of `operations`), and calls to it (`arguments`).
`compare` runs it in Jibe and in CPython (`reference`), inside a process that may crash (`worker`).
`campaign` does that for many seeds, and hands each failure to `shrink`.
"""

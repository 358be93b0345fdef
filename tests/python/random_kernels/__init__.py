"""Random well-typed kernels, compared with CPython and NumPy. See `python -m random_kernels -h`.

A seed becomes a case (`cases`): a kernel, and calls to it (`arguments`). The kernel is a `tree` of
typed nodes, written by `kernels`, `functions`, `statements`, `assignments` and `expressions` from
the tables of `operations` and `values`; or by `containers`, from `container_rules`.
`compare` runs a case in Jibe and in CPython (`reference`),
inside a process that may crash (`worker`). `campaign` does that for many seeds, and hands each
failure to `shrink`.
"""

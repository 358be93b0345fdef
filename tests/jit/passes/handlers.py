"""A function releases its buffers in one place, which every failure goes to."""

import numpy as np

from jibe import jit, prange


#: passes:clean_up_slots pick(int, int) on x86-64-v3
#+ pointer = block
#+ call jibe_rt_allocate .* handler
#+ fail_if .* handler .*IndexError
#+ ^  \}
#+ call jibe_rt_release
#+ raise %[0-9]+$
#- = slot
def pick(n, i):
    return np.zeros(n)[i]


#: passes:clean_up_slots nothing_to_free(f64[::1], int) on x86-64-v3
#+ IndexError
#- handler|release
def nothing_to_free(a, i):
    return a[i]


# Each run of the task has its own slots, and the function around it needs none.
#: passes:clean_up_slots own_rows(f64[::1], int) on x86-64-v3
#+ = closure
#+ pointer = block
#+ call jibe_rt_allocate .* handler
#+ call jibe_rt_release
#+ call jibe_rt_run_blocks
#1 pointer = block
@jit(parallel=True)
def own_rows(out, n):
    for i in prange(len(out)):
        out[i] = np.zeros(n)[i]

"""An element that one iteration stores stays in a register for the next."""


# The `phi` is that register: the source carries no float from one iteration to the next.
#: llvm decay(f64[::1]) on x86-64-v3
#1 phi double
#: passes:forward_stores decay(f64[::1]) on x86-64-v3
#+ f64 = load
#+ = for
#+ f64 = get
#+ store
def decay(a):
    for i in range(1, len(a)):
        a[i] = a[i - 1] * 0.5


#: llvm backwards(f64[::1]) on x86-64-v3
#1 phi double
def backwards(a):
    for i in range(len(a) - 2, -1, -1):
        a[i] -= 0.5 * a[i + 1]


#: llvm along_rows(f32[:,::1]) on x86-64-v3
#+ phi float
def along_rows(a):
    for i in range(a.shape[0]):
        for j in range(1, a.shape[1]):
            a[i, j] += a[i, j - 1]


# The scattered store may change the element.
#: llvm disturbed(f64[::1], i64[::1]) on x86-64-v3
#- phi double
def disturbed(a, index):
    for i in range(1, len(a)):
        a[i] = a[i - 1] * 0.5
        a[index[i]] = 0

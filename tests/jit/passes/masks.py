"""Branches, early exits and inner loops in vector lanes."""


#: explain clamp(f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#: asm clamp(f64[::1]) on x86-64-v3
#+ vmaskmovpd.*ymm
#: asm clamp(f64[::1]) on x86-64-v4
#+ zmm.*\{%k[1-7]\}
#: passes:vectorise_loops clamp(f64[::1]) on x86-64-v3
#+ = for .* step 4
#+ f64 x 4 = load %[0-9]+$
#+ b8 x 4 = less
#+ store .* mask
#+ = for .* from
#+ f64 = load
# With cheap masks, the last chunk needs no scalar loop.
#: passes:vectorise_loops clamp(f64[::1]) on x86-64-v4
#+ b8 x 8 = first_lanes
#+ f64 x 8 = load .* mask
#- f64 = load
def clamp(a):
    for i in range(len(a)):
        if a[i] < 0:
            a[i] = 0


#: explain piecewise(f32[::1], f32[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def piecewise(a, out):
    for i in range(len(a)):
        if a[i] == 0:
            continue
        elif a[i] < 1:
            out[i] = a[i] * a[i]
        else:
            out[i] = 2 * a[i] - 1


#: explain find(i32[::1], i32) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#: asm find(i32[::1], i32) on x86-64-v3
#+ vpcmpeqd.*ymm
#: passes:vectorise_loops find(i32[::1], i32) on x86-64-v4
#+ : loop
#+ = any
#+ leave
#+ i32 = load
def find(a, wanted):
    for i in range(len(a)):
        if a[i] == wanted:
            return i
    return -1


#: explain copy_until(f64[::1], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def copy_until(a, out):
    for i in range(len(a)):
        if a[i] < 0:
            break
        out[i] = a[i]


#: explain validate(f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
def validate(a):
    for x in a:
        if x < 0:
            raise ValueError("negative")


# Later lanes would store elements that the source never reaches.
#: explain copy_through(f64[::1], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: scalar
def copy_through(a, out):
    for i in range(len(a)):
        out[i] = a[i]
        if a[i] < 0:
            break


#: explain escape_times(f64[::1], i64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#+ loop: runs in the vector lanes
#: asm escape_times(f64[::1], i64[::1]) on x86-64-v3
#+ vmulpd.*ymm
def escape_times(c, out):
    for i in range(len(c)):
        x, steps = 0.0, 0
        while steps < 100 and x < 2:
            x = x * x + c[i]
            steps += 1
        out[i] = steps


# The inner sum must keep its order, so the outer loop takes the lanes.
#: explain correlate(f64[::1], f64[::1], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: vectorised
#+ loop: runs in the vector lanes
def correlate(signal, taps, out):
    for i in range(len(out)):
        total = 0.0
        for k in range(len(taps)):
            total += taps[k] * signal[i + k]
        out[i] = total


#: explain add_rows(f64[:,::1], f64[::1]) on x86-64-v3 x86-64-v4
#+ loop: scalar
#+ loop: vectorised
def add_rows(a, out):
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            out[j] += a[i, j]

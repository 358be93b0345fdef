"""Where pure instructions are placed."""


#: passes:schedule_values scaled_rows(f64[:,:], float) on x86-64-v3
#+ f64 = divide
#+ = for
#+ f64 = add
#+ = for
#+ f64 = multiply
#1 divide
def scaled_rows(a, x):
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            a[i, j] *= i + x / 3


# Only the message needs the inverse.
#: passes:schedule_values refuse(int) on x86-64-v3
#+ if %[0-9]+ rare
#+ = xor
#+ fail_if 1 .*ValueError
def refuse(n):
    if n > 9:
        inverse = ~n
        raise ValueError(f"{inverse}")
    return n

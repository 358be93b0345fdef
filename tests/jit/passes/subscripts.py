"""An access keeps its indices until the loops are planned."""


#: passes:prune transpose(f64[:,::1], f64[:,:]) on x86-64-v3
#4 = subscript
#1 = subscript %[0-9]+ %[0-9]+ 8$
#: passes:flatten_subscripts transpose(f64[:,::1], f64[:,:]) on x86-64-v3
#- = subscript
def transpose(a, out):
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = a[j, i]

"""Kernels for measuring compile time. Each takes a number, a vector and a matrix."""


def scalar(a, x, m):
    return a * a + 3.0


def loop(a, x, m):
    for i in range(len(x)):
        x[i] = a * x[i] + 1.0
    return x[0] * len(x)


def loop_nest(a, x, m):
    total = 0.0
    for i in range(m.shape[0]):
        for j in range(m.shape[1]):
            for k in range(m.shape[1]):
                total += m[i, k] * m[k, j]
    return total


def array_expression(a, x, m):
    return (a * x * x + 3.0 * x + 1.0).sum()

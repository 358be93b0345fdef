"""Plain loops, with bounds checks on. bench/peers/loops.c has each of them in C."""


def axpy(x, y, out):
    for i in range(len(x)):
        out[i] += 1.5 * x[i]


def stencil(x, y, out):
    for i in range(1, x.shape[0] - 1):
        for j in range(1, x.shape[1] - 1):
            out[i, j] = 0.25 * (x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1])


def smooth(x, y, out):
    for i in range(1, len(x) - 1):
        out[i] = 0.25 * x[i - 1] + 0.5 * x[i] + 0.25 * x[i + 1]


def polynomial(x, y, out):
    for i in range(len(x)):
        t = x[i]
        out[i] = 1.0 + t * (0.5 + t * (0.25 + t * (0.125 + t * 0.0625)))


def leaky_relu(x, y, out):
    for i in range(len(x)):
        if x[i] > 0.5:
            out[i] = x[i]
        else:
            out[i] = 0.125 * x[i]


def dot(x, y, out):
    total = 0.0
    for i in range(len(x)):
        total += x[i] * y[i]
    out[0] = total


def count_less(x, y, out):
    count = 0
    for i in range(len(x)):
        if x[i] < y[i]:
            count += 1
    out[0] = count


def mix_integers(x, y, out):
    for i in range(len(x)):
        out[i] = (x[i] ^ (y[i] >> 3)) + (x[i] & 255)


def prefix_sum(x, y, out):
    total = 0.0
    for i in range(len(x)):
        total += x[i]
        out[i] = total


def histogram(x, y, out):
    for i in range(len(x)):
        out[x[i] & 255] += 1


def gather(x, y, out):
    for i in range(len(x)):
        out[i] = y[x[i]]


def column_sums(x, y, out):
    for i in range(x.shape[0]):
        for j in range(x.shape[1]):
            out[0, j] += x[i, j]

/* bench/kernels/loops.py in C: no bounds checks, and a promise that the arrays do not overlap.
 * `n` is the length of each axis. */
#include <stdint.h>

#define LOOP(name, type) \
    void name(int64_t n, const type *restrict x, const type *restrict y, type *restrict out)

LOOP(axpy, double) {
    for (int64_t i = 0; i < n; i++) {
        out[i] += 1.5 * x[i];
    }
}

LOOP(stencil, double) {
    for (int64_t i = 1; i < n - 1; i++) {
        for (int64_t j = 1; j < n - 1; j++) {
            int64_t at = i * n + j;
            out[at] = 0.25 * (x[at - n] + x[at + n] + x[at - 1] + x[at + 1]);
        }
    }
}

LOOP(smooth, float) {
    for (int64_t i = 1; i < n - 1; i++) {
        out[i] = 0.25F * x[i - 1] + 0.5F * x[i] + 0.25F * x[i + 1];
    }
}

LOOP(polynomial, double) {
    for (int64_t i = 0; i < n; i++) {
        double t = x[i];
        out[i] = 1.0 + t * (0.5 + t * (0.25 + t * (0.125 + t * 0.0625)));
    }
}

LOOP(leaky_relu, float) {
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i] > 0.5F ? x[i] : 0.125F * x[i];
    }
}

LOOP(dot, double) {
    double total = 0;
    for (int64_t i = 0; i < n; i++) {
        total += x[i] * y[i];
    }
    out[0] = total;
}

LOOP(count_less, int32_t) {
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++) {
        count += x[i] < y[i];
    }
    out[0] = (int32_t)count;
}

LOOP(mix_integers, int32_t) {
    for (int64_t i = 0; i < n; i++) {
        out[i] = (x[i] ^ (y[i] >> 3)) + (x[i] & 255);
    }
}

LOOP(prefix_sum, double) {
    double total = 0;
    for (int64_t i = 0; i < n; i++) {
        total += x[i];
        out[i] = total;
    }
}

LOOP(histogram, int32_t) {
    for (int64_t i = 0; i < n; i++) {
        out[x[i] & 255] += 1;
    }
}

LOOP(gather, int32_t) {
    for (int64_t i = 0; i < n; i++) {
        out[i] = y[x[i]];
    }
}

LOOP(column_sums, double) {
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            out[j] += x[i * n + j];
        }
    }
}

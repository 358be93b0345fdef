/* Loop kernels beside the same loops in C, on the same memory. */
#include "harness.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

static const struct kernel {
    const char *name;
    jibe_dtype dtype;
    int rank;
} kernels[] = {
    {"axpy", JIBE_F64, 1},       {"stencil", JIBE_F64, 2},      {"smooth", JIBE_F32, 1},
    {"polynomial", JIBE_F64, 1}, {"leaky_relu", JIBE_F32, 1},   {"dot", JIBE_F64, 1},
    {"count_less", JIBE_I32, 1}, {"mix_integers", JIBE_I32, 1}, {"prefix_sum", JIBE_F64, 1},
    {"histogram", JIBE_I32, 1},  {"gather", JIBE_I32, 1},       {"column_sums", JIBE_F64, 2},
};

/* The arrays hold the squares of these: one size stays in the L2 cache, and the other does not. */
static const int64_t sides[] = {120, 2000};

enum { X, Y, OUT, ARRAY_COUNT };

typedef struct workload {
    jibe_op *op;
    void (*c_loop)(int64_t length, const void *x, const void *y, void *out);
    jibe_value args[ARRAY_COUNT];
} workload;

static void run_jibe(const void *context, long repeats) {
    const workload *work = context;
    for (long i = 0; i < repeats; i++) {
        jibe_value none;
        must(jibe_call(work->op, work->args, ARRAY_COUNT, &none));
    }
}

static void run_c(const void *context, long repeats) {
    const workload *work = context;
    const jibe_value *args = work->args;
    for (long i = 0; i < repeats; i++) {
        work->c_loop(args[X].as.array->shape[0], args[X].as.array->data, args[Y].as.array->data,
                     args[OUT].as.array->data);
    }
}

/* Floats lie between 0 and 1, and integers are valid indices. */
static jibe_value random_array(const struct kernel *kernel, int64_t side, uint64_t state) {
    int64_t count = side * side;
    jibe_array *array;
    must(jibe_array_new(kernel->dtype, kernel->rank,
                        (int64_t[]){kernel->rank == 1 ? count : side, side}, &array));
    for (int64_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1;
        double fraction = (double)(state >> 11) * 0x1p-53;
        switch (kernel->dtype) {
        case JIBE_F64: ((double *)array->data)[i] = fraction; break;
        case JIBE_F32: ((float *)array->data)[i] = (float)fraction; break;
        default: ((int32_t *)array->data)[i] = (int32_t)(fraction * (double)count); break;
        }
    }
    return jibe_array_value(array);
}

static double element(const jibe_array *array, int64_t index) {
    switch (array->dtype) {
    case JIBE_F64: return ((const double *)array->data)[index];
    case JIBE_F32: return ((const float *)array->data)[index];
    default: return ((const int32_t *)array->data)[index];
    }
}

/* clang fuses multiplies with adds and Jibe does not, so floats may differ in their last bits. */
static void check_agreement(const struct kernel *kernel, int64_t side, const workload *work) {
    workload reference = *work;
    reference.args[OUT] = random_array(kernel, side, OUT);
    run_jibe(work, 1);
    run_c(&reference, 1);
    double tolerance = kernel->dtype == JIBE_F32 ? 1e-6 : 1e-11;
    for (int64_t i = 0; i < side * side; i++) {
        double ours = element(work->args[OUT].as.array, i);
        double theirs = element(reference.args[OUT].as.array, i);
        if (!(fabs(ours - theirs) <= tolerance * fabs(theirs))) {
            fail("%s gave %.17g at %ld, and C gave %.17g", kernel->name, ours, (long)i, theirs);
        }
    }
    jibe_value_release(&reference.args[OUT]);
}

/* Gives Jibe's time over C's. */
static double compare(const struct kernel *kernel, int64_t side, workload work) {
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        work.args[i] = random_array(kernel, side, i);
    }
    check_agreement(kernel, side, &work);
    timing cases[] = {{run_jibe, .context = &work}, {run_c, .context = &work}};
    time_in_turns(cases, COUNT_OF(cases));
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        jibe_value_release(&work.args[i]);
    }
    double ratio = cases[0].seconds / cases[1].seconds;
    report_at_most(formatted("%-13s %-8s %9ld %11.2f %11.2f", kernel->name,
                             jibe_dtype_name(kernel->dtype), (long)(side * side),
                             1e6 * cases[0].seconds, 1e6 * cases[1].seconds),
                   ratio, 1.15, "x");
    return ratio;
}

void section_loops(void) {
    void *peer = dlopen(BUILD_DIR "/bench/loops.so", RTLD_NOW);
    jibe_module *module;
    must(jibe_module_from_file(SOURCE_DIR "/bench/kernels/loops.py", NULL, &module));
    printf("%-13s %-8s %9s %11s %11s %13s\n", "kernel", "type", "elements", "Jibe, us", "C, us",
           "Jibe / C");
    double log_sum = 0;
    int rows = 0;
    for (const struct kernel *kernel = kernels; kernel < kernels + COUNT_OF(kernels); kernel++) {
        workload work = {.c_loop = peer ? dlsym(peer, kernel->name) : NULL};
        if (!work.c_loop) {
            fail("there is no C loop for %s; scripts/bench builds them", kernel->name);
        }
        must(jibe_module_find(module, kernel->name, &work.op));
        for (size_t i = 0; i < COUNT_OF(sides); i++, rows++) {
            log_sum += log(compare(kernel, sides[i], work));
        }
    }
    report_figure("Jibe / C, geometric mean", exp(log_sum / rows), "x");
    jibe_module_free(module);
}

/* The model of a third-party target: a plugin, built on the public header alone, that Jibe loads
 * when `custom_cpu` is first named. It has an option of its own, a native overload and an overload
 * written in the kernel language. */
#include <jibe/jibe.h>

#include <inttypes.h>

/* Independent sums, which fill the vector lanes and hide the latency of an addition. */
enum { ACCUMULATORS = 16, BLOCK = 2048 };

/* An array's data need not be aligned. */
typedef double unaligned_double __attribute__((aligned(1)));

static double dot_block(const unaligned_double *left, const unaligned_double *right,
                        int64_t length) {
    double sums[ACCUMULATORS] = {0};
    int64_t done = 0;
    for (; done + ACCUMULATORS <= length; done += ACCUMULATORS) {
        for (int lane = 0; lane < ACCUMULATORS; lane++) {
            sums[lane] += left[done + lane] * right[done + lane];
        }
    }
    double total = 0;
    for (; done < length; done++) {
        total += left[done] * right[done];
    }
    for (int width = ACCUMULATORS / 2; width; width /= 2) {
        for (int lane = 0; lane < width; lane++) {
            sums[lane] += sums[lane + width];
        }
    }
    return total + sums[0];
}

/* Halving keeps the rounding error logarithmic in the length. */
static double dot_pairwise(const unaligned_double *left, const unaligned_double *right,
                           int64_t length) {
    if (length <= BLOCK) {
        return dot_block(left, right, length);
    }
    int64_t half = length / 2;
    return dot_pairwise(left, right, half) + dot_pairwise(left + half, right + half, length - half);
}

static jibe_error *dot(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)context;
    (void)count;
    const jibe_array *left = args[0].as.array, *right = args[1].as.array;
    if (left->shape[0] != right->shape[0]) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "shapes (%" PRId64 ",) and (%" PRId64 ",) not aligned",
                              left->shape[0], right->shape[0]);
    }
    *result = jibe_f64(dot_pairwise(left->data, right->data, left->shape[0]));
    return NULL;
}

static const char overloads[] = "import jibe\n"
                                "\n"
                                "def accumulators():\n"
                                "    'How many partial sums the native dot product keeps.'\n"
                                "    return 1\n"
                                "\n"
                                "@jibe.overload(accumulators, target='custom_cpu')\n"
                                "def _accumulators():\n"
                                "    return ACCUMULATORS\n";

static jibe_error *start(void) {
    static const jibe_option options[] = {{"vendor", "example"}};
    const jibe_target_spec target = {
        .name = "custom_cpu",
        .parent = "cpu",
        .options = options,
        .option_count = 1,
        .version = "1",
    };
    const jibe_native native_dot = {
        .parameters = "const f64[::1], const f64[::1]",
        .result = "f64",
        .function = dot,
        .pure = true,
    };
    const jibe_named_constant constant = {"ACCUMULATORS", jibe_int(ACCUMULATORS)};
    const jibe_module_options module_options = {
        .name = "custom_cpu", .constants = &constant, .constant_count = 1};

    /* On an error Jibe undoes whatever came before it. */
    static jibe_module *module;
    jibe_op *standard_dot;
    jibe_error *error = jibe_register_target(&target, NULL);
    if (!error) {
        error = jibe_op_find("std::dot", &standard_dot);
    }
    if (!error) {
        error = jibe_register_native(standard_dot, target.name, &native_dot, NULL);
    }
    if (!error) {
        error = jibe_module_from_text(overloads, sizeof overloads - 1, &module_options, &module);
    }
    return error;
}

JIBE_PLUGIN(start);

/* A plugin to start from: an operator written in C, its fake implementation, and a target.
 *
 *     jibe run examples/plugin/smooth.py peak '[1.0, 5.0, 3.0, 2.0]' 2 \
 *         --load build/example_signal.so --target exact_dsp
 */
#include <jibe/jibe.h>

#include <inttypes.h>
#include <string.h>

/* The real and the fake implementation share this, so they agree on shapes and on errors. */
static jibe_error *result_length(const jibe_array *samples, int64_t window, int64_t *length) {
    if (window < 1 || window > samples->shape[0]) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "a window of %" PRId64 " does not fit %" PRId64 " samples", window,
                              samples->shape[0]);
    }
    *length = samples->shape[0] - window + 1;
    return NULL;
}

/* Strides are in bytes, and elements need not be aligned. */
static double sample_at(const jibe_array *samples, int64_t index) {
    double sample;
    memcpy(&sample, (const char *)samples->data + index * samples->strides[0], sizeof sample);
    return sample;
}

/* A native is only ever given the types that it was registered with. */
static jibe_error *moving_average(void *context, const jibe_value *args, size_t count,
                                  jibe_value *result) {
    (void)context;
    (void)count;
    const jibe_array *samples = args[0].as.array;
    int64_t window = args[1].as.i64, length = 0;
    jibe_array *averages;
    jibe_error *error = result_length(samples, window, &length);
    if (!error) {
        error = jibe_array_new(JIBE_F64, 1, &length, &averages);
    }
    if (error) {
        return error;
    }
    for (int64_t start = 0; start < length; start++) {
        double sum = 0;
        for (int64_t i = start; i < start + window; i++) {
            sum += sample_at(samples, i);
        }
        ((double *)averages->data)[start] = sum / (double)window;
    }
    *result = jibe_array_value(averages);
    return NULL;
}

/* A fake is given any call that holds a fake array, so it checks for itself. */
static jibe_error *fake_moving_average(void *context, const jibe_invocation *call,
                                       jibe_value *result) {
    (void)context;
    const jibe_value *args = call->args;
    if (call->count != 2 || call->keywords || args[0].kind != JIBE_ARRAY ||
        args[0].as.array->dtype != JIBE_F64 || args[0].as.array->rank != 1 ||
        (args[1].kind != JIBE_PY_INT && args[1].kind != JIBE_I64)) {
        return jibe_error_new(JIBE_ERROR_TYPE, "moving_average takes a float64 vector and an int");
    }
    int64_t length = 0;
    jibe_array *averages;
    jibe_error *error = result_length(args[0].as.array, args[1].as.i64, &length);
    if (!error) {
        error = jibe_array_fake(JIBE_F64, 1, &length, NULL, &averages);
    }
    if (!error) {
        *result = jibe_array_value(averages);
    }
    return error;
}

static jibe_error *refuse_fastmath(void *context, const jibe_kernel_info *kernel) {
    (void)context;
    return kernel->fastmath
               ? jibe_error_new(JIBE_ERROR_TARGET,
                                "exact_dsp refuses '%s', which asks for fastmath", kernel->name)
               : NULL;
}

static jibe_error *start(void) {
    /* The same bits on every machine, and an error at the first overflow or NaN. */
    const jibe_target_spec target = {
        .name = "exact_dsp",
        .parent = "checked",
        .cpu = "x86-64-v2",
        .version = "1",
        .check_kernel = refuse_fastmath,
    };
    const jibe_native native = {
        .parameters = "const f64[:], int",
        .result = "f64[::1]",
        .function = moving_average,
        .pure = true,
    };

    /* If a step fails, Jibe undoes those before it. */
    jibe_op *op;
    jibe_error *error = jibe_op_find("signal::moving_average", &op);
    if (!error) {
        error = jibe_register_native(op, NULL, &native, NULL);
    }
    if (!error) {
        error = jibe_register_fake(op, &(jibe_callback){.function = fake_moving_average}, NULL);
    }
    if (!error) {
        error = jibe_register_target(&target, NULL);
    }
    return error;
}

JIBE_PLUGIN(start);

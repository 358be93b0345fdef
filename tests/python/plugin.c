/* A plugin that the tests build against the installed package. */
#include <jibe/jibe.h>

static jibe_error *cube(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)context, (void)count;
    *result = jibe_f64(args[0].as.f64 * args[0].as.f64 * args[0].as.f64);
    return NULL;
}

static jibe_error *halve(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)context, (void)count;
    if (args[0].as.f64 < 0) {
        return jibe_error_new(JIBE_ERROR_VALUE, "below zero");
    }
    *result = jibe_f64(args[0].as.f64 / 2);
    return NULL;
}

/* Calls its first argument on an array in C's memory. */
static jibe_error *lend(void *context, const jibe_invocation *call, jibe_value *result) {
    static double data[] = {1, 2, 3};
    (void)context;
    jibe_array array;
    jibe_error *error = jibe_array_init(&array, data, JIBE_F64, 1, (int64_t[]){3}, NULL, 0);
    jibe_value argument = jibe_array_value(&array);
    return error ? error : jibe_call(call->args[0].as.op, &argument, 1, result);
}

/* Makes an object of C's or, given one, reads it. */
static jibe_error *token(void *context, const jibe_invocation *call, jibe_value *result) {
    static const jibe_class token_class = {.name = "token"};
    static int content = 42;
    (void)context;
    *result = call->count ? jibe_int(*(int *)call->args[0].as.object.pointer)
                          : jibe_object(&content, &token_class);
    return NULL;
}

static jibe_error *add_host_function(const char *name, jibe_handler function) {
    jibe_op *op;
    jibe_error *error = jibe_op_find(name, &op);
    jibe_callback callback = {.function = function};
    return error ? error : jibe_register_host_function(op, NULL, &callback, NULL);
}

static jibe_error *start(void) {
    jibe_op *op;
    jibe_native native = {.parameters = "f64", .result = "f64", .function = cube, .pure = true};
    jibe_error *error = jibe_op_find("plugged::cube", &op);
    error = error ? error : jibe_register_native(op, NULL, &native, NULL);
    native = (jibe_native){.parameters = "f64", .result = "f64", .function = halve};
    error = error ? error : jibe_op_find("plugged::halve", &op);
    error = error ? error : jibe_register_native(op, NULL, &native, NULL);
    error = error ? error : add_host_function("plugged::lend", lend);
    error = error ? error : add_host_function("plugged::token", token);
    return error ? error : jibe_register_target(&(jibe_target_spec){.name = "plugged"}, NULL);
}

JIBE_PLUGIN(start);

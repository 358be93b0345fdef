/* A plugin for `--load`. */
#include <jibe/jibe.h>

static jibe_error *halve(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)context, (void)count;
    *result = jibe_f64(args[0].as.f64 / 2);
    return NULL;
}

static jibe_error *start(void) {
    jibe_op *op;
    jibe_native native = {.parameters = "f64", .result = "f64", .function = halve, .pure = true};
    jibe_error *error = jibe_op_find("loaded::halve", &op);
    return error ? error : jibe_register_native(op, NULL, &native, NULL);
}

JIBE_PLUGIN(start);

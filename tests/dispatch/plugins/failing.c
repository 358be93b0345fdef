/* Registers one of each kind of thing, and then fails unless `permission::granted` is registered.
 */
#include <jibe/jibe.h>

static jibe_error *native(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)context;
    (void)args;
    (void)count;
    *result = jibe_int(-1);
    return NULL;
}

static jibe_error *handler(void *context, const jibe_invocation *call, jibe_value *result) {
    return native(context, call->args, call->count, result);
}

JIBE_API extern const jibe_class test_failing_class;
const jibe_class test_failing_class = {.name = "Failing"};

static jibe_error *start(void) {
    static jibe_module *module;
    static jibe_registration *kept;
    const jibe_callback callback = {.function = handler};
    const jibe_native overload = {.parameters = "int", .result = "int", .function = native};
    jibe_op *op;
    jibe_error *error = jibe_op_find("m::f", &op);
    error = error ? error : jibe_register_target(&(jibe_target_spec){.name = "failing"}, NULL);
    error = error ? error : jibe_register_native(op, "cpu", &overload, &kept);
    error = error ? error : jibe_register_fake(op, &callback, NULL);
    error = error ? error : jibe_register_rule(op, &test_failing_class, &callback, NULL);
    error = error ? error : jibe_module_from_source("failing", "def g(x): return x\n", &module);
    if (!error && !jibe_op_is_registered("permission::granted")) {
        error = jibe_error_new(JIBE_ERROR_RUNTIME, "no licence");
    }
    return error;
}

JIBE_PLUGIN(start);

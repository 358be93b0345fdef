/* A plugin with `bench::repeat(op, times, *args)`, which calls an operator in a C loop and gives
 * its last result. With it, a Python script times calls from C on arguments of any kind. */
#include <jibe/jibe.h>

enum { OWN_ARGUMENTS = 2 };

static jibe_error *repeat(void *context, const jibe_invocation *call, jibe_value *result) {
    (void)context;
    const jibe_value *args = call->args;
    if (call->count < OWN_ARGUMENTS || args[0].kind != JIBE_OP || args[1].kind != JIBE_PY_INT) {
        return jibe_error_new(JIBE_ERROR_TYPE, "repeat takes an operator and a count");
    }
    const char *const *keywords = call->keywords ? call->keywords + OWN_ARGUMENTS : NULL;
    const jibe_context plain = {0}; /* Python's would let go of the GIL in each call */
    jibe_error *error = NULL;
    for (int64_t i = 0; !error && i < args[1].as.i64; i++) {
        jibe_value_release(result);
        error = jibe_call_in(&plain, args[0].as.op, args + OWN_ARGUMENTS,
                             call->count - OWN_ARGUMENTS, keywords, result);
    }
    return error;
}

static jibe_error *start(void) {
    jibe_op *op;
    jibe_error *error = jibe_op_find("bench::repeat", &op);
    return error
               ? error
               : jibe_register_host_function(op, NULL, &(jibe_callback){.function = repeat}, NULL);
}

JIBE_PLUGIN(start);

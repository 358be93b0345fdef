/* Registers a module and a host function, which a failed start must undo. */
#include <jibe/jibe.h>

static jibe_error *give_seven(void *context, const jibe_invocation *call, jibe_value *result) {
    (void)context, (void)call;
    *result = jibe_int(7);
    return NULL;
}

static jibe_error *start(void) {
    jibe_module *module;
    jibe_op *op;
    JIBE_TRY(jibe_module_from_source("plugged", "def same(x): return x\n", &module));
    JIBE_TRY(jibe_op_find("plugged::seven", &op));
    return jibe_register_host_function(op, NULL, &(jibe_callback){.function = give_seven}, NULL);
}

JIBE_PLUGIN(start);

/* Counts its starts, and exports a function for other plugins. */
#include "base.h"

static jibe_error *give(void *context, const jibe_invocation *call, jibe_value *result) {
    (void)call;
    *result = jibe_int(*(int64_t *)context);
    return NULL;
}

jibe_error *test_base_register(const char *name, int64_t *answer,
                               jibe_registration **registration) {
    jibe_op *op;
    jibe_error *error = jibe_op_find(name, &op);
    return error
               ? error
               : jibe_register_host_function(
                     op, NULL, &(jibe_callback){.function = give, .context = answer}, registration);
}

static jibe_error *start(void) {
    static int64_t starts;
    starts++;
    return test_base_register("base::starts", &starts, NULL);
}

JIBE_PLUGIN(start);

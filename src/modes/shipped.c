/* Making and freeing the shipped modes, and the two that have no state. */
#include "src/modes/shipped.h"

#include "jit/support/memory.h"
#include "src/core/check.h"

jibe_error *shipped_mode_new(const jibe_mode *model, size_t size, jibe_mode **mode) {
    REQUIRE(mode);
    shipped_mode *made = memory_zeroed(size);
    if (!made) {
        return error_out_of_memory();
    }
    made->mode = *model;
    made->mode.state = made;
    *mode = &made->mode;
    return NULL;
}

void jibe_mode_free(jibe_mode *mode) {
    shipped_mode *freed = (shipped_mode *)mode;
    if (freed && freed->clear) {
        freed->clear(freed);
    }
    memory_free(freed);
}

jibe_error *shipped_mode_observe(void *state, const jibe_invocation *call, jibe_value *result) {
    const jibe_mode *mode = state;
    TRY(mode->enter_nested(state, call, NULL));
    jibe_error *error = jibe_forward(call, result);
    mode->leave_nested(state);
    return error;
}

static jibe_error *pass_through(void *state, const jibe_invocation *call, jibe_value *result) {
    (void)state;
    return jibe_forward(call, result);
}

jibe_error *jibe_passthrough_mode_new(jibe_mode **mode) {
    static const jibe_class of_class = {.name = "passthrough"};
    return shipped_mode_new(&(jibe_mode){.of_class = &of_class, .handler = pass_through},
                            sizeof(shipped_mode), mode);
}

/* The thread's context is the handler's own copy, so the flag needs no undoing. */
static jibe_error *pass_on_shapes(void *state, const jibe_invocation *call, jibe_value *result) {
    (void)state;
    jibe_thread_context()->shapes_only = true;
    return jibe_forward(call, result);
}

jibe_error *jibe_fake_mode_new(jibe_mode **mode) {
    static const jibe_class of_class = {.name = "fake"};
    return shipped_mode_new(&(jibe_mode){.of_class = &of_class, .handler = pass_on_shapes},
                            sizeof(shipped_mode), mode);
}

/* Typed function pointers. */
#include <jibe/function.h>

#include "jit/support/memory.h"
#include "src/core/check.h"
#include "src/dispatch/compiling/session.h"

struct jibe_function {
    code *code;
    char *result_type;
};

static jibe_error *compile_function(session *current, void *context) {
    jibe_function *function = context;
    TRY(session_compile(current));
    if (session_give_up(current)) {
        return NULL;
    }
    text spelled = {0};
    type_print(&spelled, current->code->compiled->result);
    TRY(text_finish(&spelled, &function->result_type));
    function->code = current->code;
    shared_retain(&function->code->shared);
    return NULL;
}

jibe_error *jibe_function_new(const jibe_context *context, jibe_op *op, const char *parameters,
                              const char *result, jibe_function **function) {
    REQUIRE(op);
    REQUIRE(parameters);
    REQUIRE(function);
    jibe_function *made = memory_zeroed(sizeof *made);
    if (!made) {
        return error_out_of_memory();
    }
    const session_plan plan = {
        .context = context_or_thread(context),
        .op = op,
        .types = parameters,
        .result = result,
        .form = ENTRY_TYPED,
        .to_run = true,
    };
    jibe_error *error = session_run(&plan, compile_function, made);
    if (error) {
        memory_free(made);
    } else {
        *function = made;
    }
    return error;
}

jibe_function_pointer jibe_function_get_pointer(const jibe_function *function) {
    return function ? function->code->compiled->loaded.entry : NULL;
}

const char *jibe_function_result_type(const jibe_function *function) {
    return function ? function->result_type : NULL;
}

void jibe_function_free(jibe_function *function) {
    if (function) {
        shared_release(&function->code->shared);
        memory_free(function->result_type);
        memory_free(function);
    }
}

/* Typed function pointers. */
#include <jibe/function.h>

#include "jit/support/memory.h"
#include "jit/types/scalar.h"
#include "src/core/check.h"
#include "src/dispatch/compiling/session.h"

struct jibe_function {
    code *code;
    char *result_type;
    jibe_error_handler on_error; /* NULL unless it is plain */
    void *error_context;
};

static void report_error(void *context, jibe_error *error) {
    const jibe_function *function = context;
    function->on_error(function->error_context, error);
}

static jibe_error *make_plain(compile_request *request, jibe_function *function) {
    jibe_kind result = request->result->kind;
    if (result != JIBE_NONE && (!kind_is_scalar(result) || kind_sort(result) == SORT_COMPLEX)) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a plain function gives a real scalar or None");
    }
    request->options.plain =
        (plain_entry){report_error, function, result == JIBE_NONE ? result : kind_strong(result)};
    return NULL;
}

static jibe_error *compile_function(session *current, void *context) {
    jibe_function *function = context;
    TRY(function->on_error ? make_plain(&current->request, function) : NULL);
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

static jibe_error *make_function(const jibe_context *context, jibe_op *op, const char *parameters,
                                 const char *result, jibe_function model,
                                 jibe_function **function) {
    jibe_function *made = memory_allocate(sizeof *made);
    if (!made) {
        return error_out_of_memory();
    }
    *made = model;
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

jibe_error *jibe_function_new(const jibe_context *context, jibe_op *op, const char *parameters,
                              const char *result, jibe_function **function) {
    REQUIRE(op);
    REQUIRE(parameters);
    REQUIRE(function);
    return make_function(context, op, parameters, result, (jibe_function){0}, function);
}

jibe_error *jibe_function_new_plain(const jibe_context *context, jibe_op *op,
                                    const char *parameters, const char *result,
                                    jibe_error_handler on_error, void *error_context,
                                    jibe_function **function) {
    REQUIRE(op);
    REQUIRE(parameters);
    REQUIRE(result);
    REQUIRE(on_error);
    REQUIRE(function);
    return make_function(context, op, parameters, result,
                         (jibe_function){.on_error = on_error, .error_context = error_context},
                         function);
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

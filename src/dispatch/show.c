/* Showing the stages of a compile. */
#include <jibe/inspect.h>

#include "src/core/check.h"
#include "src/dispatch/compiling/session.h"
#include "src/dispatch/intercept.h"
#include "src/modules/standard.h"
#include "src/registry/overload.h"

#include <utlist.h>

typedef struct showing {
    compile_stage stage;
    text out;
} showing;

static jibe_error *print_kernels(jibe_op *op, text *out) {
    TRY(standard_load(op));
    if (!op->overloads) {
        return jibe_error_new(JIBE_ERROR_NOT_IMPLEMENTED, "operator '%s' has no kernel to show",
                              op->name);
    }
    const overload *each;
    DL_FOREACH(op->overloads, each) {
        text_puts(out, each == op->overloads ? "" : "\n");
        if (each->kernel) {
            kernel_print(out, each->kernel);
        } else {
            text_puts(out, "# ");
            overload_print(out, each);
            text_printf(out, " for %s\n", each->target);
        }
    }
    return NULL;
}

static jibe_error *print_stage(session *current, void *context) {
    showing *work = context;
    text_free(&work->out);
    TRY(compile_show(&current->request, work->stage, &work->out));
    session_give_up(current);
    return NULL;
}

static jibe_error *show(const session_plan *plan, jibe_stage stage, char **written) {
    static const compile_stage stages[] = {
        [JIBE_STAGE_RESULT_TYPE] = STAGE_RESULT_TYPE,
        [JIBE_STAGE_TYPED] = STAGE_TYPED,
        [JIBE_STAGE_EXPLAIN] = STAGE_EXPLAIN,
        [JIBE_STAGE_LLVM] = STAGE_LLVM,
        [JIBE_STAGE_ASM] = STAGE_ASSEMBLY,
        [JIBE_STAGE_PASSES] = STAGE_PASSES,
    };
    if ((size_t)stage >= COUNT_OF(stages)) {
        return jibe_error_new(JIBE_ERROR_VALUE, "%d is not a stage", (int)stage);
    }
    showing work = {.stage = stages[stage]};
    jibe_error *error;
    if (stage == JIBE_STAGE_IR) {
        registry_lock();
        error = print_kernels(plan->op, &work.out);
        registry_unlock();
    } else {
        error = session_run(plan, print_stage, &work);
    }
    text escaped = {.failed = work.out.failed};
    if (!error && work.out.length) {
        text_lines(&escaped, work.out.bytes);
    }
    text_free(&work.out);
    return error ? error : text_finish(&escaped, written);
}

jibe_error *jibe_show(const jibe_context *context, jibe_op *op, const char *types, jibe_stage stage,
                      char **text) {
    REQUIRE(op);
    REQUIRE(text);
    return show(&(session_plan){.context = context_or_thread(context),
                                .op = op,
                                .types = types ? types : ""},
                stage, text);
}

jibe_error *jibe_show_call(const jibe_context *context, jibe_op *op, const jibe_value *args,
                           size_t count, const char *const *keywords, jibe_stage stage,
                           char **text) {
    REQUIRE(text);
    jibe_invocation call = {.op = op, .args = args, .count = count, .keywords = keywords};
    TRY(intercept_check(&call));
    return show(&(session_plan){.context = context_or_thread(context), .op = op, .call = &call},
                stage, text);
}

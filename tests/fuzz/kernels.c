/* Taking a fuzzed module through the compiler. */
#include "jit/support/memory.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REQUESTS = 4, MAX_LOOKS = 1000 };

jibe_module_options options_for(bool has_constants) {
    return (jibe_module_options){.trusted = true, .memory_limit = has_constants ? 1 << 20 : 0};
}

static jibe_cancel patience;

/* A module's constant may loop for ever, as any program may. Counting keeps runs repeatable. */
static jibe_error *count_look(void *looks) {
    jibe_cancel_request(&patience);
    return ++*(int *)looks > MAX_LOOKS ? jibe_error_new(JIBE_ERROR_CANCELLED, "too long") : NULL;
}

static void show(jibe_op *op, const char *types, jibe_stage stage) {
    char *shown;
    if (is_accepted(jibe_show(NULL, op, types, stage, &shown))) {
        expect_text(shown);
        jibe_text_free(shown);
    }
}

static void load(jibe_op *op, const char *types) {
    jibe_function *function;
    if (is_accepted(jibe_function_new(NULL, op, types, NULL, &function))) {
        jibe_function_free(function);
    }
}

static void compile_call(jibe_op *op, const char *types, size_t choice) {
    /* The counts have no common factor, so that each target meets each stage. */
    static const char *const targets[] = {"cpu",       "fast",      "checked",
                                          "x86-64-v2", "x86-64-v3", "x86-64-v4"};
    static const jibe_stage stages[] = {JIBE_STAGE_TYPED, JIBE_STAGE_EXPLAIN, JIBE_STAGE_LLVM,
                                        JIBE_STAGE_ASM};
    size_t stage = choice % (COUNT_OF(stages) + 1);
    jibe_target *target;
    jibe_scope scope;
    expect_success(jibe_target_find(targets[choice % COUNT_OF(targets)], &target));
    if (!is_accepted(jibe_scope_enter(&scope, target))) {
        return;
    }
    show(op, types, JIBE_STAGE_IR);
    if (stage < COUNT_OF(stages)) {
        show(op, types, stages[stage]);
    } else {
        load(op, types);
    }
    expect_success(jibe_scope_exit(&scope));
}

void compile_requested_calls(jibe_module *module, const uint8_t *data, size_t size) {
    static const char mark[] = "#> ";
    static int looks;
    looks = 0;
    patience = (jibe_cancel){.decide = count_look, .context = &looks};
    jibe_cancel_request(&patience);
    (void)jibe_cancel_watch(&patience);
    char *input = copy_input(data, size), *rest = input;
    for (size_t done = 0; rest && done < MAX_REQUESTS;) {
        char *line = strsep(&rest, "\n"), *opening = strchr(line, '(');
        char *closing = opening ? strrchr(opening, ')') : NULL;
        if (!closing || strncmp(line, mark, strlen(mark)) != 0) {
            continue;
        }
        *opening = *closing = '\0';
        jibe_op *op;
        if (is_accepted(jibe_module_find(module, line + strlen(mark), &op))) {
            compile_call(op, opening + 1, size + done++);
        }
    }
    free(input);
}

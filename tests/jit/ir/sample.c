#include "tests/jit/ir/sample.h"

typedef struct trial {
    sample made;
    void (*work)(sample *made);
} trial;

static void run_trial(void *context) {
    trial *run = context;
    sample *made = &run->made;
    program *code = &made->code;
    function *entry = ARENA_NEW(code->memory, function);
    entry->name = ENTRY_NAME;
    ARENA_PUSH(code->memory, code->functions, entry);
    ARENA_PUSH(code->memory, entry->parameters, made->number = ir_parameter(code, JIBE_I64));
    ARENA_PUSH(code->memory, entry->parameters, made->words = ir_parameter(code, TYPE_POINTER));
    code->cursor = (cursor){&entry->body, NULL};
    run->work(made);
}

jibe_error *with_sample(void (*work)(sample *made), int row) {
    trial run = {.made = {.code.memory = &run.made.memory,
                          .failure = {.kind = JIBE_ERROR_VALUE, .message = "too large"},
                          .row = row},
                 .work = work};
    jibe_error *error = arena_try(&run.made.memory, run_trial, &run);
    arena_free(&run.made.memory);
    return error;
}

inst *sample_word(sample *made, inst *position) {
    return ir_binary(&made->code, OP_OFFSET, made->words,
                     ir_with(&made->code, OP_MULTIPLY, position, sizeof(int64_t)));
}

void sample_fail_if(sample *made, inst *condition) {
    ir_check(&made->code, &made->failure, 1, &condition);
}

/* In a loop, an index that is in range as it stands skips the work of counting from the end:
 *
 *     position = wrap index size             position = index
 *     fail_if outside position size    =>    if outside index size, which is rare {
 *                                                position = index + size
 *                                                fail_if outside position size
 *                                            } */
#include "jit/passes/list.h"

/* The `wrap` of such a check, if both are computed just for it; else NULL. */
static inst *wrap_checked_by(const inst *check) {
    const inst *test = check->args[0];
    if (test != check->previous || test->op != OP_OUTSIDE) {
        return NULL;
    }
    inst *wrap = test->args[0];
    bool fits = wrap == test->previous && wrap->op == OP_WRAP && wrap->args[1] == test->args[1];
    for (size_t i = 1; i < check->count; i++) {
        fits &= check->args[i] != wrap && check->args[i] != test;
    }
    return fits ? wrap : NULL;
}

static void split_check(program *code, inst *check, inst *wrap) {
    inst *index = wrap->args[0], *size = wrap->args[1], *test = check->args[0];
    inst *position = ir_variable(code, JIBE_I64);
    ir_move_before(code, wrap);
    ir_set(code, position, index);
    ir_enter_if(code, ir_binary(code, OP_OUTSIDE, index, size), INST_RARE);
    inst *from_end = ir_binary(code, OP_ADD, index, size);
    check->args[0] = ir_binary(code, OP_OUTSIDE, from_end, size);
    ir_move_here(code, check);
    ir_set(code, position, from_end);
    ir_become_get(wrap, position);

    /* Whatever else uses the test comes after the check. */
    ir_remove(test);
    *test = (inst){.op = OP_CONSTANT, .type = JIBE_BOOL, .id = test->id};
}

static void split_within(program *code, const block *body, bool repeats) {
    FOR_EACH_INST_SAFELY(each, body) {
        inst *wrap = repeats && each->op == OP_CHECK ? wrap_checked_by(each) : NULL;
        if (wrap) {
            split_check(code, each, wrap);
        }
        split_within(code, &each->body, repeats || ir_is_loop(each));
        split_within(code, &each->otherwise, repeats);
    }
}

void split_index_checks(pass_run *run) {
    for (size_t i = 0; i < run->code->functions.count; i++) {
        split_within(run->code, &run->code->functions.items[i]->body, false);
    }
}

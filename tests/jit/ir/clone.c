/* Cloning and substituting. */
#include "jit/ir/clone.h"
#include "tests/jit/ir/sample.h"

/* for i in range(number): local = i + 2; words[i] = local * 3, with the cursor left after it. */
static inst *make_loop(sample *made) {
    program *code = &made->code;
    inst *loop = ir_emit(code, OP_FOR, JIBE_I64, made->number);
    cursor after = ir_enter(code, loop);
    inst *local = ir_variable(code, JIBE_I64);
    ir_set(code, local, ir_with(code, OP_ADD, loop, 2));
    inst *stored = ir_with(code, OP_MULTIPLY, ir_get(code, local), 3);
    ir_store(code, sample_word(made, loop), stored, 0);
    code->cursor = after;
    return loop;
}

static void clone_loop(sample *made) {
    inst *loop = make_loop(made);
    substitution map = substitution_within(&made->code, loop);
    substitution_rename_locals(&map, loop);
    const inst *copy = clone_whole(&map, loop), *set = copy->body.first;
    ck_assert(loop->next == copy && copy->args[0] == made->number);
    ck_assert(set->args[0]->args[0] == copy && loop->body.first->args[0]->args[0] == loop);
    ck_assert(set->target != loop->body.first->target && set->next->target == set->target);
    ck_assert(copy->body.last->args[1]->args[0] == set->next);
    ASSERT_OK(program_verify(&made->code, "clone"));
}

TEST(a_cloned_loop_has_its_own_values_and_local_variables) {
    ASSERT_OK(with_sample(clone_loop, 0));
}

static void peel_iteration(sample *made) {
    inst *loop = make_loop(made);
    substitution map = substitution_within(&made->code, loop);
    substitution_add(&map, loop, ir_index(&made->code, 0));
    FOR_EACH_INST (each, &loop->body) {
        clone_whole(&map, each);
    }
    ck_assert(ir_is(loop->next->args[0], 2));
    ck_assert(loop->parent->last->args[0] == made->words);
    ASSERT_OK(program_verify(&made->code, "clone"));
}

TEST(what_depends_on_a_substituted_constant_folds) {
    ASSERT_OK(with_sample(peel_iteration, 0));
}

static void substitute_bounded(sample *made) {
    program *code = &made->code;
    inst *loop = ir_emit(code, OP_FOR, JIBE_I64, made->number);
    inst *item = ir_binary(code, OP_XOR, loop, made->number);
    range_narrow(item, 0, 9);
    substitution copied = substitution_within(code, loop), peeled = copied;
    clone_whole(&copied, loop);
    substitution_add(&peeled, loop, ir_index(code, 1));
    ck_assert(range_within(substitute(&copied, item), 0, 9));
    ck_assert(!range_within(substitute(&peeled, item), 0, 9));
}

TEST(bounds_that_hold_in_a_loop_go_to_its_clone_but_not_outside_it) {
    ASSERT_OK(with_sample(substitute_bounded, 0));
}

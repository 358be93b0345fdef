/* Each rule of the typed IR, broken. */
#include "jit/ir/lanes.h"
#include "jit/support/memory.h"
#include "tests/jit/ir/sample.h"

static inst *is_large(sample *made) {
    return ir_with(&made->code, OP_LESS, made->number, 9);
}

static void use_after_block(sample *made) {
    cursor after = ir_enter_if(&made->code, is_large(made), 0);
    inst *loaded = ir_load(&made->code, JIBE_I64, made->words, 0);
    made->code.cursor = after;
    ir_store(&made->code, made->words, ir_with(&made->code, OP_ADD, loaded, 1), 0);
}

static void use_after_loop(sample *made) {
    ir_store(&made->code, made->words, ir_emit(&made->code, OP_FOR, JIBE_I64, made->number), 0);
}

static void use_foreign_parameter(sample *made) {
    ir_store(&made->code, made->words, ir_parameter(&made->code, JIBE_I64), 0);
}

static void use_floating_after_scheduling(sample *made) {
    ir_enter_if(&made->code, is_large(made), 0);
    made->code.is_scheduled = true;
}

static void set_another_type(sample *made) {
    ir_set(&made->code, ir_variable(&made->code, JIBE_F64), made->number);
}

static void branch_on_mask(sample *made) {
    ir_enter_if(&made->code, ir_broadcast(&made->code, is_large(made), 4), 0);
}

static void leave_finished_block(sample *made) {
    ir_leave_if(&made->code, is_large(made), ir_emit(&made->code, OP_BLOCK, TYPE_VOID, NULL));
}

static void leave_closure(sample *made) {
    inst *outer = ir_emit(&made->code, OP_BLOCK, TYPE_VOID, NULL);
    ir_enter(&made->code, outer);
    ir_enter(&made->code, ir_emit(&made->code, OP_CLOSURE, TYPE_POINTER, NULL));
    ir_leave_if(&made->code, is_large(made), outer);
}

static void skip_handler(sample *made) {
    inst *handler = ir_emit(&made->code, OP_BLOCK, TYPE_POINTER, NULL);
    ir_enter(&made->code, handler);
    sample_fail_if(made, is_large(made));
    handler->body.first->target = NULL;
}

static void call_undeclared(sample *made) {
    ir_call(&made->code, TYPE_VOID, "jibe_rt_nothing", 0, NULL);
}

static void call_with_too_few(sample *made) {
    ir_call(&made->code, JIBE_F64, "jibe_rt_true_divide", 1, &made->number);
}

static void call_with_another_type(sample *made) {
    ir_call(&made->code, TYPE_VOID, "jibe_rt_retain", 1, &made->number);
}

static void call_without_its_error(sample *made) {
    ir_call(&made->code, TYPE_VOID, "jibe_rt_sort", 1, &made->words);
}

static const struct {
    void (*make)(sample *made);
    const char *problem;
} broken[] = {
    {use_after_block, "uses a value that is out of scope"},
    {use_after_loop, "uses a value that is out of scope"},
    {use_foreign_parameter, "uses a value that is out of scope"},
    {use_floating_after_scheduling, "uses a value that is out of scope"},
    {set_another_type, "mixes types"},
    {branch_on_mask, "mixes types"},
    {leave_finished_block, "leaves something that it is not in"},
    {leave_closure, "leaves something that it is not in"},
    {skip_handler, "does not name the handler around it"},
    {call_undeclared, "is not declared"},
    {call_with_too_few, "does not fit its callee's signature"},
    {call_with_another_type, "does not fit its callee's signature"},
    {call_without_its_error, "does not fit its callee's signature"},
};

static void break_rule(sample *made) {
    broken[made->row].make(made);
    jibe_error *error = program_verify(&made->code, "careless");
    ASSERT_CONTAINS(jibe_error_message(error), "after the pass careless");
    ASSERT_ERROR(error, JIBE_ERROR_INTERNAL, broken[made->row].problem);
}

TEST_EACH(a_broken_rule_is_an_error_that_names_the_pass, COUNT_OF(broken)) {
    ASSERT_OK(with_sample(break_rule, row));
}

/* A loop on threads. Its body becomes a function of a range of iterations, which the run-time pool
 * calls for each block. Whatever that function turns out to need from outside is captured. */
#include "jit/llvm/lower/lower.h"
#include "jit/runtime/threads/blocks.h"

/* A block's variables start from the loop's, but for those that must count only once. */
static void lower_task(lowering *self, const inst *loop) {
    const loop_plan *plan = loop->threads;
    for (size_t i = 0; i < plan->carries.count; i++) {
        const carry *carried = &plan->carries.items[i];
        LLVMValueRef start = capture(self, carried->variable),
                     neutral = carry_identity(start, carried);
        LLVMBuildStore(self->builder, neutral ? neutral : start,
                       variable_storage(self, carried->variable));
    }
    LLVMBasicBlockRef exit = self->table[loop->id].exit = new_block(self);
    lower_range(self, loop, LLVMGetParam(self->function, TASK_START),
                LLVMGetParam(self->function, TASK_STOP));
    continue_in(self, exit);
    for (size_t i = 0; i < plan->carries.count; i++) {
        LLVMBuildStore(
            self->builder, read_variable(self, plan->carries.items[i].variable),
            word_at(self, self->builder, LLVMGetParam(self->function, TASK_PARTIALS), i));
    }
}

static LLVMValueRef make_task(lowering *self, const inst *loop, capture_list *captures) {
    const loop_plan *plan = loop->threads;
    lowered variables[POOL_MAX_PARTIALS]; /* the task has variables of its own for them */
    for (size_t i = 0; i < plan->carries.count; i++) {
        variables[i] = self->table[plan->carries.items[i].variable->id];
    }
    lowering outer = *self;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder),
                      entry = LLVMGetInsertBlock(self->entry_builder);
    LLVMTypeRef parameters[] = {self->pointer, self->i64, self->i64, self->pointer};
    LLVMValueRef task = LLVMAddFunction(self->module, "jibe.task",
                                        LLVMFunctionType(self->pointer, parameters, 4, false));
    LLVMSetLinkage(task, LLVMInternalLinkage);
    self->captures = captures;
    function_open(self, task, loop->flags & INST_PARALLEL);
    self->frame->has_segments = has_segments(self, &loop->body);
    lower_task(self, loop);
    function_close(self);

    *self = outer;
    debug_locate(self, self->origin);
    LLVMPositionBuilderAtEnd(self->builder, current);
    LLVMPositionBuilderAtEnd(self->entry_builder, entry);
    for (size_t i = 0; i < plan->carries.count; i++) {
        self->table[plan->carries.items[i].variable->id] = variables[i];
    }
    return task;
}

static void combine_block(lowering *self, const loop_plan *plan, LLVMValueRef partials) {
    LLVMValueRef totals[POOL_MAX_PARTIALS], parts[POOL_MAX_PARTIALS];
    for (size_t i = 0; i < plan->carries.count; i++) {
        totals[i] = read_variable(self, plan->carries.items[i].variable);
        parts[i] = LLVMBuildLoad2(self->builder, LLVMTypeOf(totals[i]),
                                  word_at(self, self->builder, partials, i), "");
    }
    for (size_t i = 0; i < plan->carries.count; i++) {
        const carry *carried = &plan->carries.items[i];
        LLVMValueRef next;
        if (carried->kind == CARRY_REDUCTION) {
            if (carried->overflow_check) {
                fail_through(
                    self,
                    emit_overflows(self, carried->op, carried->variable->type, totals[i], parts[i]),
                    carried->overflow_check, NULL);
            }
            next = emit_arithmetic(self, carried->op, carried->variable->type, totals[i], parts[i]);
        } else {
            const carry *leader = &plan->carries.items[carried->leader];
            LLVMValueRef total = totals[carried->leader], part = parts[carried->leader];
            bool grows = leader->op == OP_MAXIMUM;
            LLVMValueRef wins = emit_arithmetic(self, OP_LESS, leader->variable->type,
                                                grows ? total : part, grows ? part : total);
            next = LLVMBuildSelect(self->builder, wins, parts[i], totals[i], "");
        }
        LLVMBuildStore(self->builder, next, variable_storage(self, carried->variable));
    }
}

/* In the order of the blocks, of which there is at least one. */
static void combine_blocks(lowering *self, const loop_plan *plan, LLVMValueRef partials) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef blocks = LLVMBuildLoad2(builder, self->i64, partials, ""),
                 counter = new_alloca(self, self->i64);
    LLVMBasicBlockRef header = new_block(self);
    LLVMBuildStore(builder, LLVMConstNull(self->i64), counter);
    continue_in(self, header);
    LLVMValueRef block_number = read_alloca(self, counter);
    combine_block(self, plan,
                  LLVMBuildGEP2(builder, LLVMArrayType2(self->i64, POOL_MAX_PARTIALS),
                                word_at(self, builder, partials, 1), &block_number, 1, ""));
    LLVMValueRef next = LLVMBuildAdd(builder, block_number, constant_like(block_number, 1), "");
    LLVMBuildStore(builder, next, counter);
    jump_if(self, LLVMBuildICmp(builder, LLVMIntSLT, next, blocks, ""), header);
}

void lower_on_threads(lowering *self, const inst *loop) {
    LLVMBuilderRef builder = self->builder;
    const loop_plan *plan = loop->threads;
    capture_list needed = {0};
    LLVMValueRef task = make_task(self, loop, &needed);
    LLVMValueRef captures = new_alloca(self, LLVMArrayType2(self->i64, needed.count + 1));
    for (size_t i = 0; i < needed.count; i++) {
        const inst *outside = needed.items[i].value;
        self->table[outside->id].views[VIEW_NATURAL] = needed.items[i].outside;
        LLVMValueRef content =
            outside->op == OP_VARIABLE ? read_variable(self, outside) : lower_value(self, outside);
        LLVMBuildStore(builder, content, word_at(self, builder, captures, i));
    }
    if (plan->carries.count && !self->partials) {
        self->partials =
            new_alloca(self, LLVMArrayType2(self->i64, 1 + POOL_MAX_BLOCKS * POOL_MAX_PARTIALS));
    }
    LLVMValueRef partials = plan->carries.count ? self->partials : LLVMConstNull(self->pointer);
    LLVMValueRef limit =
        LLVMBuildSelect(builder, lower_value(self, plan->guard),
                        LLVMConstInt(self->i64, (unsigned)self->options->thread_limit, false),
                        LLVMConstInt(self->i64, 1, false), "");
    LLVMValueRef args[] = {task,
                           captures,
                           lower_value(self, loop->args[0]),
                           lower_value(self, plan->work),
                           limit,
                           partials,
                           LLVMConstInt(self->i64, (unsigned)loop->plan->lanes, false)};
    leave_on_error(self, call_named(self, "jibe_rt_run_blocks", self->pointer, 7, args));
    if (plan->carries.count) {
        combine_blocks(self, plan, partials);
    }
}

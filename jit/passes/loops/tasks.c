/* A loop on threads becomes a *task*: a closure over a range of its iterations, which the pool
 * calls once for each block (jit/runtime/threads/blocks.h). Each block has its own copy of a
 * reduction, and these partial results are combined in order, whichever threads ran them. */
#include "jit/passes/list.h"
#include "jit/passes/planning/plan.h"
#include "jit/runtime/threads/blocks.h"
#include "jit/support/memory.h"

enum { WORD = sizeof(int64_t) };
enum { TASK_START, TASK_STOP, TASK_PARTIALS, TASK_PARAMETERS };

static inst *word_at(program *code, inst *words, size_t position) {
    return ir_with(code, OP_OFFSET, words, (int64_t)(position * WORD));
}

/* A block's variables start from the loop's, but for those that must count only once. */
static void start_variable(program *code, inst *task, inst *variable, inst *identity) {
    ir_move_before(code, task);
    inst *start = identity ? identity : ir_get(code, variable);
    code->cursor = (cursor){&task->body, task->body.first};
    ir_set(code, variable, start);
}

static void start_variables(program *code, inst *task, const inst *loop, const loop_plan *plan) {
    inst_map started = {0};
    for (size_t i = 0; i < plan->carried.count; i++) {
        inst *variable = plan->carried.items[i].variable;
        start_variable(code, task, variable, reduction_identity(code, &plan->carried.items[i]));
        inst_map_put(code->memory, &started, variable, variable);
    }
    inst_list reads = ir_find(code, &loop->body, OP_GET);
    for (size_t i = 0; i < reads.count; i++) {
        inst *variable = reads.items[i]->target;
        if (variable->id < loop->id && !inst_map_find(&started, variable)) {
            start_variable(code, task, variable, NULL);
        }
    }
}

static inst *wrap_in_task(program *code, inst *loop, const loop_plan *plan) {
    inst *parameters[] = {[TASK_START] = ir_parameter(code, JIBE_I64),
                          [TASK_STOP] = ir_parameter(code, JIBE_I64),
                          [TASK_PARTIALS] = ir_parameter(code, TYPE_POINTER)};
    ir_move_before(code, loop);
    inst *task = ir_emit_all(code, OP_CLOSURE, TYPE_POINTER, TASK_PARAMETERS, parameters);
    task->name = program_part_name(code, "task", task->id);
    ir_enter(code, task);
    ir_move_here(code, loop);
    ir_rename_handlers(&task->body);
    ir_set_range(loop, parameters[TASK_START], parameters[TASK_STOP]);
    for (size_t i = 0; i < plan->carried.count; i++) {
        ir_store(code, word_at(code, parameters[TASK_PARTIALS], i),
                 ir_get(code, plan->carried.items[i].variable), 0);
    }
    start_variables(code, task, loop, plan);
    return task;
}

static void combine_block(program *code, const loop_plan *plan, inst *partials) {
    inst *totals[POOL_MAX_PARTIALS], *parts[POOL_MAX_PARTIALS];
    for (size_t i = 0; i < plan->carried.count; i++) {
        totals[i] = ir_get(code, plan->carried.items[i].variable);
        parts[i] = ir_load(code, totals[i]->type, word_at(code, partials, i), 0);
    }
    for (size_t i = 0; i < plan->carried.count; i++) {
        const carried_variable *carried = &plan->carried.items[i];
        if (carried->overflow_check) {
            inst *overflows = ir_binary(code, OP_ADD_OVERFLOWS, totals[i], parts[i]);
            ir_check(code, carried->overflow_check->site, 1, &overflows);
        }
        if (carried->kind == CARRIED_REDUCTION) {
            ir_set(code, carried->variable, ir_binary(code, carried->op, totals[i], parts[i]));
            continue;
        }
        inst *total = totals[carried->leader], *part = parts[carried->leader];
        bool grows = plan->carried.items[carried->leader].op == OP_MAXIMUM;
        inst *wins = ir_binary(code, OP_LESS, grows ? total : part, grows ? part : total);
        ir_set(code, carried->variable, ir_select(code, wins, parts[i], totals[i]));
    }
}

static void combine_blocks(program *code, const loop_plan *plan, inst *partials) {
    inst *blocks = ir_emit(code, OP_FOR, JIBE_I64, ir_load(code, JIBE_I64, partials, 0));
    blocks->flags = INST_NOT_EMPTY;
    ir_enter(code, blocks);
    combine_block(code, plan,
                  ir_binary(code, OP_OFFSET, word_at(code, partials, 1),
                            ir_with(code, OP_MULTIPLY, blocks, (int64_t)POOL_MAX_PARTIALS * WORD)));
}

/* A function's loops run one at a time, so they all use the same `*partials`. */
static void make_task(const pass_run *run, inst *loop, const loop_plan *plan, inst **partials) {
    program *code = run->code;
    inst *count = loop->args[0], *task = wrap_in_task(code, loop, plan);
    if (plan->carried.count && !*partials) {
        *partials = ir_stack(code, (size_t)(1 + POOL_MAX_BLOCKS * POOL_MAX_PARTIALS) * WORD);
    }
    code->cursor = (cursor){task->parent, task->next};
    inst *args[] = {
        ir_symbol(code, task->name),
        task,
        count,
        plan->work,
        ir_select(code, plan->guard, ir_index(code, run->options->thread_limit), ir_index(code, 1)),
        plan->carried.count ? *partials : ir_integer(code, TYPE_POINTER, 0),
        ir_index(code, plan_of(run->code->plans, loop)->lanes)};
    ir_emit(code, OP_RAISE, TYPE_VOID,
            ir_call(code, TYPE_POINTER, "jibe_rt_run_blocks", COUNT_OF(args), args));
    if (plan->carried.count) {
        combine_blocks(code, plan, *partials);
    }
}

void make_tasks(pass_run *run) {
    program *code = run->code;
    for (size_t i = 0; i < code->functions.count; i++) {
        inst_list loops = ir_find(code, &code->functions.items[i]->body, OP_FOR);
        inst *partials = NULL;
        for (size_t j = 0; j < loops.count; j++) {
            const loop_plan *plan = thread_plan_of(run->code->plans, loops.items[j]);
            if (plan && !plan->obstacle) {
                make_task(run, loops.items[j], plan, &partials);
            }
        }
    }
}

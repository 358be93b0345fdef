/* Letting a function start in the baseline tier; see jit/tier.h. Its body becomes
 *
 *     if is_hot(tier, work): return entry(its arguments)
 *     the body as it was
 *
 * Code cannot change tier in the middle of a loop, so `work` is known before the call starts. It is
 * a bound on the instructions that the call runs, in units of the function's length. A function
 * with no such bound is left alone. */
#include "jit/passes/list.h"

enum { FEW_ITERATIONS = 256, MAX_DEPTH = 8 };

static bool is_known_at_entry(const inst *number, int depth) {
    bool is_known = ir_is_floating(number) && depth > 0;
    for (size_t i = 0; is_known && i < number->count; i++) {
        is_known = is_known_at_entry(number->args[i], depth - 1);
    }
    return is_known;
}

/* A float that is at least the magnitude of an integer, and is known at entry. Or NULL. */
static inst *bound_of(program *code, inst *number, int depth) {
    if (number->type != JIBE_I64 || depth == 0) {
        return NULL;
    }
    if (range_within(number, -FEW_ITERATIONS, FEW_ITERATIONS)) {
        return ir_number(code, JIBE_F64, FEW_ITERATIONS);
    }
    if (is_known_at_entry(number, MAX_DEPTH)) {
        inst *real = ir_convert(code, number, JIBE_F64);
        return ir_binary(code, OP_MAXIMUM, real, ir_negate(code, real));
    }
    if (number->op == OP_FOR || number->op == OP_ANCHOR || number->op == OP_DIVIDE) {
        return bound_of(code, number->args[0], depth - 1);
    }
    if (number->op != OP_ADD && number->op != OP_SUBTRACT && number->op != OP_MULTIPLY &&
        number->op != OP_MINIMUM && number->op != OP_MAXIMUM && number->op != OP_SELECT) {
        return NULL;
    }
    inst *left = bound_of(code, number->args[number->count - 2], depth - 1),
         *right = left ? bound_of(code, number->args[number->count - 1], depth - 1) : NULL;
    return right ? ir_binary(code, number->op == OP_MULTIPLY ? OP_MULTIPLY : OP_ADD, left, right)
                 : NULL;
}

static inst *iterations_of(program *code, const inst *loop) {
    if (loop->op != OP_FOR) {
        return NULL;
    }
    inst *count = loop->args[0];
    return count->high <= FEW_ITERATIONS
               ? ir_number(code, JIBE_F64, count->high > 1 ? count->high : 1)
               : bound_of(code, count, MAX_DEPTH);
}

/* Adds the block's instructions to `length`. */
static inst *work_of(program *code, const block *body, int64_t *length) {
    inst *work = ir_number(code, JIBE_F64, 0);
    int64_t own = 0;
    FOR_EACH_INST (each, body) {
        own++;
        if (!ir_is_construct(each)) {
            continue;
        }
        inst *first = work_of(code, &each->body, length),
             *second = work_of(code, &each->otherwise, length),
             *times = ir_is_loop(each) ? iterations_of(code, each) : ir_number(code, JIBE_F64, 1);
        if (!first || !second || !times) {
            return NULL;
        }
        work =
            ir_binary(code, OP_ADD, work,
                      ir_binary(code, OP_MULTIPLY, times, ir_binary(code, OP_ADD, first, second)));
    }
    *length += own;
    return ir_with(code, OP_ADD, work, own);
}

void count_work(pass_run *run) {
    enum { MAX_HEIGHT = 64 }; /* of the computation, which each call makes */
    program *code = run->code;
    function *entry = code->functions.items[0];
    int64_t length = 0;
    inst *work = code->is_baseline ? work_of(code, &entry->body, &length) : NULL;
    code->is_baseline = work && work->height < MAX_HEIGHT;
    if (!code->is_baseline) {
        return;
    }
    code->cursor = (cursor){&entry->body, entry->body.first};
    inst *whole = ir_emit(code, OP_BLOCK, TYPE_VOID, NULL);
    ir_enter(code, whole);
    inst *is_hot =
        ir_call(code, JIBE_I32, IS_HOT_NAME, 2,
                (inst *[]){ir_symbol(code, TIER_NAME), ir_with(code, OP_DIVIDE, work, length)});
    is_hot->flags |= INST_OPAQUE;
    cursor after = ir_enter_if(code, ir_not(code, ir_with(code, OP_EQUAL, is_hot, 0)), 0);
    inst *error = ir_call(code, TYPE_POINTER, CURRENT_ENTRY_NAME, entry->parameters.count,
                          entry->parameters.items);
    error->flags |= INST_INDIRECT | INST_OPAQUE;
    ir_emit(code, OP_RAISE, TYPE_VOID, error);
    ir_leave_if(code, ir_bool(code, true), whole);
    code->cursor = after;
    while (whole->next) {
        ir_move_here(code, whole->next);
    }
}

/* How values depend on a loop's induction variable. */
#include "jit/passes/planning/analysis.h"

#include <string.h>

analysis analysis_begin(const planner *all, inst *counted) {
    program *code = all->code;
    loop_plan *plan = ARENA_NEW(code->memory, loop_plan);
    *plan = (loop_plan){
        .facts = ARENA_NEW(code->memory, inst_map), .guard = ir_bool(code, true), .lanes = 1};
    return (analysis){.code = code,
                      .options = all->options,
                      .plans = all->plans,
                      .loop = counted,
                      .plan = plan,
                      .epoch = 1};
}

loop_facts *facts_of(analysis *loop, const inst *subject) {
    return inst_map_record(loop->code->memory, loop->plan->facts, subject, sizeof(loop_facts));
}

const loop_facts *planned_facts(const loop_plan *plan, const inst *subject) {
    static const loop_facts none;
    const loop_facts *found = inst_map_find(plan->facts, subject);
    return found ? found : &none;
}

static inst *step_of(analysis *loop, inst *subject) {
    program *code = loop->code;
    if (subject->type != JIBE_I64 && subject->type != TYPE_POINTER) {
        return NULL;
    }
    if (subject->count != 2 || !ir_is_floating(subject)) {
        return NULL;
    }
    const loop_facts *left = facts_of(loop, subject->args[0]),
                     *right = facts_of(loop, subject->args[1]);
    if (!left->step || !right->step) {
        return NULL;
    }
    switch (subject->op) {
    case OP_OFFSET:
    case OP_ADD: return ir_binary(code, OP_ADD, left->step, right->step);
    case OP_SUBTRACT: return ir_binary(code, OP_SUBTRACT, left->step, right->step);
    case OP_WRAP: return right->varies ? NULL : left->step;
    case OP_SHIFT_LEFT:
        return right->varies ? NULL : ir_binary(code, OP_SHIFT_LEFT, left->step, subject->args[1]);
    case OP_MULTIPLY:
        if (left->varies && right->varies) {
            return NULL;
        }
        return ir_binary(code, OP_MULTIPLY, left->varies ? left->step : right->step,
                         subject->args[left->varies]);
    default: return NULL;
    }
}

const loop_facts *value_facts(analysis *loop, inst *subject) {
    loop_facts *facts = facts_of(loop, subject);
    if (facts->epoch == loop->epoch) {
        return facts;
    }
    facts->epoch = loop->epoch;
    bool is_induction = subject == loop->loop;
    /* Nothing made before the loop depends on it, which keeps this walk within the body. */
    bool is_older = ir_predates(subject, loop->loop);
    bool is_inner = !is_older && !ir_is_floating(subject) && ir_is_inside(subject, loop->loop);
    facts->is_invariant = !is_induction && !is_inner;
    facts->follows_induction = !is_inner;
    bool is_thread_number = is_inner && subject->op == OP_CALL && subject->name &&
                            strcmp(subject->name, "jibe_rt_thread_number") == 0;
    facts->varies = is_induction || is_thread_number;
    facts->reads = 0;
    if (is_inner && subject->op == OP_GET) {
        const loop_facts *variable = planned_facts(loop->plan, subject->target);
        facts->varies = variable->varies;
        facts->reads = variable->reads;
    }
    bool has_operands =
        !is_older && (ir_is_floating(subject) || (is_inner && subject->op == OP_LOAD));
    for (size_t i = 0; has_operands && i < subject->count; i++) {
        const loop_facts *operand = value_facts(loop, subject->args[i]);
        facts->is_invariant &= operand->is_invariant;
        facts->follows_induction &= operand->follows_induction;
        facts->varies |= operand->varies;
        facts->reads |= operand->reads;
    }
    facts->step = facts->varies && !is_induction ? step_of(loop, subject)
                                                 : ir_index(loop->code, is_induction);
    return facts;
}

bool is_affine(analysis *loop, inst *subject) {
    const loop_facts *facts = value_facts(loop, subject);
    return facts->follows_induction && facts->step;
}

inst *affine_first(analysis *loop, inst *subject) {
    loop_facts *facts = (loop_facts *)value_facts(loop, subject);
    if (facts->is_invariant) {
        return subject;
    }
    if (subject == loop->loop) {
        return ir_index(loop->code, 0);
    }
    if (!facts->first) {
        inst *left = affine_first(loop, subject->args[0]);
        facts->first = subject->op == OP_WRAP ? left
                                              : ir_binary(loop->code, subject->op, left,
                                                          affine_first(loop, subject->args[1]));
    }
    return facts->first;
}

enum { MAX_TERMS = 16, MAX_VISITS = 128 };

/* A sum of multiples, all modulo 2^64. */
typedef struct linear {
    const inst *terms[MAX_TERMS];
    uint64_t factors[MAX_TERMS], constant;
    int count, visits;
} linear;

static bool accumulate(linear *sum, const inst *term, uint64_t factor) {
    if (++sum->visits > MAX_VISITS) {
        return false;
    }
    if (ir_is_constant(term)) {
        sum->constant += factor * (uint64_t)term->integer;
        return true;
    }
    if (term->op == OP_ADD || term->op == OP_OFFSET || term->op == OP_SUBTRACT) {
        return accumulate(sum, term->args[0], factor) &&
               accumulate(sum, term->args[1], term->op == OP_SUBTRACT ? 0 - factor : factor);
    }
    if (term->op == OP_MULTIPLY && ir_is_constant(term->args[1])) {
        return accumulate(sum, term->args[0], factor * (uint64_t)term->args[1]->integer);
    }
    int i = 0;
    while (i < sum->count && sum->terms[i] != term) {
        i++;
    }
    if (i == MAX_TERMS) {
        return false;
    }
    sum->count += i == sum->count;
    sum->terms[i] = term;
    sum->factors[i] += factor;
    return true;
}

bool constant_difference(inst *left, inst *right, int64_t *difference) {
    linear sum = {0};
    bool is_constant = accumulate(&sum, left, 1) && accumulate(&sum, right, UINT64_MAX);
    for (int i = 0; i < sum.count; i++) {
        is_constant &= sum.factors[i] == 0;
    }
    *difference = (int64_t)sum.constant;
    return is_constant;
}

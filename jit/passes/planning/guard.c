/* Moving checks out of a loop. An affine value goes one way, so a bound that holds in the first
 * iteration and the last holds in all of them. */
#include "jit/passes/planning/analysis.h"

/* This bounds the size of a guard, and so the recursion of what walks it. */
enum { MAX_HOISTED = 200 };

void guard_require(analysis *loop, inst *condition) {
    loop->plan->guard = ir_binary(loop->code, OP_AND, loop->plan->guard, condition);
}

void guard_drop(analysis *loop, inst *check) {
    ARENA_PUSH(loop->code->memory, loop->plan->hoisted, check);
}

static void guard_refuse(analysis *loop, inst *condition) {
    guard_require(loop, ir_not(loop->code, condition));
}

bool plan_drops(const loop_plan *plan, const inst *subject) {
    for (size_t i = plan->hoisted.count; i-- > 0;) {
        if (plan->hoisted.items[i] == subject) {
            return true;
        }
    }
    return false;
}

typedef struct ends {
    inst *first, *last;
} ends;

/* With `is_bounded`, the caller will bound both ends, and a sum that wrapped cannot pass that. */
static ends ends_of(analysis *loop, inst *subject, bool is_bounded) {
    program *code = loop->code;
    inst *first = affine_first(loop, subject), *step = value_facts(loop, subject)->step;
    if (ir_is(step, 0)) {
        return (ends){first, first};
    }
    inst *steps = ir_with(code, OP_SUBTRACT, loop->loop->args[0], 1);
    inst *span = ir_binary(code, OP_MULTIPLY, steps, step);
    guard_refuse(loop, ir_binary(code, OP_MULTIPLY_OVERFLOWS, steps, step));
    if (!is_bounded) {
        guard_refuse(loop, ir_binary(code, OP_ADD_OVERFLOWS, first, span));
    }
    return (ends){first, ir_binary(code, OP_ADD, first, span)};
}

static void unwrap(analysis *loop, inst *subject, bool trust_checks, int depth) {
    if (!ir_is_floating(subject) || !value_facts(loop, subject)->varies ||
        plan_drops(loop->plan, subject)) {
        return;
    }
    bool is_left_to_check = trust_checks && (subject->flags & INST_CHECKED);
    if (depth == 0 || (subject->op == OP_WRAP && !is_left_to_check && !is_affine(loop, subject))) {
        guard_require(loop, ir_bool(loop->code, false));
        return;
    }
    for (size_t i = 0; i < subject->count; i++) {
        unwrap(loop, subject->args[i], trust_checks, depth - 1);
    }
    if (subject->op == OP_WRAP) {
        if (!is_left_to_check) {
            ends index = ends_of(loop, subject, false);
            guard_refuse(loop, ir_with(loop->code, OP_LESS, index.first, 0));
            guard_refuse(loop, ir_with(loop->code, OP_LESS, index.last, 0));
        }
        guard_drop(loop, subject);
    }
}

/* Deep enough for any index that a person writes, and it keeps the walk over a shared graph short.
 */
enum { MAX_INDEX_DEPTH = 16 };

void unwrap_address(analysis *loop, inst *address, bool trust_checks) {
    unwrap(loop, address, trust_checks, MAX_INDEX_DEPTH);
}

/* Adds to the guard that `condition` holds in no iteration, and tells whether that can be said. */
static bool guard_never(analysis *loop, inst *condition) {
    program *code = loop->code;
    if (value_facts(loop, condition)->is_invariant) {
        guard_refuse(loop, condition);
        return true;
    }
    if (condition->op == OP_OR) {
        return guard_never(loop, condition->args[0]) && guard_never(loop, condition->args[1]);
    }
    if (condition->op < OP_LESS || condition->op > OP_OUTSIDE) {
        return false;
    }
    inst *left = condition->args[0], *right = condition->args[1];
    bool is_index = condition->op == OP_OUTSIDE;
    if (left->type != JIBE_I64 || !is_affine(loop, left) || !is_affine(loop, right) ||
        (facts_of(loop, right)->varies &&
         (is_index || (condition->op == OP_MULTIPLY_OVERFLOWS && facts_of(loop, left)->varies)))) {
        return false;
    }
    bool wraps = is_index && left->op == OP_WRAP;
    unwrap(loop, wraps ? left->args[0] : left, false, MAX_INDEX_DEPTH);
    unwrap(loop, right, false, MAX_INDEX_DEPTH);
    if (wraps && !plan_drops(loop->plan, left)) {
        guard_drop(loop, left);
    }
    ends lefts = ends_of(loop, left, is_index), rights = ends_of(loop, right, false);
    guard_refuse(loop, ir_binary(code, condition->op, lefts.first, rights.first));
    guard_refuse(loop, ir_binary(code, condition->op, lefts.last, rights.last));
    return true;
}

static bool tests_induction(analysis *loop, inst *condition) {
    const loop_facts *facts = value_facts(loop, condition);
    if (!facts->varies || condition->type != JIBE_BOOL || !ir_is_floating(condition)) {
        return false;
    }
    bool is_logical = condition->op >= OP_AND && condition->op <= OP_XOR && condition->height < 8;
    return facts->follows_induction || (is_logical && (tests_induction(loop, condition->args[0]) ||
                                                       tests_induction(loop, condition->args[1])));
}

static void try_hoisting(analysis *loop, inst *check) {
    loop_plan before = *loop->plan;
    if (before.hoisted.count < MAX_HOISTED && guard_never(loop, check->args[0]) &&
        !ir_is(loop->plan->guard, 0)) {
        guard_drop(loop, check);
        facts_of(loop, check)->is_hoisted = true;
    } else {
        *loop->plan = before;
    }
}

/* Under `if i > 0`, the check of `a[i - 1]` would fail in an iteration that never makes it. */
static void hoist_from(analysis *loop, const block *body, bool is_protected) {
    FOR_EACH_INST (each, body) {
        bool protects = each->op == OP_IF && tests_induction(loop, each->args[0]);
        if (ir_is_check(each)) {
            if (!is_protected || value_facts(loop, each->args[0])->is_invariant) {
                try_hoisting(loop, each);
            }
            continue;
        }
        hoist_from(loop, &each->body, is_protected || protects);
        hoist_from(loop, &each->otherwise, is_protected || protects);
        is_protected |= protects && each->body.last && each->body.last->op == OP_LEAVE;
    }
}

void hoist_checks(analysis *loop) {
    hoist_from(loop, &loop->loop->body, false);
}

static bool guard_always(analysis *loop, inst *condition) {
    if (value_facts(loop, condition)->is_invariant) {
        guard_require(loop, condition);
        return true;
    }
    inst *enough = inst_map_find(&loop->plans->implied_by, condition);
    if (enough) {
        return guard_always(loop, enough);
    }
    if (condition->op == OP_AND) {
        return guard_always(loop, condition->args[0]) && guard_always(loop, condition->args[1]);
    }
    return condition->op == OP_XOR && guard_never(loop, ir_not(loop->code, condition));
}

static bool cover_within(analysis *loop, const block *body, int *covered) {
    enum { MAX_COVERED = 4 }; /* each is compiled once more */
    bool is_protected = false;
    FOR_EACH_INST (each, body) {
        if (each->op == OP_CALL || thread_plan_of(loop->plans, each)) {
            return false;
        }
        if (each->op == OP_FOR) {
            const loop_plan *inner = plan_of(loop->plans, each);
            if (is_protected || ++*covered > MAX_COVERED || !guard_always(loop, inner->guard) ||
                (!inner->covers_inner && inner->lanes == 1 &&
                 !cover_within(loop, &each->body, &(int){MAX_COVERED}))) {
                return false;
            }
        } else if (!ir_is_check(each)) {
            bool protects = each->op == OP_IF && tests_induction(loop, each->args[0]);
            int *budget = protects || is_protected ? &(int){MAX_COVERED} : covered;
            if (!cover_within(loop, &each->body, budget) ||
                !cover_within(loop, &each->otherwise, budget)) {
                return false;
            }
            is_protected |= protects && each->body.last && each->body.last->op == OP_LEAVE;
        }
    }
    return true;
}

bool cover_inner_loops(analysis *loop) {
    loop_plan before = *loop->plan;
    int covered = 0;
    if (cover_within(loop, &loop->loop->body, &covered) && covered &&
        !ir_is(loop->plan->guard, 0)) {
        loop->plan->covers_inner = true;
    } else {
        *loop->plan = before;
    }
    return loop->plan->covers_inner;
}

void adopt_inner_hoists(analysis *loop, const block *body) {
    FOR_EACH_INST (each, body) {
        const loop_plan *inner = plan_of(loop->plans, each);
        for (size_t i = 0; inner && i < inner->hoisted.count; i++) {
            inst *hoisted = inner->hoisted.items[i];
            guard_drop(loop, hoisted);
            facts_of(loop, hoisted)->is_hoisted = true;
        }
        adopt_inner_hoists(loop, &each->body);
        adopt_inner_hoists(loop, &each->otherwise);
    }
}

/* The loop-carried variables, such as reductions, and whether lanes can each keep a share of them.
 */
#include "jit/passes/planning/analysis.h"

enum { MAX_CARRIED = 32 };

inst *reduction_identity(program *code, const carried_variable *carried) {
    jibe_kind type = carried->variable->type;
    if (carried->kind != CARRIED_REDUCTION ||
        (carried->op != OP_ADD && carried->op != OP_MULTIPLY && carried->op != OP_XOR)) {
        return NULL;
    }
    return kind_is_float(type) && carried->op == OP_ADD
               ? ir_real(code, type, -0.0)
               : ir_number(code, type, carried->op == OP_MULTIPLY);
}

const char *find_carried(analysis *loop) {
    loop_plan *plan = loop->plan;
    FOR_EACH_INST (each, &loop->loop->body) {
        if (each->op != OP_SET || each->target->id > loop->loop->id) {
            continue;
        }
        if (plan->carried.count == MAX_CARRIED || each->target->type == TYPE_POINTER) {
            return "it carries an array, or too many variables, from one iteration to the next";
        }
        loop_facts *variable = facts_of(loop, each->target);
        variable->varies = true;
        variable->reads = 1U << plan->carried.count;
        ARENA_PUSH(loop->code->memory, plan->carried,
                   (carried_variable){.variable = each->target, .set = each});
    }
    return NULL;
}

static bool is_plain(analysis *loop, inst *subject) {
    return value_facts(loop, subject)->reads == 0;
}

static bool is_own_value(const inst *subject, const carried_variable *carried) {
    return subject->op == OP_GET && subject->target == carried->variable;
}

static bool is_chain(analysis *loop, inst *subject, carried_variable *carried);

static bool variable_holds_chain(analysis *loop, const inst *variable, carried_variable *carried) {
    bool holds = variable->id > loop->loop->id;
    for (size_t i = 0; holds && i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        holds = each->op != OP_SET || each->target != variable ||
                is_chain(loop, each->args[0], carried);
    }
    return holds;
}

static bool is_step(analysis *loop, inst *subject, carried_variable *carried) {
    opcode op = subject->op == OP_SUBTRACT ? OP_ADD : subject->op;
    bool rounds = kind_is_float(subject->type) && (op == OP_ADD || op == OP_MULTIPLY);
    bool may_reorder = (subject->flags & INST_FAST_MATH) ||
                       (loop->loop->flags & (INST_INDEPENDENT | INST_PARALLEL));
    if ((op != OP_ADD && op != OP_MULTIPLY && op != OP_MINIMUM && op != OP_MAXIMUM &&
         (op < OP_AND || op > OP_XOR)) ||
        (carried->op != OP_CONSTANT && carried->op != op)) {
        return false;
    }
    carried->op = op;
    bool is_first = is_plain(loop, subject->args[1]);
    if (rounds && !may_reorder) {
        loop->plan->obstacle = "it adds or multiplies floats in order; fastmath=True or prange "
                               "would allow any order";
        return false;
    }
    return (is_first || (subject->op != OP_SUBTRACT && is_plain(loop, subject->args[0]))) &&
           is_chain(loop, subject->args[!is_first], carried);
}

/* Whether the value is the carried one with other values folded in, by one operation. */
static bool is_chain(analysis *loop, inst *subject, carried_variable *carried) {
    loop_facts *facts = facts_of(loop, subject);
    if (is_own_value(subject, carried) || facts->chain == carried) {
        return true;
    }
    if (is_plain(loop, subject)) {
        return false;
    }
    facts->chain = carried; /* assumed while an inner loop's cycle is being followed */
    bool holds;
    if (subject->op == OP_GET) {
        holds = variable_holds_chain(loop, subject->target, carried);
    } else if (subject->op == OP_SELECT) {
        holds = is_plain(loop, subject->args[0]) && is_chain(loop, subject->args[1], carried) &&
                is_chain(loop, subject->args[2], carried);
    } else {
        holds = is_step(loop, subject, carried);
    }
    facts->chain = holds ? carried : NULL;
    return holds;
}

/* The value that replaces the carried one when `*condition` holds, or NULL. */
static inst *replacement(analysis *loop, const carried_variable *carried, inst **condition) {
    inst *next = carried->set->args[0];
    if (next->op != OP_SELECT) {
        return NULL;
    }
    bool keeps_if_true = is_own_value(next->args[1], carried);
    inst *other = next->args[keeps_if_true ? 2 : 1];
    if (!is_own_value(next->args[keeps_if_true ? 1 : 2], carried) || !is_plain(loop, other)) {
        return NULL;
    }
    *condition = keeps_if_true ? ir_not(loop->code, next->args[0]) : next->args[0];
    return other;
}

/* Makes `leader` the best value by `comparison`, if that is how it is updated. */
static bool lead(analysis *loop, carried_variable *leader, inst *comparison) {
    if (comparison->op != OP_LESS && comparison->op != OP_LESS_EQUAL) {
        return false;
    }
    bool grows = is_own_value(comparison->args[0], leader);
    inst *challenger = comparison->args[grows], *best = comparison->args[!grows], *condition = NULL;
    opcode op = grows ? OP_MAXIMUM : OP_MINIMUM;
    if (!is_own_value(best, leader) || !is_plain(loop, challenger) ||
        (leader->kind == CARRIED_BEST && leader->condition != comparison)) {
        return false;
    }
    bool is_extreme = kind_is_integer(best->type) &&
                      leader->set->args[0] == ir_binary(loop->code, op, best, challenger);
    if (!is_extreme &&
        (replacement(loop, leader, &condition) != challenger || condition != comparison)) {
        return false;
    }
    leader->kind = CARRIED_BEST;
    leader->op = op;
    leader->leader = (size_t)(leader - loop->plan->carried.items);
    leader->condition = comparison;
    return true;
}

/* `best = max(x, best)` takes any x that is not less, so a NaN comes in and goes out again. Chunks
 * with a NaN go to the scalar fallback, and for the rest it is an ordinary best value. */
static bool lead_without_nans(analysis *loop, carried_variable *carried, const inst *condition) {
    program *code = loop->code;
    if (loop->for_threads || condition->op != OP_XOR || condition->args[0]->op != OP_LESS) {
        return false;
    }
    inst *left = condition->args[0]->args[0], *right = condition->args[0]->args[1], *unused;
    bool grows = is_own_value(right, carried);
    if (!is_own_value(grows ? right : left, carried) ||
        replacement(loop, carried, &unused) != (grows ? left : right)) {
        return false;
    }
    carried->kind = CARRIED_BEST;
    carried->op = grows ? OP_MAXIMUM : OP_MINIMUM;
    carried->condition = ir_binary(code, OP_LESS_EQUAL, right, left);
    carried->has_nan = ir_not(code, ir_binary(code, OP_OR, carried->condition, condition->args[0]));
    return true;
}

/* Before the first variable is set, so that a chunk falls back whole. */
static void fall_back_if(analysis *loop, inst *condition) {
    program *code = loop->code;
    code->cursor = (cursor){&loop->loop->body, loop->plan->carried.items[0].set};
    inst *test = ir_emit(code, OP_IF, TYPE_VOID, condition);
    code->cursor = (cursor){0};
    test->flags = INST_RARE;
    facts_of(loop, test)->falls_back = true;
    ARENA_PUSH(code->memory, loop->body, test);
}

bool classify_carried(analysis *loop, carried_variable *carried) {
    inst *next = carried->set->args[0], *condition = NULL;
    if (carried->kind == CARRIED_BEST) {
        return true;
    }
    if (is_plain(loop, next) ||
        (replacement(loop, carried, &condition) && is_plain(loop, condition))) {
        carried->kind = CARRIED_LAST;
        carried->condition = condition;
        return true;
    }
    for (size_t i = 0; condition && i < loop->plan->carried.count; i++) {
        carried_variable *leader = &loop->plan->carried.items[i];
        if (lead(loop, leader, condition)) {
            carried->kind = leader == carried ? CARRIED_BEST : CARRIED_COMPANION;
            carried->leader = i;
            return true;
        }
    }
    if (condition && lead_without_nans(loop, carried, condition)) {
        return true;
    }
    bool reduces = is_chain(loop, next, carried);
    carried->op = carried->op == OP_CONSTANT ? OP_MAXIMUM : carried->op; /* it never changes */
    return reduces;
}

bool uses_carried(analysis *loop, inst *placed) {
    /* A message's numbers are of no account, so of a check only the test counts. */
    size_t count = placed->op == OP_CHECK ? 1 : placed->count;
    for (size_t i = 0; placed->op != OP_SET && placed->op != OP_ANCHOR && i < count; i++) {
        if (!is_plain(loop, placed->args[i])) {
            return true;
        }
    }
    return false;
}

carried_variable *sum_checked_by(analysis *loop, inst *check) {
    inst *test = check->args[0];
    if (check->op != OP_CHECK ||
        (test->op != OP_ADD_OVERFLOWS && test->op != OP_SUBTRACT_OVERFLOWS) ||
        test->args[0]->type != JIBE_I64) {
        return NULL;
    }
    for (size_t i = 0; i < loop->plan->carried.count; i++) {
        carried_variable *each = &loop->plan->carried.items[i];
        if (each->kind == CARRIED_REDUCTION && each->op == OP_ADD &&
            is_chain(loop, test->args[!is_plain(loop, test->args[1])], each)) {
            return each;
        }
    }
    return NULL;
}

/* A count that starts far from the limit cannot reach it in any loop that ends. */
static bool hoist_count_check(analysis *loop, inst *check) {
    enum { MAX_STEP = 1 << 8 };
    program *code = loop->code;
    const inst *test = check->args[0];
    const carried_variable *carried = sum_checked_by(loop, check);
    if (!carried || repeats_in_iteration(loop, check) ||
        !range_within(test->args[is_plain(loop, test->args[1])], -MAX_STEP, MAX_STEP)) {
        return false;
    }
    code->cursor = (cursor){loop->loop->parent, loop->loop};
    inst *start = ir_get(code, carried->variable);
    code->cursor = (cursor){0};
    const int64_t far = INT64_C(1) << 60;
    guard_require(
        loop, ir_not(code, ir_with(code, OP_OUTSIDE, ir_with(code, OP_ADD, start, far), 2 * far)));
    guard_require(loop, ir_with(code, OP_LESS, loop->loop->args[0], INT64_C(1) << 40));
    guard_drop(loop, check);
    facts_of(loop, check)->is_hoisted = true;
    return true;
}

const char *classify_all_carried(analysis *loop) {
    const char *depends = "an iteration needs a value from the one before";
    loop_plan *plan = loop->plan;
    for (size_t i = 0; i < plan->carried.count; i++) {
        if (!classify_carried(loop, &plan->carried.items[i])) {
            return plan->obstacle ? plan->obstacle : depends;
        }
    }
    for (size_t i = 0; i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        if (uses_carried(loop, each) && !hoist_count_check(loop, each)) {
            return depends;
        }
    }
    for (size_t i = 0; i < plan->carried.count; i++) {
        if (plan->carried.items[i].has_nan) {
            fall_back_if(loop, plan->carried.items[i].has_nan);
        }
    }
    return NULL;
}

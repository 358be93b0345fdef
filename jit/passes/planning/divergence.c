/* What one iteration of a loop runs, and where iterations that run side by side part ways. */
#include "jit/passes/planning/analysis.h"

enum { MAX_BODY = 4000 };

bool leaves_loop(const analysis *loop, const inst *last) {
    return last && ir_ends_block(last) &&
           (last->op == OP_CHECK || !ir_is_inside(last->target, loop->loop));
}

static void collect(analysis *loop, const block *body) {
    FOR_EACH_INST (each, body) {
        loop_facts *facts = facts_of(loop, each);
        if (facts->is_hoisted || loop->body.count > MAX_BODY) {
            continue;
        }
        ARENA_PUSH(loop->code->memory, loop->body, each);
        facts->falls_back = !loop->for_threads && each->op == OP_IF && !each->otherwise.first &&
                            ((each->flags & INST_RARE) || leaves_loop(loop, each->body.last));
        if (!facts->falls_back) {
            collect(loop, &each->body);
            collect(loop, &each->otherwise);
        }
    }
}

const char *collect_body(analysis *loop) {
    collect(loop, &loop->loop->body);
    return loop->body.count > MAX_BODY ? "its body is too large" : NULL;
}

static bool raise_flag(bool *flag, bool raised) {
    bool changes = raised && !*flag;
    *flag |= raised;
    return changes;
}

/* Once some lanes wait at the end of a construct, every jump past it has to go by masks too. */
static bool mark_leave(analysis *loop, const inst *leave) {
    bool is_masked = false, changed = false;
    for (inst *outer = leave->parent->owner;; outer = outer->parent->owner) {
        is_masked |= facts_of(loop, outer)->is_masked;
        if (outer == leave->target) {
            break;
        }
    }
    for (inst *outer = leave->parent->owner; is_masked; outer = outer->parent->owner) {
        loop_facts *facts = facts_of(loop, outer);
        changed |= raise_flag(&facts->is_masked, outer->op != OP_IF);
        if (outer == leave->target) {
            break;
        }
        changed |= raise_flag(&facts->is_escaped, true);
    }
    return changed;
}

static bool mark_once(analysis *loop, inst *each) {
    loop_facts *facts = facts_of(loop, each);
    inst *outer = each->parent->owner;
    facts->is_divergent = outer != loop->loop &&
                          (facts_of(loop, outer)->is_divergent || facts_of(loop, outer)->is_masked);
    const loop_facts *operand = each->count ? value_facts(loop, each->args[0]) : NULL;
    if (each->op == OP_LEAVE) {
        return !leaves_loop(loop, each) && mark_leave(loop, each);
    }
    if (operand && (each->op == OP_IF || each->op == OP_FOR)) {
        return raise_flag(&facts->is_masked, operand->varies && !facts->falls_back);
    }
    if (!operand || each->op != OP_SET || each->target->id < loop->loop->id) {
        return false;
    }
    loop_facts *variable = facts_of(loop, each->target);
    bool reads_more = (operand->reads & ~variable->reads) != 0;
    variable->reads |= operand->reads;
    return raise_flag(&variable->varies, operand->varies || facts->is_divergent) || reads_more;
}

void mark_divergence(analysis *loop) {
    for (bool changed = true; changed;) {
        changed = false;
        loop->epoch++;
        for (size_t i = 0; i < loop->body.count; i++) {
            changed |= mark_once(loop, loop->body.items[i]);
        }
    }
}

bool repeats_in_iteration(const analysis *loop, const inst *placed) {
    for (const inst *outer = placed->parent->owner; outer != loop->loop;
         outer = outer->parent->owner) {
        if (ir_is_loop(outer)) {
            return true;
        }
    }
    return false;
}

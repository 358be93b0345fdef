/* Finding the loads that read what the iteration before has stored; see jit/passes/loops/forward.c.
 */
#include "jit/passes/planning/analysis.h"

/* Lists the loads and stores, and tells whether nothing else can touch memory or stop an iteration.
 */
static bool list_accesses(analysis *loop, const block *body, inst_list *accesses) {
    FOR_EACH_INST (each, body) {
        if (each->op == OP_LOAD || each->op == OP_STORE) {
            ARENA_PUSH(loop->code->memory, *accesses, each);
        } else if (ir_is_check(each)) {
            /* What a check protects comes after it, and an element is read early only if it is
             * safe. */
            if (!plan_drops(loop->plan, each)) {
                ARENA_PUSH(loop->code->memory, *accesses, each);
            }
        } else if ((each->op >= OP_CALL && each->op != OP_IF) ||
                   !list_accesses(loop, &each->body, accesses) ||
                   !list_accesses(loop, &each->otherwise, accesses)) {
            return false;
        }
    }
    return true;
}

static bool reads_last_store(analysis *loop, const inst *load, const inst *store) {
    inst *from = load->args[0], *to = store->args[0];
    int64_t gap;
    if (load->type != store->args[1]->type || !is_affine(loop, from) || !is_affine(loop, to) ||
        facts_of(loop, from)->step != facts_of(loop, to)->step ||
        !ir_is_constant(facts_of(loop, to)->step) ||
        !constant_difference(affine_first(loop, to), affine_first(loop, from), &gap) ||
        gap != facts_of(loop, to)->step->integer) {
        return false;
    }
    /* Under a condition, the first iteration may not be meant to read the element before its own.
     */
    return load->parent->owner == loop->loop || (gap >= 0 && !(loop->loop->flags & INST_LIBRARY));
}

static bool is_only_writer(const inst_list *accesses, const inst *store) {
    for (size_t i = 0; i < accesses->count; i++) {
        const inst *other = accesses->items[i];
        if (other != store && other->op == OP_STORE &&
            ir_may_alias(ir_root(other->args[0]), ir_root(store->args[0]))) {
            return false;
        }
    }
    return true;
}

static void forward_to(analysis *loop, const inst_list *accesses, size_t position) {
    inst *store = accesses->items[position];
    for (size_t i = 0;
         i < position && (accesses->items[i]->op == OP_LOAD || accesses->items[i]->op == OP_STORE);
         i++) {
        inst *load = accesses->items[i];
        if (load->op != OP_LOAD || !reads_last_store(loop, load, store)) {
            continue;
        }
        loop_plan before = *loop->plan;
        unwrap_address(loop, load->args[0], false);
        unwrap_address(loop, store->args[0], false);
        if (ir_is(loop->plan->guard, 0)) {
            *loop->plan = before;
        } else {
            ARENA_PUSH(loop->code->memory, loop->plan->forwards, (forward){load, store});
        }
        return;
    }
}

void plan_forwards(analysis *loop) {
    enum { MAX_ACCESSES = 64 };
    inst_list accesses = {0};
    if (!list_accesses(loop, &loop->loop->body, &accesses) || accesses.count > MAX_ACCESSES) {
        return;
    }
    for (size_t i = 0; i < accesses.count; i++) {
        const inst *store = accesses.items[i];
        if (store->op == OP_STORE && store->parent->owner == loop->loop &&
            is_only_writer(&accesses, store)) {
            forward_to(loop, &accesses, i);
        }
    }
}

/* Deciding to run a loop on threads. The user's word that a `prange` is independent is taken,
 * except where the compiler can see otherwise or the arguments turn out to overlap. */
#include "jit/ir/site.h"
#include "jit/passes/analysis.h"
#include "jit/runtime/blocks.h"

static _Noreturn void refuse_loop(const analysis *loop, const char *reason) {
    jibe_error *error =
        jibe_error_new(JIBE_ERROR_TYPING,
                       "the iterations of this prange are not independent: %s; use range", reason);
    arena_throw(loop->code->memory, origin_trace(error, &loop->loop->site->origin));
}

/* `max(x, best)` lets a NaN in and out again, so its answer depends on the order. */
static bool keeps_extreme(const carry *carried) {
    const inst *next = carried->set->args[0];
    return next->op == OP_SELECT && next->args[0]->op == OP_LESS &&
           (next->args[0]->args[0] == next->args[1] || next->args[0]->args[0] == next->args[2]) &&
           (next->args[0]->args[1] == next->args[1] || next->args[0]->args[1] == next->args[2]);
}

static const char *check_carries(analysis *loop) {
    const char *obstacle = find_carries(loop);
    if (obstacle) {
        return obstacle;
    }
    mark_divergence(loop);
    loop_plan *plan = loop->plan;
    for (size_t i = 0; i < plan->carries.count; i++) {
        carry *carried = &plan->carries.items[i];
        bool is_known = classify_carry(loop, carried);
        uint32_t reads = value_facts(loop, carried->set->args[0])->reads;
        /* The halves of a complex product read each other, and are a reduction all the same. */
        if (!is_known && reads == 1U << i && !keeps_extreme(carried) &&
            carried->set->args[0]->op != OP_GET && !may_be_folded_reduction(loop, carried)) {
            refuse_loop(loop, "a variable takes a value from the iteration before, and is no sum, "
                              "product, minimum or maximum");
        }
        obstacle = is_known ? obstacle : "it carries a variable whose value depends on the order";
    }
    for (size_t i = 0; !obstacle && i < plan->carries.count; i++) {
        const carry *carried = &plan->carries.items[i];
        if (carried->kind == CARRY_LAST || i == POOL_MAX_PARTIALS ||
            (carried->kind == CARRY_BEST && carried->condition->op != OP_LESS)) {
            obstacle = "it keeps a value from the last iteration, or has too many reductions";
        }
    }
    for (size_t i = 0; i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        if (!uses_carried(loop, each)) {
            continue;
        }
        carry *checked = obstacle ? NULL : sum_checked_by(loop, each);
        if (checked) {
            checked->overflow_check = each;
        } else if (each->op == OP_STORE) {
            refuse_loop(loop, "it stores a value that earlier iterations have built up");
        } else {
            obstacle = "an iteration tests a variable that others update";
        }
    }
    return obstacle;
}

/* The one term of an address that changes with the counter, if it moves steadily and no other term
 * can make up for it. Each iteration then has elements of its own. */
static inst *own_term(analysis *loop, inst *address) {
    inst *found = NULL;
    const region *whole = ir_root(address)->region;
    for (; address->op == OP_OFFSET; address = address->args[0]) {
        inst *term = address->args[1];
        if (is_affine(loop, term) && term->facts->varies && !found) {
            found = term;
        } else if (!term->facts->is_invariant && (!whole || whole->rank < 2)) {
            return NULL;
        }
    }
    return found;
}

static bool is_same_but_for(analysis *loop, inst *first, inst *second, const inst *term,
                            inst **other) {
    for (; first != second; first = first->args[0], second = second->args[0]) {
        if (first->op != OP_OFFSET || second->op != OP_OFFSET) {
            return false;
        }
        if (first->args[1] == term) {
            *other = second->args[1];
        } else if (first->args[1] != second->args[1] || value_facts(loop, first->args[1])->varies) {
            return false;
        }
    }
    return *other != NULL;
}

static inst *unwrapped(inst *index) {
    return index->op == OP_WRAP ? index->args[0] : index;
}

/* Whether `access` always touches what `store` writes a few iterations away, as `a[i - 1]` does. */
static bool is_neighbour(analysis *loop, const inst *store, const inst *access, inst *term) {
    enum { NEAR = 8 };
    inst *other = NULL;
    if (store->facts->is_divergent || access->facts->is_divergent ||
        !is_same_but_for(loop, store->args[0], access->args[0], term, &other)) {
        return false;
    }
    for (int i = 0; i < 2 && term->op == OP_MULTIPLY && other->op == OP_MULTIPLY; i++) {
        if (term->args[i] == other->args[i]) {
            term = term->args[1 - i];
            other = other->args[1 - i];
            break;
        }
    }
    int64_t gap;
    const inst *step = value_facts(loop, term)->step;
    return step && ir_is_constant(step) && step->integer != 0 &&
           constant_difference(unwrapped(term), unwrapped(other), &gap) && gap != 0 &&
           gap >= -NEAR && gap <= NEAR && gap % step->integer == 0;
}

/* Whether the body also reaches the element of `access` with the other of a load and a store. */
static bool is_update(const analysis *loop, const inst *access) {
    for (size_t i = 0; i < loop->body.count; i++) {
        const inst *other = loop->body.items[i];
        if (other->op == (access->op == OP_LOAD ? OP_STORE : OP_LOAD) &&
            other->args[0] == access->args[0]) {
            return true;
        }
    }
    return false;
}

static bool is_shared_access(analysis *loop, inst *access) {
    if ((access->op != OP_LOAD && access->op != OP_STORE) || !(access->flags & INST_ELEMENT)) {
        return false;
    }
    inst *root = ir_root(access->args[0]);
    return !(root->flags & INST_FRESH) || value_facts(loop, root)->is_invariant;
}

static const char *check_store(analysis *loop, inst *store) {
    inst *root = ir_root(store->args[0]), *term = own_term(loop, store->args[0]);
    bool scatters = !term && is_update(loop, store);
    const char *obstacle = scatters ? "iterations may update the same element" : NULL;
    for (size_t i = 0; i < loop->body.count; i++) {
        inst *access = loop->body.items[i];
        if (access == store || !is_shared_access(loop, access)) {
            continue;
        }
        inst *other_root = ir_root(access->args[0]);
        if (other_root == root) {
            if (term && is_neighbour(loop, store, access, term)) {
                refuse_loop(loop, "one uses an element that its neighbour writes");
            }
            if (scatters && access->op == OP_LOAD && !value_facts(loop, store->args[0])->step &&
                !is_update(loop, access)) {
                refuse_loop(loop, "it reads an array that it also updates at scattered places");
            }
            obstacle = !term && access->op == OP_LOAD && !value_facts(loop, store->args[0])->step
                           ? "iterations may update the same element"
                           : obstacle;
        } else if (ir_may_alias(root, other_root)) {
            inst *apart = arrays_apart(loop, store, access);
            if (apart) {
                guard_require(loop, apart);
            } else {
                obstacle = "it cannot tell whether its arrays overlap";
            }
        }
    }
    return !value_facts(loop, store->args[0])->varies || (!term && store->stands_for)
               ? "every iteration writes the same element"
               : obstacle;
}

static inst *rebased(program *code, inst *address) {
    return address->op == OP_OFFSET
               ? ir_binary(code, OP_OFFSET, rebased(code, address->args[0]), address->args[1])
               : address->stands_for;
}

/* A store that may go through a temporary counts as one to its true target. */
static void see_through_temporaries(analysis *loop) {
    for (size_t i = 0; i < loop->body.count; i++) {
        inst *store = loop->body.items[i];
        if (store->op == OP_STORE && ir_root(store->args[0])->stands_for) {
            inst *args[] = {rebased(loop->code, store->args[0]), store->args[1]};
            inst *direct = loop->body.items[i] = ir_new(loop->code, OP_STORE, TYPE_VOID, 2, args);
            direct->flags = store->flags;
            direct->facts = store->facts;
            direct->stands_for = store;
        }
    }
}

static const char *check_independence(analysis *loop) {
    const char *obstacle = collect_body(loop);
    if (obstacle) {
        return obstacle;
    }
    obstacle = check_carries(loop);
    see_through_temporaries(loop);
    for (size_t i = 0; i < loop->body.count; i++) {
        inst *each = loop->body.items[i];
        if (each->op == OP_LEAVE && !ir_is_inside(each->target, loop->loop)) {
            obstacle = "it may stop early";
        }
        if (each->op == OP_STORE && is_shared_access(loop, each)) {
            const char *found = check_store(loop, each);
            obstacle = found ? found : obstacle;
        }
    }
    return obstacle;
}

loop_plan *plan_threads(program *code, const codegen_options *options, inst *counted) {
    analysis loop = analysis_begin(code, options, counted);
    loop.for_threads = true;
    loop_plan *plan = loop.plan;
    plan->obstacle = counted->flags & INST_PARALLEL ? check_independence(&loop) : NULL;
    if (options->observe || options->memory_limit) {
        plan->obstacle = "its calls are being observed, or its memory counted";
    }
    return plan;
}

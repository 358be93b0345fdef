/* For each `if` and loop: the locals that it assigns, and whether their merged values are read.
 * A dead local is not merged, so `x` may be an array in one branch and a number in the other. */
#include "jit/kernel/draft.h"
#include "jit/support/memory.h"

#include <string.h>

enum { WORD_BITS = 64 };

typedef uint64_t *local_set;

typedef struct analysis {
    jibe_builder *builder;
    arena *memory, *scratch;
    const kernel *analysed;
    size_t words;
    struct {
        local_set *items;
        size_t count;
    } sets; /* a stack, kept for reuse */
    size_t sets_in_use;
    local_set at_break, at_continue;
    local_set at_failure; /* what the handlers around may read; NULL outside a `try` */
} analysis;

static bool set_has(const uint64_t *set, int local) {
    return set[local / WORD_BITS] >> (local % WORD_BITS) & 1;
}

static void set_add(local_set set, int local) {
    set[local / WORD_BITS] |= UINT64_C(1) << (local % WORD_BITS);
}

static void set_remove(local_set set, int local) {
    set[local / WORD_BITS] &= ~(UINT64_C(1) << (local % WORD_BITS));
}

static void set_join(const analysis *flow, local_set set, const uint64_t *other) {
    for (size_t i = 0; i < flow->words; i++) {
        set[i] |= other[i];
    }
}

/* A NULL set is empty. */
static void set_assign(const analysis *flow, local_set set, const uint64_t *other) {
    memset(set, 0, flow->words * sizeof *set);
    if (other) {
        set_join(flow, set, other);
    }
}

static local_set push_copy(analysis *flow, const uint64_t *original) {
    if (flow->sets_in_use == flow->sets.count) {
        ARENA_PUSH(flow->scratch, flow->sets, ARENA_ARRAY(flow->scratch, uint64_t, flow->words));
    }
    local_set set = flow->sets.items[flow->sets_in_use++];
    set_assign(flow, set, original);
    return set;
}

/* Walks back through an expression. A `:=` that may be skipped leaves its variable live. */
static void flow_expr(local_set live, const expr *node, bool may_be_skipped) {
    if (!node) {
        return;
    }
    if (node->kind == EXPR_NAMED) {
        if (!may_be_skipped) {
            set_remove(live, node->left->local);
        }
        flow_expr(live, node->right, may_be_skipped);
        return;
    }
    if (node->local != NOT_LOCAL) {
        set_add(live, node->local);
    }
    for (size_t i = node->items.count; i-- > 0;) {
        flow_expr(live, node->items.items[i],
                  may_be_skipped || (node->kind == EXPR_COMPARE && i > 1));
    }
    flow_expr(live, node->right, may_be_skipped || expr_is_choice(node));
    flow_expr(live, node->left, may_be_skipped || node->kind == EXPR_CONDITIONAL);
    flow_expr(live, node->condition, may_be_skipped);
}

/* Targets are assigned left to right, so the walk back takes them right to left. */
static void flow_targets(local_set live, const expr *const *targets, size_t count) {
    for (size_t i = count; i-- > 0;) {
        const expr *target = targets[i]->kind == EXPR_STARRED ? targets[i]->left : targets[i];
        if (target->kind == EXPR_NAME) {
            set_remove(live, target->local);
        } else if (target->kind == EXPR_TUPLE || target->kind == EXPR_LIST) {
            flow_targets(live, target->items.items, target->items.count);
        } else {
            flow_expr(live, target, false);
        }
    }
}

typedef struct listing {
    const analysis *flow;
    assigned_list *assigned;
    local_set listed;
    const uint64_t *at_head, *after;
} listing;

static void list_local(void *context, const expr *name) {
    listing *list = context;
    if (!set_has(list->listed, name->local)) {
        set_add(list->listed, name->local);
        /* Another function may read a captured variable at any call. */
        bool is_captured = list->flow->analysed->sharing.items[name->local].is_captured;
        bool at_head = list->at_head && (is_captured || set_has(list->at_head, name->local));
        ARENA_PUSH(list->flow->memory, *list->assigned,
                   (assigned_local){name->local, at_head,
                                    is_captured || set_has(list->after, name->local)});
    }
}

static void list_assigned(analysis *flow, stmt *statement, const uint64_t *at_head,
                          const uint64_t *after) {
    listing list = {flow, &statement->assigned, push_copy(flow, NULL), at_head, after};
    draft_visit_assigned(statement, list_local, &list);
}

static void list_at_yield(analysis *flow, stmt *statement, const uint64_t *after) {
    const kernel *generator = flow->analysed;
    listing list = {flow, &statement->assigned, push_copy(flow, NULL), NULL, after};
    draft_use_nodes(flow->builder, generator->whole.assigned.count);
    for (size_t i = 0; i < generator->whole.assigned.count; i++) {
        list_local(&list, &(expr){.local = generator->whole.assigned.items[i].local});
    }
}

/* Each flow function turns the locals that are live after its subject into those live before it.
 * The lists are written only in a `final` walk, which is given what is truly live. */
static void flow_block(analysis *flow, stmt_list block, local_set live, bool final);

static void flow_if(analysis *flow, stmt *branch, local_set live, bool final) {
    if (final) {
        list_assigned(flow, branch, NULL, live);
    }
    local_set otherwise = push_copy(flow, live);
    flow_block(flow, branch->body, live, final);
    flow_block(flow, branch->otherwise, otherwise, final);
    set_join(flow, live, otherwise);
}

/* Going round again reads nothing that the first trip from the head could not, so one walk of the
 * body settles what is live at the head, and no fixed point is needed. */
static void flow_loop(analysis *flow, stmt *loop, local_set live, bool final) {
    local_set after = push_copy(flow, live);
    flow_block(flow, loop->otherwise, live, final);
    const expr *test = loop->kind == STMT_WHILE ? loop->value : NULL;
    flow_expr(live, test, false);

    local_set outer_break = flow->at_break;
    local_set outer_continue = flow->at_continue;
    flow->at_break = after;
    flow->at_continue = live;
    local_set body = push_copy(flow, live);
    flow_block(flow, loop->body, body, false);
    flow_targets(body, loop->targets.items, loop->targets.count);
    flow_expr(body, test, false);
    set_join(flow, live, body);
    if (final) {
        list_assigned(flow, loop, live, after);
        set_assign(flow, body, live);
        flow_block(flow, loop->body, body, true);
    }
    flow->at_break = outer_break;
    flow->at_continue = outer_continue;
}

static void note_handled(const analysis *flow, stmt *statement, const uint64_t *handled) {
    for (size_t i = 0; i < statement->assigned.count; i++) {
        assigned_local *each = &statement->assigned.items[i];
        each->live_at_head =
            flow->analysed->sharing.items[each->local].is_captured || set_has(handled, each->local);
    }
}

static void flow_try(analysis *flow, stmt *statement, local_set live, bool final) {
    if (final) {
        list_assigned(flow, statement, NULL, live);
    }
    local_set outer = flow->at_failure, handled = push_copy(flow, outer);
    local_set clause = push_copy(flow, NULL);
    for (size_t i = try_clause_count(statement); i-- > 0;) {
        set_assign(flow, clause, live);
        const stmt *written = statement->otherwise.items[i];
        flow_block(flow, written->body, clause, final);
        flow_targets(clause, written->targets.items, written->targets.count);
        set_join(flow, handled, clause);
    }
    flow_block(flow, try_else(statement), live, final);
    if (final) {
        note_handled(flow, statement, handled);
    }
    flow->at_failure = handled;
    set_join(flow, live, handled);
    flow_block(flow, statement->body, live, final);
    flow->at_failure = outer;
}

/* The last block may run after any statement of the body, and be followed by any way out. */
static void flow_finally(analysis *flow, stmt *statement, local_set live, bool final) {
    if (final) {
        list_assigned(flow, statement, NULL, live);
    }
    local_set outer = flow->at_failure, ways_out[] = {outer, flow->at_break, flow->at_continue};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++) {
        if (ways_out[i]) {
            set_join(flow, live, ways_out[i]);
        }
    }
    flow_block(flow, statement->otherwise, live, final);
    flow->at_failure = push_copy(flow, live);
    if (final) {
        note_handled(flow, statement, live);
    }
    flow_block(flow, statement->body, live, final);
    flow->at_failure = outer;
}

static void flow_block(analysis *flow, stmt_list block, local_set live, bool final) {
    size_t sets_in_use = flow->sets_in_use;
    for (size_t i = block.count; i-- > 0;) {
        stmt *statement = block.items[i];
        switch (statement->kind) {
        case STMT_ASSIGN:
            flow_targets(live, statement->targets.items, statement->targets.count);
            break;
        case STMT_IF: flow_if(flow, statement, live, final); break;
        case STMT_WHILE:
        case STMT_FOR: flow_loop(flow, statement, live, final); break;
        case STMT_BREAK: set_assign(flow, live, flow->at_break); break;
        case STMT_CONTINUE: set_assign(flow, live, flow->at_continue); break;
        case STMT_TRY: flow_try(flow, statement, live, final); break;
        case STMT_FINALLY: flow_finally(flow, statement, live, final); break;
        case STMT_YIELD:
            if (final) {
                list_at_yield(flow, statement, live);
            }
            break;
        case STMT_RETURN:
        case STMT_RERAISE:
        case STMT_RAISE: set_assign(flow, live, NULL); break;
        case STMT_EXPRESSION:
        case STMT_AUGMENT:
        case STMT_EXCEPT:
        case STMT_DELETE:
        case STMT_ASSERT: break;
        }
        flow_expr(live, statement->message, true);
        flow_expr(live, statement->value, false);
        if (statement->kind == STMT_AUGMENT || statement->kind == STMT_DELETE) {
            flow_expr(live, statement->targets.items[0], false);
        }
        if (flow->at_failure) {
            set_join(flow, live, flow->at_failure);
        }
        flow->sets_in_use = sets_in_use;
    }
}

void draft_find_liveness(jibe_builder *builder, arena *scratch, kernel *analysed) {
    analysis flow = {builder, builder->memory, scratch, analysed,
                     .words = (analysed->locals.count / WORD_BITS) + 1};
    if (analysed->yield_count) {
        local_set all = push_copy(&flow, NULL);
        memset(all, UINT8_MAX, flow.words * sizeof *all);
        analysed->whole = (stmt){.body = analysed->body, .first_yield = 1};
        list_assigned(&flow, &analysed->whole, all, all);
    }
    flow_block(&flow, analysed->body, push_copy(&flow, NULL), true);
}

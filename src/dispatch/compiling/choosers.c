#include "src/dispatch/compiling/choosers.h"

#include "src/core/check.h"
#include "src/dispatch/compiling/answers.h"
#include "src/registry/overload.h"
#include "src/registry/target.h"

/* What a chooser picks may have choosers too. */
enum { LONGEST_CHAIN = 16 };

typedef struct inquiry {
    session *asking;
    arena *memory;
    call_query *call;
    callee *found;
    struct {
        overload **items; /* in the order of asking */
        size_t count;
    } choosers;
} inquiry;

static int distance_of(const overload *tested, const jibe_target *target) {
    return tested->chooser.function ? target_distance(target, tested->target) : UNRELATED;
}

bool choosers_exist(const jibe_op *op, const jibe_target *target) {
    const overload *each = op->overloads;
    while (each && distance_of(each, target) == UNRELATED) {
        each = each->next;
    }
    return each != NULL;
}

static void gather(void *context) {
    inquiry *work = context;
    const jibe_target *target = work->asking->target;
    jibe_op *op = work->call->op;
    work->choosers.count = 0;
    if (!choosers_exist(op, target) || (work->call->prefers_standard && op->standard)) {
        return;
    }
    THROW_IF(work->memory, code_use_op(work->asking->record, op));
    op_reveal(op);
    for (overload *each = op->overloads; each; each = each->next) {
        int distance = distance_of(each, target);
        if (distance == UNRELATED) {
            continue;
        }
        THROW_IF(work->memory, code_hold(work->asking->record, &each->registration.shared));
        ARENA_PUSH(work->memory, work->choosers, each);
        overload **sorted = work->choosers.items;
        size_t at = work->choosers.count - 1;
        for (; at > 0 && distance_of(sorted[at - 1], target) >= distance; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = each;
    }
}

static void ask_for_constants(const inquiry *work, const jibe_chooser *asker, uint64_t needed) {
    const call_query *call = work->call;
    for (size_t i = 0; i < call->count && i < 64; i++) {
        bool is_missing = (needed >> i & 1) && call->constants[i].kind == JIBE_NONE;
        work->found->needed_constants |= (uint64_t)is_missing << i;
    }
    if (!work->found->needed_constants) {
        arena_throw(work->memory,
                    jibe_error_new(JIBE_ERROR_TYPING,
                                   "the chooser %s asks for constants that it has already",
                                   asker->label));
    }
    work->found->wants_constants = true;
}

/* Tells whether one of them picked an operator. */
static bool ask_each(const inquiry *work) {
    call_query *call = work->call;
    const char **types = ARENA_ARRAY(work->memory, const char *, call->count + 1);
    for (size_t i = 0; i < call->count; i++) {
        types[i] = type_spelling(work->memory, call->args[i]);
    }
    const jibe_typed_call shown = {call->op, call->count, types, call->keywords, call->constants};
    for (size_t i = 0; i < work->choosers.count; i++) {
        const jibe_chooser *each = &work->choosers.items[i]->chooser;
        jibe_choice choice = {0};
        THROW_IF(work->memory, each->function(each->context, &shown, &choice));
        if (choice.needs_constants) {
            ask_for_constants(work, each, choice.needs_constants);
            return false;
        }
        if (choice.op) {
            THROW_IF(work->memory,
                     answers_use_ops_in(work->asking,
                                        &(jibe_value){.kind = JIBE_OP, .as.op = choice.op}));
            work->found->reason = arena_format(work->memory, "chosen by %s", each->label);
            call->op = choice.op;
            call->only_if_overloaded = call->prefers_standard = false;
            THROW_IF(work->memory,
                     op_is_of_library(call->op) ? NULL : answers_retarget(work->asking, &call->op));
            return true;
        }
    }
    return false;
}

static void follow_chain(void *context) {
    inquiry *work = context;
    for (int length = 0; length < LONGEST_CHAIN; length++) {
        THROW_IF(work->memory, registry_try(work->memory, gather, work));
        work->found->wants_constants = work->choosers.count && !work->call->constants;
        if (!work->choosers.count || work->found->wants_constants || !ask_each(work)) {
            return;
        }
    }
    arena_throw(work->memory,
                jibe_error_new(JIBE_ERROR_TYPING, "choosers keep passing on a call of '%s'",
                               work->call->op->name));
}

jibe_error *choosers_ask(session *asking, arena *memory, call_query *call, callee *found) {
    return arena_try(memory, follow_chain, &(inquiry){asking, memory, call, found, {0}});
}

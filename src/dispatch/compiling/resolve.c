#include "src/dispatch/compiling/resolve.h"

#include "jit/runtime/values/kind.h"
#include "src/core/check.h"
#include "src/modules/standard.h"
#include "src/registry/callback.h"
#include "src/registry/target.h"

#include <string.h>
#include <utlist.h>

/* Compared before the target is. */
typedef enum tier { TIER_USER, TIER_STANDARD, TIER_CONVERTING, TIER_AVOIDED } tier;

typedef struct candidate {
    overload *overload;
    const char *rejection; /* NULL if it accepts the call */
    tier tier;
    int distance;
    pattern *patterns; /* for each argument */
} candidate;

typedef struct candidate_list {
    candidate *items;
    size_t count;
} candidate_list;

void resolve_print_arguments(text *out, const call_query *call) {
    text_puts(out, "");
    for (size_t i = 0; i < call->count; i++) {
        text_puts(out, i ? ", " : "");
        if (call->keywords && call->keywords[i]) {
            text_printf(out, "%s=", call->keywords[i]);
        }
        type_print(out, call->args[i]);
    }
}

/* Whether a native may take a scalar that is not its parameter's type: one of an earlier sort, or a
 * narrower one of the same, or Python's. */
static bool converts(const type *given, const type *wanted) {
    if (!kind_is_scalar(given->kind) || !kind_is_scalar(wanted->kind)) {
        return false;
    }
    jibe_kind from = kind_weak(given->kind), to = kind_weak(wanted->kind);
    if (from != to || kind_is_weak(given->kind)) {
        return from <= to;
    }
    jibe_kind stored = kind_strong(wanted->kind);
    bool loses_sign = kind_letter(given->kind) == 'i' && kind_letter(stored) == 'u';
    return !loses_sign && dtype_bytes(given->kind) < dtype_bytes(stored);
}

/* These two fill in the patterns, or return why the arguments do not bind. */
static const char *bind_native(arena *memory, const call_query *call, candidate *tried) {
    const type_list *parameters = &tried->overload->native.parameters;
    if (parameters->count != call->count) {
        return arena_format(memory, "it takes %zu argument%s", parameters->count,
                            parameters->count == 1 ? "" : "s");
    }
    for (size_t i = 0; i < call->count; i++) {
        if (call->keywords && call->keywords[i]) {
            return "it takes no keywords";
        }
        tried->patterns[i] = pattern_of_type(parameters->items[i]);
    }
    return NULL;
}

static bool gives_way(const overload *asked) {
    const jibe_op *op = asked->op;
    return overload_only_declares(asked) &&
           (op->overloads->next || callback_find(op, CALLBACK_HOST_FUNCTION, NULL));
}

static const char *bind_kernel(arena *memory, const call_query *call, candidate *tried) {
    const overload *bound = tried->overload;
    if (gives_way(bound)) {
        return "it only declares the operator";
    }
    size_t *parameter_of = ARENA_ARRAY(memory, size_t, call->count + 1);
    size_t count = call->count - kernel_is_given_out(bound->kernel, call->count, call->keywords);
    const char *misfit = kernel_bind(memory, bound->kernel, count, call->keywords, parameter_of);
    for (size_t i = 0; !misfit && !bound->is_definition && i < count; i++) {
        tried->patterns[i] = bound->kernel->parameters.items[parameter_of[i]].accepts;
    }
    return misfit;
}

/* Whether the standard definition applies the operator itself to each element of an array. */
static bool maps_over_elements(const jibe_op *op) {
    const overload *each = op->overloads;
    while (each && !overload_is_standard(each)) {
        each = each->next;
    }
    return each && each->kernel && each->kernel->options.vectorize;
}

static const char *match_types(arena *memory, const call_query *call, candidate *tried) {
    for (size_t i = 0; i < call->count; i++) {
        const pattern *wanted = &tried->patterns[i];
        if (tried->tier == TIER_USER && wanted->kind == PATTERN_ANY &&
            call->args[i]->kind == JIBE_ARRAY && maps_over_elements(call->op)) {
            return "it is applied to each element, as it does not ask for an array";
        }
        if (pattern_reads_string(wanted, call->args[i])) {
            arena_throw(memory, jibe_error_new(JIBE_ERROR_TYPING,
                                               "an overload of '%s' asks for a certain string, so "
                                               "argument %zu must be a constant",
                                               call->op->name, i + 1));
        }
        if (pattern_accepts(wanted, call->args[i])) {
            continue;
        }
        if (!tried->overload->kernel && !call->only_if_overloaded &&
            converts(call->args[i], wanted->type)) {
            tried->tier = TIER_CONVERTING;
            continue;
        }
        text why = {0};
        text_printf(&why, "argument %zu is ", i + 1);
        type_print(&why, call->args[i]);
        text_puts(&why, ", not ");
        pattern_print(&why, wanted);
        return arena_take_text(memory, &why);
    }
    return NULL;
}

static candidate try_overload(arena *memory, const call_query *call, const jibe_target *target,
                              overload *tried) {
    candidate result = {
        .overload = tried,
        .tier = overload_is_standard(tried) ? TIER_STANDARD : TIER_USER,
        .distance = target_distance(target, tried->target),
        .patterns = ARENA_ARRAY(memory, pattern, call->count + 1),
    };
    if (result.distance == UNRELATED) {
        result.rejection =
            arena_format(memory, "%s does not descend from %s", target->info.name, tried->target);
        return result;
    }
    result.rejection = tried->chooser.function
                           ? "it declined"
                           : (tried->kernel ? bind_kernel : bind_native)(memory, call, &result);
    if (!result.rejection) {
        result.rejection = match_types(memory, call, &result);
    }
    return result;
}

static bool is_within(const candidate *narrow, const candidate *wide, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!pattern_within(&narrow->patterns[i], &wide->patterns[i])) {
            return false;
        }
    }
    return true;
}

/* Says why `winner` is ahead of `loser`, or gives NULL if it is not. */
static const char *advantage(const candidate *winner, const candidate *loser, size_t count) {
    if (winner->tier != loser->tier) {
        return winner->tier > loser->tier       ? NULL
               : loser->tier == TIER_STANDARD   ? "the standard definition comes last"
               : loser->tier == TIER_CONVERTING ? "it needs no conversion"
                                                : "a native cannot run on shapes alone";
    }
    if (winner->distance != loser->distance) {
        return winner->distance < loser->distance ? "its target is nearer" : NULL;
    }
    return is_within(winner, loser, count) && !is_within(loser, winner, count)
               ? "its signature is more specific"
               : NULL;
}

static void print_candidate(text *out, const candidate *printed) {
    overload_print(out, printed->overload);
    text_printf(out, " for %s", printed->overload->target);
}

static void print_call(text *out, const call_query *call, const jibe_target *target) {
    text_printf(out, "%s(", call->op->name);
    resolve_print_arguments(out, call);
    text_printf(out, ") on target %s", target->info.name);
}

_Noreturn static void fail(arena *memory, jibe_error_kind kind, text *message) {
    arena_throw(memory, jibe_error_new(kind, "%s", arena_take_text(memory, message)));
}

_Noreturn static void fail_unmatched(arena *memory, const call_query *call,
                                     const jibe_target *target, candidate_list candidates) {
    text message = {0};
    if (!candidates.count) {
        text_printf(&message, "operator '%s' has no implementation", call->op->name);
        if (callback_find(call->op, CALLBACK_HOST_FUNCTION, NULL)) {
            text_printf(&message, " on target %s", target->info.name);
        }
        fail(memory, JIBE_ERROR_NOT_IMPLEMENTED, &message);
    }
    text_puts(&message, "no overload matches ");
    print_call(&message, call, target);
    for (size_t i = 0; i < candidates.count; i++) {
        text_puts(&message, "\n  ");
        print_candidate(&message, &candidates.items[i]);
        text_printf(&message, ": %s", candidates.items[i].rejection);
    }
    fail(memory, JIBE_ERROR_TYPING, &message);
}

/* Checks that `best` is ahead of every other candidate, and says so. */
static const char *justify(arena *memory, const call_query *call, const jibe_target *target,
                           candidate_list candidates, const candidate *best) {
    text reason = {0};
    print_candidate(&reason, best);
    for (const candidate *other = candidates.items; other < candidates.items + candidates.count;
         other++) {
        if (other == best || other->rejection) {
            continue;
        }
        const char *why = advantage(best, other, call->count);
        if (!why) {
            text_free(&reason);
            text message = {0};
            text_puts(&message, "two overloads tie for ");
            print_call(&message, call, target);
            text_puts(&message, "\n  ");
            print_candidate(&message, best);
            text_puts(&message, "\n  ");
            print_candidate(&message, other);
            fail(memory, JIBE_ERROR_TYPING, &message);
        }
        text_puts(&reason, "; ahead of ");
        print_candidate(&reason, other);
        text_printf(&reason, " because %s", why);
    }
    return arena_take_text(memory, &reason);
}

resolution resolve_call(arena *memory, const call_query *call, const jibe_target *target,
                        bool avoid_natives) {
    jibe_op *op = call->op;
    const callback *host_function = callback_find_host_function(op, target);
    if (host_function) {
        arena_throw(memory,
                    jibe_error_new(JIBE_ERROR_TYPING,
                                   "'%s' is the host function %s on target %s, and compiled "
                                   "code cannot call one; register a native overload instead",
                                   op->name, host_function->given.label, target->info.name));
    }
    if (!call->only_if_overloaded) {
        THROW_IF(memory, standard_load(op));
    }

    candidate_list candidates = {0};
    overload *each;
    DL_FOREACH(op->overloads, each) {
        if (overload_is_standard(each) ? !call->only_if_overloaded
                                       : !(call->prefers_standard && op->standard)) {
            ARENA_PUSH(memory, candidates, try_overload(memory, call, target, each));
        }
    }
    const candidate *best = NULL;
    for (candidate *tried = candidates.items;
         candidates.count && tried < candidates.items + candidates.count; tried++) {
        if (avoid_natives && !tried->overload->kernel) {
            tried->tier = TIER_AVOIDED;
        }
        if (!tried->rejection && (!best || advantage(tried, best, call->count))) {
            best = tried;
        }
    }
    if (call->only_if_overloaded && (!best || best->tier == TIER_AVOIDED)) {
        return (resolution){0};
    }
    if (best) {
        return (resolution){best->overload, justify(memory, call, target, candidates, best)};
    }
    /* A plain kernel that is called wrongly gets Python's own words for it, from the compiler. */
    overload *only = candidates.count == 1 ? candidates.items[0].overload : NULL;
    if (only && only->is_definition && !gives_way(only)) {
        return (resolution){only, NULL};
    }
    fail_unmatched(memory, call, target, candidates);
}

bool resolve_reads_strings(const jibe_op *op) {
    bool found = false;
    for (const overload *each = op->overloads; each; each = each->next) {
        const kernel *body = each->kernel;
        size_t count = body ? body->parameters.count : each->native.parameters.count;
        for (size_t i = 0; !each->is_definition && i < count; i++) {
            const type *wanted =
                body ? body->parameters.items[i].accepts.type : each->native.parameters.items[i];
            found |= wanted && type_holds_kind(wanted, JIBE_STRING);
        }
    }
    return found;
}

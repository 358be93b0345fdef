/* The warm path: positional arguments that have a short key, no mode, and code that is ready. It
 * takes no lock, allocates nothing and writes only the thread's own memory.
 *
 * It need not look for anything that comes before a kernel. A wrapped array has no short key, a
 * fake array has one of its own, and registering a host function empties the operator's table. */
#include "src/core/check.h"
#include "src/dispatch/intercept.h"
#include "src/dispatch/run.h"
#include "src/retarget/retarget.h"
#include "src/retarget/scope.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

__attribute__((always_inline)) static inline jibe_error *
call_by_key(const jibe_context *context, jibe_op *op, const jibe_value *args, size_t count,
            short_key key, jibe_value *result) {
    uint64_t outer;
    if (UNLIKELY(!critical_section_try_enter(&outer))) {
        return intercept_call(context, op, args, count, NULL, result);
    }
    const jibe_retarget *retarget = context->retarget;
    table_entry *entry =
        table_find_short(op, key, retarget ? (route)retarget : (route)scope_peek_default());
    if (UNLIKELY(!entry || (retarget && !counter_is_prepared(retarget->hits)))) {
        critical_section_leave(outer);
        return intercept_call(context, op, args, count, NULL, result);
    }
    if (retarget) {
        counter_increment(retarget->hits);
    }
    shared *earlier = critical_section_narrow(&entry->shared, outer);
    run_state state = {0};
    jibe_error *error =
        UNLIKELY(context->blocking) && !run_is_brief(entry->brief_extent, args, count)
            ? run_blocking(context, entry->run, &state, args, result)
            : entry->run(&state, args, result);
    critical_section_leave_narrowed(earlier, outer);
    return error;
}

/* Apart, so that calls with only scalars and arrays do not pay for it. */
__attribute__((noinline)) static jibe_error *call_compound(const jibe_context *context, jibe_op *op,
                                                           const jibe_value *args, size_t count,
                                                           jibe_value *result) {
    short_key key;
    return short_key_of(args, count, &key) ? call_by_key(context, op, args, count, key, result)
                                           : intercept_call(context, op, args, count, NULL, result);
}

__attribute__((always_inline)) static inline jibe_error *
call_positional(const jibe_context *context, jibe_op *op, const jibe_value *args, size_t count,
                jibe_value *result) {
    if (UNLIKELY(context->mode)) {
        return intercept_mode(context, op, args, count, NULL, result);
    }
    if (UNLIKELY(!op || !result || (!args && count) || context->observer || context->shapes_only)) {
        return intercept_call(context, op, args, count, NULL, result);
    }
    short_key key;
    if (UNLIKELY(!short_key_of_simple(args, count, &key))) {
        return call_compound(context, op, args, count, result);
    }
    return call_by_key(context, op, args, count, key, result);
}

jibe_error *jibe_call(jibe_op *op, const jibe_value *args, size_t count, jibe_value *result) {
    return call_positional(&this_thread.context, op, args, count, result);
}

jibe_error *jibe_call_in(const jibe_context *context, jibe_op *op, const jibe_value *args,
                         size_t count, const char *const *keywords, jibe_value *result) {
    context = context_or_thread(context);
    if (UNLIKELY(keywords)) {
        return (context->mode ? intercept_mode : intercept_call)(context, op, args, count, keywords,
                                                                 result);
    }
    return call_positional(context, op, args, count, result);
}

jibe_error *jibe_forward(const jibe_invocation *call, jibe_value *result) {
    REQUIRE(call);
    return jibe_call_in(NULL, call->op, call->args, call->count, call->keywords, result);
}

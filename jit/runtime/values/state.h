/* The one run-time argument of compiled code. */
#ifndef JIT_RUNTIME_VALUES_STATE_H
#define JIT_RUNTIME_VALUES_STATE_H

#include <jibe/cancel.h>
#include <jibe/value.h>

/* Hears of nested calls from code compiled with `observe`. After an error, the calls in progress
 * are never left, so the observer's owner unwinds them. */
typedef struct run_observer {
    jibe_error *(*enter)(struct run_observer *observer, jibe_op *op, const jibe_value *args,
                         size_t count, const jibe_frame *where);
    void (*leave)(struct run_observer *observer);
} run_observer;

/* Zeroed at first, and used by one thread at a time. Nested calls may share it. */
typedef struct run_state {
    run_observer *observer;
    int64_t charged_bytes; /* held by buffers that running kernels allocated */
    jibe_cancel *cancel;   /* set by the entry, if other functions need it */
} run_state;

/* Bit i is set when a type depended on the value of argument i, so that the code is right for that
 * value alone. */
typedef struct pin_set {
    uint64_t whole;   /* an integer, a Boolean, a string or a tuple of them */
    uint64_t strings; /* only the strings in it count */
} pin_set;

static inline bool pins_anything(pin_set pins) {
    return pins.whole || pins.strings;
}

#define NEVER_BRIEF INT64_C(-1)
#define ALWAYS_BRIEF INT64_MAX

/* run_is_brief for the items, out of line so that the usual case can be inlined. */
bool tuple_is_brief(int64_t brief_extent, const jibe_value *tuple);

/* Whether a run surely ends within microseconds, which its code promises if no axis of an argument
 * is longer than `brief_extent`. */
static inline bool run_is_brief(int64_t brief_extent, const jibe_value *args, size_t count) {
    bool brief = brief_extent != NEVER_BRIEF;
    for (size_t i = 0; i < count && brief && brief_extent != ALWAYS_BRIEF; i++) {
        brief = args[i].kind != JIBE_TUPLE || tuple_is_brief(brief_extent, &args[i]);
        for (int axis = 0; args[i].kind == JIBE_ARRAY && axis < args[i].as.array->rank; axis++) {
            brief &= args[i].as.array->shape[axis] <= brief_extent;
        }
    }
    return brief;
}

#endif

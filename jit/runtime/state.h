/* The one run-time argument of compiled code. */
#ifndef JIT_RUNTIME_STATE_H
#define JIT_RUNTIME_STATE_H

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
} run_state;

#endif

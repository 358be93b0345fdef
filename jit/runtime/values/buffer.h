/* The counted memory behind arrays. */
#ifndef JIT_RUNTIME_VALUES_BUFFER_H
#define JIT_RUNTIME_VALUES_BUFFER_H

#include <jibe/array.h>

#include <stdatomic.h>
#include <stdbool.h>

struct jibe_buffer {
    atomic_intptr_t references;
    char *data;                     /* aligned to a cache line, when Jibe allocated it */
    int64_t capacity;               /* bytes at `data`; 0 for adopted memory */
    int64_t charged;                /* bytes counted against the running call's memory limit */
    void (*release)(void *context); /* for adopted memory */
    void *context;
};

/* Returns a buffer with one reference, or NULL. */
jibe_buffer *buffer_new(int64_t bytes, bool zeroed);

/* Returns a buffer with one reference that calls `release` at its end, or NULL. */
jibe_buffer *buffer_adopt(void (*release)(void *context), void *context);

/* Both ignore NULL. */
void buffer_retain(jibe_buffer *buffer);
void buffer_release(jibe_buffer *buffer);

static inline bool buffer_is_unshared(const jibe_buffer *buffer) {
    return buffer && atomic_load_explicit(&buffer->references, memory_order_acquire) == 1;
}

#endif

/* What the shipped modes share. */
#ifndef SRC_MODES_SHIPPED_H
#define SRC_MODES_SHIPPED_H

#include <jibe/mode.h>

/* The first member of each one's struct, which is also the mode's state. */
typedef struct shipped_mode {
    jibe_mode mode;
    void (*clear)(struct shipped_mode *cleared); /* frees what the struct points to; may be NULL */
} shipped_mode;

/* Makes a zeroed struct of `size` bytes that starts with a copy of `model`. */
jibe_error *shipped_mode_new(const jibe_mode *model, size_t size, jibe_mode **mode);

/* A handler that treats the host's call like a nested one that has no location. */
jibe_error *shipped_mode_observe(void *state, const jibe_invocation *call, jibe_value *result);

#endif

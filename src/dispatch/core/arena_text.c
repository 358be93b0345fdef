#include "src/dispatch/core/arena_text.h"

#include "src/dispatch/core/check.h"

typedef struct move {
    arena *memory;
    const text *from;
    const char *to;
} move;

static void copy(void *context) {
    move *work = context;
    work->to = arena_copy_text(work->memory, work->from->length ? work->from->bytes : "",
                               work->from->length);
}

const char *arena_take_text(arena *memory, text *taken) {
    move work = {memory, taken, NULL};
    jibe_error *error = taken->failed ? error_out_of_memory() : arena_try(memory, copy, &work);
    text_free(taken);
    THROW_IF(memory, error);
    return work.to;
}

#include "jit/support/arena.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Chunks start small because many arenas are long-lived and hold only a few types. */
enum { FIRST_CHUNK_BYTES = 256, LARGEST_CHUNK_BYTES = 64 * 1024, FIRST_LIST_CAPACITY = 4 };

/* AddressSanitizer sees an overrun only at the end of a block, so it gets one for each object. */
#ifdef __SANITIZE_ADDRESS__
static const bool chunk_per_object = true;
#else
static const bool chunk_per_object = false;
#endif

typedef struct arena_chunk {
    struct arena_chunk *previous;
    size_t capacity;
    alignas(max_align_t) char bytes[];
} arena_chunk;

typedef struct arena_escape {
    jmp_buf jump;
    jibe_error *volatile error;
} arena_escape;

typedef struct arena_holding {
    struct arena_holding *previous;
    void (*release)(void *held);
    void *held;
} arena_holding;

void arena_free(arena *memory) {
    for (; memory->holdings; memory->holdings = memory->holdings->previous) {
        if (memory->holdings->held) {
            memory->holdings->release(memory->holdings->held);
        }
    }
    while (memory->chunks) {
        arena_chunk *chunk = memory->chunks;
        memory->chunks = chunk->previous;
        memory_free(chunk);
    }
    memory->next = memory->end = NULL;
    memory->bytes = 0;
}

jibe_error *arena_try(arena *memory, void (*work)(void *context), void *context) {
    arena_escape *outer = memory->escape;
    arena_escape escape;
    escape.error = NULL;
    memory->escape = &escape;
    if (setjmp(escape.jump) == 0) {
        work(context);
    }
    memory->escape = outer;
    return escape.error;
}

void arena_throw(arena *memory, jibe_error *error) {
    memory->escape->error = error;
    longjmp(memory->escape->jump, 1);
}

static char *add_chunk(arena *memory, size_t capacity) {
    arena_chunk *chunk = memory_allocate(sizeof *chunk + capacity);
    if (!chunk) {
        arena_throw(memory, error_out_of_memory());
    }
    chunk->previous = memory->chunks;
    chunk->capacity = capacity;
    memory->chunks = chunk;
    memory->bytes += capacity;
    return chunk->bytes;
}

static char *take(arena *memory, size_t bytes) {
    if (chunk_per_object || bytes > LARGEST_CHUNK_BYTES / 4) {
        return add_chunk(memory, bytes);
    }
    size_t rounded = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!memory->next || rounded > (size_t)(memory->end - memory->next)) {
        size_t capacity = memory->chunks ? 2 * memory->chunks->capacity : FIRST_CHUNK_BYTES;
        capacity = capacity > LARGEST_CHUNK_BYTES ? LARGEST_CHUNK_BYTES : capacity;
        capacity = capacity < rounded ? rounded : capacity;
        memory->next = add_chunk(memory, capacity);
        memory->end = memory->next + capacity;
    }
    char *taken = memory->next;
    memory->next += rounded;
    return taken;
}

void *arena_allocate(arena *memory, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2) {
        arena_throw(memory, error_out_of_memory());
    }
    return memset(take(memory, bytes), 0, bytes);
}

char *arena_copy_text(arena *memory, const char *text, size_t length) {
    char *copy = arena_allocate(memory, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_copy_string(arena *memory, const char *string) {
    return string ? arena_copy_text(memory, string, strlen(string)) : NULL;
}

static char *arena_vformat(arena *memory, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0) {
        arena_throw(memory, error_out_of_memory());
    }
    char *formatted = take(memory, (size_t)length + 1);
    (void)vsnprintf(formatted, (size_t)length + 1, format, arguments);
    return formatted;
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = arena_vformat(memory, format, arguments);
    va_end(arguments);
    return formatted;
}

void *arena_grow(arena *memory, void *items, size_t count, size_t size) {
    if (count == 0) {
        return arena_allocate(memory, FIRST_LIST_CAPACITY, size);
    }
    bool full = count >= FIRST_LIST_CAPACITY && (count & (count - 1)) == 0;
    return full ? memcpy(arena_allocate(memory, 2 * count, size), items, count * size) : items;
}

void **arena_hold(arena *memory, void (*release)(void *held)) {
    arena_holding *holding = ARENA_NEW(memory, arena_holding);
    *holding = (arena_holding){.previous = memory->holdings, .release = release};
    memory->holdings = holding;
    return &holding->held;
}

typedef struct text_move {
    arena *memory;
    const text *from;
    const char *to;
} text_move;

static void move_text(void *context) {
    text_move *work = context;
    work->to = arena_copy_text(work->memory, work->from->length ? work->from->bytes : "",
                               work->from->length);
}

const char *arena_take_text(arena *memory, text *taken) {
    text_move work = {memory, taken, NULL};
    jibe_error *error = taken->failed ? error_out_of_memory() : arena_try(memory, move_text, &work);
    text_free(taken);
    if (error) {
        arena_throw(memory, error);
    }
    return work.to;
}

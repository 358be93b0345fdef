/* Memory that is freed all at once, and the way out of work that uses it.
 *
 * Code that runs under arena_try owns nothing but arena memory, so it checks no allocation and has
 * no clean-up ladders: any failure, running out of memory included, unwinds to arena_try. */
#ifndef JIT_SUPPORT_ARENA_H
#define JIT_SUPPORT_ARENA_H

#include "jit/support/text.h"

#include <stdarg.h>

/* A zeroed arena is empty and ready. */
typedef struct arena {
    struct arena_chunk *chunks;
    char *next, *end;
    size_t bytes;                /* in all its chunks */
    struct arena_escape *escape; /* the innermost arena_try */
    struct arena_holding *holdings;
} arena;

void arena_free(arena *memory);

/* Runs `work` and returns what it threw, or NULL. Calls may nest. */
jibe_error *arena_try(arena *memory, void (*work)(void *context), void *context);
_Noreturn void arena_throw(arena *memory, jibe_error *error);

/* These throw a memory error on failure, so they run only under arena_try. Memory is zeroed. */
void *arena_allocate(arena *memory, size_t count, size_t size);
char *arena_copy_text(arena *memory, const char *text, size_t length);
char *arena_copy_string(arena *memory, const char *string); /* NULL for NULL */
char *arena_format(arena *memory, const char *format, ...) JIBE_PRINTF(2);

/* Gives a place for something outside the arena, which arena_free passes to `release` unless it is
 * still NULL. Asking for the place first means that nothing can throw between taking and holding.
 */
void **arena_hold(arena *memory, void (*release)(void *held));

/* Copies a text to the arena and frees it, also when it throws. */
const char *arena_take_text(arena *memory, text *taken);

/* Returns `items`, moved if need be, with room for one more after the first `count`. The capacity
 * is implied by the count (the next power of two), so `items` must have come from this function. */
void *arena_grow(arena *memory, void *items, size_t count, size_t size);

#define ARENA_NEW(memory, type) ((type *)arena_allocate(memory, 1, sizeof(type)))
#define ARENA_ARRAY(memory, type, count) ((type *)arena_allocate(memory, count, sizeof(type)))

/* Appends to a list: any struct with `items` and `count`, zeroed at first. */
#define ARENA_PUSH(memory, list, ...)                                                     \
    do {                                                                                  \
        __typeof__(*(list).items) pushed_item = __VA_ARGS__;                              \
        (list).items = (__typeof__((list).items))arena_grow(                              \
            memory, (void *)(list).items, (list).count, sizeof(__typeof__(pushed_item))); \
        (list).items[(list).count++] = pushed_item;                                       \
    } while (0)

#endif

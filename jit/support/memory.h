/* The one allocator behind all of Jibe's own memory, so that a test can fail each allocation. */
#ifndef JIT_SUPPORT_MEMORY_H
#define JIT_SUPPORT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Each returns NULL when memory runs out. */
void *memory_allocate(size_t size);
void *memory_zeroed(size_t size);
void *memory_resize(void *block, size_t size);
char *memory_copy_string(const char *string);
void memory_free(void *block);

/* For tests: lets `successes` allocations through and fails the one after, on whichever thread. */
void memory_fail_after(long successes);

/* Calls off a planned failure, and tells whether it happened. */
bool memory_stop_failing(void);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif

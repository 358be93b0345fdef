/* The one allocator behind all of Jibe's own memory, so that a test can fail each allocation. */
#ifndef JIT_SUPPORT_MEMORY_H
#define JIT_SUPPORT_MEMORY_H

#include <stddef.h>

/* Each returns NULL when memory runs out. */
void *memory_allocate(size_t size);
void *memory_zeroed(size_t size);
void *memory_resize(void *block, size_t size);
char *memory_copy_string(const char *string);
void memory_free(void *block);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif

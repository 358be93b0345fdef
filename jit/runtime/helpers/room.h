/* Room for libraries that hang or end the process when they run out: LLVM and OpenBLAS. */
#ifndef JIT_RUNTIME_HELPERS_ROOM_H
#define JIT_RUNTIME_HELPERS_ROOM_H

#include <jibe/error.h>

#include <stdbool.h>
#include <stddef.h>

/* False under a limit on address space, data, commitment or the number of mappings. */
bool room_in_address_space(size_t bytes);

bool room_on_stack(size_t bytes);

/* Whether so many more threads could run at once just now. */
bool room_for_threads(int count);

typedef jibe_error *(*room_work)(void *context);

/* Runs `work` on a new thread with a stack of that size, and waits for it. */
jibe_error *room_run_on_new_stack(size_t bytes, room_work work, void *context);

#endif

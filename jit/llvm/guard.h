/* The way into LLVM. It ends the process if it runs out of stack or memory, and its locks and
 * static objects survive neither a fork nor an exit on another thread. */
#ifndef JIT_LLVM_GUARD_H
#define JIT_LLVM_GUARD_H

#include <jibe/error.h>

#include <stddef.h>

/* Runs work on a program of that many operations, or fails if there is no room for it. The work may
 * run on another thread. */
jibe_error *llvm_run(jibe_error *(*work)(void *context), void *context, size_t operations);

/* For work that needs little room. Leave only after entering without an error. */
jibe_error *llvm_enter(void);
void llvm_leave(void);

#endif

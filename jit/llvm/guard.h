/* The way into LLVM. It ends the process if it runs out of stack or memory, and its locks do not
 * survive a fork on another thread. */
#ifndef JIT_LLVM_GUARD_H
#define JIT_LLVM_GUARD_H

#include <jibe/error.h>

#include <stdbool.h>
#include <stddef.h>

/* Runs work on a program of that many operations, or fails if there is no room for it. The work may
 * run on another thread. The first call opens the provider; after that, work that needs little room
 * has only to put off forks. */
jibe_error *llvm_run(jibe_error *(*work)(void *context), void *context, size_t operations);

/* Inside llvm_run, for work on IR that Jibe did not make. If LLVM gives up, as it does on an
 * instruction that the processor lacks, this returns an error and sets `is_abandoned`. The LLVM
 * objects that the work was using are then in no state to be used or freed. */
jibe_error *llvm_survive(jibe_error *(*work)(void *context), void *context, bool *is_abandoned);

#endif

/* The `with` blocks that are open, in all threads and tasks.
 *
 * One context manager may be open many times over, and `__exit__` does not say which block ends.
 * The generator, coroutine or thread that runs the `with` statement tells them apart. */
#ifndef PYTHON_BLOCK_H
#define PYTHON_BLOCK_H

#include "core.h"

typedef enum block_state {
    BLOCK_OPEN,
    BLOCK_LEFT,    /* contexts that inherited it keep it */
    BLOCK_REVOKED, /* ended from outside its context, so each context drops it when next used */
} block_state;

/* The three addresses are only compared. */
typedef struct block {
    const void *opener, *runner, *context;
    block_state state;
    bool awaits_exit;  /* a generator may outlive the context, and end the block after that */
    size_t references; /* from layers */
    struct block *next, **link; /* among the open ones, newest first */
} block;

/* How many blocks have been revoked. */
extern uint64_t block_revocations;

/* Identifies the innermost running generator or coroutine, or else the thread: each has its own
 * entry on the stack of exceptions being handled. */
static inline const void *block_current_runner(void) {
    return PyThreadState_Get()->exc_info;
}

/* An open block with one reference. */
block *block_new(const PyObject *opener);

/* NULL is allowed. */
void block_release(block *released);

/* Ends an open block, which that may free. */
void block_end(block *ended, block_state state);

/* The newest open block of `opener` that `runner` entered. With a NULL `runner`, its only open
 * block. NULL if there is none. */
block *block_find(const PyObject *opener, const void *runner);

#endif

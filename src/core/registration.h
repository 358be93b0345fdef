/* What every kind of registration has in common. */
#ifndef SRC_CORE_REGISTRATION_H
#define SRC_CORE_REGISTRATION_H

#include "src/core/reclaim.h"
#include "src/core/watch.h"

/* The first member of a zeroed block from memory_zeroed. It has one reference for being in force,
 * one for the caller's handle, and one for each piece of code that calls into it. */
struct jibe_registration {
    shared shared;
    watcher lifetime; /* any event that it watches withdraws it */
    void (*unlink)(jibe_registration *withdrawn);
    arena memory; /* freed with it */
    void *context;
    void (*release)(void *context);
    bool withdrawn;
};

/* Returns NULL without memory. `unlink` must cope with a registration that was never linked. */
void *registration_new(size_t size, void (*unlink)(jibe_registration *withdrawn));

/* These two need the lock. */
void registration_withdraw(jibe_registration *registration);

/* Ends a public jibe_register_ function. After an `error` it withdraws the registration, which may
 * be NULL; otherwise it takes on `release` and writes the handle, if one is wanted. */
jibe_error *registration_finish(jibe_registration *registration, jibe_error *error, void *context,
                                void (*release)(void *context), jibe_registration **handle);

#endif

#include "src/core/registration.h"

#include "jit/support/memory.h"
#include "src/core/journal.h"

static void destroy(shared *object) {
    jibe_registration *registration = (jibe_registration *)object;
    if (registration->release) {
        registration->release(registration->context);
    }
    arena_free(&registration->memory);
    memory_free(registration);
}

static void on_lifetime_end(watcher *lifetime) {
    registration_withdraw(CONTAINER_OF(lifetime, jibe_registration, lifetime));
}

void *registration_new(size_t size, void (*unlink)(jibe_registration *withdrawn)) {
    jibe_registration *registration = memory_zeroed(size);
    if (registration) {
        shared_init(&registration->shared, destroy);
        registration->lifetime.notify = on_lifetime_end;
        registration->unlink = unlink;
    }
    return registration;
}

void registration_withdraw(jibe_registration *registration) {
    if (!registration->withdrawn) {
        registration->withdrawn = true;
        journal_forget(registration);
        watch_nothing(&registration->lifetime);
        registration->unlink(registration);
        shared_retire(&registration->shared);
    }
}

static void undo_with_handle(void *registration) {
    jibe_registration_release(registration);
}

static void undo_without_handle(void *registration) {
    registration_withdraw(registration);
}

jibe_error *registration_finish(jibe_registration *registration, jibe_error *error, void *context,
                                void (*release)(void *context), jibe_registration **handle) {
    if (!error) {
        error = journal_record(handle ? undo_with_handle : undo_without_handle, registration);
    }
    if (error) {
        if (registration) {
            registration_withdraw(registration);
        }
    } else {
        registration->context = context;
        registration->release = release;
        if (handle) {
            shared_retain(&registration->shared);
            *handle = registration;
        }
    }
    return error;
}

void jibe_registration_release(jibe_registration *registration) {
    if (registration) {
        registry_lock();
        registration_withdraw(registration);
        registry_unlock();
        shared_release(&registration->shared);
        jibe_collect();
    }
}

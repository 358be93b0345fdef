#include "jit/runtime/room.h"

#include "jit/runtime/helpers.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

bool room_in_address_space(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

bool room_on_stack(size_t bytes) {
    return (uintptr_t)__builtin_frame_address(0) >= jibe_rt_stack_floor() + bytes;
}

typedef struct errand {
    room_work work;
    void *context;
} errand;

static void *run_errand(void *context) {
    const errand *given = context;
    return given->work(given->context);
}

jibe_error *room_run_on_new_stack(size_t bytes, room_work work, void *context) {
    errand given = {work, context};
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all, outer;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &outer); /* the host's handlers stay on its threads */
    (void)pthread_attr_init(&attributes);
    (void)pthread_attr_setstacksize(&attributes, bytes);
    int failure = pthread_create(&thread, &attributes, run_errand, &given);
    (void)pthread_attr_destroy(&attributes);
    (void)pthread_sigmask(SIG_SETMASK, &outer, NULL);
    if (failure) {
        return jibe_error_new(JIBE_ERROR_MEMORY,
                              "this stack is too small for the work, and no thread can start: %s",
                              strerror(failure));
    }
    void *error = NULL;
    (void)pthread_join(thread, &error);
    return error;
}

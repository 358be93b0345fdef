#include "jit/runtime/helpers/room.h"

#include "jit/runtime/helpers/helpers.h"
#include "jit/runtime/threads/thread.h"
#include "jit/support/memory.h"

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

static void *wait_for_lock(void *lock) {
    (void)pthread_mutex_lock(lock);
    (void)pthread_mutex_unlock(lock);
    return NULL;
}

bool room_for_threads(int count) {
    pthread_t *threads = memory_zeroed(((size_t)count + 1) * sizeof *threads);
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int started = 0;
    (void)pthread_mutex_lock(&lock);
    while (threads && started < count &&
           thread_start(&threads[started], 0, wait_for_lock, &lock) == 0) {
        started++;
    }
    (void)pthread_mutex_unlock(&lock);
    for (int i = 0; i < started; i++) {
        (void)pthread_join(threads[i], NULL);
    }
    memory_free(threads);
    return started == count;
}

typedef struct stack_job {
    room_work work;
    void *context;
} stack_job;

static void *run_stack_job(void *context) {
    const stack_job *given = context;
    return given->work(given->context);
}

jibe_error *room_run_on_new_stack(size_t bytes, room_work work, void *context) {
    stack_job given = {work, context};
    pthread_t thread;
    int failure = thread_start(&thread, bytes, run_stack_job, &given);
    if (failure) {
        return jibe_error_new(JIBE_ERROR_MEMORY,
                              "this stack is too small for the work, and no thread can start: %s",
                              strerror(failure));
    }
    void *error = NULL;
    (void)pthread_join(thread, &error);
    return error;
}

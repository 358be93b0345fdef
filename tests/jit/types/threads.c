/* Threads that make and drop the same types at once, while the process forks. */
#include "jit/types/type.h"
#include "tests/harness.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3, FORKS = 20, LEAST_ATTEMPTS = 2000 };

static atomic_bool is_done;

typedef struct attempt {
    arena memory;
    bool agrees;
} attempt;

static void read_twice(void *context) {
    static const char spelling[] = "(P(x='a', y=(int,)), {z: f32}[:] on cuda)";
    attempt *current = context;
    const type *first = type_parse_one(&current->memory, spelling);
    current->agrees = first == type_parse_one(&current->memory, spelling) &&
                      strcmp(type_spelling(&current->memory, first), spelling) == 0;
}

static bool attempt_agrees(void) {
    attempt current = {0};
    jibe_error_free(arena_try(&current.memory, read_twice, &current));
    arena_free(&current.memory);
    return current.agrees;
}

static void *keep_interning(void *faults) {
    for (int i = 0; i < LEAST_ATTEMPTS || !is_done; i++) {
        *(int *)faults += !attempt_agrees();
    }
    return NULL;
}

TEST(threads_and_forked_children_share_descriptors) {
    pthread_t threads[THREADS];
    int faults[THREADS] = {0};
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, keep_interning, &faults[i]), 0);
    }
    for (int i = 0; i < FORKS; i++) {
        pid_t child = fork();
        if (child == 0) {
            _exit(!attempt_agrees());
        }
        int status;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_int_eq(status, 0);
    }
    is_done = true;
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
        ck_assert_int_eq(faults[i], 0);
    }
}

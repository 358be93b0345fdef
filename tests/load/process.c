/* Jibe as a guest in a process that exits or forks while other threads are busy in it. */
#include "tests/dispatch/helpers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Check's assertions belong to the test's own process, so the others report by their status. */
enum { FAILED = 3, HUNG_SECONDS = 120 };

static const char source[] = "import jibe, numpy as np\n"
                             "TABLE = np.cumsum(np.ones(100))\n"
                             "def scalar(n): return n // 2 + n // 2\n"
                             "def constant(n): return n + int(TABLE[99]) - 100\n"
                             "@jibe.jit(parallel=True)\n"
                             "def threaded(n):\n"
                             "    total = 0.0\n"
                             "    for i in jibe.prange(n):\n"
                             "        total += np.exp(0.0 * i)\n"
                             "    return int(total)\n";

/* Each kernel gives its argument back. */
static jibe_error *echo(jibe_module *module, const char *name) {
    enum { ARGUMENT = 200000 };
    jibe_op *op;
    jibe_value result;
    jibe_error *error = jibe_module_find(module, name, &op);
    error = error ? error : jibe_call(op, ARGS(jibe_int(ARGUMENT)), &result);
    if (!error && result.as.i64 != ARGUMENT) {
        return jibe_error_new(JIBE_ERROR_INTERNAL, "%s gave a wrong answer", name);
    }
    return error;
}

static jibe_error *compile_afresh(const char *name) {
    jibe_module *module = NULL;
    jibe_error *error = jibe_module_from_source(NULL, source, &module);
    error = error ? error : echo(module, name);
    jibe_module_free(module);
    return error;
}

static jibe_module *lasting;

static jibe_error *call_lasting(const char *name) {
    return echo(lasting, name);
}

/* This enters LLVM while it holds the registry's lock. */
static jibe_error *register_briefly(const char *name) {
    jibe_registration *registration = NULL;
    jibe_error *error =
        jibe_register_target(&(jibe_target_spec){.name = name, .passes = "mem2reg"}, &registration);
    jibe_registration_release(registration);
    return error;
}

typedef struct activity {
    jibe_error *(*step)(const char *name);
    const char *name;
    atomic_int steps;
} activity;

static activity activities[] = {
    {.step = compile_afresh, .name = "threaded"}, {.step = compile_afresh, .name = "constant"},
    {.step = call_lasting, .name = "threaded"},   {.step = call_lasting, .name = "scalar"},
    {.step = register_briefly, .name = "brief"},
};

static pthread_t threads[COUNT_OF(activities)];
static atomic_bool should_stop;

static void must(jibe_error *error) {
    if (error) {
        (void)fprintf(stderr, "%s\n", jibe_error_message(error));
        _exit(FAILED);
    }
}

static void *keep_busy(void *context) {
    activity *own = context;
    for (; !should_stop; own->steps++) {
        must(own->step(own->name));
        usleep(100);
    }
    return NULL;
}

static void start_threads(void) {
    must(jibe_set_num_threads(2));
    must(jibe_module_from_source(NULL, source, &lasting));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        if (pthread_create(&threads[i], NULL, keep_busy, &activities[i]) != 0) {
            _exit(FAILED);
        }
    }
}

static void let_each_thread_step(void) {
    for (size_t i = 0; i < COUNT_OF(activities); i++) {
        for (int start = activities[i].steps; activities[i].steps == start;) {
            usleep(100);
        }
    }
}

static void stop_threads(void) {
    should_stop = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
}

static void in_a_child(void (*work)(int variant), int variant) {
    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGALRM, SIG_DFL);
        alarm(HUNG_SECONDS);
        work(variant);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "the child's status is %#x", (unsigned)status);
}

/* Runs after every library's exit handlers, and lets the threads meet what those have left. */
static bool lingers;
static void linger(void) {
    if (lingers) {
        let_each_thread_step();
        let_each_thread_step();
    }
}

static void register_before_any_library(void) {
    (void)atexit(linger);
}
__attribute__((section(".preinit_array"),
               used)) static void (*const preinit)(void) = register_before_any_library;

static void exit_while_busy(int milliseconds) {
    start_threads();
    lingers = true;
    if (milliseconds < 0) {
        let_each_thread_step();
    } else {
        usleep(1000 * milliseconds);
    }
    exit(0);
}

TEST(exit_is_clean_while_threads_call_and_compile) {
    static const int delays[] = {-1, 0, 5, 20, 50};
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        in_a_child(exit_while_busy, delays[i]);
    }
}

static void compile_each(int unused) {
    (void)unused;
    must(compile_afresh("threaded"));
    must(compile_afresh("constant"));
    must(call_lasting("constant"));
}

static void wind_down(void) {
    let_each_thread_step();
    stop_threads();
    compile_each(0);
    jibe_module_free(lasting);
}

static void exit_with_a_handler(int unused) {
    (void)unused;
    (void)atexit(wind_down);
    start_threads();
    let_each_thread_step();
    exit(0);
}

TEST(the_hosts_exit_handlers_may_compile) {
    in_a_child(exit_with_a_handler, 0);
}

/* The first forks come while LLVM is still setting itself up. AddressSanitizer's own allocator does
 * not survive a fork beside busy threads. */
#ifndef __SANITIZE_ADDRESS__
TEST(a_child_compiles_and_runs_whatever_other_threads_were_doing) {
    enum { FORKS = 12 };
    start_threads();
    for (int i = 0; i < FORKS; i++) {
        usleep(1000 * i);
        in_a_child(compile_each, 0);
    }
    stop_threads();
}
#endif

static pthread_barrier_t halfway;

static jibe_error *wait_halfway(void *parent, const jibe_value *args, size_t count,
                                jibe_value *result) {
    (void)args, (void)count;
    if (getpid() == *(pid_t *)parent) {
        pthread_barrier_wait(&halfway);
        pthread_barrier_wait(&halfway);
    }
    *result = jibe_int(0);
    return NULL;
}

static void *read_table(void *unused) {
    must(call_lasting("read"));
    return unused;
}

static void read_table_in_child(int unused) {
    (void)unused;
    read_table(NULL);
}

TEST(a_child_computes_afresh_the_constants_that_another_thread_had_half_done) {
    static const char half_done[] = "import numpy as np\n"
                                    "TABLE = np.zeros(1, np.int64)\n"
                                    "def bump():\n"
                                    "    TABLE[0] += 1\n"
                                    "    return wait()\n"
                                    "_ = bump()\n"
                                    "def read(n): return n * TABLE[0]\n";
    pid_t parent = getpid();
    const jibe_named_native native = {"wait", {"", "int", wait_halfway, &parent, NULL, false}};
    ASSERT_OK(jibe_module_from_text(half_done, sizeof half_done - 1,
                                    &(jibe_module_options){.natives = &native, .native_count = 1},
                                    &lasting));
    pthread_t computing;
    ck_assert_int_eq(pthread_barrier_init(&halfway, NULL, 2), 0);
    ck_assert_int_eq(pthread_create(&computing, NULL, read_table, NULL), 0);
    pthread_barrier_wait(&halfway);
    in_a_child(read_table_in_child, 0);
    pthread_barrier_wait(&halfway);
    ck_assert_int_eq(pthread_join(computing, NULL), 0);
}

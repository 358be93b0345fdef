#include "harness.h"

#include <math.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const double turn_seconds = 0.5e-3, seconds_per_case = 0.12;
enum { FEWEST_TURNS = 7, MOST_THREADS = 2 };

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("bench: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

const char *formatted(const char *format, ...) {
    static _Thread_local char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

double now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double take_turn(const timing *timed) {
    double start = now();
    timed->run(timed->context, timed->repeats);
    return now() - start;
}

void time_in_turns(timing *cases, size_t count) {
    for (timing *timed = cases; timed < cases + count; timed++) {
        timed->seconds = INFINITY;
        timed->repeats = 1;
        (void)take_turn(timed); /* compiles */
        while (fmin(take_turn(timed), take_turn(timed)) < turn_seconds) {
            timed->repeats *= 2;
        }
    }
    double deadline = now() + seconds_per_case * (double)count;
    for (int turn = 0; turn < FEWEST_TURNS || now() < deadline; turn++) {
        for (timing *timed = cases; timed < cases + count; timed++) {
            timed->seconds = fmin(timed->seconds, take_turn(timed) / (double)timed->repeats);
        }
    }
}

double time_threads(void *(*work)(void *context), void *const *contexts, size_t count) {
    pthread_t threads[MOST_THREADS];
    double start = now();
    for (size_t i = 0; i < count; i++) {
        if (i == MOST_THREADS || pthread_create(&threads[i], NULL, work, contexts[i]) != 0) {
            fail("cannot start a thread");
        }
    }
    for (size_t i = 0; i < count; i++) {
        (void)pthread_join(threads[i], NULL);
    }
    return now() - start;
}

void run_call_loop(const void *context, long repeats) {
    const call_loop loop = *(const call_loop *)context;
    jibe_scope scope;
    if (loop.scope) {
        must(jibe_scope_enter_in(NULL, &scope, loop.scope));
    }
    for (long i = 0; i < repeats; i++) {
        jibe_value result;
        must(jibe_call(loop.op, loop.args, loop.count, &result));
        if (result.as.i64 != loop.expected) {
            fail("%s gave a wrong result", jibe_op_name(loop.op));
        }
    }
    if (loop.scope) {
        must(jibe_scope_exit(&scope));
    }
}

jibe_op *load_kernel(const char *source, const char *name, jibe_module **module) {
    jibe_module *loaded;
    jibe_op *op;
    must(jibe_module_from_source(NULL, source, &loaded));
    must(jibe_module_find(loaded, name, &op));
    if (module) {
        *module = loaded;
    }
    return op;
}

call_loop three_array_call(void) {
    static double data[3][8];
    static jibe_array arrays[3];
    static jibe_value args[3];
    for (size_t i = 0; i < COUNT_OF(args); i++) {
        must(jibe_array_init(&arrays[i], data[i], JIBE_F64, 1, (int64_t[]){8}, NULL, 0));
        args[i] = jibe_array_value(&arrays[i]);
    }
    jibe_op *op = load_kernel("def length(a, b, c):\n    return len(c)\n", "length", NULL);
    return (call_loop){.op = op, .args = args, .count = COUNT_OF(args), .expected = 8};
}

const char *output_of(const char *const *command) {
    static char output[4096];
    int ends[2], status;
    pid_t child;
    posix_spawn_file_actions_t actions;
    if (pipe(ends) != 0 || posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) != 0 ||
        posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ) != 0) {
        fail("cannot run %s; scripts/bench builds the peers", command[0]);
    }
    (void)posix_spawn_file_actions_destroy(&actions);
    (void)close(ends[1]);
    size_t length = 0;
    for (ssize_t got; (got = read(ends[0], output + length, sizeof output - 1 - length)) > 0;) {
        length += (size_t)got;
    }
    output[length] = '\0';
    (void)close(ends[0]);
    if (waitpid(child, &status, 0) != child || status != 0) {
        fail("%s failed", command[0]);
    }
    return output;
}

const char *peer_python(void) {
    const char *python = getenv("JIBE_BENCH_PYTHON");
    if (!python) {
        fail("JIBE_BENCH_PYTHON is not set; scripts/bench sets it");
    }
    return python;
}

double peer_figure(const char *output, const char *name) {
    size_t length = strlen(name);
    for (const char *line = output; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        if (strncmp(line, name, length) == 0 && line[length] == ' ') {
            return strtod(line + length, NULL);
        }
    }
    fail("the peer printed no figure for %s", name);
}

static void report(const char *label, double figure, const char *unit) {
    printf("%-58s %9.2f %-3s", label, figure, unit);
}

void report_figure(const char *label, double figure, const char *unit) {
    report(label, figure, unit);
    puts("");
}

void report_time(const char *label, double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 1 && unit < COUNT_OF(units) - 1; unit++) {
        seconds *= 1000;
    }
    report_figure(label, seconds, units[unit]);
}

void report_at_most(const char *label, double figure, double target, const char *unit) {
    report(label, figure, unit);
    printf("  target <= %-5g %s\n", target, figure <= target ? "met" : "MISSED");
}

void report_at_least(const char *label, double figure, double target, const char *unit) {
    report(label, figure, unit);
    printf("  target >= %-5g %s\n", target, figure >= target ? "met" : "MISSED");
}

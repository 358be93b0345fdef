/* Timing, checking and reporting. A wrong result ends the program; a missed target is only shown.
 */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <jibe/jibe.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Each section is a function section_NAME. */
#define SECTIONS(X)                                         \
    X(call, "a warm call with three arrays")                \
    X(overloads, "choosing among signatures and overloads") \
    X(scopes, "scopes and retargets")                       \
    X(modes, "pass-through modes written in C")             \
    X(lookup, "finding an operator by name")                \
    X(threads, "one thread and two")                        \
    X(compile, "from source text to the first result")      \
    X(cache, "compiling, and loading from the disk cache")  \
    X(start, "from process start to the first result")      \
    X(memory, "memory held by compiled code")               \
    X(sqlite, "kernels as SQL functions, beside SQL")       \
    X(loops, "loop kernels beside clang -O3 -march=native")

#define DECLARE_SECTION(name, title) void section_##name(void);
SECTIONS(DECLARE_SECTION)
#undef DECLARE_SECTION

_Noreturn void fail(const char *format, ...) JIBE_PRINTF(1);

static inline void must(jibe_error *error) {
    if (error) {
        fail("%s", jibe_error_message(error));
    }
}

/* The text lasts until the thread's next call. */
const char *formatted(const char *format, ...) JIBE_PRINTF(1);

double now(void);

typedef struct timing {
    void (*run)(const void *context, long repeats);
    const void *context;
    double seconds; /* for one repeat, at best */
    long repeats;
} timing;

/* Times the cases in turns, so that a slow moment of the machine falls on them all. */
void time_in_turns(timing *cases, size_t count);

/* Runs `work` on each context in a thread of its own, and gives the seconds until all are done. */
double time_threads(void *(*work)(void *context), void *const *contexts, size_t count);

/* Calls of one operator, each of which must return `expected`. */
typedef struct call_loop {
    jibe_op *op;
    const jibe_value *args;
    size_t count;
    int64_t expected;
    jibe_retarget *scope; /* entered around the loop, unless NULL */
} call_loop;

void run_call_loop(const void *context, long repeats);

/* Loads source as an unnamed module and finds one kernel in it. With a NULL `module` it is kept. */
jibe_op *load_kernel(const char *source, const char *name, jibe_module **module);

/* The reference for dispatch costs: a new kernel that takes three arrays and does next to nothing.
 */
call_loop three_array_call(void);

/* Runs a program to its end and gives its output, which lasts until the next call. */
const char *output_of(const char *const *command);

/* The Python that has Numba. */
const char *peer_python(void);

/* The number on the line of a peer's output that starts with `name`. */
double peer_figure(const char *output, const char *name);

void report_time(const char *label, double seconds);
void report_figure(const char *label, double figure, const char *unit);
void report_at_most(const char *label, double figure, double target, const char *unit);
void report_at_least(const char *label, double figure, double target, const char *unit);

#endif

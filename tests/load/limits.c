/* The compiler's limits through the C API, with little stack, memory and time to spare. Those of a
 * file's syntax are in tests/jit/syntax/limits.c. */
#include "tests/dispatch/helpers.h"
#include "tests/load/usage.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { SMALL_STACK = 256 << 10, LARGE_STACK = 8 << 20 };

static void allow_only(int resource, rlim_t amount) {
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(resource, &limit), 0);
    limit.rlim_cur = amount;
    ck_assert_int_eq(setrlimit(resource, &limit), 0);
}

static void confine(void) {
    allow_only(RLIMIT_AS, (rlim_t)2 << 30);
    allow_only(RLIMIT_CPU, 60);
}

/* `m<N>` imports from `m<N - 1>`. */
static jibe_error *give_import(void *context, const char *module, jibe_value *source) {
    (void)context;
    char text[64] = "def g(x): return x\n";
    long below = strtol(module + 1, NULL, 10) - 1;
    if (below >= 0) {
        (void)snprintf(text, sizeof text, "from m%ld import g\n", below);
    }
    jibe_value borrowed = jibe_string(text);
    return jibe_value_copy(&borrowed, source);
}

static void *call_f(void *source) {
    jibe_module *module = NULL;
    jibe_value result = jibe_none();
    jibe_error *error = jibe_module_from_text(
        source, strlen(source),
        &(jibe_module_options){.resolve_import = give_import, .namespaces = "again"}, &module);
    if (!error) {
        error = jibe_call(op_in(module, "f"), ARGS(jibe_int(1)), &result);
    }
    jibe_value_release(&result);
    jibe_module_free(module);
    return error;
}

static jibe_error *run_on_stack(size_t bytes, const char *source) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *error;
    ck_assert_int_eq(pthread_attr_init(&attributes), 0);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, bytes), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, call_f, (void *)source), 0);
    ck_assert_int_eq(pthread_join(thread, &error), 0);
    (void)pthread_attr_destroy(&attributes);
    return error;
}

/* The source is `start`, a `line` for each number from 1 to a count, and `end`. In the last two,
 * `#` stands for that number, and `@` for the one before. */
typedef struct pattern {
    const char *start, *line, *end;
    int allowed, refused;
    const char *cause;
} pattern;

static void put_numbered(FILE *out, const char *text, int number) {
    for (; *text; text++) {
        if (*text == '#' || *text == '@') {
            (void)fprintf(out, "%d", number - (*text == '@'));
        } else {
            (void)fputc(*text, out);
        }
    }
}

static jibe_error *run_pattern(size_t stack, const pattern *shape, int count) {
    char *source;
    size_t length;
    FILE *out = open_memstream(&source, &length);
    ck_assert_ptr_nonnull(out);
    (void)fputs(shape->start, out);
    for (int i = 1; *shape->line && i <= count; i++) {
        put_numbered(out, shape->line, i);
    }
    put_numbered(out, shape->end, count);
    ck_assert_int_eq(fclose(out), 0);
    jibe_error *error = run_on_stack(stack, source);
    free(source);
    return error;
}

static const pattern patterns[] = {
    {"def g0(x): return x\n", "def g#(x): return g@(x) + 1\n", "def f(x): return g#(x)\n", 198,
     50000, "200 deep"},
    {"", "", "from m# import g\ndef f(x): return g(x)\n", 62, 1000000, "64 deep"},
    {"def f(x):\n", " x = (x,)\n", " return x\n", 63, 100000, "64 deep"},
    {"def f(x):\n", " x = (x, x)\n", " return len(x)\n", 17, 100000, "262144 items"},
    {"", "", "def f(x): return len((x,) * #)\n", 65536, 2000000000, "65536 items"},
    {"", "", "def f(x): return (1 << #) > 0\n", 65535, 2000000000, "65536 bits"},
    {"def f(x):\n s = 'a'\n", " s += s\n", " return x\n", 16, 100000, "65536 bytes"},
    {"def g(x, t): return x if len(t) > N else g(x, (*t, x))\n", "",
     "N = #\ndef f(x): return g(x, ())\n", 190, 1000000, "200 deep"},
    {"def f(x):\n t = (0, 0.5) * 30000\n", " for i in t: pass\n", " return x\n", 4, 10000,
     "too large"},
    {"", "", "def f(x):\n t = (0,) * #\n for i in range(x): t = (*t[1:], 0.5)\n return t[0]\n", 95,
     1000, "keep changing"},
    {"", "", "def f(x): return (*f(x - 1)[1:], 0.5) if x else (0,) * #\n", 45, 1000,
     "keeps growing"},
};

/* On a small stack, what nests deeply may be refused for that reason instead. */
static jibe_error *unless_short_of_stack(jibe_error *error, jibe_error *otherwise) {
    bool is_short = error && strstr(jibe_error_cause(error), "for this thread's stack");
    jibe_error_free(is_short ? error : otherwise);
    return is_short ? otherwise : error;
}

TEST_EACH(a_limit_allows_much_and_refuses_more, COUNT_OF(patterns)) {
    const pattern *shape = &patterns[row];
    confine();
    ASSERT_OK(run_pattern(LARGE_STACK, shape, shape->allowed));
    jibe_error *error = run_pattern(LARGE_STACK, shape, shape->refused);
    ASSERT_CONTAINS(jibe_error_cause(error), shape->cause);
    ASSERT_OK(unless_short_of_stack(run_pattern(SMALL_STACK, shape, shape->allowed), NULL));
    error = unless_short_of_stack(run_pattern(SMALL_STACK, shape, shape->refused), error);
    ASSERT_CONTAINS(jibe_error_cause(error), shape->cause);
    jibe_error_free(error);
}

/* Each call has less room than the last, until the specialiser has none. */
TEST(llvm_and_lapack_run_from_the_bottom_of_a_small_stack) {
    static const pattern shape = {.start = "import numpy as np\n"
                                           "TABLE = np.linalg.inv(np.eye(200))\n"
                                           "def g0(x): return TABLE[x, x]\n",
                                  .line = "def g#(x): return g@(x)\n",
                                  .end = "def f(x): return g#(x)\n"};
    int depth = 1;
    jibe_error *error;
    while (!(error = run_pattern(SMALL_STACK, &shape, depth))) {
        depth += 8;
    }
    ASSERT_ERROR(error, JIBE_ERROR_TYPING, "this thread's stack");
    ck_assert_int_gt(depth, 16);
}

TEST(a_tuple_that_shares_its_items_is_counted_at_its_full_size) {
    jibe_value pairs[60][2] = {{jibe_int(1), jibe_int(2)}};
    for (size_t i = 1; i < COUNT_OF(pairs); i++) {
        pairs[i][0] = pairs[i][1] = jibe_tuple(pairs[i - 1], 2);
    }
    confine();
    jibe_op *op = op_in(load(NULL, "def f(t): return len(t)\n"), "f");
    ck_assert_int_eq(call_op(op, ARGS(jibe_tuple(pairs[8], 2))), 2);
    ASSERT_ERROR(jibe_call(op, ARGS(jibe_tuple(pairs[59], 2)), &(jibe_value){0}), JIBE_ERROR_VALUE,
                 "1048576 items");
}

TEST(a_call_has_a_limited_number_of_arguments) {
    static jibe_value args[100000];
    jibe_op *op = op_in(load(NULL, "def f(*rest): return len(rest)\n"), "f");
    ck_assert_int_eq(call_op(op, args, 64), 64);
    ASSERT_ERROR(jibe_call(op, args, COUNT_OF(args), &(jibe_value){0}), JIBE_ERROR_TYPING,
                 "at most 64 arguments");
}

static jibe_error *compile_again(void *context, const char *name, jibe_symbol *symbol) {
    (void)context, (void)name, (void)symbol;
    return try_call("again::f", 0);
}

TEST(callbacks_that_keep_compiling_are_stopped) {
    static const char source[] = "def f(x): return GLOBAL\n";
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(
        source, sizeof source - 1,
        &(jibe_module_options){.name = "again", .look_up = compile_again}, &module));
    ASSERT_ERROR(run_on_stack(SMALL_STACK, "import jibe\ndef f(x): return jibe.ops.again.f(x)\n"),
                 JIBE_ERROR_RECURSION, "callbacks that compile more");
}

static const char *const runaways[] = {
    "def f(x): return f(x + 1) + 1 if x else 0\n",

    "def g(x): return f(x + 1) + 1\n"
    "def f(x): return g(x) if x else 0\n",

    /* Each frame is larger than the stack's reserve. */
    "def g(x, t): return g(x + 1, t[::-1]) if x else t[0]\n"
    "def f(x): return g(x, (x,) * 2500)\n",

    "import jibe\n"
    "def g(x): return g(x + 1) + 1 if x else 0\n"
    "@jibe.jit(parallel=True)\n"
    "def f(x):\n"
    "    total = 0\n"
    "    for i in jibe.prange(100000 * x):\n"
    "        total += g(i // 50000)\n"
    "    return total\n",
};

TEST_EACH(runaway_recursion_is_an_error_on_any_thread, COUNT_OF(runaways)) {
    confine();
    ASSERT_OK(jibe_set_num_threads(4));
    ASSERT_ERROR(run_on_stack(SMALL_STACK, runaways[row]), JIBE_ERROR_RECURSION, "");
    ASSERT_ERROR(run_on_stack(LARGE_STACK, runaways[row]), JIBE_ERROR_RECURSION, "");
}

TEST(a_frame_that_does_not_fit_is_an_error) {
    static const char source[] = "def f(x): return (x,) * 12000\n";
    ASSERT_ERROR(run_on_stack(SMALL_STACK, source), JIBE_ERROR_RECURSION, "KiB of stack");
    ASSERT_OK(run_on_stack(LARGE_STACK, source));
}

TEST(many_threaded_reductions_fit_a_small_stack) {
    static const pattern shape = {.start = "import jibe\n@jibe.jit(parallel=True)\ndef f(x):\n",
                                  .line = " for i in jibe.prange(x % 3): x += i\n",
                                  .end = " return x\n"};
    ASSERT_OK(run_pattern(SMALL_STACK, &shape, 40));
}

/* LLVM would end the process. Each step gives more room, until the kernel compiles. */
TEST_EACH(too_little_address_space_is_a_memory_error, 2) {
    static const char source[] = "import numpy as np\n"
                                 "def f(x):\n"
                                 "    a = np.zeros(x)\n"
                                 "    for k in (2,) * 100: a = np.cumsum(a * k)\n"
                                 "    return a\n";
    long room = 0;
    for (bool compiled = false; !compiled; room += room / 2 + (256 << 10)) {
        allow_only(RLIMIT_AS, usage_now().mapped_bytes + room + (row ? 2 * SMALL_STACK : 0));
        jibe_error *error = row ? run_on_stack(SMALL_STACK, source) : call_f((void *)source);
        allow_only(RLIMIT_AS, (rlim_t)4 << 30);
        compiled = !error;
        if (error) {
            ASSERT_ERROR(error, JIBE_ERROR_MEMORY, "");
        }
    }
    ck_assert_int_gt(room, 16 << 20);
}

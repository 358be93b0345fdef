/* Many threads at once. CI runs this suite under ThreadSanitizer too. */
#include "tests/dispatch/helpers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void run_together(void *(*const *works)(void *), size_t count) {
    pthread_t threads[8];
    static size_t indices[COUNT_OF(threads)];
    for (size_t i = 0; i < count; i++) {
        indices[i] = i;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, works[i], &indices[i]), 0);
    }
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    }
}

/* A compile meets the global `GATE` once, so its look-up counts compiles and can hold one up. */
static pthread_barrier_t gate;
static atomic_int compiles;

static jibe_error *count_compile(void *context, const char *name, jibe_symbol *symbol) {
    (void)name;
    compiles++;
    if (context) {
        pthread_barrier_wait(context);
    } else {
        usleep(20000); /* the others arrive meanwhile, though the test holds if they do not */
    }
    *symbol = (jibe_symbol){JIBE_SYMBOL_VALUE, jibe_int(7)};
    return NULL;
}

static void load_gated(pthread_barrier_t *barrier) {
    static const char source[] = "def f0(x): return x + GATE\ndef f1(x): return x + GATE\n";
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(
        source, sizeof source - 1,
        &(jibe_module_options){.name = "m", .look_up = count_compile, .context = barrier},
        &module));
}

static void *call_first(void *unused) {
    ck_assert_int_eq(call("m::f0", 1), 8);
    return unused;
}

static void *call_second(void *unused) {
    ck_assert_int_eq(call("m::f1", 2), 9);
    return unused;
}

TEST(threads_that_want_the_same_code_compile_it_once) {
    load_gated(NULL);
    call_second(NULL);
    int per_compile = atomic_exchange(&compiles, 0);
    run_together((void *(*[])(void *)){call_first, call_first, call_first, call_first}, 4);
    ck_assert_int_eq(compiles, per_compile);
}

/* Neither compile can pass the barrier unless both are in progress. */
TEST(threads_compile_different_kernels_at_once) {
    pthread_barrier_init(&gate, NULL, 2);
    load_gated(&gate);
    run_together((void *(*[])(void *)){call_first, call_second}, 2);
    ck_assert_int_ge(compiles, 2);
}

enum { ROUNDS = 60, CHANGERS = 4 };
static atomic_int changers_left = CHANGERS;
static atomic_long calls_made;

static const char churned[] = "from jibe import overload\n"
                              "def leaf(x): return 100\n"
                              "def pick(x): return 1000\n"
                              "@overload(pick, target='custom_cpu')\n"
                              "def custom(x): return 2000\n"
                              "def top(x): return x + leaf(x) + pick(x)\n"
                              "def hosted(x): return 1\n";

/* Lets the callers get through a change before the next one. */
static void let_calls_pass(void) {
    for (long start = calls_made; calls_made < start + 20;) {
        sched_yield();
    }
}

/* Each context is freed on release, so a sanitizer sees any use that comes too late. */
static int64_t *boxed(int64_t value) {
    int64_t *box = malloc(sizeof *box);
    ck_assert_ptr_nonnull(box);
    *box = value;
    return box;
}

static jibe_error *unbox(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)args;
    (void)count;
    *result = jibe_int(*(int64_t *)context);
    return NULL;
}

static jibe_error *unbox_for_call(void *context, const jibe_invocation *call, jibe_value *result) {
    return unbox(context, call->args, call->count, result);
}

static void *change_overloads(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        jibe_registration *registration;
        ASSERT_OK(jibe_register_native(op_named("m::leaf"), "cpu",
                                       &(jibe_native){"int", "int", unbox, boxed(200), free, false},
                                       &registration));
        ck_assert_int_eq(call("m::top", 0), 1200);
        let_calls_pass();
        jibe_registration_release(registration);
        ck_assert_int_eq(call("m::top", 0), 1100);
    }
    changers_left--;
    return unused;
}

static void *change_host_functions(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        jibe_registration *registration;
        ASSERT_OK(jibe_register_host_function(
            op_named("m::hosted"), NULL, &(jibe_callback){unbox_for_call, boxed(2), free, NULL},
            &registration));
        ck_assert_int_eq(call("m::hosted", 0), 2);
        let_calls_pass();
        jibe_registration_release(registration);
    }
    changers_left--;
    return unused;
}

static jibe_module *previous;

static void *replace_modules(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        char source[64];
        int length = snprintf(source, sizeof source, "def version(x): return %d\n", round);
        jibe_module *module;
        ASSERT_OK(jibe_module_from_text(
            source, length, &(jibe_module_options){.name = "replaced", .replace = true}, &module));
        jibe_module_free(previous);
        previous = module;
        ck_assert_int_eq(call("replaced::version", 0), round);
    }
    changers_left--;
    return unused;
}

static void *change_targets_and_retargets(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        jibe_registration *registration;
        jibe_retarget *retarget;
        jibe_scope scope;
        ASSERT_OK(jibe_register_target(&(jibe_target_spec){.name = "brief", .parent = "custom_cpu"},
                                       &registration));
        ASSERT_OK(jibe_retarget_new(target_named("brief"), NULL, &retarget));
        ASSERT_OK(jibe_scope_enter_in(NULL, &scope, retarget));
        ck_assert_int_eq(call("m::pick", 0) + call("m::pick", 0), 4000);
        ASSERT_OK(jibe_scope_exit(&scope));
        ck_assert_uint_eq(jibe_retarget_get_stats(retarget).hits, 1);
        jibe_retarget_free(retarget);
        jibe_registration_release(registration);
        ASSERT_OK(
            jibe_set_default_target(target_named(round % 2 ? "cpu" : "checked"), JIBE_FOR_PROCESS));
    }
    changers_left--;
    return unused;
}

static jibe_mode *profile;

/* Check's own assertions take a lock, which would hide races, so the callers count instead. */
static atomic_long wrong_answers;

static void expect_between(jibe_op *op, int64_t argument, int64_t least, int64_t most,
                           int64_t step) {
    jibe_value result;
    jibe_error *error = jibe_call(op, ARGS(jibe_int(argument)), &result);
    if (error || result.as.i64 < least || result.as.i64 > most || (result.as.i64 - least) % step) {
        fprintf(stderr, "%s: %s\n", jibe_op_name(op),
                error ? jibe_error_message(error) : "a wrong answer");
        wrong_answers++;
    }
    jibe_error_free(error);
}

static void *keep_calling(void *index) {
    jibe_op *top = op_named("m::top"), *hosted = op_named("m::hosted"),
            *version = op_named("replaced::version");
    jibe_target *custom = target_named("custom_cpu");
    for (int64_t i = (int64_t)*(size_t *)index; changers_left; i++) {
        jibe_scope scope;
        jibe_mode_scope mode_scope;
        bool scoped = i % 2 && !jibe_scope_enter(&scope, custom);
        bool profiled = i % 7 == 0 && !jibe_mode_push(NULL, &mode_scope, profile);
        int64_t base = i + (i % 2 ? 2000 : 1000);
        expect_between(top, i, base + 100, base + 200, 100);
        expect_between(hosted, i, 1, 2, 1);
        expect_between(version, i, 0, ROUNDS, 1);
        if ((profiled && jibe_mode_exit(&mode_scope)) || (scoped && jibe_scope_exit(&scope))) {
            wrong_answers++;
        }
        atomic_fetch_add_explicit(&calls_made, 1, memory_order_relaxed);
        sched_yield();
    }
    return NULL;
}

TEST(calls_stay_right_while_everything_changes) {
    load("m", churned);
    previous = load("replaced", "def version(x): return 0\n");
    ASSERT_OK(jibe_profile_mode_new(&profile));
    void *(*const works[])(void *) = {keep_calling,
                                      keep_calling,
                                      keep_calling,
                                      change_overloads,
                                      change_host_functions,
                                      replace_modules,
                                      change_targets_and_retargets};
    run_together(works, COUNT_OF(works));
    ck_assert_int_eq(wrong_answers, 0);
    jibe_mode_free(profile);
}

static jibe_error *wait_at_gate(void *context, const char *name, jibe_symbol *symbol) {
    (void)name;
    if (getpid() == *(pid_t *)context && compiles++ == 0) {
        pthread_barrier_wait(&gate);
        pthread_barrier_wait(&gate);
    }
    *symbol = (jibe_symbol){JIBE_SYMBOL_VALUE, jibe_int(7)};
    return NULL;
}

TEST(a_forked_child_does_not_wait_for_a_compile_that_it_did_not_inherit) {
    static const char source[] = "def f0(x): return x + GATE\n";
    pid_t parent = getpid();
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(
        source, sizeof source - 1,
        &(jibe_module_options){.name = "m", .look_up = wait_at_gate, .context = &parent}, &module));
    jibe_op *op = op_named("m::f0");
    pthread_t compiler;
    pthread_barrier_init(&gate, NULL, 2);
    ck_assert_int_eq(pthread_create(&compiler, NULL, call_first, NULL), 0);
    pthread_barrier_wait(&gate);
    pid_t child = fork();
    if (child == 0) {
        jibe_value result;
        _exit(!jibe_call(op, ARGS(jibe_int(1)), &result) && result.as.i64 == 8 ? 0 : 1);
    }
    pthread_barrier_wait(&gate);
    ck_assert_int_eq(pthread_join(compiler, NULL), 0);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

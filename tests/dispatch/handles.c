/* How long an entry of the registry lasts. CI runs this suite under ThreadSanitizer too. */
#include "tests/dispatch/helpers.h"

#include <pthread.h>
#include <stdatomic.h>

static const char source[] = "def inner(x): return x + 1\n"
                             "def outer(x): return inner(x)\n"
                             "def gives_inner(x): return 0, inner\n";

static void assert_outlasts(jibe_op *inner, jibe_module *module) {
    jibe_module_free(module);
    ck_assert_str_eq(jibe_op_name(inner), "m::inner");
    ASSERT_ERROR(jibe_call(inner, ARGS(jibe_int(1)), &(jibe_value){0}), JIBE_ERROR_NOT_IMPLEMENTED,
                 "m::inner");
    load("m", "def inner(x): return x + 2\n");
    ck_assert_int_eq(call_op(inner, ARGS(jibe_int(1))), 3);
}

TEST(a_handle_outlasts_its_module) {
    jibe_module *module = load("m", source);
    assert_outlasts(op_in(module, "inner"), module);
}

TEST(each_handle_is_released_on_its_own) {
    jibe_op *kept = op_named("m::inner");
    jibe_module *module = load("m", source);
    jibe_op_release(op_in(module, "inner"));
    jibe_op_release(op_named("m::inner"));
    jibe_op_release(NULL);
    assert_outlasts(kept, module);
}

TEST(a_registration_keeps_an_entry_that_has_no_handle) {
    jibe_op *op = op_named("host::f");
    jibe_callback function = callback_giving(&(constant){.value = 5});
    ASSERT_OK(jibe_register_host_function(op, NULL, &function, NULL));
    jibe_op_release(op);
    ck_assert_int_eq(call("host::f", 0), 5);
}

TEST(an_operator_in_a_result_is_a_handle) {
    jibe_module *module = load("m", source);
    jibe_value result;
    ASSERT_OK(jibe_call(op_named("m::gives_inner"), ARGS(jibe_int(1)), &result));
    jibe_op *inner = result.as.tuple.items[1].as.op;
    jibe_value_release(&result);
    assert_outlasts(inner, module);
}

TEST(a_computed_constant_keeps_its_operators) {
    jibe_module *named = load("m", source);
    jibe_module *holder =
        load(NULL, "def make(): return numpy.ones(2), jibe.ops.m.gives_inner(0)[1]\n"
                   "PAIR = make()\n"
                   "def second(x): return PAIR[1](x)\n");
    ck_assert_int_eq(call_op(op_in(holder, "second"), ARGS(jibe_int(1))), 2);
    jibe_module_free(named);
    load("m", "def inner(x): return x + 2\n");
    ck_assert_int_eq(call_op(op_in(holder, "second"), ARGS(jibe_int(1))), 3);
}

static jibe_op *last_shown;

static jibe_error *note_retargeted(void *context, jibe_op *op, jibe_op **replacement) {
    (void)context;
    *replacement = last_shown = op;
    return NULL;
}

TEST(an_operator_that_a_retarget_sees_is_a_handle) {
    jibe_module *module = load("m", source);
    jibe_retarget *retarget;
    ASSERT_OK(jibe_retarget_new(target_named("cpu"),
                                &(jibe_retarget_callback){.function = note_retargeted}, &retarget));
    jibe_scope scope;
    ASSERT_OK(jibe_scope_enter_in(NULL, &scope, retarget));
    ck_assert_int_eq(call("m::outer", 1), 2);
    ASSERT_OK(jibe_scope_exit(&scope));
    jibe_retarget_free(retarget);
    assert_outlasts(last_shown, module);
}

static jibe_error *note_checked(void *context, const jibe_kernel_info *info) {
    (void)context;
    last_shown = info->op;
    return NULL;
}

TEST(an_operator_that_a_target_checks_is_a_handle) {
    jibe_module *module = load("m", source);
    ASSERT_OK(jibe_register_target(
        &(jibe_target_spec){.name = "picky", .parent = "cpu", .check_kernel = note_checked}, NULL));
    ck_assert_int_eq(call_on("picky", "m::outer", 1), 2);
    assert_outlasts(last_shown, module);
}

static jibe_error *note_nested(void *state, const jibe_invocation *call, const jibe_frame *where) {
    (void)state;
    (void)where;
    last_shown = call->op;
    return NULL;
}

TEST(an_operator_that_a_mode_observes_is_a_handle) {
    jibe_module *module = load("m", source);
    jibe_mode_scope scope;
    const jibe_mode mode = {.enter_nested = note_nested};
    ASSERT_OK(jibe_mode_push(NULL, &scope, &mode));
    ck_assert_int_eq(call("m::outer", 1), 2);
    ASSERT_OK(jibe_mode_exit(&scope));
    assert_outlasts(last_shown, module);
}

static atomic_bool is_done;

static void check_found_or_missing(jibe_op *op) {
    jibe_value result;
    jibe_error *error = jibe_call(op, ARGS(jibe_int(1)), &result);
    ck_assert(error || result.as.i64 == 2);
    jibe_error_free(error);
}

static void *call_by_name(void *unused) {
    while (!is_done) {
        jibe_op *op = op_named("m::outer");
        check_found_or_missing(op);
        jibe_op_release(op);
    }
    return unused;
}

static void *call_from_kernel(void *caller) {
    while (!is_done) {
        check_found_or_missing(caller);
    }
    return NULL;
}

TEST(entries_come_and_go_while_other_threads_use_them) {
    jibe_op *caller = op_in(load(NULL, "def f(x): return jibe.ops.m.outer(x)\n"), "f");
    pthread_t threads[2];
    ck_assert_int_eq(pthread_create(&threads[0], NULL, call_by_name, NULL), 0);
    ck_assert_int_eq(pthread_create(&threads[1], NULL, call_from_kernel, caller), 0);
    for (int round = 0; round < 100; round++) {
        jibe_module *module = load("m", source);
        if (round % 2) {
            ck_assert_int_eq(call_op(caller, ARGS(jibe_int(1))), 2);
        }
        jibe_module_free(module);
    }
    is_done = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    }
    ck_assert(!jibe_op_is_registered("m::outer"));
}

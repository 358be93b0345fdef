/* Names, registrations, host functions, fakes, wrapped arrays and rules. */
#include "tests/dispatch/helpers.h"

#include <string.h>

TEST(a_name_has_one_handle_and_finding_it_registers_nothing) {
    jibe_op *op = op_named("ns::f");
    ck_assert_ptr_eq(op_named("ns::f.default"), op);
    ck_assert_ptr_ne(op_named("ns::f.out"), op);
    ck_assert_str_eq(jibe_op_name(op_named("ns::g.default")), "ns::g");
    ck_assert(!jibe_op_is_registered("ns::f") && !jibe_op_is_registered("ns::never") &&
              !jibe_op_is_registered(NULL));
    ASSERT_LIST(jibe_list_ops("ns::", &list), "()");
    ASSERT_ERROR(try_call("ns::f", 0), JIBE_ERROR_NOT_IMPLEMENTED, "'ns::f' has no implementation");

    for (int round = 1; round <= 2; round++) {
        jibe_module *module = load("ns", "def f(x): return x\ndef e(x): return x\n");
        ck_assert_int_eq(call_op(op, ARGS(jibe_int(round))), round);
        ck_assert(jibe_op_is_registered("ns::f.default"));
        ASSERT_LIST(jibe_list_ops("ns::", &list), "('ns::e', 'ns::f')");
        jibe_module_free(module);
        ASSERT_ERROR(try_call("ns::f", 0), JIBE_ERROR_NOT_IMPLEMENTED, "ns::f");
    }
}

static const char *const bad_names[] = {
    "", "f", "::f", "ns::", "ns:f", "a::b::c", "ns::f.", "ns::.out", "ns::f.a.b", "ns::.default"};

TEST_EACH(a_malformed_name_is_refused, COUNT_OF(bad_names)) {
    jibe_op *op;
    ASSERT_ERROR(jibe_op_find(bad_names[row], &op), JIBE_ERROR_VALUE, "not an operator name");
}

TEST(a_kernel_calls_a_named_overload) {
    static constant given = {.value = 9};
    jibe_native native = native_giving("int", &given);
    ASSERT_OK(jibe_register_native(op_named("ns::f.out"), NULL, &native, NULL));
    load("m", "import jibe\ndef g(x): return jibe.ops.ns.f.out(x)\n");
    ck_assert_int_eq(call("m::g", 0), 9);
}

TEST(standard_operators_are_listed_called_and_outranked_by_any_overload) {
    ck_assert(jibe_op_is_registered("std::zeros"));
    ASSERT_LIST(jibe_list_ops("std::zeros_l", &list), "('std::zeros_like',)");
    ASSERT_LIST(jibe_list_ops("std::_", &list), "()");
    load("m", "import numpy as np\ndef f(n): return np.zeros(n)\n");
    jibe_op *zeros = op_named("std::zeros"), *caller = op_named("m::f");
    ASSERT_LIST(jibe_call(caller, ARGS(jibe_int(2)), &list), "[0.0, 0.0]");

    jibe_module *tuning =
        load("tuning", "import jibe, numpy\n@jibe.overload(numpy.zeros)\ndef mine(n): return -n\n");
    ck_assert_int_eq(call("std::zeros", 2) + call("m::f", 2), -4);
    ASSERT_LIST(jibe_call(zeros, ARGS(jibe_int(2), jibe_dtype_value(JIBE_I8)), &list), "[0, 0]");
    jibe_module_free(tuning);
    ASSERT_LIST(jibe_call(caller, ARGS(jibe_int(2)), &list), "[0.0, 0.0]");
}

static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

TEST_EACH(registrations_are_undone_in_any_order, COUNT_OF(orders)) {
    load("m", "def f(x): return -1\n");
    jibe_op *op = op_named("m::f");
    constant given[] = {{.value = 0}, {.value = 1}, {.value = 2}};
    jibe_native far = native_giving("int", &given[0]), near = native_giving("int", &given[1]);
    jibe_callback host = callback_giving(&given[2]);
    jibe_registration *registrations[3];
    ASSERT_OK(jibe_register_native(op, NULL, &far, &registrations[0]));
    ASSERT_OK(jibe_register_native(op, "cpu", &near, &registrations[1]));
    ASSERT_OK(jibe_register_host_function(op, NULL, &host, &registrations[2]));
    for (int step = 0; step < 3; step++) {
        int undone = orders[row][step], strongest = 2;
        jibe_registration_release(registrations[undone]);
        ck_assert_int_eq(given[undone].releases, 1);
        while (strongest >= 0 && given[strongest].releases) {
            strongest--;
        }
        ck_assert_int_eq(call("m::f", 0), strongest);
    }
}

TEST(a_host_function_wins_on_its_target_and_kernels_may_not_bypass_it) {
    load("m", "def f(x): return 1\ndef caller(x): return f(x)\n");
    jibe_op *op = op_named("m::f");
    static constant custom = {.value = 2}, everywhere = {.value = 3};
    jibe_callback first = callback_giving(&custom), second = callback_giving(&everywhere);
    first.label = "first";
    second.label = "second";
    ck_assert_int_eq(call_on("custom_cpu", "m::f", 0) + call_on("custom_cpu", "m::caller", 0), 2);
    jibe_registration *registration;
    ASSERT_OK(jibe_register_host_function(op, "custom_cpu", &first, &registration));
    ASSERT_OK(
        jibe_register_target(&(jibe_target_spec){.name = "child", .parent = "custom_cpu"}, NULL));
    ck_assert_int_eq(call("m::f", 0) + call("m::caller", 0), 2);
    ck_assert_int_eq(call_on("custom_cpu", "m::f", 0), 2);
    ck_assert_int_eq(call_on("child", "m::f", 0), 2);
    ASSERT_ERROR(try_call_on("custom_cpu", "m::caller", 0), JIBE_ERROR_TYPING,
                 "host function first");
    ASSERT_ERROR(jibe_register_host_function(op, "custom_cpu", &second, NULL), JIBE_ERROR_VALUE,
                 "first for target custom_cpu; cannot add second");

    ASSERT_OK(jibe_register_host_function(op, NULL, &second, NULL));
    ck_assert_int_eq(call("m::f", 0), 3);
    ck_assert_int_eq(call_on("child", "m::f", 0), 2);
    jibe_registration_release(registration);
    ck_assert_int_eq(call_on("child", "m::f", 0), 3);
}

static jibe_error *report_keyword_and_target(void *context, const jibe_invocation *call,
                                             jibe_value *result) {
    (void)context;
    jibe_value report = jibe_tuple(ARGS(jibe_string(call->keywords[0]),
                                        jibe_string(jibe_target_name(jibe_current_target(NULL)))));
    return jibe_value_copy(&report, result);
}

TEST(a_host_function_sees_keywords_and_runs_in_the_call_s_context) {
    ASSERT_OK(jibe_register_host_function(
        op_named("host::f"), NULL, &(jibe_callback){.function = report_keyword_and_target}, NULL));
    jibe_context context = {0};
    jibe_scope scope;
    ASSERT_OK(jibe_scope_enter_in(&context, &scope, jibe_default_retarget(target_named("fast"))));
    ASSERT_LIST(jibe_call_in(&context, op_named("host::f"), ARGS(jibe_int(0)),
                             (const char *[]){"axis"}, &list),
                "('axis', 'fast')");
    ck_assert_str_eq(jibe_target_name(jibe_current_target(NULL)), "cpu");
}

static jibe_value fake_vector(jibe_array *array, int64_t length) {
    ASSERT_OK(jibe_array_init(array, NULL, JIBE_F64, 1, &length, NULL, JIBE_ARRAY_FAKE));
    return jibe_array_value(array);
}

TEST(the_newest_fake_wins_and_may_come_before_the_implementation) {
    jibe_op *op = op_named("m::f");
    constant older = {.value = 1}, newer = {.value = 2};
    jibe_callback first = callback_giving(&older), second = callback_giving(&newer);
    jibe_registration *registrations[2];
    ASSERT_OK(jibe_register_fake(op, &first, &registrations[0]));
    ASSERT_OK(jibe_register_fake(op, &second, &registrations[1]));
    load("m", "def f(a): return 100 + len(a)\n");
    jibe_array fake, real;
    jibe_value argument = fake_vector(&fake, 3);
    ASSERT_OK(jibe_array_init(&real, (double[3]){0}, JIBE_F64, 1, (int64_t[]){3}, NULL, 0));
    ck_assert_int_eq(call_op(op, ARGS(jibe_array_value(&real))), 103);
    ck_assert_int_eq(call_op(op, &argument, 1), 2);
    ck_assert_int_eq(call_op(op, ARGS(jibe_tuple(&argument, 1))), 2);
    jibe_registration_release(registrations[1]);
    ck_assert_int_eq(call_op(op, &argument, 1), 1);
    jibe_registration_release(registrations[0]);
}

TEST(a_kernel_with_no_fake_runs_on_shapes_and_a_host_function_cannot) {
    load("m", "import numpy as np\ndef doubled(a):\n    out = np.empty(2 * len(a))\n"
              "    for i in range(len(a)):\n        out[i] = a[i]\n    return out\n");
    jibe_array fake;
    jibe_value argument = fake_vector(&fake, INT64_C(1) << 40), result;
    for (int round = 0; round < 2; round++) {
        ASSERT_OK(jibe_call(op_named("m::doubled"), &argument, 1, &result));
        ck_assert(result.as.array->flags & JIBE_ARRAY_FAKE);
        ck_assert_int_eq(result.as.array->shape[0], INT64_C(1) << 41);
        jibe_value_release(&result);
    }
    static constant given;
    jibe_callback host = callback_giving(&given);
    ASSERT_OK(jibe_register_host_function(op_named("host::f"), NULL, &host, NULL));
    ASSERT_ERROR(jibe_call(op_named("host::f"), &argument, 1, &result), JIBE_ERROR_NOT_IMPLEMENTED,
                 "needs a fake");
}

typedef struct claim {
    jibe_dtype dtype;
    int64_t shape[2], strides[2];
    jibe_kind scalar;
    const char *differences;
} claim;

static const claim claims[] = {
    {JIBE_F64, {2, 3}, {24, 8}, JIBE_PY_INT, "()"},
    {JIBE_F64,
     {2, 3},
     {8, 16},
     JIBE_PY_INT,
     "(\"result[0]: the fake's strides are [8,16], the real one's [24,8]\",)"},
    {JIBE_I64,
     {3, 3},
     {24, 8},
     JIBE_F32,
     "(\"result[0]: the fake's element type is i64, the real one's f64\", "
     "\"result[0]: the fake's shape is [3,3], the real one's [2,3]\", "
     "\"result[1]: the fake's type is f32, the real one's int\")"},
};

static jibe_error *make_claim(void *context, const jibe_invocation *call, jibe_value *result) {
    const claim *made = context;
    ck_assert(call->args[0].as.array->flags & JIBE_ARRAY_FAKE);
    jibe_array array;
    ASSERT_OK(
        jibe_array_init(&array, NULL, made->dtype, 2, made->shape, made->strides, JIBE_ARRAY_FAKE));
    jibe_value pair = jibe_tuple(ARGS(jibe_array_value(&array), jibe_value_of_kind(made->scalar)));
    return jibe_value_copy(&pair, result);
}

TEST_EACH(the_checker_reports_each_difference, COUNT_OF(claims)) {
    load("m", "def f(a): return a, 1\n");
    ASSERT_OK(jibe_register_fake(
        op_named("m::f"), &(jibe_callback){.function = make_claim, .context = (void *)&claims[row]},
        NULL));
    jibe_array sample;
    ASSERT_OK(jibe_array_init(&sample, (double[6]){0}, JIBE_F64, 2, (int64_t[]){2, 3}, NULL, 0));
    ASSERT_LIST(jibe_check_fake(op_named("m::f"), ARGS(jibe_array_value(&sample)), NULL, &list),
                claims[row].differences);
}

TEST(a_kernel_s_derived_fake_passes_the_checker) {
    load("m", "def f(a): return a.T + 1, a.sum(), len(a)\n");
    jibe_array sample;
    ASSERT_OK(jibe_array_init(&sample, (double[6]){0}, JIBE_F64, 2, (int64_t[]){2, 3}, NULL, 0));
    ASSERT_LIST(jibe_check_fake(op_named("m::f"), ARGS(jibe_array_value(&sample)), NULL, &list),
                "()");
}

static const jibe_class parent = {.name = "Parent"}, child = {.name = "Child", .parent = &parent};

TEST(a_rule_is_for_one_operator_and_one_exact_class) {
    static constant handled = {.value = 1}, ruled = {.value = 2};
    jibe_callback handler = callback_giving(&handled), rule = callback_giving(&ruled), found;
    handler.label = "handler";
    rule.label = "rule";
    jibe_op *op = op_named("m::f");
    jibe_registration *registration;
    ASSERT_OK(jibe_register_wrapper(&parent, &handler, NULL));
    ASSERT_OK(jibe_register_rule(op, &parent, &rule, &registration));
    ck_assert_int_eq(call_op(op, ARGS(jibe_object(NULL, &parent))), 2);
    ck_assert_int_eq(call_op(op, ARGS(jibe_object(NULL, &child))), 1);
    ck_assert_int_eq(call_op(op_named("m::g"), ARGS(jibe_object(NULL, &parent))), 1);

    ck_assert(jibe_find_rule(op, &parent, &found) && found.context == &ruled);
    ck_assert(!jibe_find_rule(op, &child, NULL));
    ASSERT_ERROR(jibe_register_rule(op, &parent, &handler, NULL), JIBE_ERROR_VALUE,
                 "the rule rule for class Parent; cannot add handler");
    ASSERT_ERROR(jibe_register_wrapper(&parent, &rule, NULL), JIBE_ERROR_VALUE,
                 "already has the handler");
    jibe_registration_release(registration);
    ck_assert(!jibe_find_rule(op, &parent, NULL));
    ck_assert_int_eq(call_op(op, ARGS(jibe_object(NULL, &parent))), 1);
}

TEST(dispatch_goes_mode_wrapper_fake_host_function_kernel) {
    static const jibe_class mode_class = {.name = "Mode"};
    constant steps[] = {{.value = 0}, {.value = 1}, {.value = 2},
                        {.value = 3}, {.value = 4}, {.value = 5}};
    jibe_callback callbacks[COUNT_OF(steps)];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        callbacks[i] = callback_giving(&steps[i]);
    }
    load("m", "def f(*args): return 6\n");
    jibe_op *op = op_named("m::f");
    jibe_registration *registrations[COUNT_OF(steps)] = {0};
    jibe_mode mode = {
        .of_class = &mode_class, .handler = callbacks[1].function, .state = &steps[1]};
    jibe_mode_scope scope;
    ASSERT_OK(jibe_register_rule(op, &mode_class, &callbacks[0], &registrations[0]));
    ASSERT_OK(jibe_mode_push(NULL, &scope, &mode));
    ASSERT_OK(jibe_register_rule(op, &parent, &callbacks[2], &registrations[2]));
    ASSERT_OK(jibe_register_wrapper(&parent, &callbacks[3], &registrations[3]));
    ASSERT_OK(jibe_register_fake(op, &callbacks[4], &registrations[4]));
    ASSERT_OK(jibe_register_host_function(op, NULL, &callbacks[5], &registrations[5]));

    jibe_array fake;
    jibe_value args[] = {fake_vector(&fake, 1), jibe_object(NULL, &parent)};
    for (int step = 0; step < 6; step++) {
        ck_assert_int_eq(call_op(op, args, step < 5 ? 2 : 0), step);
        jibe_registration_release(registrations[step]);
        if (step == 1) {
            ASSERT_OK(jibe_mode_exit(&scope));
        }
    }
    ck_assert_int_eq(call_op(op, NULL, 0), 6);
}

/* The mode stack, wrapped arrays as modes, and the shipped modes. */
#include "tests/dispatch/helpers.h"

#include <stdio.h>
#include <string.h>

static const char five[] = "def five(x): return 5\n";

typedef struct affine {
    int64_t scale, offset;
    const jibe_mode *beneath;
} affine;

static jibe_error *forward_and_adjust(void *state, const jibe_invocation *call,
                                      jibe_value *result) {
    affine *adjustment = state;
    adjustment->beneath = call->mode_scope->beneath ? call->mode_scope->beneath->mode : NULL;
    ck_assert_ptr_eq(jibe_active_mode(NULL), adjustment->beneath);
    jibe_error *error = jibe_call(call->op, call->args, call->count, result);
    if (!error) {
        result->as.i64 = result->as.i64 * adjustment->scale + adjustment->offset;
    }
    return error;
}

static affine doubling = {.scale = 2}, adding = {.scale = 1, .offset = 1};
static const jibe_mode twice = {.handler = forward_and_adjust, .state = &doubling};
static const jibe_mode plus_one = {.handler = forward_and_adjust, .state = &adding};

static void *expect_no_mode(void *unused) {
    ck_assert_int_eq(call("m::five", 0), 5);
    return unused;
}

TEST(pushed_modes_compose) {
    load("m", five);
    ck_assert_int_eq(call("m::five", 0), 5);
    jibe_mode_scope outer, inner, again;
    ASSERT_OK(jibe_mode_push(NULL, &outer, &twice));
    ASSERT_OK(jibe_mode_push(NULL, &inner, &plus_one));
    ck_assert_int_eq(call("m::five", 0), 11);
    ck_assert(adding.beneath == &twice && doubling.beneath == NULL);
    on_another_thread(expect_no_mode, NULL);
    ASSERT_ERROR(jibe_mode_push(NULL, &again, &twice), JIBE_ERROR_RUNTIME, "on the stack already");
    ASSERT_ERROR(jibe_mode_exit(&outer), JIBE_ERROR_RUNTIME, "out of order");
    ASSERT_OK(jibe_mode_exit(&inner));
    ck_assert_int_eq(call("m::five", 0), 10);
    ASSERT_OK(jibe_mode_exit(&outer));
    ck_assert_int_eq(call("m::five", 0), 5);
}

TEST(a_copied_context_keeps_its_modes) {
    load("m", five);
    jibe_context context = {0};
    jibe_mode_scope scope;
    ASSERT_OK(jibe_mode_push(&context, &scope, &twice));
    jibe_context copy = context;
    ASSERT_OK(jibe_mode_exit(&scope));
    ASSERT_LIST(jibe_call_in(&copy, op_named("m::five"), ARGS(jibe_int(0)), NULL, &list), "10");
    ASSERT_LIST(jibe_call_in(&context, op_named("m::five"), ARGS(jibe_int(0)), NULL, &list), "5");
    ck_assert_ptr_null(jibe_active_mode(NULL));
}

static void expect_enabled(const jibe_mode *mode, const jibe_mode *replace, bool ignore,
                           int64_t expected) {
    jibe_mode_scope scope;
    ASSERT_OK(jibe_mode_enable(NULL, &scope, mode, replace, ignore));
    ck_assert_int_eq(call("m::five", 0), expected);
    ASSERT_OK(jibe_mode_exit(&scope));
}

TEST(enabled_modes_do_not_compose) {
    load("m", five);
    jibe_mode_scope outer, scope;
    ASSERT_OK(jibe_mode_enable(NULL, &outer, &twice, NULL, false));
    ASSERT_ERROR(jibe_mode_enable(NULL, &scope, &plus_one, NULL, false), JIBE_ERROR_RUNTIME,
                 "is active");
    ASSERT_ERROR(jibe_mode_enable(NULL, &scope, &plus_one, &plus_one, false), JIBE_ERROR_RUNTIME,
                 "is active");
    ASSERT_ERROR(jibe_mode_enable(NULL, &scope, &plus_one, &twice, true), JIBE_ERROR_VALUE,
                 "not both");
    expect_enabled(&plus_one, &twice, false, 6);
    expect_enabled(&plus_one, NULL, true, 6);
    expect_enabled(&twice, NULL, false, 10);
    expect_enabled(NULL, NULL, false, 5);
    ck_assert_int_eq(call("m::five", 0), 10);
    ASSERT_OK(jibe_mode_exit(&outer));
    ck_assert_ptr_null(jibe_active_mode(NULL));
}

/* Calls itself with one less, until it reaches zero. */
static jibe_error *count_down(void *state, const jibe_invocation *call, jibe_value *result) {
    ++*(int *)state;
    if (call->args[0].as.i64 == 0) {
        return jibe_forward(call, result);
    }
    jibe_mode_scope scope;
    ASSERT_OK(jibe_mode_reinstate(NULL, &scope, call));
    jibe_error *error = jibe_call(call->op, ARGS(jibe_int(call->args[0].as.i64 - 1)), result);
    ASSERT_OK(jibe_mode_exit(&scope));
    return error;
}

TEST(a_handler_can_see_its_own_calls_but_not_for_ever) {
    load("m", five);
    int seen = 0;
    jibe_mode mode = {.handler = count_down, .state = &seen};
    jibe_mode_scope scope;
    ASSERT_OK(jibe_mode_push(NULL, &scope, &mode));
    ck_assert_int_eq(call("m::five", 3), 5);
    ck_assert_int_eq(seen, 4);
    ASSERT_ERROR(try_call("m::five", -1), JIBE_ERROR_RECURSION, "m::five");
    ck_assert_int_eq(call("m::five", 3), 5);
    ASSERT_OK(jibe_mode_exit(&scope));
}

static const jibe_class parent = {.name = "Parent"}, child = {.name = "Child", .parent = &parent},
                        other = {.name = "Other"};

TEST(a_guard_turns_off_modes_and_wrapped_arrays) {
    static constant wrapped = {.value = 1}, hosted = {.value = 7};
    jibe_callback handler = callback_giving(&wrapped), host = callback_giving(&hosted);
    ASSERT_OK(jibe_register_wrapper(&parent, &handler, NULL));
    ASSERT_OK(jibe_register_host_function(op_named("host::f"), NULL, &host, NULL));
    jibe_value argument = jibe_object(NULL, &parent);
    jibe_mode_scope scope, guard;
    ASSERT_OK(jibe_mode_push(NULL, &scope, &twice));
    ASSERT_OK(jibe_mode_guard(NULL, &guard));
    ck_assert_int_eq(call_op(op_named("host::f"), &argument, 1), 7);
    ASSERT_OK(jibe_mode_exit(&guard));
    ck_assert_int_eq(call_op(op_named("host::f"), &argument, 1), 2);
    ASSERT_OK(jibe_mode_exit(&scope));
}

static jibe_error *fail_carelessly(void *state, const jibe_invocation *call, jibe_value *result) {
    static jibe_scope left_open;
    (void)state;
    (void)call;
    ASSERT_OK(jibe_scope_enter(&left_open, target_named("fast")));
    ASSERT_OK(
        jibe_value_copy(&(jibe_value){.kind = JIBE_STRING, .as.string = "half done"}, result));
    return jibe_error_new(JIBE_ERROR_KEY, "from the handler");
}

TEST(a_handler_s_error_leaves_the_stacks_intact) {
    load("m", five);
    jibe_mode failing = {.handler = fail_carelessly};
    jibe_mode_scope outer, inner;
    ASSERT_OK(jibe_mode_push(NULL, &outer, &failing));
    ASSERT_OK(jibe_mode_push(NULL, &inner, &twice));
    ASSERT_ERROR(try_call("m::five", 0), JIBE_ERROR_KEY, "from the handler");
    ck_assert_ptr_eq(jibe_active_mode(NULL), &twice);
    ck_assert_str_eq(jibe_target_name(jibe_current_target(NULL)), "cpu");
    ASSERT_OK(jibe_mode_exit(&inner));
    ASSERT_OK(jibe_mode_exit(&outer));
    const jibe_context *context = jibe_thread_context();
    ck_assert(!context->mode && !context->observer && !context->shapes_only);
    ck_assert_int_eq(call("m::five", 0), 5);
}

static char journal[1024];

static void note(void *context, const char *line) {
    (void)context;
    size_t length = strlen(journal);
    snprintf(journal + length, sizeof journal - length, "%s\n", line);
}

static jibe_error *note_and_decline(void *context, const jibe_invocation *call,
                                    jibe_value *result) {
    (void)result;
    note(context, call->of_class->name);
    return jibe_decline();
}

TEST(a_subclass_is_asked_before_its_parent_then_left_to_right) {
    const jibe_callback declining = {.function = note_and_decline};
    ASSERT_OK(jibe_register_wrapper(&parent, &declining, NULL));
    ASSERT_OK(jibe_register_wrapper(&other, &declining, NULL));
    jibe_value result;
    jibe_value args[] = {jibe_object(NULL, &other), jibe_object(NULL, &parent),
                         jibe_tuple(ARGS(jibe_object(NULL, &child), jibe_object(NULL, &other)))};
    ASSERT_ERROR(jibe_call(op_named("m::f"), args, 3, &result), JIBE_ERROR_TYPE,
                 "declined 'm::f': Other, Child, Parent");
    ck_assert_str_eq(journal, "Other\nChild\nParent\n");

    static constant given = {.value = 4};
    jibe_callback rule = callback_giving(&given);
    ASSERT_OK(jibe_register_rule(op_named("m::f"), &parent, &rule, NULL));
    ck_assert_int_eq(call_op(op_named("m::f"), args, 3), 4);
}

TEST(a_wrapped_array_class_serves_as_a_mode_and_a_mode_may_decline) {
    load("m", five);
    ASSERT_OK(jibe_register_wrapper(&parent, &(jibe_callback){.function = note_and_decline}, NULL));
    jibe_mode mode = {.of_class = &child};
    jibe_mode_scope outer, inner;
    ASSERT_OK(jibe_mode_push(NULL, &outer, &twice));
    ASSERT_OK(jibe_mode_push(NULL, &inner, &mode));
    ck_assert_int_eq(call("m::five", 0), 10);
    ck_assert_str_eq(journal, "Child\n");
}

static const char nested[] = "def leaf(x):\n"
                             "    return 6 // x\n"
                             "def middle(x):\n"
                             "    return leaf(x) + leaf(x)\n"
                             "def top(a, x):\n"
                             "    return middle(x)\n";

static jibe_error *call_top(int64_t divisor) {
    jibe_array array;
    jibe_value result = jibe_none();
    ASSERT_OK(jibe_array_init(&array, (float[6]){0}, JIBE_F32, 2, (int64_t[]){2, 3}, NULL, 0));
    jibe_error *error =
        jibe_call_in(NULL, op_named("m::top"), ARGS(jibe_array_value(&array), jibe_int(divisor)),
                     (const char *[]){NULL, "x"}, &result);
    ck_assert(error || result.as.i64 * divisor == 12);
    return error;
}

TEST(trace_shows_nested_calls_with_types_shapes_and_places) {
    load("m", nested);
    jibe_mode *trace, *passthrough;
    jibe_mode_scope outer, inner;
    ASSERT_OK(call_top(3));
    ASSERT_OK(jibe_trace_mode_new(note, NULL, &trace));
    ASSERT_OK(jibe_passthrough_mode_new(&passthrough));
    ASSERT_OK(jibe_mode_push(NULL, &outer, passthrough));
    ASSERT_OK(jibe_mode_push(NULL, &inner, trace));
    ASSERT_ERROR(call_top(0), JIBE_ERROR_ZERO_DIVISION, "m:2:");
    journal[0] = '\0';
    ASSERT_OK(call_top(3));
    ASSERT_OK(jibe_mode_exit(&inner));
    ASSERT_OK(call_top(3));
    ASSERT_OK(jibe_mode_exit(&outer));
    ck_assert_str_eq(journal, "m::top(f32[2,3], x=int)\n"
                              "  m::middle(int) at m:6\n"
                              "    m::leaf(int) at m:4\n"
                              "    m::leaf(int) at m:4\n");
    jibe_mode_free(trace);
    jibe_mode_free(passthrough);
}

TEST(profile_counts_calls_and_writes_a_timeline) {
    load("m", nested);
    static constant given;
    jibe_callback host = callback_giving(&given);
    const char *awkward = "a\"b\\\n\xff::f\xc3\xa9";
    ASSERT_OK(jibe_register_host_function(op_named(awkward), NULL, &host, NULL));
    jibe_mode *profile;
    jibe_mode_scope scope;
    ASSERT_OK(jibe_profile_mode_new(&profile));
    ASSERT_OK(jibe_mode_push(NULL, &scope, profile));
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(call_top(2));
    }
    call(awkward, 0);
    ASSERT_OK(jibe_mode_exit(&scope));

    char *text;
    ASSERT_OK(jibe_profile_table(profile, &text));
    const char *row_end = strstr(text, "  m::leaf\n");
    ck_assert_ptr_nonnull(row_end);
    ck_assert_int_eq(strncmp(row_end - 40, "         6 ", 11), 0);
    jibe_text_free(text);
    ASSERT_OK(jibe_profile_json(profile, &text));
    ASSERT_CONTAINS(text, "{\"traceEvents\":[\n{\"name\":\"m::leaf\",\"ph\":\"X\",");
    ASSERT_CONTAINS(text, "\"a\\u0022b\\u005c\\u000a\\ufffd::f\xc3\xa9\"");
    jibe_text_free(text);
    ASSERT_ERROR(jibe_profile_table(&twice, &text), JIBE_ERROR_VALUE, "profile mode");
    jibe_mode_free(profile);
}

TEST(in_the_fake_mode_factories_make_fake_arrays) {
    load("m", "import numpy as np\ndef make(n): return np.zeros((n, 4))\n");
    jibe_mode *fake;
    jibe_mode_scope scope;
    jibe_value result;
    ASSERT_OK(jibe_call(op_named("m::make"), ARGS(jibe_int(2)), &result));
    ck_assert(!(result.as.array->flags & JIBE_ARRAY_FAKE));
    jibe_value_release(&result);
    ASSERT_OK(jibe_fake_mode_new(&fake));
    ASSERT_OK(jibe_mode_push(NULL, &scope, fake));
    ASSERT_OK(jibe_call(op_named("m::make"), ARGS(jibe_int(INT64_C(1) << 40)), &result));
    ck_assert(result.as.array->flags & JIBE_ARRAY_FAKE);
    ck_assert_int_eq(result.as.array->shape[0], INT64_C(1) << 40);
    jibe_value_release(&result);

    /* A standard factory, and an operator that has a native overload for the target. */
    jibe_value ones;
    ASSERT_OK(jibe_set_default_target(target_named("custom_cpu"), JIBE_FOR_THREAD));
    ASSERT_OK(jibe_call(op_named("std::ones"), ARGS(jibe_int(INT64_C(1) << 40)), &ones));
    ASSERT_OK(jibe_call(op_named("std::dot"), ARGS(ones, ones), &result));
    ck_assert(result.kind == JIBE_ARRAY && result.as.array->rank == 0);
    ck_assert(result.as.array->flags & JIBE_ARRAY_FAKE);
    jibe_value_release(&result);
    jibe_value_release(&ones);
    ASSERT_OK(jibe_mode_exit(&scope));
    jibe_mode_free(fake);
}

typedef struct observation {
    int open, entered, refuse_at;
} observation;

static jibe_error *enter(void *state, const jibe_invocation *call, const jibe_frame *where) {
    observation *seen = state;
    ck_assert(call->count == 1 && call->args[0].as.i64 == 2);
    ck_assert_str_eq(where->function, seen->open ? "middle" : "top");
    if (++seen->entered == seen->refuse_at) {
        return jibe_error_new(JIBE_ERROR_RUNTIME, "over budget");
    }
    seen->open++;
    return NULL;
}

static void leave(void *state) {
    ((observation *)state)->open--;
}

TEST(every_observer_hears_nested_calls_and_one_may_stop_them) {
    load("m", nested);
    observation first = {0}, second = {.refuse_at = 5};
    jibe_mode upper = {.state = &first, .enter_nested = enter, .leave_nested = leave},
              lower = upper;
    lower.state = &second;
    jibe_mode_scope outer, inner;
    ASSERT_OK(jibe_mode_push(NULL, &outer, &lower));
    ASSERT_OK(jibe_mode_push(NULL, &inner, &upper));
    ASSERT_OK(call_top(2));
    ck_assert(first.entered == 3 && second.entered == 3);
    ASSERT_ERROR(call_top(2), JIBE_ERROR_RUNTIME, "over budget");
    ck_assert(first.open == 0 && second.open == 0);
}

/* Choosing among overloads, and changing them. */
#include "tests/dispatch/helpers.h"

#include <stdio.h>

static const char *const ranked[] = {
    "@overload(pick)\ndef anything(x): return 1\n",
    "@overload(pick)\ndef exact_but_far(x: 'i32'): return 2\n",
    "@overload(pick, target='cpu')\ndef integer(x: int): return 3\n",
    "@overload(pick, target='cpu')\ndef byte(x: 'i8'): return 4\n",
    "@overload(pick, target='cpu')\ndef vector(x: 'f64[:]'): return 5\n",
    "@overload(pick, target='cpu')\ndef contiguous(x: 'f64[::1]'): return 6\n",
    "@overload(pick, target='custom_cpu')\ndef custom(x): return 7\n",
};

TEST_EACH(the_nearest_target_wins_then_the_most_specific_in_any_order, 2 * COUNT_OF(ranked)) {
    const size_t count = COUNT_OF(ranked);
    char source[1024];
    int length = snprintf(source, sizeof source, "from jibe import overload\ndef pick(x): ...\n");
    for (size_t i = 0; i < count; i++) {
        size_t place = (row / 2 + (row % 2 ? count - i : i)) % count;
        length += snprintf(source + length, sizeof source - length, "%s", ranked[place]);
    }
    load("m", source);
    jibe_op *pick = op_named("m::pick");
    double data[4] = {0};
    jibe_array dense, strided;
    ASSERT_OK(jibe_array_init(&dense, data, JIBE_F64, 1, (int64_t[]){2}, NULL, 0));
    ASSERT_OK(jibe_array_init(&strided, data, JIBE_F64, 1, (int64_t[]){2}, (int64_t[]){16}, 0));
    ck_assert_int_eq(call_op(pick, ARGS(jibe_float(0))), 1);
    ck_assert_int_eq(call_op(pick, ARGS(jibe_i32(0))), 3);
    ck_assert_int_eq(call_op(pick, ARGS(jibe_i8(0))), 4);
    ck_assert_int_eq(call_op(pick, ARGS(jibe_array_value(&strided))), 5);
    ck_assert_int_eq(call_op(pick, ARGS(jibe_array_value(&dense))), 6);
    ck_assert_int_eq(call_on("fast", "m::pick", 0), 3);
    ck_assert_int_eq(call_on("custom_cpu", "m::pick", 0), 7);
}

TEST(a_tie_names_both) {
    load("m", "from jibe import overload\ndef f(a, b): ...\n"
              "@overload(f)\ndef left(a: int, b): return 1\n"
              "@overload(f)\ndef right(a, b: int): return 2\n");
    jibe_value result;
    jibe_error *error = jibe_call(op_named("m::f"), ARGS(jibe_int(0), jibe_int(0)), &result);
    ASSERT_CONTAINS(jibe_error_message(error), "left(");
    ASSERT_ERROR(error, JIBE_ERROR_TYPING, "right(");
    ASSERT_OK(jibe_call_in(NULL, op_named("m::f"), ARGS(jibe_int(0), jibe_float(0)),
                           (const char *[]){"b", "a"}, &result));
    ASSERT_VALUE(&result, "2");

    load("n", "import jibe, m\n@jibe.overload(m.f)\ndef both(a: int, b: int): return 3\n");
    ck_assert_int_eq(call_op(op_named("m::f"), ARGS(jibe_int(0), jibe_int(0))), 3);
}

TEST(no_match_says_why_each_candidate_lost) {
    load("m", "from jibe import overload\ndef f(x): ...\n"
              "@overload(f, target='fast')\ndef elsewhere(x): return 1\n"
              "@overload(f)\ndef real(x: float): return 2\n"
              "@overload(f)\ndef pair(x, y): return 3\n");
    jibe_error *error = try_call("m::f", 0);
    const char *message = jibe_error_message(error);
    ASSERT_CONTAINS(message, "f(x) at m:2 for generic: it only declares");
    ASSERT_CONTAINS(message, "elsewhere(x) at m:4 for fast: cpu does not descend from fast");
    ASSERT_CONTAINS(message, "at m:6 for generic: argument 1 is int, not float");
    ASSERT_CONTAINS(message, "pair(x, y) at m:8 for generic: pair() ");
    ASSERT_ERROR(error, JIBE_ERROR_TYPING, "no overload matches m::f(int) on target cpu");
}

TEST(an_empty_def_returns_none_until_it_has_an_overload) {
    load("m",
         "def hook(x): pass\ndef one(x): return 1\ndef caller(x): return int(hook(x) is None)\n");
    for (int round = 0; round < 2; round++) {
        jibe_value result;
        ASSERT_OK(jibe_call(op_named("m::hook"), ARGS(jibe_int(0)), &result));
        ASSERT_VALUE(&result, "None");
        ck_assert_int_eq(call("m::caller", 0), 1);

        jibe_registration *added;
        ASSERT_OK(jibe_register_overload(op_named("m::hook"), "fast", op_named("m::one"), &added));
        ASSERT_ERROR(try_call("m::caller", 0), JIBE_ERROR_TYPING, "only declares");
        ck_assert_int_eq(call_on("fast", "m::caller", 0), 0);
        jibe_registration_release(added);
    }
}

TEST(a_replaced_definition_keeps_its_callers_and_overloads) {
    jibe_module *first, *second;
    jibe_op *callee, *caller, *successor;
    ASSERT_OK(jibe_module_from_source(NULL,
                                      "import jibe\ndef f(x): return 1\n"
                                      "@jibe.overload(f)\ndef real(x: float): return 2\n"
                                      "def g(): return 10 * f(0) + f(0.5)\n",
                                      &first));
    ASSERT_OK(jibe_module_from_source(NULL, "def h(x, y=3): return y\n", &second));
    ASSERT_OK(jibe_module_find(first, "f", &callee));
    ASSERT_OK(jibe_module_find(first, "g", &caller));
    ASSERT_OK(jibe_module_find(second, "h", &successor));
    ck_assert_int_eq(call_op(caller, NULL, 0), 12);
    ASSERT_OK(jibe_replace_definition(callee, successor));
    ck_assert_int_eq(call_op(caller, NULL, 0), 32);

    ASSERT_ERROR(jibe_replace_definition(op_named("std::sum"), successor), JIBE_ERROR_VALUE,
                 "registry");
    ASSERT_ERROR(jibe_replace_definition(callee, op_named("std::sum")), JIBE_ERROR_VALUE,
                 "unnamed");
    ASSERT_ERROR(jibe_replace_definition(callee, NULL), JIBE_ERROR_VALUE, "NULL");
    jibe_module_free(second);
    jibe_value result;
    ASSERT_ERROR(jibe_call(caller, NULL, 0, &result), JIBE_ERROR_TYPING, "no overload matches");
    jibe_module_free(first);
}

static jibe_error *scale(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    ck_assert(count == 1 && args[0].kind == JIBE_F64);
    if (args[0].as.f64 < 0) {
        return jibe_error_new(JIBE_ERROR_VALUE, "negative input");
    }
    *result = jibe_f64(args[0].as.f64 * *(double *)context);
    return NULL;
}

TEST(a_native_is_called_by_the_host_and_by_kernels) {
    static double factor = 2.5;
    load("lib", "def scale(x): ...\n");
    load("m", "import jibe\nfrom lib import scale\n"
              "def by_name(x): return int(scale(x))\n"
              "def by_path(x): return int(jibe.ops.lib.scale(x))\n");
    jibe_native native = {
        .parameters = "f64", .result = "f64", .function = scale, .context = &factor, .pure = true};
    ASSERT_OK(jibe_register_native(op_named("lib::scale"), "cpu", &native, NULL));
    jibe_value result;
    ASSERT_OK(jibe_call(op_named("lib::scale"), ARGS(jibe_f32(2)), &result));
    ASSERT_VALUE(&result, "5.0");
    ck_assert_int_eq(call("m::by_name", 4), 10);
    ck_assert_int_eq(call("m::by_path", 4), 10);
    jibe_error *error = try_call("m::by_path", -1);
    ASSERT_CONTAINS(jibe_error_message(error), "m:4:");
    ASSERT_ERROR(error, JIBE_ERROR_VALUE, "negative input");
    ASSERT_ERROR(jibe_call(op_named("lib::scale"), ARGS(jibe_complex(1, 1)), &result),
                 JIBE_ERROR_TYPING, "native (f64) -> f64");
}

TEST(a_native_that_needs_a_conversion_comes_last) {
    static constant given = {.value = 2};
    load("m", "def f(x): return 1\n");
    jibe_native native = native_giving("f64", &given);
    ASSERT_OK(jibe_register_native(op_named("m::f"), "cpu", &native, NULL));
    ck_assert_int_eq(call("m::f", 0), 1);
    ck_assert_int_eq(call_op(op_named("m::f"), ARGS(jibe_float(0))), 2);
}

TEST(a_bad_overload_is_refused_and_not_released) {
    constant given = {0};
    jibe_op *op = op_named("m::f");
    jibe_native native = native_giving("f65", &given);
    ASSERT_ERROR(jibe_register_native(op, NULL, &native, NULL), JIBE_ERROR_VALUE, "f65");
    native.parameters = "f64";
    ASSERT_ERROR(jibe_register_native(op, "gpu", &native, NULL), JIBE_ERROR_TARGET,
                 "unknown target");
    native.function = NULL;
    ASSERT_ERROR(jibe_register_native(op, NULL, &native, NULL), JIBE_ERROR_VALUE,
                 "needs a function");
    ASSERT_ERROR(jibe_register_overload(op, NULL, op_named("m::g"), NULL), JIBE_ERROR_VALUE,
                 "no def");
    ck_assert_int_eq(given.releases, 0);
    ck_assert(!jibe_op_is_registered("m::f"));
}

TEST(adding_and_removing_reaches_compiled_callers_and_no_others) {
    load("m", "def leaf(x): return 1\ndef middle(x): return leaf(x)\ndef top(x): return "
              "middle(x)\ndef other(x): return x\n");
    jibe_module *better = load(NULL, "def leaf(x): return 2\n");
    ck_assert_int_eq(call("m::top", 0) + call("m::other", 0), 1);
    jibe_registration *registration;
    for (int round = 0; round < 2; round++) {
        ASSERT_OK(jibe_register_overload(op_named("m::leaf"), "cpu", op_in(better, "leaf"),
                                         &registration));
        ck_assert_int_eq(call("m::top", 0), 2);
        if (round) {
            jibe_module_free(better);
            ck_assert_int_eq(call("m::top", 0), 1);
        }
        jibe_registration_release(registration);
        ck_assert_int_eq(call("m::top", 0), 1);
    }
    ck_assert_uint_eq(count_signatures(op_named("m::other")), 1);
}

typedef struct self_removal {
    jibe_registration *registration;
    bool released;
} self_removal;

static void *release_registration(void *context) {
    jibe_registration_release(((self_removal *)context)->registration);
    return NULL;
}

static jibe_error *have_self_removed(void *context, const jibe_value *args, size_t count,
                                     jibe_value *result) {
    (void)count;
    if (args[0].as.i64) {
        on_another_thread(release_registration, context);
        ck_assert(!((self_removal *)context)->released);

        /* The running call holds up nothing but its own code. */
        constant unrelated = {0};
        jibe_native native = native_giving("int", &unrelated);
        jibe_registration *registration;
        ASSERT_OK(jibe_register_native(op_named("other::f"), NULL, &native, &registration));
        call("other::f", 0);
        jibe_registration_release(registration);
        ck_assert_int_eq(unrelated.releases, 1);
    }
    *result = jibe_int(2);
    return NULL;
}

static void note_release(void *context) {
    ((self_removal *)context)->released = true;
}

TEST(old_code_stays_until_the_call_that_is_running_it_returns) {
    load("m", "def leaf(x): return 1\ndef top(x): return leaf(x) + 10\n");
    self_removal state = {0};
    jibe_native native = {"int", "int", have_self_removed, &state, note_release, false};
    ASSERT_OK(jibe_register_native(op_named("m::leaf"), NULL, &native, &state.registration));
    ck_assert_int_eq(call("m::top", 0), 12);
    ck_assert_int_eq(call("m::top", 1), 12);
    ck_assert_int_eq(call("m::top", 1), 11);
    ck_assert(state.released);
}

/* Choosers, foreign overloads and plain function pointers. */
#include "tests/dispatch/helpers.h"

#include <string.h>

static jibe_error *choose_by_sign(void *context, const jibe_typed_call *call, jibe_choice *choice) {
    ++*(int *)context;
    if (strcmp(call->types[0], "int") != 0) {
        return NULL;
    }
    if (call->constants[0].kind == JIBE_NONE) {
        choice->needs_constants = 1;
        return NULL;
    }
    choice->op = op_named(call->constants[0].as.i64 < 0 ? "m::below" : "m::above");
    return NULL;
}

TEST(a_chooser_is_asked_once_for_each_constant_and_may_decline) {
    load("m", "def f(x): return 0\ndef below(x): return 1\ndef above(x): return 2\n"
              "def caller(x): return f(x) + 10 * f(-1)\n");
    int asked = 0;
    jibe_registration *registration;
    const jibe_chooser chooser = {.function = choose_by_sign, .context = &asked};
    ASSERT_OK(jibe_register_chooser(op_named("m::f"), NULL, &chooser, &registration));
    ck_assert_int_eq(call("m::caller", 5), 12);
    ck_assert_int_eq(call("m::caller", -5), 11);
    ck_assert_int_eq(call_op(op_named("m::f"), ARGS(jibe_float(1))), 0);
    int before = asked;
    ck_assert_int_eq(call("m::caller", 5), 12);
    ck_assert_int_eq(asked, before);
    jibe_registration_release(registration);
    ck_assert_int_eq(call("m::caller", 5), 0);
    ASSERT_ERROR(jibe_register_chooser(op_named("m::f"), NULL, &(jibe_chooser){0}, NULL),
                 JIBE_ERROR_VALUE, "NULL");
}

static int64_t scaled_last(const int64_t *items, int8_t count, bool doubles) {
    return items[count - 1] * (doubles ? 2 : 1);
}

TEST(a_kernel_calls_a_c_function_with_an_array) {
    load("m", "import jibe, numpy as np\n"
              "def f(n): return jibe.ops.host.last(np.cumsum(np.full(n, 1)), n, n > 3)\n");
    jibe_foreign foreign = {.parameters = "const i64[::1], int8, b8",
                            .result = "int",
                            .function = (void (*)(void))scaled_last};
    ASSERT_OK(jibe_register_foreign(op_named("host::last"), NULL, &foreign, NULL));
    ck_assert_int_eq(call("m::f", 3), 3);
    ck_assert_int_eq(call("m::f", 4), 8);
}

static const struct {
    jibe_foreign given;
    const char *message;
} refused[] = {
    {{.parameters = "int", .result = "int"}, "either a function"},
    {{.parameters = "f64[:]", .result = "int", .function = jibe_collect}, "contiguous"},
    {{.parameters = "", .result = "c64", .function = jibe_collect}, "real scalar"},
    {{.parameters = "f65", .result = "int", .llvm_text = "", .llvm_name = "f"}, "f65"},
    {{.parameters = "", .result = "f64[:]", .llvm_text = "", .llvm_name = "f"}, "tuples of them"},
    {{.parameters = "", .result = "None", .llvm_text = "define", .llvm_name = "f"}, "is wrong"},
};

TEST_EACH(a_foreign_overload_is_checked, COUNT_OF(refused)) {
    ASSERT_ERROR(jibe_register_foreign(op_named("host::f"), NULL, &refused[row].given, NULL),
                 JIBE_ERROR_VALUE, refused[row].message);
    ck_assert(!jibe_op_is_registered("host::f"));
}

static void keep_error(void *place, jibe_error *error) {
    *(jibe_error **)place = error;
}

TEST(a_plain_function_returns_its_result_and_hands_over_its_errors) {
    load("m", "import jibe, numpy as np\n"
              "def f(address, i): return jibe.carray(address, 2, np.float32)[i]\n");
    jibe_error *error = NULL;
    jibe_function *function;
    jibe_op *op = op_named("m::f");
    ASSERT_ERROR(jibe_function_new_plain(NULL, op, "u64, i32", "c64", keep_error, NULL, &function),
                 JIBE_ERROR_VALUE, "real scalar");
    ASSERT_OK(jibe_function_new_plain(NULL, op, "u64, i32", "f64", keep_error, (void *)&error,
                                      &function));
    double (*at)(const float *, int) =
        (double (*)(const float *, int))jibe_function_get_pointer(function);
    const float items[] = {1.5F, 2.5F};
    ck_assert_double_eq(at(items, -1), 2.5);
    ck_assert_ptr_null(error);
    ck_assert_double_eq(at(items, 2), 0);
    ASSERT_ERROR(error, JIBE_ERROR_INDEX, "index 2");
    jibe_function_free(function);
}

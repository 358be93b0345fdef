/* Specialisation, contexts, typed function pointers and inspection. */
#include "tests/dispatch/helpers.h"

#include <string.h>

static void expect(jibe_op *op, const jibe_value *args, size_t count, const char *const *keywords,
                   const char *literal) {
    jibe_value result;
    ASSERT_OK(jibe_call_in(NULL, op, args, count, keywords, &result));
    ASSERT_VALUE(&result, literal);
    jibe_value_release(&result);
}

TEST(each_set_of_types_is_compiled_once) {
    load("m", "def twice(x):\n    return x + x\n");
    jibe_op *twice = op_named("m::twice");
    ck_assert_uint_eq(count_signatures(twice), 0);
    for (int round = 0; round < 2; round++) {
        expect(twice, ARGS(jibe_int(2)), NULL, "4");
        expect(twice, ARGS(jibe_float(1.25)), NULL, "2.5");
        expect(twice, ARGS(jibe_u8(200)), NULL, "144");
    }
    ASSERT_LIST(jibe_list_signatures(twice, &list),
                "(('cpu', 'int', 'int'), ('cpu', 'float', 'float'), ('cpu', 'uint8', 'uint8'))");
}

TEST(arrays_of_one_type_share_code_and_layouts_do_not) {
    load("m", "def corner(a):\n    return a[0, -1]\n");
    jibe_op *corner = op_named("m::corner");
    int64_t data[] = {1, 2, 3, 4};
    jibe_array square, flat, transposed;
    ASSERT_OK(jibe_array_init(&square, data, JIBE_I64, 2, (int64_t[]){2, 2}, NULL, 0));
    ASSERT_OK(jibe_array_init(&flat, data, JIBE_I64, 2, (int64_t[]){1, 4}, NULL, 0));
    ASSERT_OK(
        jibe_array_init(&transposed, data, JIBE_I64, 2, (int64_t[]){2, 2}, (int64_t[]){8, 16}, 0));
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(call_op(corner, ARGS(jibe_array_value(&square))), 2);
        ck_assert_int_eq(call_op(corner, ARGS(jibe_array_value(&flat))), 4);
        ck_assert_int_eq(call_op(corner, ARGS(jibe_array_value(&transposed))), 3);
    }
    ck_assert_uint_eq(count_signatures(corner), 2);
}

TEST(many_signatures_stay_apart) {
    load("m", "def pair(a, b):\n    return a, b\n");
    for (int round = 0; round < 2; round++) {
        for (int kinds = 0; kinds < 49; kinds++) {
            jibe_value args[] = {jibe_value_of_kind(kinds / 7), jibe_value_of_kind(kinds % 7)},
                       result;
            ASSERT_OK(jibe_call(op_named("m::pair"), args, 2, &result));
            ck_assert(result.as.tuple.items[0].kind == args[0].kind);
            ck_assert(result.as.tuple.items[1].kind == args[1].kind);
            jibe_value_release(&result);
        }
    }
    ck_assert_uint_eq(count_signatures(op_named("m::pair")), 49);
}

TEST(tuples_of_each_length_and_nesting_stay_apart) {
    load("m", "def count(x, y=None):\n    return len(x)\n");
    jibe_op *count = op_named("m::count");
    jibe_value items[12];
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        items[i] = jibe_int(1);
    }
    for (int round = 0; round < 2; round++) {
        for (uint32_t length = 0; length <= COUNT_OF(items); length++) {
            jibe_value tuple = jibe_tuple(items, length);
            ck_assert_int_eq(call_op(count, ARGS(tuple)), length);
            ck_assert_int_eq(call_op(count, ARGS(tuple, jibe_int(1))), length);
            ck_assert_int_eq(call_op(count, ARGS(jibe_tuple(&tuple, 1))), 1);
        }
    }
    ck_assert_uint_eq(count_signatures(count), 3 * (COUNT_OF(items) + 1));
}

TEST(malformed_tuples_and_data_types_are_refused_by_a_warm_operator) {
    load("m", "def one(x):\n    return 1\n");
    jibe_op *one = op_named("m::one");
    ck_assert_int_eq(call_op(one, ARGS(jibe_tuple(ARGS(jibe_int(1))))), 1);
    ck_assert_int_eq(call_op(one, ARGS(jibe_tuple(NULL, 0))), 1);
    jibe_value endless = jibe_tuple(&endless, 1), result;
    const jibe_value malformed[] = {jibe_tuple(NULL, 1), endless, jibe_dtype_value(JIBE_TUPLE),
                                    jibe_tuple(ARGS(jibe_array_value(NULL)))};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        jibe_error *error = jibe_call(one, &malformed[i], 1, &result);
        ck_assert_ptr_nonnull(error);
        ck_assert_int_eq(jibe_error_get_kind(error), JIBE_ERROR_VALUE);
        jibe_error_free(error);
    }
}

TEST(data_types_operators_and_tuples_are_part_of_the_key_and_strings_are_not) {
    load("m", "def same(x):\n    return x\n"
              "def apply(f, x):\n    return f(x)\n"
              "def double(x):\n    return 2 * x\n");
    jibe_op *same = op_named("m::same"), *apply = op_named("m::apply");
    char long_string[2000] = {0};
    memset(long_string, 'x', sizeof long_string - 1);
    for (int round = 0; round < 2; round++) {
        expect(same, ARGS(jibe_string("left")), NULL, "'left'");
        expect(same, ARGS(jibe_string("right")), NULL, "'right'");
        expect(same, ARGS(jibe_tuple(ARGS(jibe_int(1), jibe_int(2)))), NULL, "(1, 2)");
        expect(same, ARGS(jibe_tuple(ARGS(jibe_tuple(ARGS(jibe_int(1))), jibe_int(2)))), NULL,
               "((1,), 2)");
        expect(apply, ARGS(jibe_op_value(same), jibe_int(3)), NULL, "3");
        expect(apply, ARGS(jibe_op_value(op_named("m::double")), jibe_int(3)), NULL, "6");
        for (jibe_dtype dtype = JIBE_F32; dtype <= JIBE_F64; dtype++) {
            jibe_value result;
            ASSERT_OK(jibe_call(same, ARGS(jibe_dtype_value(dtype)), &result));
            ck_assert(result.kind == JIBE_DTYPE && result.as.dtype == dtype);
            long_string[1990] = (char)('a' + dtype);
            ASSERT_OK(jibe_call(same, ARGS(jibe_string(long_string)), &result));
            ck_assert_str_eq(result.as.string, long_string);
            jibe_value_release(&result);
        }
    }
    ck_assert_uint_eq(count_signatures(same), 5);
}

TEST(keywords_and_long_argument_lists) {
    load("m", "def digits(a, b=2, c=3, d=4, e=5, f=6, g=7):\n"
              "    return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10) + g\n");
    jibe_op *digits = op_named("m::digits");
    jibe_value nines[7];
    for (size_t i = 0; i < COUNT_OF(nines); i++) {
        nines[i] = jibe_int(9);
    }
    for (int round = 0; round < 2; round++) {
        expect(digits, nines, 2, NULL, "9934567");
        expect(digits, nines, 2, (const char *[]){NULL, NULL}, "9934567");
        expect(digits, nines, 2, (const char *[]){NULL, "c"}, "9294567");
        expect(digits, nines, 2, (const char *[]){NULL, "g"}, "9234569");
        expect(digits, nines, 6, NULL, "9999997");
        expect(digits, nines, 7, NULL, "9999999");
    }
    ck_assert_uint_eq(count_signatures(digits), 5);
}

TEST(a_value_that_decides_a_type_is_part_of_the_key) {
    load("m", "def item(items, index):\n    return items[index]\n");
    jibe_value items = jibe_tuple(ARGS(jibe_int(7), jibe_string("eight")));
    for (int round = 0; round < 2; round++) {
        expect(op_named("m::item"), ARGS(items, jibe_int(0)), NULL, "7");
        expect(op_named("m::item"), ARGS(items, jibe_int(1)), NULL, "'eight'");
    }
    ck_assert_uint_eq(count_signatures(op_named("m::item")), 2);
}

TEST(the_result_may_take_an_argument_s_place) {
    load("m", "def next(x):\n    return x + 1\n");
    jibe_value value = jibe_int(0);
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(jibe_call(op_named("m::next"), &value, 1, &value));
    }
    ASSERT_VALUE(&value, "3");
}

TEST(bad_calls_are_errors_and_the_kernel_carries_on) {
    load("m", "def f(x):\n    return 10 // x\n");
    jibe_op *f = op_named("m::f");
    jibe_value result, many[65];
    for (size_t i = 0; i < COUNT_OF(many); i++) {
        many[i] = jibe_int(1);
    }
    jibe_array zeroed = {0};
    static const jibe_class opaque = {.name = "opaque"};
    ck_assert_int_eq(call("m::f", 5), 2);
    ASSERT_ERROR(jibe_call(NULL, many, 1, &result), JIBE_ERROR_VALUE, "operator is NULL");
    ASSERT_ERROR(jibe_call(f, NULL, 1, &result), JIBE_ERROR_VALUE, "arguments are NULL");
    ASSERT_ERROR(jibe_call(f, many, 1, NULL), JIBE_ERROR_VALUE, "result is NULL");
    ASSERT_ERROR(jibe_call(f, ARGS(jibe_array_value(NULL)), &result), JIBE_ERROR_VALUE,
                 "NULL array");
    ASSERT_ERROR(jibe_call(f, ARGS(jibe_array_value(&zeroed)), &result), JIBE_ERROR_VALUE,
                 "malformed");
    ASSERT_ERROR(jibe_call(f, ARGS(jibe_value_of_kind(99)), &result), JIBE_ERROR_VALUE,
                 "unknown kind");
    ASSERT_ERROR(jibe_call(f, many, 2, &result), JIBE_ERROR_TYPING, "takes 1 positional argument");
    ASSERT_ERROR(jibe_call(f, many, 65, &result), JIBE_ERROR_TYPING, "at most 64");
    ASSERT_ERROR(jibe_call(f, ARGS(jibe_object(&result, &opaque)), &result), JIBE_ERROR_TYPING, "");
    ASSERT_ERROR(try_call("m::f", 0), JIBE_ERROR_ZERO_DIVISION, "m:2:");
    ck_assert_int_eq(call("m::f", 2), 5);
}

static const char picks[] = "from jibe import overload\n"
                            "def pick(x): ...\n"
                            "@overload(pick, target='cpu')\n"
                            "def on_cpu(x): return x + 1\n"
                            "@overload(pick, target='custom_cpu')\n"
                            "def on_custom(x): return x + 2\n";

static int64_t pick_in(const jibe_context *context) {
    jibe_value result;
    ASSERT_OK(jibe_call_in(context, op_named("m::pick"), ARGS(jibe_int(0)), NULL, &result));
    return result.as.i64;
}

static void *pick_and_leave(void *scope) {
    ck_assert_int_eq(pick_in(((jibe_scope *)scope)->context), 2);
    ASSERT_OK(jibe_scope_exit(scope));
    return NULL;
}

TEST(a_named_context_has_its_own_scopes_on_any_thread) {
    load("m", picks);
    jibe_context task = {0};
    jibe_scope scope;
    ASSERT_OK(
        jibe_scope_enter_in(&task, &scope, jibe_default_retarget(target_named("custom_cpu"))));
    jibe_context child = task;
    ck_assert_int_eq(pick_in(&task), 2);
    ck_assert_int_eq(pick_in(NULL), 1);
    on_another_thread(pick_and_leave, &scope);
    ck_assert_int_eq(pick_in(&task), 1);
    ck_assert_int_eq(pick_in(&child), 2);
}

static int blocks_begun, blocks_ended;

static void *begin_block(void) {
    blocks_begun++;
    return &blocks_ended;
}

static void end_block(void *token) {
    ++*(int *)token;
}

TEST(blocking_hooks_surround_compiles_and_loops_but_not_short_warm_calls) {
    load("m", "def short(n):\n    return n\n"
              "def long(n):\n    while n > 1:\n        n = n // 2 if n % 2 == 0 else 3 * n + 1\n   "
              " return n\n");
    const jibe_blocking hooks = {begin_block, end_block};
    jibe_thread_context()->blocking = &hooks;
    call("m::short", 1);
    ck_assert_int_eq(blocks_begun, 1);
    call("m::short", 1);
    ck_assert_int_eq(blocks_begun, 1);
    call("m::long", 6);
    int before = blocks_begun;
    call("m::long", 6);
    ck_assert_int_eq(blocks_begun, before + 1);
    ck_assert_int_eq(blocks_ended, blocks_begun);
    ck_assert_ptr_eq(jibe_thread_context()->blocking, &hooks);
    jibe_thread_context()->blocking = NULL;
}

TEST(blocking_hooks_surround_a_loop_over_an_array_only_if_it_is_long) {
    load("m", "def pairs(a, n):\n    for i in range(1, len(a)):\n        for j in range(i):\n"
              "            a[i] += a[j]\n"
              "def repeat(a, n):\n    for i in range(n):\n        a[0] += a[1]\n");
    static double data[2000];
    const struct {
        const char *name;
        int64_t length;
        int blocks;
    } cases[] = {{"m::pairs", 8, 0}, {"m::pairs", 2000, 1}, {"m::repeat", 8, 1}};
    const jibe_blocking hooks = {begin_block, end_block};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jibe_array array;
        ASSERT_OK(jibe_array_init(&array, data, JIBE_F64, 1, &cases[i].length, NULL, 0));
        jibe_value args[] = {jibe_array_value(&array), jibe_int(3)}, result;
        ASSERT_OK(jibe_call(op_named(cases[i].name), args, 2, &result));
        int before = blocks_begun;
        ASSERT_OK(jibe_call_in(&(jibe_context){.blocking = &hooks}, op_named(cases[i].name), args,
                               2, NULL, &result));
        ck_assert_int_eq(blocks_begun - before, cases[i].blocks);
    }
}

TEST(a_typed_function_ignores_what_comes_later_and_keeps_its_code) {
    jibe_module *module =
        load("m", "import jibe\ndef f(a, i):\n    return a[i] + jibe.ops.host.offset(i)\n");
    constant offset = {.value = 10}, later = {.value = 99};
    jibe_native native = native_giving("int", &offset), replacement = native_giving("int", &later);
    jibe_registration *registration;
    ASSERT_OK(jibe_register_native(op_named("host::offset"), NULL, &native, &registration));
    jibe_function *function;
    ASSERT_OK(jibe_function_new(NULL, op_named("m::f"), "f64[::1], i64", NULL, &function));
    ck_assert_str_eq(jibe_function_result_type(function), "f64");

    jibe_registration_release(registration);
    ASSERT_OK(jibe_register_native(op_named("host::offset"), NULL, &replacement, NULL));
    jibe_module_free(module);
    ck_assert_int_eq(offset.releases, 0);

    typedef jibe_error *(*pointer_type)(jibe_array *, int64_t, double *);
    pointer_type pointer = (pointer_type)jibe_function_get_pointer(function);
    jibe_array array;
    double result;
    ASSERT_OK(jibe_array_init(&array, (double[]){1, 2.5}, JIBE_F64, 1, (int64_t[]){2}, NULL, 0));
    ASSERT_OK(pointer(&array, 1, &result));
    ck_assert_double_eq(result, 12.5);
    ASSERT_ERROR(pointer(&array, 2, &result), JIBE_ERROR_INDEX, "m:3:");
    jibe_function_free(function);
    ck_assert_int_eq(offset.releases, 1);
}

TEST(a_typed_function_converts_its_result_and_checks_its_spelling) {
    load("m", picks);
    jibe_function *function;
    jibe_op *pick = op_named("m::pick");
    ASSERT_ERROR(jibe_function_new(NULL, pick, "f65", NULL, &function), JIBE_ERROR_VALUE, "f65");
    ASSERT_ERROR(jibe_function_new(NULL, pick, "i32", "f32, f32", &function), JIBE_ERROR_VALUE,
                 "not one type");
    ASSERT_OK(jibe_function_new(NULL, pick, "i32", "f32", &function));
    float result;
    ASSERT_OK(
        ((jibe_error * (*)(int32_t, float *)) jibe_function_get_pointer(function))(4, &result));
    ck_assert_float_eq(result, 5);
    jibe_function_free(function);
}

static const struct {
    jibe_stage stage;
    const char *fragment;
} stages[] = {
    {JIBE_STAGE_IR, "def on_custom(x):"},
    {JIBE_STAGE_RESULT_TYPE, "f32"},
    {JIBE_STAGE_TYPED, "add"},
    {JIBE_STAGE_EXPLAIN, "on_cpu"},
    {JIBE_STAGE_PASSES, "# after prune\n"},
    {JIBE_STAGE_LLVM, "fadd"},
    {JIBE_STAGE_ASM, "addss"},
};

TEST_EACH(each_stage_shows_for_types_and_for_values, COUNT_OF(stages)) {
    load("m", picks);
    char *text;
    ASSERT_OK(jibe_show(NULL, op_named("m::pick"), "f32", stages[row].stage, &text));
    ASSERT_CONTAINS(text, stages[row].fragment);
    jibe_text_free(text);
    ASSERT_OK(jibe_show_call(NULL, op_named("m::pick"), ARGS(jibe_f32(1)), NULL, stages[row].stage,
                             &text));
    ASSERT_CONTAINS(text, stages[row].fragment);
    jibe_text_free(text);
    ck_assert_uint_eq(count_signatures(op_named("m::pick")), 0);
}

TEST(an_operator_describes_itself) {
    load("m",
         "import jibe\n@jibe.jit(target='cpu')\ndef f(a, axis=None):\n    'Sums.'\n    return a\n");
    ASSERT_LIST(jibe_op_describe(op_named("m::f"), &list), "('(a, axis=None)', 'Sums.', 'cpu')");
    ASSERT_LIST(jibe_op_describe(op_named("m::absent"), &list), "(None, None, None)");
    ASSERT_LIST(jibe_list_overloads(op_named("m::f"), &list),
                "(('generic', 'f(a, axis=None) at m:3'),)");
}

TEST(the_items_of_a_memoryview_do_not_wrap) {
    jibe_op *word = op_in(load(NULL, "def word(b): return int((b[0] << 8) | b[1])"), "word");
    const unsigned flags[] = {0, JIBE_ARRAY_MEMORYVIEW, JIBE_ARRAY_SEQUENCE, 0};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        jibe_array bytes;
        ASSERT_OK(jibe_array_init(&bytes, (uint8_t[]){0x12, 0x34}, JIBE_U8, 1, (int64_t[]){2}, NULL,
                                  flags[i]));
        ck_assert_int_eq(call_op(word, ARGS(jibe_array_value(&bytes))), flags[i] ? 0x1234 : 0x34);
    }
}

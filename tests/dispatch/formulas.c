/* Expressions as kernels, and mapping over columns. */
#include "tests/dispatch/helpers.h"

#include <stdlib.h>
#include <string.h>

/* More than two of the blocks in which rows are mapped, and then one row. */
enum { ROWS = 2 * 8192 + 1, UNTOUCHED = -7 };

static const char *const names[] = {"a", "b"};

static jibe_op *formula_with(const char *expression, size_t count,
                             const jibe_module_options *options) {
    jibe_module *module;
    ASSERT_OK(jibe_module_from_formula(expression, names, count, options, &module));
    return op_in(module, "formula");
}

static jibe_op *formula(const char *expression, size_t count) {
    return formula_with(expression, count, NULL);
}

typedef struct table {
    int64_t a[ROWS], b[ROWS], out[ROWS];
    jibe_array arrays[3];
    jibe_value columns[2];
    jibe_mapping mapping;
} table;

/* Row i has a = 6i and b = 3. */
static table *make_table(int64_t rows) {
    static table made;
    for (int64_t i = 0; i < ROWS; i++) {
        made.a[i] = 6 * i;
        made.b[i] = 3;
        made.out[i] = UNTOUCHED;
    }
    int64_t *data[] = {made.a, made.b, made.out};
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(jibe_array_init(&made.arrays[i], data[i], JIBE_I64, 1, &rows, NULL, 0));
    }
    made.columns[0] = jibe_array_value(&made.arrays[0]);
    made.columns[1] = jibe_array_value(&made.arrays[1]);
    made.mapping =
        (jibe_mapping){.columns = made.columns, .column_count = 2, .out = &made.arrays[2]};
    return &made;
}

/* The first row that does not hold `factor * row`. */
static int64_t rows_right(const int64_t *out, int64_t factor) {
    int64_t row = 0;
    while (row < ROWS && out[row] == factor * row) {
        row++;
    }
    return row;
}

TEST(a_formula_is_a_kernel_with_mathematics_at_hand) {
    ASSERT_LIST(jibe_call(formula("sqrt(a) + math.floor(pi) + np.float64(b)", 2),
                          ARGS(jibe_float(16), jibe_int(1)), &list),
                "8.0");
    const jibe_module_options options = {.constants = &(jibe_named_constant){"e", jibe_int(5)},
                                         .constant_count = 1};
    ck_assert_int_eq(call_op(formula_with("e + a", 1, &options), ARGS(jibe_int(1))), 6);
}

TEST(a_formula_is_one_expression_with_distinct_parameters) {
    jibe_module *module;
    ASSERT_ERROR(jibe_module_from_formula("a +", names, 1, NULL, &module), JIBE_ERROR_SYNTAX,
                 "<formula>:1:4:");
    ASSERT_ERROR(jibe_module_from_formula("a\nimport os", names, 1, NULL, &module),
                 JIBE_ERROR_SYNTAX, "");
    ASSERT_ERROR(jibe_module_from_formula("", names, 1, NULL, &module), JIBE_ERROR_SYNTAX, "");
    ASSERT_ERROR(jibe_module_from_formula("a", (const char *[]){"a", "a"}, 2, NULL, &module),
                 JIBE_ERROR_SYNTAX, "'a'");
    ASSERT_ERROR(jibe_module_from_formula("a", NULL, 1, NULL, &module), JIBE_ERROR_VALUE, "NULL");
}

static const struct {
    const char *expression;
    jibe_kind kinds[2];
    jibe_dtype result;
} typings[] = {
    {"a * b", {JIBE_F32, JIBE_PY_FLOAT}, JIBE_F32},
    {"a * b", {JIBE_F32, JIBE_I64}, JIBE_F64},
    {"a < b", {JIBE_U8, JIBE_I64}, JIBE_BOOL},
    {"1 // int(a)", {JIBE_F64, JIBE_F64}, JIBE_I64},
};

TEST_EACH(the_result_type_is_known_without_running, COUNT_OF(typings)) {
    jibe_dtype dtype;
    ASSERT_OK(jibe_map_result_dtype(NULL, formula(typings[row].expression, 2), typings[row].kinds,
                                    2, &dtype));
    ck_assert_int_eq(dtype, typings[row].result);
}

TEST(a_type_error_is_known_without_running_and_names_no_row) {
    jibe_dtype dtype;
    const jibe_kind kinds[] = {JIBE_F64, JIBE_ARRAY};
    ASSERT_ERROR(jibe_map_result_dtype(NULL, formula("a << 1", 1), kinds, 1, &dtype),
                 JIBE_ERROR_TYPING, "a << 1");
    ASSERT_ERROR(jibe_map_result_dtype(NULL, formula("(a, a)", 1), kinds, 1, &dtype),
                 JIBE_ERROR_TYPING, "not a number");
    ASSERT_ERROR(jibe_map_result_dtype(NULL, formula("a", 2), kinds, 2, &dtype), JIBE_ERROR_VALUE,
                 "column 1");
    for (int64_t rows = 0; rows < 2; rows++) {
        int64_t failed_row = 0;
        jibe_error *error =
            jibe_map(NULL, formula("a + unknown", 2), &make_table(rows)->mapping, &failed_row);
        ck_assert_ptr_null(strstr(jibe_error_message(error), "row"));
        ASSERT_ERROR(error, JIBE_ERROR_TYPING, "unknown");
        ck_assert_int_eq(failed_row, -1);
    }
}

static const struct {
    const char *expression, *advice;
} misreadings[] = {
    {"a^2", "write `x ** 2`"},
    {"sqrt(a)^b", "write `x ** 2`"},
    {"a > 1 & a < 3", "write `x > 1 and x < 3`"},
    {"a == 1 | b == 2", "write `x > 1 or x < 3`"},
    {"(a > 1) & b < 3", "add parentheses"},
    {"1 if a > 1 & (b < 3) else 0", "add parentheses"},
    {"~a > 1", "write `not"},
    {"~(pi > 3) * a", "write `not`"},
    {"a == 1 or 2", "x in (1, 2)"},
    {"5 if a == 1 or -2 else 0", "x in (1, 2)"},
    {"a - a.mean()", "one row at a time, so `mean`"},
    {"a / np.sum(a * b)", "one row at a time, so `sum`"},
    {"a / max(a)", "one row at a time, so `max`"},
    {"np.maximum.accumulate(a)", "one row at a time"},
    {"a / a.size", "one row at a time"},
};

TEST_EACH(what_only_looks_right_is_refused_with_advice, COUNT_OF(misreadings)) {
    ASSERT_ERROR(
        jibe_map(NULL, formula(misreadings[row].expression, 2), &make_table(1)->mapping, NULL),
        JIBE_ERROR_TYPING, misreadings[row].advice);
}

static const struct {
    const char *expression;
    int64_t result;
} readings[] = {
    {"a ** 2", 36},
    {"(a > 1) & (b < 3)", 0},
    {"(a > 1) ^ (b < 3)", 1},
    {"a & 4 != 0", 1},
    {"(a & b) == 2", 1},
    {"np.bitwise_xor(a, b)", 5},
    {"max(a, b) + np.sum((a, b))", 15},
    {"~(a > 7)", 1},
};

TEST_EACH(what_means_what_it_seems_to_is_accepted, COUNT_OF(readings)) {
    table *data = make_table(2);
    ASSERT_OK(jibe_map(NULL, formula(readings[row].expression, 2), &data->mapping, NULL));
    ck_assert_int_eq(data->out[1], readings[row].result);
}

TEST(a_formula_does_not_reach_other_modules) {
    jibe_module *hidden = load("hidden", "def secret(x): return 42");
    jibe_dtype dtype;
    ASSERT_ERROR(jibe_map_result_dtype(NULL, formula("jibe.ops.hidden.secret(a)", 1),
                                       (jibe_kind[]){JIBE_I64}, 1, &dtype),
                 JIBE_ERROR_IMPORT, "has not handed");
    jibe_module_free(hidden);
}

TEST(a_formula_reduces_an_array_that_it_is_given_whole) {
    ASSERT_LIST(jibe_call(formula("a.mean()", 1), make_table(3)->columns, 1, &list), "6.0");
}

TEST(columns_constants_and_an_output_that_is_a_column) {
    table *data = make_table(ROWS);
    jibe_op *quotient = formula("a // b", 2);
    ASSERT_OK(jibe_map(NULL, quotient, &data->mapping, NULL));
    ck_assert_int_eq(rows_right(data->out, 2), ROWS);
    data->columns[1] = jibe_int(2);
    data->mapping.out = &data->arrays[0];
    ASSERT_OK(jibe_map(NULL, quotient, &data->mapping, NULL));
    ck_assert_int_eq(rows_right(data->a, 3), ROWS);
}

TEST(strides_and_another_output_type) {
    table *data = make_table(ROWS);
    static float out[ROWS];
    jibe_array floats;
    ASSERT_OK(jibe_array_init(&floats, out, JIBE_F32, 1, (int64_t[]){ROWS}, NULL, 0));
    ASSERT_OK(jibe_array_init(&data->arrays[0], &data->a[ROWS - 1], JIBE_I64, 1, (int64_t[]){ROWS},
                              (int64_t[]){-8}, JIBE_ARRAY_READONLY));
    data->mapping.out = &floats;
    ASSERT_OK(jibe_map(NULL, formula("a / 4 + b", 2), &data->mapping, NULL));
    int wrong = 0;
    for (int i = 0; i < ROWS; i++) {
        wrong += out[i] != 1.5F * (float)(ROWS - 1 - i) + 3;
    }
    ck_assert_int_eq(wrong, 0);
}

static const int64_t bad_rows[] = {0, 5, 8191, 8192, 9001, ROWS - 1};

TEST_EACH(an_error_names_the_first_bad_row_and_keeps_the_earlier_ones, 2 * COUNT_OF(bad_rows)) {
    table *data = make_table(ROWS);
    const int64_t bad = bad_rows[row / 2];
    data->b[bad] = data->b[ROWS - 1] = 0;
    int64_t failed_row;
    /* The second fails in the store, where an infinity does not fit. */
    jibe_error *error = jibe_map(NULL, formula(row % 2 ? "(a + 1 - 1) / b" : "a // b", 2),
                                 &data->mapping, &failed_row);
    ck_assert_int_eq(failed_row, bad);
    ck_assert_int_eq(strtoll(jibe_error_cause(error) + strlen("row "), NULL, 10), bad);
    ck_assert_ptr_null(strstr(jibe_error_message(error), "<map>"));
    ck_assert_int_eq(rows_right(data->out, 2), bad);
    ck_assert_int_eq(data->out[ROWS - 1], UNTOUCHED);
    jibe_error_free(error);
}

TEST_EACH(null_rows_are_neither_evaluated_nor_written, 10) {
    const int64_t offset = row, rows = ROWS - row % 3;
    table *data = make_table(rows);
    uint8_t *validity =
        calloc((offset + rows + 7) / 8, 1); /* exact, so that a sanitizer sees any excess */
    ck_assert_ptr_nonnull(validity);
    for (int64_t i = 0; i < rows; i++) {
        bool is_valid = i < 8192 || (i % 3 && i % 11);
        validity[(offset + i) / 8] |= is_valid << (offset + i) % 8;
        data->b[i] *= is_valid;
    }
    data->mapping.validity = validity;
    data->mapping.validity_offset = offset;
    jibe_op *quotient = formula("a // b", 2);
    ASSERT_OK(jibe_map(NULL, quotient, &data->mapping, NULL));
    int wrong = 0;
    for (int64_t i = 0; i < rows; i++) {
        wrong += data->out[i] != (data->b[i] ? 2 * i : UNTOUCHED);
    }
    ck_assert_int_eq(wrong, 0);

    data->b[9001] = 0;
    ASSERT_ERROR(jibe_map(NULL, quotient, &data->mapping, NULL), JIBE_ERROR_ZERO_DIVISION,
                 "row 9001: ");
    free(validity);
}

TEST(no_row_is_evaluated_twice) {
    static constant counted;
    const jibe_module_options options = {
        .natives = &(jibe_named_native){"tick", native_giving("", &counted)}, .native_count = 1};
    table *data = make_table(ROWS);
    data->b[100] = 0;
    ASSERT_ERROR(jibe_map(NULL, formula_with("tick() + a // b", 2, &options), &data->mapping, NULL),
                 JIBE_ERROR_ZERO_DIVISION, "row 100: ");
    ck_assert_int_eq(counted.calls, 101);
}

TEST(a_map_follows_the_target_and_the_module_s_limits) {
    table *data = make_table(ROWS);
    jibe_op *hungry =
        formula_with("np.zeros(a + 1)[a]", 2, &(jibe_module_options){.memory_limit = 4096});
    ASSERT_ERROR(jibe_map(NULL, hungry, &data->mapping, NULL), JIBE_ERROR_MEMORY, "limit");

    data->a[77] = INT64_MAX;
    jibe_op *sum = formula("a + b", 2);
    ASSERT_OK(jibe_map(NULL, sum, &data->mapping, NULL));
    jibe_context context = {0};
    jibe_scope scope;
    ASSERT_OK(
        jibe_scope_enter_in(&context, &scope, jibe_default_retarget(target_named("checked"))));
    ASSERT_ERROR(jibe_map(&context, sum, &data->mapping, NULL), JIBE_ERROR_OVERFLOW, "row 77: ");
}

TEST(a_bad_mapping_is_refused) {
    jibe_op *sum = formula("a + b", 2);
    table *data = make_table(4);
    ASSERT_ERROR(jibe_map(NULL, formula("a", 1), &data->mapping, NULL), JIBE_ERROR_TYPING,
                 "takes 1 positional argument");
    ASSERT_OK(jibe_array_init(&data->arrays[1], data->b, JIBE_I64, 1, (int64_t[]){3}, NULL, 0));
    ASSERT_ERROR(jibe_map(NULL, sum, &data->mapping, NULL), JIBE_ERROR_VALUE,
                 "column 1 has another length");
    ASSERT_OK(jibe_array_init(&data->arrays[1], data->b, JIBE_I64, 2, (int64_t[]){4, 1}, NULL, 0));
    ASSERT_ERROR(jibe_map(NULL, sum, &data->mapping, NULL), JIBE_ERROR_VALUE,
                 "column 1 is not a vector");
    ASSERT_OK(jibe_array_init(&data->arrays[2], data->out, JIBE_I64, 1, (int64_t[]){4}, NULL,
                              JIBE_ARRAY_READONLY));
    ASSERT_ERROR(jibe_map(NULL, sum, &data->mapping, NULL), JIBE_ERROR_VALUE,
                 "the output is read-only");
    data->mapping.column_count = JIBE_MAX_COLUMNS + 1;
    ASSERT_ERROR(jibe_map(NULL, sum, &data->mapping, NULL), JIBE_ERROR_VALUE, "at most 60");
    ASSERT_ERROR(jibe_map(NULL, sum, &(jibe_mapping){0}, NULL), JIBE_ERROR_VALUE, "NULL");
    ck_assert_int_eq(data->out[0], UNTOUCHED);
}

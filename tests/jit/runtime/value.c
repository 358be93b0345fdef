#include "jit/runtime/values/value.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

static void retain(void *counter) {
    ++*(int *)counter;
}

static void release(void *counter) {
    --*(int *)counter;
}

TEST(a_copy_owns_everything_or_nothing) {
    static const jibe_class counted = {"Counted", NULL, retain, release};
    int references = 0;
    int16_t data[] = {1, 2, 3, 4, 5, 6};
    jibe_array transposed;
    ASSERT_OK(
        jibe_array_init(&transposed, data, JIBE_I16, 2, (int64_t[]){3, 2}, (int64_t[]){2, 6}, 0));
    char name[] = "x";
    jibe_value inner[] = {jibe_string(name), jibe_array_value(&transposed)};
    jibe_value items[] = {jibe_object(&references, &counted), jibe_tuple(inner, 2)};
    items[1].as.tuple.fields = &(jibe_fields){"Pair", (const char *[]){name, "y"}};
    jibe_value original = jibe_tuple(items, 2), copy;
    for (long successes = 0;; successes++) {
        memory_fail_after(successes);
        jibe_error *error = jibe_value_copy(&original, &copy);
        if (!memory_stop_failing()) {
            ASSERT_OK(error);
            break;
        }
        ASSERT_ERROR(error, JIBE_ERROR_MEMORY, "memory");
        ck_assert_int_eq(references, 0);
    }
    name[0] = '?';
    transposed.rank = 0;
    ASSERT_VALUE(&copy, "(<Counted object>, Pair(x='x', y=[[1, 4], [2, 5], [3, 6]]))");
    ck_assert_int_eq(references, 1);
    jibe_value_release(&copy);
    ck_assert_int_eq(references, 0);
    ASSERT_VALUE(&copy, "None");
}

TEST(values_print_as_python_literals) {
    jibe_array *fake, *empty;
    ASSERT_OK(jibe_array_fake(JIBE_F32, 1, (int64_t[]){5}, NULL, &fake));
    ASSERT_OK(jibe_array_new(JIBE_F32, 2, (int64_t[]){2, 0}, &empty));
    jibe_value one = jibe_u64(UINT64_MAX);
    jibe_value items[] = {jibe_bool(true),         jibe_i8(-3),           jibe_f32(0.1F),
                          jibe_complex(1, 2),      jibe_tuple(&one, 1),   jibe_tuple(NULL, 0),
                          jibe_array_value(empty), jibe_array_value(fake)};
    jibe_value all = jibe_tuple(items, COUNT_OF(items));
    ASSERT_VALUE(&all, "(True, -3, 0.1, (1+2j), (18446744073709551615,), (), [[], []], "
                       "<fake float32 array of shape (5,)>)");
    jibe_array_release(fake);
    jibe_array_release(empty);
}

TEST(malformed_and_endless_values_are_refused) {
    jibe_array zeroed = {0}, broadcast;
    ASSERT_OK(jibe_array_init(&broadcast, &zeroed, JIBE_U8, 1, (int64_t[]){JIBE_MAX_EXTENT},
                              (int64_t[]){0}, 0));
    jibe_value cycle = jibe_tuple(&cycle, 1);
    const struct {
        jibe_value value;
        const char *cause;
    } cases[] = {
        {cycle, "nest"},
        {jibe_value_of_kind(JIBE_RECORD), "unknown kind"},
        {jibe_string(NULL), "NULL string"},
        {jibe_tuple(NULL, 2), "NULL items"},
        {jibe_array_value(NULL), "NULL array"},
        {jibe_array_value(&zeroed), "no jibe_array_ function"},
        {jibe_dtype_value(JIBE_NONE), "data type"},
        {jibe_array_value(&broadcast), "the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *literal;
        ASSERT_ERROR(jibe_value_format(&cases[i].value, &literal), JIBE_ERROR_VALUE,
                     cases[i].cause);
    }
}

#include "jit/runtime/values/array.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <stdlib.h>

enum { C_ORDER = JIBE_ARRAY_C_CONTIGUOUS, F_ORDER = JIBE_ARRAY_F_CONTIGUOUS };

static double data[24];

static const struct {
    int64_t shape[3], strides[3];
    int rank;
    unsigned orders;
} layouts[] = {
    {{0}, {0}, 0, C_ORDER | F_ORDER},
    {{3}, {8}, 1, C_ORDER | F_ORDER},
    {{3}, {-8}, 1, 0},
    {{3}, {0}, 1, 0},
    {{1}, {INT64_MIN}, 1, C_ORDER | F_ORDER},
    {{2, 3}, {24, 8}, 2, C_ORDER},
    {{2, 3}, {8, 16}, 2, F_ORDER},
    {{2, 3}, {32, 8}, 2, 0},
    {{3, 1}, {8, 77}, 2, C_ORDER | F_ORDER},
    {{3, 0}, {5, 7}, 2, C_ORDER | F_ORDER},
    {{2, 1, 4}, {32, 0, 8}, 3, C_ORDER},
    {{2, 3, 4}, {8, 16, 48}, 3, F_ORDER},
};

TEST_EACH(contiguity_follows_numpy, COUNT_OF(layouts)) {
    jibe_array array;
    ASSERT_OK(jibe_array_init(&array, data + 8, JIBE_F64, layouts[row].rank, layouts[row].shape,
                              layouts[row].strides, C_ORDER));
    ck_assert_uint_eq(array.flags, layouts[row].orders);
    uint32_t code = array.type_code;
    array.flags = F_ORDER;
    array_describe(&array);
    ck_assert_uint_eq(array.flags, layouts[row].orders);
    ck_assert_uint_eq(array.type_code, code);
}

TEST(each_array_type_has_its_own_code) {
    bool seen[1 << 12] = {0};
    const int64_t shape[JIBE_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int dtype = 0; dtype < JIBE_DTYPE_COUNT; dtype++) {
        for (int rank = 0; rank <= JIBE_MAX_RANK; rank++) {
            for (unsigned flags = 0; flags < 4; flags++) {
                jibe_array array;
                ASSERT_OK(jibe_array_init(&array, data, dtype, rank, shape, NULL, flags));
                ck_assert(array.type_code >= 256 && array.type_code < sizeof seen);
                ck_assert(!seen[array.type_code]);
                seen[array.type_code] = true;
            }
        }
    }
}

TEST(bad_arrays_are_refused) {
    const int64_t two[] = {2, 2}, huge[] = {INT64_C(1) << 32, INT64_C(1) << 32, 0};
    jibe_array *array;
    ASSERT_ERROR(jibe_array_wrap(data, JIBE_PY_INT, 1, two, NULL, &array), JIBE_ERROR_VALUE,
                 "element type");
    ASSERT_ERROR(jibe_array_wrap(data, JIBE_F64, 9, two, NULL, &array), JIBE_ERROR_VALUE, "not 9");
    ASSERT_ERROR(jibe_array_wrap(data, JIBE_F64, 1, NULL, NULL, &array), JIBE_ERROR_VALUE, "shape");
    ASSERT_ERROR(jibe_array_wrap(NULL, JIBE_F64, 1, two, NULL, &array), JIBE_ERROR_VALUE, "data");
    ASSERT_ERROR(jibe_array_wrap(data, JIBE_F64, 1, two, NULL, NULL), JIBE_ERROR_VALUE, "NULL");
    ASSERT_ERROR(jibe_array_new(JIBE_F64, 1, (int64_t[]){-1}, &array), JIBE_ERROR_VALUE, "not -1");
    ASSERT_ERROR(jibe_array_new(JIBE_F64, 2, huge, &array), JIBE_ERROR_VALUE, "too large");
    ASSERT_ERROR(jibe_array_fake(JIBE_U8, 3, huge, NULL, &array), JIBE_ERROR_VALUE, "too large");
    ASSERT_ERROR(jibe_array_fake(JIBE_U8, 1, two, (int64_t[]){INT64_MIN}, &array), JIBE_ERROR_VALUE,
                 "too large");
}

TEST_EACH(a_new_array_is_aligned_and_in_c_order, 2) {
    int64_t rows = row ? 1 << 20 : 2;
    jibe_array *array;
    ASSERT_OK(jibe_array_new(JIBE_F32, 2, (int64_t[]){rows, 3}, &array));
    ck_assert_uint_eq((uintptr_t)array->data % 64, 0);
    ck_assert_int_eq(array->strides[0], 12);
    ck_assert_uint_eq(array->flags, C_ORDER);
    ck_assert_int_eq(jibe_array_size(array), 3 * rows);
    memset(array->data, 1, 12 * (size_t)rows);
    jibe_array_release(array);
}

static void count_release(void *counter) {
    ++*(int *)counter;
}

TEST(a_read_only_array_tells_whose_memory_it_has) {
    int releases = 0;
    jibe_array layout, *adopted, *allocated;
    ASSERT_OK(
        jibe_array_init(&layout, data, JIBE_F64, 1, (int64_t[]){4}, NULL, JIBE_ARRAY_READONLY));
    ASSERT_OK(jibe_array_adopt(&layout, count_release, &releases, &adopted));
    ASSERT_OK(jibe_array_new(JIBE_F64, 1, (int64_t[]){4}, &allocated));
    ck_assert_ptr_eq(jibe_array_adoption_context(adopted, count_release), &releases);
    ck_assert_ptr_null(jibe_array_adoption_context(adopted, free));
    ck_assert_ptr_null(jibe_array_adoption_context(allocated, count_release));
    ck_assert_ptr_null(jibe_array_adoption_context(NULL, count_release));
    ck_assert(jibe_array_memory_is_writable(allocated));
    ck_assert(!jibe_array_memory_is_writable(adopted) && !jibe_array_memory_is_writable(&layout));
    jibe_array_release(adopted);
    jibe_array_release(allocated);
}

TEST(adopted_memory_lasts_until_the_last_view) {
    int releases = 0;
    jibe_array layout, *array, *view, *same;
    ASSERT_OK(jibe_array_init(&layout, data, JIBE_F64, 1, (int64_t[]){4}, NULL, 0));
    for (long successes = 0; successes < 2; successes++) {
        memory_fail_after(successes);
        ASSERT_ERROR(jibe_array_adopt(&layout, count_release, &releases, &array), JIBE_ERROR_MEMORY,
                     "memory");
    }
    ASSERT_OK(jibe_array_adopt(&layout, count_release, &releases, &array));
    ASSERT_OK(array_share(array, &view));
    ASSERT_OK(jibe_array_retain(array, &same));
    ck_assert_ptr_eq(same, array);
    jibe_array_release(same);
    jibe_array_release(array);
    jibe_array_release(&layout);
    ck_assert_int_eq(releases, 0);
    jibe_array_release(view);
    ck_assert_int_eq(releases, 1);
}

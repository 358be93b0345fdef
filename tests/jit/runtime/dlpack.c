#include "jit/runtime/values/dlpack_abi.h"
#include "tests/harness.h"

#include <jibe/dlpack.h>

static void count_delete(struct DLManagedTensorVersioned *tensor) {
    ++*(int *)tensor->context;
}

TEST(an_imported_tensor_is_deleted_once_and_only_on_success) {
    int deletes = 0;
    int32_t data[] = {0, 1, 2, 3, 4, 5};
    struct DLManagedTensorVersioned managed = {
        .major = 2,
        .context = &deletes,
        .deleter = count_delete,
        .flags = DLPACK_FLAG_READONLY,
        .tensor = {data, 2, 0, 1, DLPACK_FLOAT, 16, 1, (int64_t[]){3}, (int64_t[]){INT64_MAX}, 20}};
    jibe_array *array;
    ASSERT_ERROR(jibe_array_from_dlpack(&managed, &array), JIBE_ERROR_VALUE, "version 2.0");
    managed.major = 1;
    ASSERT_ERROR(jibe_array_from_dlpack(&managed, &array), JIBE_ERROR_VALUE, "CPU's memory");
    managed.tensor.device_type = DLPACK_CPU;
    ASSERT_ERROR(jibe_array_from_dlpack(&managed, &array), JIBE_ERROR_TYPE, "16 bits");
    managed.tensor.type_code = DLPACK_INT;
    managed.tensor.type_bits = 32;
    ASSERT_ERROR(jibe_array_from_dlpack(&managed, &array), JIBE_ERROR_VALUE, "too large");
    managed.tensor.strides[0] = -2;
    ASSERT_OK(jibe_array_from_dlpack(&managed, &array));
    jibe_value value = jibe_array_value(array);
    ASSERT_VALUE(&value, "[5, 3, 1]");
    ck_assert_uint_eq(array->flags, JIBE_ARRAY_READONLY);
    ck_assert_int_eq(deletes, 0);
    jibe_array_release(array);
    ck_assert_int_eq(deletes, 1);
}

TEST_EACH(every_element_type_survives_both_structs, JIBE_DTYPE_COUNT) {
    jibe_array *original, *middle, *last;
    struct DLManagedTensorVersioned *versioned;
    struct DLManagedTensor *legacy;
    ASSERT_OK(jibe_array_new(row, 2, (int64_t[]){2, 3}, &original));
    void *data = original->data;
    ASSERT_OK(jibe_array_to_dlpack(original, &versioned));
    jibe_array_release(original);
    ck_assert_int_eq(versioned->tensor.strides[0], 3);
    ASSERT_OK(jibe_array_from_dlpack(versioned, &middle));
    ASSERT_OK(jibe_array_to_dlpack_legacy(middle, &legacy));
    jibe_array_release(middle);
    ASSERT_OK(jibe_array_from_dlpack_legacy(legacy, &last));
    ck_assert_int_eq(last->dtype, row);
    ck_assert_ptr_eq(last->data, data);
    ck_assert_uint_eq(last->flags, JIBE_ARRAY_C_CONTIGUOUS);
    memset(data, 0, 6 * jibe_dtype_size(row));
    jibe_array_release(last);
}

TEST(an_empty_tensor_has_no_data) {
    jibe_array *empty, *back;
    struct DLManagedTensorVersioned *managed;
    ASSERT_OK(jibe_array_new(JIBE_F64, 2, (int64_t[]){0, 3}, &empty));
    ASSERT_OK(jibe_array_to_dlpack(empty, &managed));
    jibe_array_release(empty);
    ck_assert_ptr_null(managed->tensor.data);
    ASSERT_OK(jibe_array_from_dlpack(managed, &back));
    ck_assert_int_eq(back->shape[1], 3);
    jibe_array_release(back);
}

TEST(a_tensor_may_leave_out_its_strides_its_deleter_and_a_scalars_shape) {
    int16_t data[] = {0, 1, 2, 3};
    struct DLManagedTensor managed = {
        .tensor = {NULL, DLPACK_CPU, 0, 2, DLPACK_INT, 16, 2, (int64_t[]){2, 2}, NULL, 0}};
    jibe_array *array;
    ASSERT_ERROR(jibe_array_from_dlpack_legacy(&managed, &array), JIBE_ERROR_TYPE, "2 lanes");
    managed.tensor.type_lanes = 1;
    ASSERT_ERROR(jibe_array_from_dlpack_legacy(&managed, &array), JIBE_ERROR_VALUE, "data is NULL");
    managed.tensor.data = data;
    ASSERT_OK(jibe_array_from_dlpack_legacy(&managed, &array));
    jibe_value value = jibe_array_value(array);
    ASSERT_VALUE(&value, "[[0, 1], [2, 3]]");
    jibe_array_release(array);

    managed.tensor = (dlpack_tensor){data, DLPACK_CPU, 0, 0, DLPACK_INT, 16, 1, NULL, NULL, 6};
    ASSERT_OK(jibe_array_from_dlpack_legacy(&managed, &array));
    value = jibe_array_value(array);
    ASSERT_VALUE(&value, "3");
    jibe_array_release(array);
}

TEST(what_dlpack_cannot_say_is_not_exported) {
    char data[16];
    const int64_t shape[] = {2};
    jibe_array array;
    struct DLManagedTensorVersioned *versioned;
    struct DLManagedTensor *legacy;
    ASSERT_OK(jibe_array_init(&array, data, JIBE_F32, 1, shape, (int64_t[]){5}, 0));
    ASSERT_ERROR(jibe_array_to_dlpack(&array, &versioned), JIBE_ERROR_VALUE, "whole elements");
    ASSERT_OK(jibe_array_init(&array, data, JIBE_F32, 1, shape, NULL, JIBE_ARRAY_FAKE));
    ASSERT_ERROR(jibe_array_to_dlpack(&array, &versioned), JIBE_ERROR_VALUE, "fake");
    ASSERT_OK(jibe_array_init(&array, data, JIBE_F32, 1, shape, NULL, JIBE_ARRAY_READONLY));
    ASSERT_ERROR(jibe_array_to_dlpack_legacy(&array, &legacy), JIBE_ERROR_VALUE, "read-only");
    ASSERT_OK(jibe_array_to_dlpack(&array, &versioned));
    ck_assert_uint_eq(versioned->flags, DLPACK_FLAG_READONLY);
    jibe_dlpack_free(versioned);
}

#include <jibe/dlpack.h>

#include "jit/runtime/values/dlpack_abi.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

static uint8_t type_code_of(jibe_dtype dtype) {
    switch (kind_letter(dtype)) {
    case 'b': return DLPACK_BOOL;
    case 'i': return DLPACK_INT;
    case 'u': return DLPACK_UINT;
    case 'f': return DLPACK_FLOAT;
    default: return DLPACK_COMPLEX;
    }
}

static jibe_error *find_dtype(const dlpack_tensor *tensor, jibe_dtype *dtype) {
    for (*dtype = 0; kind_is_dtype(*dtype); ++*dtype) {
        if (tensor->type_bits == 8 * dtype_bytes(*dtype) &&
            tensor->type_code == type_code_of(*dtype) && tensor->type_lanes == 1) {
            return NULL;
        }
    }
    return jibe_error_new(JIBE_ERROR_TYPE,
                          "no element type matches the tensor's (DLPack code %d, %d bits, %d "
                          "lanes); convert it first, for example to float32",
                          tensor->type_code, tensor->type_bits, tensor->type_lanes);
}

static jibe_error *refuse_null(void) {
    return jibe_error_new(JIBE_ERROR_VALUE, "the array or the DLPack tensor is NULL");
}

jibe_error *jibe_array_init_dlpack(jibe_array *array, const void *dl_tensor, unsigned flags) {
    const dlpack_tensor *tensor = dl_tensor;
    if (!tensor) {
        return refuse_null();
    }
    int device = tensor->device_type;
    if (device != DLPACK_CPU && device != DLPACK_CUDA_HOST && device != DLPACK_ROCM_HOST) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "the tensor is not in the CPU's memory (DLPack device type %d)",
                              device);
    }
    jibe_dtype dtype;
    TRY(find_dtype(tensor, &dtype));
    int64_t strides[JIBE_MAX_RANK];
    for (int axis = 0; tensor->strides && axis < tensor->rank && axis < JIBE_MAX_RANK; axis++) {
        if (__builtin_mul_overflow(tensor->strides[axis], dtype_bytes(dtype), &strides[axis])) {
            strides[axis] = INT64_MAX; /* refused below, if the axis is ever stepped along */
        }
    }
    char *data = tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL;
    return jibe_array_init(array, data, dtype, tensor->rank, tensor->shape,
                           tensor->strides ? strides : NULL, flags);
}

void jibe_dlpack_free(struct DLManagedTensorVersioned *tensor) {
    if (tensor && tensor->deleter) {
        tensor->deleter(tensor);
    }
}

void jibe_dlpack_free_legacy(struct DLManagedTensor *tensor) {
    if (tensor && tensor->deleter) {
        tensor->deleter(tensor);
    }
}

static void release_imported(void *tensor) {
    jibe_dlpack_free(tensor);
}

static void release_imported_legacy(void *tensor) {
    jibe_dlpack_free_legacy(tensor);
}

jibe_error *jibe_array_from_dlpack(struct DLManagedTensorVersioned *tensor, jibe_array **array) {
    if (!tensor) {
        return refuse_null();
    }
    if (tensor->major != DLPACK_MAJOR) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the tensor has DLPack version %u.%u, not %d.x",
                              tensor->major, tensor->minor, DLPACK_MAJOR);
    }
    jibe_array layout;
    TRY(jibe_array_init_dlpack(&layout, &tensor->tensor,
                               tensor->flags & DLPACK_FLAG_READONLY ? JIBE_ARRAY_READONLY : 0));
    return jibe_array_adopt(&layout, release_imported, tensor, array);
}

jibe_error *jibe_array_from_dlpack_legacy(struct DLManagedTensor *tensor, jibe_array **array) {
    jibe_array layout;
    TRY(jibe_array_init_dlpack(&layout, tensor ? &tensor->tensor : NULL, 0));
    return jibe_array_adopt(&layout, release_imported_legacy, tensor, array);
}

/* One block holds both forms of the tensor, and all that they point to. */
typedef struct exported {
    struct DLManagedTensorVersioned versioned;
    struct DLManagedTensor legacy;
    jibe_array *array;
    int64_t shape[JIBE_MAX_RANK], strides[JIBE_MAX_RANK];
} exported;

static void free_exported(exported *block) {
    jibe_array_release(block->array);
    memory_free(block);
}

static void delete_exported(struct DLManagedTensorVersioned *tensor) {
    free_exported(tensor->context);
}

static void delete_exported_legacy(struct DLManagedTensor *tensor) {
    free_exported(tensor->context);
}

static jibe_error *check_exportable(const jibe_array *array) {
    if (array->flags & JIBE_ARRAY_FAKE) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a fake array has no data to export");
    }
    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis] > 1 && array->strides[axis] % dtype_bytes(array->dtype) != 0) {
            return jibe_error_new(JIBE_ERROR_VALUE,
                                  "DLPack needs strides of whole elements; copy the array first");
        }
    }
    return NULL;
}

/* Writes whichever of the two forms is asked for. */
static jibe_error *export_array(const jibe_array *array,
                                struct DLManagedTensorVersioned **versioned,
                                struct DLManagedTensor **legacy) {
    if (!array || (!versioned && !legacy)) {
        return refuse_null();
    }
    bool readonly = array->flags & JIBE_ARRAY_READONLY;
    if (readonly && legacy) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a read-only array needs DLPack 1.0 or later");
    }
    TRY(check_exportable(array));
    exported *block = memory_zeroed(sizeof *block);
    if (!block) {
        return error_out_of_memory();
    }
    jibe_error *error = jibe_array_retain(array, &block->array);
    if (error) {
        memory_free(block);
        return error;
    }
    for (int axis = 0; axis < array->rank; axis++) {
        block->shape[axis] = array->shape[axis];
        block->strides[axis] = array->strides[axis] / dtype_bytes(array->dtype);
    }
    dlpack_tensor tensor = {.data = jibe_array_size(array) ? array->data : NULL,
                            .device_type = DLPACK_CPU,
                            .rank = array->rank,
                            .type_code = type_code_of(array->dtype),
                            .type_bits = (uint8_t)(8 * dtype_bytes(array->dtype)),
                            .type_lanes = 1,
                            .shape = block->shape,
                            .strides = block->strides};
    if (legacy) {
        block->legacy = (struct DLManagedTensor){tensor, block, delete_exported_legacy};
        *legacy = &block->legacy;
    } else {
        block->versioned = (struct DLManagedTensorVersioned){
            DLPACK_MAJOR, 0, block, delete_exported, readonly ? DLPACK_FLAG_READONLY : 0, tensor};
        *versioned = &block->versioned;
    }
    return NULL;
}

jibe_error *jibe_array_to_dlpack(const jibe_array *array,
                                 struct DLManagedTensorVersioned **tensor) {
    return export_array(array, tensor, NULL);
}

jibe_error *jibe_array_to_dlpack_legacy(const jibe_array *array, struct DLManagedTensor **tensor) {
    return export_array(array, NULL, tensor);
}

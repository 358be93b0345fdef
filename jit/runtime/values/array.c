#include "jit/runtime/values/array.h"

#include "jit/runtime/values/buffer.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <inttypes.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define COLD static __attribute__((cold, noinline))

enum {
    GIVEN_FLAGS = JIBE_ARRAY_READONLY | JIBE_ARRAY_FAKE | ARRAY_BUFFER_FLAGS,
    BOTH_ORDERS = JIBE_ARRAY_C_CONTIGUOUS | JIBE_ARRAY_F_CONTIGUOUS,
};

/* NumPy's rule: an axis of one element has any stride, and an empty array is in both orders. */
ALWAYS_INLINE unsigned contiguity(int64_t item_bytes, int rank, const int64_t *shape,
                                  const int64_t *strides) {
    unsigned orders = BOTH_ORDERS;
    int64_t c_stride = item_bytes, f_stride = item_bytes;
    for (int axis = 0; axis < rank; axis++) {
        int mirror = rank - 1 - axis;
        if (shape[axis] == 0) {
            return BOTH_ORDERS;
        }
        if (strides[mirror] != c_stride && shape[mirror] != 1) {
            orders &= ~(unsigned)JIBE_ARRAY_C_CONTIGUOUS;
        }
        if (strides[axis] != f_stride && shape[axis] != 1) {
            orders &= ~(unsigned)JIBE_ARRAY_F_CONTIGUOUS;
        }
        c_stride *= shape[mirror];
        f_stride *= shape[axis];
    }
    return orders;
}

ALWAYS_INLINE void describe(jibe_array *array, jibe_dtype dtype, int rank, unsigned given) {
    unsigned orders = contiguity(dtype_bytes(dtype), rank, array->shape, array->strides);
    array->flags = given | orders;
    array->type_code = __builtin_expect(given & ARRAY_BUFFER_FLAGS, 0)
                           ? 1
                           : dtype | (given | orders) << 4 | (unsigned)(rank + 1) << 8;
}

void array_describe(jibe_array *array) {
    describe(array, array->dtype, array->rank, array->flags & GIVEN_FLAGS);
}

COLD jibe_error *refuse(const char *cause) {
    return jibe_error_new(JIBE_ERROR_VALUE, "%s", cause);
}

COLD jibe_error *refuse_number(const char *rule, int64_t given) {
    return jibe_error_new(JIBE_ERROR_VALUE, "%s, not %" PRId64, rule, given);
}

COLD jibe_error *refuse_size(void) {
    return refuse("the array is too large: the limit is 2**48 elements, within 2**48 bytes");
}

/* True when `left * right` is within the limit. */
ALWAYS_INLINE bool bounded_product(uint64_t left, uint64_t right, uint64_t *product) {
    return !__builtin_mul_overflow(left, right, product) && *product <= JIBE_MAX_EXTENT;
}

ALWAYS_INLINE jibe_error *fill(jibe_array *array, void *data, jibe_dtype dtype, int rank,
                               const int64_t *shape, const int64_t *strides, unsigned flags) {
    uint64_t count = 1; /* leaves out empty axes, so that the others stay bounded */
    uint64_t span = (uint64_t)dtype_bytes(dtype);
    bool empty = false;
    for (int axis = rank - 1; axis >= 0; axis--) {
        int64_t length = shape[axis];
        int64_t stride = strides ? strides[axis] : (int64_t)span;
        uint64_t distance = stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
        if (length > 1) {
            if (!bounded_product(count, (uint64_t)length, &count) ||
                !bounded_product(distance, (uint64_t)length - 1, &distance)) {
                return refuse_size();
            }
            span += distance;
        } else if (length < 0) {
            return refuse_number("the length of an axis is 0 or more", length);
        } else {
            empty |= length == 0;
            stride = distance > JIBE_MAX_EXTENT ? 0 : stride; /* never stepped along */
        }
        array->shape[axis] = length;
        array->strides[axis] = stride;
    }
    if (span > JIBE_MAX_EXTENT) {
        return refuse_size();
    }
    if (__builtin_expect(flags & JIBE_ARRAY_BYTES, 0) &&
        (dtype != JIBE_U8 || rank != 1 || (strides && strides[0] != 1) ||
         (flags & GIVEN_FLAGS) != (JIBE_ARRAY_BYTES | JIBE_ARRAY_READONLY))) {
        return refuse("bytes are a read-only, contiguous vector of uint8, with no other flag");
    }
    if (flags & JIBE_ARRAY_FAKE) {
        data = NULL;
    } else if (!data && !empty) {
        return refuse("the array has elements, but its data is NULL");
    }
    array->data = data;
    array->dtype = dtype;
    array->rank = rank;
    array->owner = NULL;
    array->references = 0;
    describe(array, dtype, rank, flags & GIVEN_FLAGS);
    return NULL;
}

jibe_error *jibe_array_init(jibe_array *array, void *data, jibe_dtype dtype, int rank,
                            const int64_t *shape, const int64_t *strides, unsigned flags) {
    if (!array) {
        return refuse("the array is NULL");
    }
    if (!kind_is_dtype(dtype)) {
        return refuse_number("an element type is one of JIBE_BOOL to JIBE_C128", dtype);
    }
    /* Bindings come here for each argument of each call, so the usual ranks are unrolled. */
    if (__builtin_expect(shape && rank == 1, true)) {
        return fill(array, data, dtype, 1, shape, strides, flags);
    }
    if (shape && rank == 2) {
        return fill(array, data, dtype, 2, shape, strides, flags);
    }
    if (rank < 0 || rank > JIBE_MAX_RANK) {
        return refuse_number("an array has 0 to 8 dimensions", rank);
    }
    if (rank > 0 && !shape) {
        return refuse("the array's shape is NULL");
    }
    return fill(array, data, dtype, rank, shape, strides, flags);
}

ALWAYS_INLINE void copy_axes(jibe_array *array, const jibe_array *layout, int rank) {
    for (int axis = 0; axis < rank; axis++) {
        array->shape[axis] = layout->shape[axis];
        array->strides[axis] = layout->strides[axis];
    }
    describe(array, layout->dtype, rank, layout->flags & GIVEN_FLAGS);
}

jibe_error *array_share(const jibe_array *layout, jibe_array **counted) {
    if (!counted) {
        return refuse("the place for the array is NULL");
    }
    jibe_array *array = *counted = memory_allocate(sizeof *array);
    if (!array) {
        return error_out_of_memory();
    }
    /* Field by field, since another thread may be counting references to `layout`. */
    array->data = layout->data;
    array->dtype = layout->dtype;
    array->rank = layout->rank;
    array->owner = layout->owner;
    array->references = 1;
    /* Each array that a kernel returns comes here, so the usual ranks are unrolled. */
    switch (layout->rank) {
    case 1: copy_axes(array, layout, 1); break;
    case 2: copy_axes(array, layout, 2); break;
    default: copy_axes(array, layout, layout->rank);
    }
    buffer_retain(array->owner);
    return NULL;
}

jibe_error *jibe_array_wrap(void *data, jibe_dtype dtype, int rank, const int64_t *shape,
                            const int64_t *strides, jibe_array **array) {
    jibe_array layout;
    TRY(jibe_array_init(&layout, data, dtype, rank, shape, strides, 0));
    return array_share(&layout, array);
}

jibe_error *jibe_array_fake(jibe_dtype dtype, int rank, const int64_t *shape,
                            const int64_t *strides, jibe_array **array) {
    jibe_array layout;
    TRY(jibe_array_init(&layout, NULL, dtype, rank, shape, strides, JIBE_ARRAY_FAKE));
    return array_share(&layout, array);
}

jibe_error *jibe_array_adopt(const jibe_array *layout, void (*release)(void *context),
                             void *context, jibe_array **array) {
    if (!layout) {
        return refuse("the array is NULL");
    }
    jibe_array checked;
    TRY(jibe_array_init(&checked, layout->data, layout->dtype, layout->rank, layout->shape,
                        layout->strides, layout->flags));
    TRY(array_share(&checked, array));
    (*array)->owner = buffer_adopt(release, context);
    if (!(*array)->owner) {
        jibe_array_release(*array);
        *array = NULL;
        return error_out_of_memory();
    }
    return NULL;
}

jibe_error *jibe_array_new(jibe_dtype dtype, int rank, const int64_t *shape, jibe_array **array) {
    jibe_array layout;
    TRY(jibe_array_init(&layout, NULL, dtype, rank, shape, NULL, JIBE_ARRAY_FAKE));
    int64_t bytes = jibe_array_size(&layout) * dtype_bytes(dtype);
    layout.owner = buffer_new(bytes, false);
    if (!layout.owner) {
        return jibe_error_new(JIBE_ERROR_MEMORY, "cannot allocate %" PRId64 " bytes for an array",
                              bytes);
    }
    layout.data = layout.owner->data;
    layout.flags = 0;
    jibe_error *error = array_share(&layout, array);
    buffer_release(layout.owner);
    return error;
}

static bool is_counted(const jibe_array *array) {
    return __atomic_load_n(&array->references, __ATOMIC_RELAXED) != 0;
}

jibe_error *jibe_array_retain(const jibe_array *array, jibe_array **reference) {
    if (!array) {
        return refuse("the array is NULL");
    }
    if (!reference || !is_counted(array)) {
        return array_share(array, reference);
    }
    *reference = (jibe_array *)array;
    __atomic_fetch_add(&(*reference)->references, 1, __ATOMIC_RELAXED);
    return NULL;
}

void *jibe_array_adoption_context(const jibe_array *array, void (*release)(void *context)) {
    const jibe_buffer *owner = array ? array->owner : NULL;
    return owner && release && owner->release == release ? owner->context : NULL;
}

bool jibe_array_memory_is_writable(const jibe_array *array) {
    return array &&
           (!(array->flags & JIBE_ARRAY_READONLY) || (array->owner && array->owner->capacity > 0));
}

void jibe_array_release(jibe_array *array) {
    intptr_t references = array ? __atomic_load_n(&array->references, __ATOMIC_ACQUIRE) : 0;
    /* No other thread can count with the only holder, which saves it a locked instruction. */
    if (references == 1 ||
        (references && __atomic_fetch_sub(&array->references, 1, __ATOMIC_ACQ_REL) == 1)) {
        buffer_release(array->owner);
        memory_free(array);
    }
}

int64_t jibe_array_size(const jibe_array *array) {
    if (!array) {
        return 0;
    }
    int64_t count = 1;
    for (int axis = 0; axis < array->rank; axis++) {
        count *= array->shape[axis];
    }
    return count;
}

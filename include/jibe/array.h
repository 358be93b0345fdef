/* Strided arrays.
 *
 * Each `jibe_array **` gets a counted reference, which the caller drops with jibe_array_release.
 *
 * An array's fields may be read by any thread and must not be written. Retaining and releasing are
 * safe across threads; ordering access to the elements is the caller's job. */
#ifndef JIBE_ARRAY_H
#define JIBE_ARRAY_H

#include <jibe/error.h>
#include <jibe/kind.h>

#include <stdint.h>

#include <stdbool.h>

JIBE_BEGIN_DECLS

#define JIBE_MAX_RANK 8

/* No axis, element count or span of bytes may exceed this, so index arithmetic cannot overflow. */
#define JIBE_MAX_EXTENT (INT64_C(1) << 48)

typedef enum jibe_array_flags {
    JIBE_ARRAY_READONLY = 1,
    JIBE_ARRAY_FAKE = 2,         /* a shape, strides and a type, with no data */
    JIBE_ARRAY_C_CONTIGUOUS = 4, /* this and the next are worked out by Jibe, by NumPy's rule */
    JIBE_ARRAY_F_CONTIGUOUS = 8,

    /* A kernel treats such an array as Python treats a buffer: its items are Python's numbers, and
     * it has no arithmetic. A memoryview's slices are views, and a sequence's are copies. */
    JIBE_ARRAY_MEMORYVIEW = 16,
    JIBE_ARRAY_SEQUENCE = 32,

    /* Python's `bytes`. Only a read-only, contiguous vector of uint8 may have it. */
    JIBE_ARRAY_BYTES = 64,
} jibe_array_flags;

/* The counted owner of the memory behind an array and its views. */
typedef struct jibe_buffer jibe_buffer;

typedef struct jibe_array {
    void *data; /* the element at index 0, 0, ... */
    jibe_dtype dtype;
    int32_t rank;
    uint32_t flags;
    uint32_t type_code;  /* private: element type, rank and flags as one dispatch key */
    jibe_buffer *owner;  /* NULL when the data is borrowed */
    intptr_t references; /* private: 0 for a caller-owned struct */
    int64_t shape[JIBE_MAX_RANK];
    int64_t strides[JIBE_MAX_RANK]; /* in bytes; may be negative, zero or unaligned */
} jibe_array;

/* Borrows `data`, which must outlive the array and every view of it that a kernel returns.
 * `strides` is NULL for C order. */
JIBE_API jibe_error *jibe_array_wrap(void *data, jibe_dtype dtype, int rank, const int64_t *shape,
                                     const int64_t *strides, jibe_array **array);

/* Like jibe_array_wrap, in a struct that the caller owns, so that nothing is allocated and nothing
 * needs releasing. `flags` may hold any but the two that Jibe works out. */
JIBE_API jibe_error *jibe_array_init(jibe_array *array, void *data, jibe_dtype dtype, int rank,
                                     const int64_t *shape, const int64_t *strides, unsigned flags);

/* Makes a counted array like `layout` that owns its data: `release(context)` runs, on any thread,
 * when the array and its last view are gone. On failure `release` is not called. */
JIBE_API jibe_error *jibe_array_adopt(const jibe_array *layout, void (*release)(void *context),
                                      void *context, jibe_array **array);

/* Allocates an uninitialised array in C order. */
JIBE_API jibe_error *jibe_array_new(jibe_dtype dtype, int rank, const int64_t *shape,
                                    jibe_array **array);

/* Makes a fake array. `strides` is NULL for C order. */
JIBE_API jibe_error *jibe_array_fake(jibe_dtype dtype, int rank, const int64_t *shape,
                                     const int64_t *strides, jibe_array **array);

/* Gives a counted reference to the same elements, to keep past the call that lent `array`. It is
 * `array` itself unless that is a caller-owned struct. Borrowed data stays borrowed. */
JIBE_API jibe_error *jibe_array_retain(const jibe_array *array, jibe_array **reference);

/* Drops a reference. NULL and caller-owned structs are ignored. */
JIBE_API void jibe_array_release(jibe_array *array);

/* The `context` with which the array's memory was adopted, if that was with `release`; else NULL.
 */
JIBE_API void *jibe_array_adoption_context(const jibe_array *array, void (*release)(void *context));

/* Whether the memory is known to be writable: the array is, or it is a read-only view of memory
 * that Jibe allocated. */
JIBE_API bool jibe_array_memory_is_writable(const jibe_array *array);

/* The number of elements. */
JIBE_API int64_t jibe_array_size(const jibe_array *array);

JIBE_END_DECLS

#endif

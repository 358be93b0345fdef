/* Exchanging arrays through DLPack, with no copy. Only memory that the CPU can address is taken.
 *
 * The structs are those of <dlpack/dlpack.h>, which may be included before or after this header, or
 * not at all. The `legacy` functions are for the unversioned struct from before DLPack 1.0.
 * Everything here is safe across threads. */
#ifndef JIBE_DLPACK_H
#define JIBE_DLPACK_H

#include <jibe/array.h>

JIBE_BEGIN_DECLS

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/* On success the array owns the tensor, and its deleter runs, on any thread, when the array and its
 * last view are gone. On failure the caller still owns the tensor. */
JIBE_API jibe_error *jibe_array_from_dlpack(struct DLManagedTensorVersioned *tensor,
                                            jibe_array **array);
JIBE_API jibe_error *jibe_array_from_dlpack_legacy(struct DLManagedTensor *tensor,
                                                   jibe_array **array);

/* Like jibe_array_init, for a plain `DLTensor`, whose data is borrowed. */
JIBE_API jibe_error *jibe_array_init_dlpack(jibe_array *array, const void *dl_tensor,
                                            unsigned flags);

/* The caller owns the tensor, which holds a reference to the array until its deleter runs. Refused:
 * a fake array, strides that are not whole elements, and a read-only array in the legacy struct,
 * which cannot say so. */
JIBE_API jibe_error *jibe_array_to_dlpack(const jibe_array *array,
                                          struct DLManagedTensorVersioned **tensor);
JIBE_API jibe_error *jibe_array_to_dlpack_legacy(const jibe_array *array,
                                                 struct DLManagedTensor **tensor);

/* Runs a tensor's deleter, whoever made it. NULL is allowed. */
JIBE_API void jibe_dlpack_free(struct DLManagedTensorVersioned *tensor);
JIBE_API void jibe_dlpack_free_legacy(struct DLManagedTensor *tensor);

JIBE_END_DECLS

#endif

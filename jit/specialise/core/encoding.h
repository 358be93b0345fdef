/* Records, dates, durations and float16s, which are objects of the library's; see
 * src/ops/numpy/encoded. A data type has the class `encoding`, and a scalar or an array `encoded`.
 */
#ifndef JIT_SPECIALISE_CORE_ENCODING_H
#define JIT_SPECIALISE_CORE_ENCODING_H

#include "jit/specialise/core/core.h"
#include "jit/types/element.h"

static inline bool is_encoded(const value *tested) {
    return is_object_of(tested, "encoded") || is_object_of(tested, "encoding");
}

/* With None for its content, the data type. */
const value *value_encoded(typer *self, const type *element, const value *content);

/* The two halves of such an object. */
const type *encoded_element(typer *self, const value *encoded);
const value *encoded_content(const value *encoded);

/* The data type of any element type, plain or not. */
const value *value_of_element(typer *self, const type *element);

/* What `np.dtype(name, align)` stands for, or NULL if it is plain or unknown. */
const type *encoding_if_named(typer *self, const value *name, bool is_aligned);

/* The same for a dotted path, such as `numpy.float16`. */
const type *encoding_at_path(typer *self, const char *path);

#endif

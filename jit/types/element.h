/* The element types beyond the thirteen of jibe_dtype. Each is a descriptor of kind JIBE_RECORD:
 *
 * - a record proper has `fields`, whose class name is "record" if they are attributes too;
 * - float16, a date, a duration or a text of fixed length has its spelling in `string`, and in
 *   `dtype` the plain type that holds it;
 * - a field that is an array has the type of its rows in `record`. */
#ifndef JIT_TYPES_ELEMENT_H
#define JIT_TYPES_ELEMENT_H

#include "jit/types/type.h"

enum { MAX_RECORD_BYTES = INT32_MAX };

/* The type that `*cursor` starts with, such as `datetime64[s]`, which is then skipped; or NULL. */
const type *element_take_named(arena *memory, const char **cursor);

/* Throws unless the spelling is that of one such type. */
const type *element_parse(arena *memory, const char *spelling);

/* "record", "float16", "datetime64", "timedelta64" or "text". */
const char *element_family(const type *element);

/* Of a date or a duration; "" if it has none, and for any other type. */
const char *element_unit(arena *memory, const type *element);

/* The type of a field's items, and how many there are along each of its own axes. */
typedef struct field_shape {
    const type *item;
    int rank;
    int64_t lengths[JIBE_MAX_RANK];
} field_shape;

field_shape element_field_shape(const type *field);

/* The element type of an array, a scalar or a data type that is encoded, and else NULL. */
static inline const type *type_encoded_element(const type *whole) {
    return whole->kind == JIBE_RECORD ? whole : whole->record;
}

/* The type of an encoded value, and back. Both throw if there is no such value. */
const type *type_encoded(arena *memory, const type *element, const type *content);
const type *type_encoded_content(arena *memory, const type *encoded);

#endif

#include "jit/runtime/values/encoded.h"

#include "jit/runtime/values/array.h"
#include "jit/runtime/values/tuple.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"

jibe_error *encoded_check(const jibe_value *encoded, value_extent *walked) {
    TRY(tuple_check(encoded, walked));
    const jibe_value *parts = encoded->as.tuple.items;
    bool is_valid =
        encoded->count == 2 && !encoded->as.tuple.fields && parts[0].kind == JIBE_STRING &&
        (kind_is_plain(parts[1].kind) ||
         (parts[1].kind == JIBE_ARRAY && !(parts[1].as.array->flags & ARRAY_BUFFER_FLAGS)));
    return is_valid ? NULL
                    : value_malformed("an encoded value that is not a spelling with a number, an "
                                      "array or None");
}

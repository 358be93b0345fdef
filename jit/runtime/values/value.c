#include "jit/runtime/values/value.h"

#include "jit/support/error.h"

jibe_error *value_malformed(const char *fault) {
    return jibe_error_new(JIBE_ERROR_VALUE, "malformed value: %s", fault);
}

jibe_error *value_check(const jibe_value *value) {
    return value ? value_check_part(value, &(value_extent){0}) : value_malformed("a NULL pointer");
}

jibe_error *jibe_value_copy(const jibe_value *value, jibe_value *copy) {
    if (!copy) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the place for the copy is NULL");
    }
    TRY(value_check(value));
    jibe_value owned = *value;
    TRY(value_own(&owned));
    *copy = owned;
    return NULL;
}

void jibe_value_release(jibe_value *value) {
    if (value) {
        value_drop(value);
        *value = jibe_none();
    }
}

bool value_holds_kind(const jibe_value *value, jibe_kind kind) {
    bool found = value->kind == kind;
    for (uint32_t i = 0; !found && kind_has_items(value->kind) && i < value->count; i++) {
        found = value_holds_kind(&value->as.tuple.items[i], kind);
    }
    return found;
}

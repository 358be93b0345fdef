/* Matching types against the patterns of overloads. */
#include "jit/types/type.h"

#include "jit/runtime/values/kind.h"

#include "jit/runtime/containers/stored_type.h"

#include <string.h>

pattern pattern_of_type(const type *spelled) {
    if (spelled->kind == JIBE_OPTIONAL) { /* A variable that may be None has no such type. */
        return (pattern){.kind = PATTERN_ANY};
    }
    return (pattern){kind_is_weak(spelled->kind) ? PATTERN_NUMBER : PATTERN_TYPE, spelled};
}

static bool type_accepts(const type *wanted, const type *given, bool given_is_pattern);

/* `dict` takes a Counter and its kin, and `set` a frozenset. */
static bool class_derives(const char *name, const char *base) {
    jibe_container_class class = JIBE_CONTAINER_DICT; /* of a defaultdict with another factory */
    (void)container_class_named(name, &class);
    return strcmp(name, base) == 0 ||
           (*name && strcmp(container_class_name(class_as_plain(class)), base) == 0);
}

/* A container with no item yet suits any item type, and a list display is a list. */
static bool container_accepts(const type *wanted, const type *given, bool given_is_pattern) {
    const char *class = given->kind == JIBE_CONTAINER ? given->string
                        : given->is_list              ? "list"
                                                      : "";
    bool accepted =
        class_derives(class, wanted->string) && (given->count || given->is_list || !wanted->count);
    for (size_t i = 0; accepted && wanted->count && i < given->count; i++) {
        accepted =
            given->items[i]->kind == JIBE_UNKNOWN ||
            type_accepts(wanted->items[given->is_list ? 0 : i], given->items[i], given_is_pattern);
    }
    return accepted;
}

/* With `given_is_pattern`, a Python scalar in `given` stands for its whole sort. */
static bool type_accepts(const type *wanted, const type *given, bool given_is_pattern) {
    if (kind_is_weak(wanted->kind)) {
        return kind_weak(given->kind) == wanted->kind;
    }
    if (wanted->kind == JIBE_CONTAINER) {
        return container_accepts(wanted, given, given_is_pattern);
    }
    if (wanted->kind == JIBE_OPTIONAL) {
        return given->kind == JIBE_NONE ||
               type_accepts(wanted->items[0],
                            given->kind == JIBE_OPTIONAL ? given->items[0] : given,
                            given_is_pattern);
    }
    if (wanted->kind == JIBE_TEXT) {
        return kind_is_string(given->kind);
    }
    if (wanted->kind != (given_is_pattern ? given->kind : kind_strong(given->kind))) {
        return false;
    }
    switch (wanted->kind) {
    case JIBE_ARRAY:
        return type_same_elements(wanted, given) &&
               (wanted->layout == LAYOUT_ANY || wanted->layout == given->layout) &&
               class_accepts(wanted->class, given->class) && (wanted->readonly || !given->readonly);
    case JIBE_SLICE:
    case JIBE_TUPLE: {
        bool accepted =
            wanted->count == given->count && (given->is_list || !wanted->is_list) &&
            (!wanted->fields || fields_equal(wanted->fields, given->fields, given->count));
        for (size_t i = 0; accepted && i < wanted->count; i++) {
            accepted = type_accepts(wanted->items[i], given->items[i], given_is_pattern);
        }
        return accepted;
    }
    case JIBE_OP: return wanted->op ? wanted == given : strcmp(wanted->string, given->string) == 0;
    default: return kind_is_scalar(wanted->kind) || wanted == given;
    }
}

static bool accepts(const pattern *wanted, const type *given, bool given_is_pattern) {
    switch (wanted->kind) {
    case PATTERN_ANY: return true;
    case PATTERN_ANY_ARRAY: return given->kind == JIBE_ARRAY;
    default: return type_accepts(wanted->type, given, given_is_pattern);
    }
}

bool pattern_accepts(const pattern *wanted, const type *given) {
    return accepts(wanted, given, false);
}

bool pattern_within(const pattern *narrow, const pattern *wide) {
    if (narrow->kind == PATTERN_ANY || narrow->kind == PATTERN_ANY_ARRAY) {
        return wide->kind == PATTERN_ANY || wide->kind == narrow->kind;
    }
    return accepts(wide, narrow->type, true);
}

static bool reads_string(const type *wanted, const type *given) {
    bool found = wanted->kind == JIBE_STRING && given->kind == JIBE_TEXT;
    for (size_t i = 0;
         given->kind == JIBE_TUPLE && wanted->count == given->count && i < given->count; i++) {
        found |= reads_string(wanted->items[i], given->items[i]);
    }
    return found;
}

bool pattern_reads_string(const pattern *wanted, const type *given) {
    return wanted->kind == PATTERN_TYPE && reads_string(wanted->type, given);
}

void pattern_print(text *out, const pattern *printed) {
    switch (printed->kind) {
    case PATTERN_ANY: text_puts(out, "any"); break;
    case PATTERN_ANY_ARRAY: text_puts(out, "ndarray"); break;
    default: type_print(out, printed->type); break;
    }
}

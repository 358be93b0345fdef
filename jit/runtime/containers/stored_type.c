#include "jit/runtime/containers/stored_type.h"

#include "jit/runtime/containers/items.h"
#include "jit/runtime/values/array.h"
#include "jit/runtime/values/tuple.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"
#include "jit/support/fork.h"
#include "jit/support/memory.h"

#include <string.h>

enum { MAX_SIZE = 256, BUCKETS = 1024, ORDERS = JIBE_ARRAY_C_CONTIGUOUS | JIBE_ARRAY_F_CONTIGUOUS };

_Static_assert(KIND_COUNT <= 32, "a type has a bit for each kind");

static const char *const class_names[CONTAINER_CLASS_COUNT] = {"list",
                                                               "dict",
                                                               "set",
                                                               "deque",
                                                               "frozenset",
                                                               "Counter",
                                                               "OrderedDict",
                                                               "defaultdict(None)",
                                                               "defaultdict(int)",
                                                               "defaultdict(float)",
                                                               "defaultdict(list)",
                                                               "defaultdict(set)",
                                                               "defaultdict(dict)"};

const char *container_class_name(jibe_container_class class) {
    return class_names[class];
}

bool container_class_named(const char *name, jibe_container_class *class) {
    for (size_t i = 0; i < COUNT_OF(class_names); i++) {
        if (strcmp(class_names[i], name) == 0) {
            *class = (jibe_container_class)i;
            return true;
        }
    }
    return false;
}

const stored_type *stored_type_simple(jibe_kind kind) {
#define SIMPLE(simple, ...) [simple] = {.kind = (simple), .kinds = 1U << (simple), .size = 1},
    static const stored_type types[KIND_COUNT] = {JIBE_DTYPES(SIMPLE) SIMPLE(JIBE_PY_BOOL, ) SIMPLE(
        JIBE_PY_INT, ) SIMPLE(JIBE_PY_FLOAT, ) SIMPLE(JIBE_PY_COMPLEX, ) SIMPLE(JIBE_NONE, )
                                                      SIMPLE(JIBE_TEXT, ) SIMPLE(JIBE_UNKNOWN, )};
    return &types[kind];
}

bool stored_items_hold(const stored_type *holder, jibe_kind kind) {
    return stored_type_holds(holder->items[0], kind) ||
           stored_type_holds(holder->items[holder->count - 1], kind);
}

/* ---- Interning ---- */

/* One block, in which the list of items and the names follow. Readers take no lock. */
typedef struct entry {
    stored_type described;
    const struct entry *next;
} entry;

static _Atomic(const entry *) buckets[BUCKETS];
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static bool same_outline(const stored_type *left, const stored_type *right) {
    return left->kind == right->kind && left->dtype == right->dtype && left->rank == right->rank &&
           left->exact_class == right->exact_class && left->count == right->count &&
           fields_equal(left->fields, right->fields, left->count);
}

static const stored_type *find(const entry *each, const stored_type *draft) {
    for (; each; each = each->next) {
        bool same = same_outline(&each->described, draft) && each->described.flags == draft->flags;
        for (uint32_t i = 0; same && i < draft->count; i++) {
            same = each->described.items[i] == draft->items[i];
        }
        if (same) {
            return &each->described;
        }
    }
    return NULL;
}

static bool is_hashable(const stored_type *key) {
    bool hashable = key->kind != JIBE_CONTAINER && key->kind != JIBE_SLICE &&
                    key->kind != JIBE_DTYPE &&
                    (key->kind != JIBE_ARRAY || (key->flags & JIBE_ARRAY_BYTES));
    for (uint32_t i = 0; hashable && i < key->count; i++) {
        hashable = is_hashable(key->items[i]);
    }
    return hashable;
}

static jibe_error *complete(stored_type *made) {
    made->kinds = 1U << made->kind;
    made->size = 1;
    made->depth = 0;
    made->value_count = made->kind == JIBE_ARRAY ? VALUES_FOR_AN_ARRAY : 0;
    for (uint32_t i = 0; i < made->count && made->size <= MAX_SIZE; i++) {
        const stored_type *item = made->items[i];
        made->kinds |= item->kinds;
        made->size += item->size;
        made->depth = item->depth >= made->depth ? item->depth + 1 : made->depth;
        made->value_count += made->kind == JIBE_CONTAINER ? 0 : 1 + item->value_count;
    }
    if (made->size > MAX_SIZE || made->depth >= VALUE_MAX_DEPTH) {
        return jibe_error_new(JIBE_ERROR_TYPE,
                              "a container's type has at most %d parts, which nest under %d deep",
                              MAX_SIZE, VALUE_MAX_DEPTH);
    }
    if (made->kind == JIBE_CONTAINER) {
        if (class_is_hashed(made->class) && !is_hashable(made->items[0])) {
            return stored_type_error("unhashable type: %s", made->items[0], NULL);
        }
        items_lay_out(made);
    }
    return NULL;
}

static entry *entry_new(const stored_type *complete) {
    size_t items_size = complete->count * sizeof(const stored_type *);
    const jibe_fields *fields = complete->fields;
    entry *made = memory_allocate(sizeof *made + items_size +
                                  (fields ? fields_size(fields, complete->count) : 0));
    if (made) {
        const stored_type **items = (const stored_type **)(made + 1);
        for (uint32_t i = 0; i < complete->count; i++) {
            items[i] = complete->items[i];
        }
        made->described = *complete;
        made->described.items = items;
        made->described.fields =
            fields ? fields_copy(fields, complete->count, (void *)(items + complete->count)) : NULL;
    }
    return made;
}

jibe_error *stored_type_intern(const stored_type *draft, const stored_type **interned) {
    if (stored_type_simple(draft->kind)->size) {
        *interned = stored_type_simple(draft->kind);
        return NULL;
    }
    uint64_t hash = draft->kind ^ draft->dtype << 5 ^ draft->rank << 10 ^ draft->class << 14;
    for (uint32_t i = 0; i < draft->count; i++) {
        hash = (hash ^ (uintptr_t)draft->items[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    _Atomic(const entry *) *bucket = &buckets[(hash ^ hash >> 40) % BUCKETS];
    const stored_type *found = find(*bucket, draft);
    if (!found) {
        stored_type completed = *draft;
        TRY(complete(&completed));
        fork_safe_lock(&adding);
        found = find(*bucket, draft);
        entry *added = found ? NULL : entry_new(&completed);
        if (added) {
            added->next = *bucket;
            *bucket = added;
            found = &added->described;
        }
        fork_safe_unlock(&adding);
    }
    if (!found) {
        return error_out_of_memory();
    }
    *interned = found;
    return NULL;
}

/* ---- Widening ---- */

static jibe_kind join_scalars(jibe_kind left, jibe_kind right) {
    jibe_kind widest = kind_weak(left) > kind_weak(right) ? kind_weak(left) : kind_weak(right);
    if (kind_is_weak(left) && kind_is_weak(right)) {
        return widest;
    }
    return widest == JIBE_PY_INT && (left == JIBE_U64 || right == JIBE_U64) ? JIBE_U64
                                                                            : kind_strong(widest);
}

static const stored_type *when_present(const stored_type *given) {
    return given->kind == JIBE_OPTIONAL ? given->items[0]
           : given->kind == JIBE_NONE   ? stored_type_simple(JIBE_UNKNOWN)
                                        : given;
}

jibe_error *stored_type_join(const stored_type **known, const stored_type *other) {
    const stored_type *own = *known;
    if (own == other || other->kind == JIBE_UNKNOWN || own->kind == JIBE_UNKNOWN) {
        *known = own->kind == JIBE_UNKNOWN ? other : own;
        return NULL;
    }
    if (kind_is_scalar(own->kind) && kind_is_scalar(other->kind)) {
        *known = stored_type_simple(join_scalars(own->kind, other->kind));
        return NULL;
    }
    if (when_present(own) != own || when_present(other) != other) {
        const stored_type *inner = when_present(own);
        TRY(stored_type_join(&inner, when_present(other)));
        return stored_type_intern(&(stored_type){JIBE_OPTIONAL, .count = 1, .items = &inner},
                                  known);
    }
    if (!same_outline(own, other) || ((own->flags ^ other->flags) & ~(unsigned)ORDERS)) {
        return stored_type_error("a container's items have one type, and none holds both %s and %s",
                                 own, other);
    }
    const stored_type *items[own->count + 1];
    for (uint32_t i = 0; i < own->count; i++) {
        items[i] = own->items[i];
        TRY(stored_type_join(&items[i], other->items[i]));
    }
    stored_type joined = *own;
    joined.items = items;
    joined.flags &= other->flags;
    return stored_type_intern(&joined, known);
}

static jibe_error *type_of(const jibe_value *value, const stored_type **found) {
    stored_type draft = {.kind = value->kind == JIBE_STRING ? JIBE_TEXT : value->kind};
    switch (draft.kind) {
    case JIBE_CONTAINER: *found = container_of(value->as.container)->type; return NULL;
    case JIBE_DTYPE: draft.dtype = value->as.dtype; break;
    case JIBE_ARRAY: {
        value_traits traits = array_traits(value);
        draft.dtype = traits.dtype;
        draft.rank = traits.rank;
        draft.flags = traits.flags & ~(unsigned)JIBE_ARRAY_READONLY;
        break;
    }
    case JIBE_SLICE:
    case JIBE_TUPLE: {
        draft.count = value->count < MAX_SIZE ? value->count : MAX_SIZE; /* which is refused */
        const stored_type *items[draft.count + 1];
        for (uint32_t i = 0; i < draft.count; i++) {
            TRY(type_of(&value->as.tuple.items[i], &items[i]));
        }
        draft.items = items;
        draft.fields = value->as.tuple.fields;
        return stored_type_intern(&draft, found);
    }
    case JIBE_ENCODED: return jibe_error_new(JIBE_ERROR_TYPE, ENCODED_ITEMS_REFUSAL);
    default:
        if (!stored_type_simple(draft.kind)->size) {
            return jibe_error_new(JIBE_ERROR_TYPE, "a container cannot hold a value of the kind %s",
                                  kind_spelling(draft.kind));
        }
    }
    return stored_type_intern(&draft, found);
}

jibe_error *stored_type_learn(const stored_type **known, const jibe_value *value) {
    const stored_type *own = NULL;
    TRY(type_of(value, &own));
    return stored_type_join(known, own);
}

bool stored_types_alike(const stored_type *given, const stored_type *wanted, bool fills) {
    if (given == wanted || (fills && given->kind == JIBE_UNKNOWN)) {
        return true;
    }
    if (kind_is_scalar(given->kind)) {
        return kind_strong(given->kind) == kind_strong(wanted->kind);
    }
    bool alike = same_outline(given, wanted) && given->flags == wanted->flags;
    for (uint32_t i = 0; alike && i < given->count; i++) {
        alike = stored_types_alike(given->items[i], wanted->items[i], fills);
    }
    return alike;
}

/* ---- Messages ---- */

/* Near enough to its spelling for a message. The printer of types is not part of the runtime. */
static void describe(text *out, const stored_type *described) {
    jibe_kind kind = described->kind;
    if (kind == JIBE_ARRAY && !(described->flags & JIBE_ARRAY_BYTES)) {
        text_printf(out, "a %u-d %s%s array", described->rank,
                    described->flags & ORDERS ? "contiguous " : "",
                    kind_spelling(described->dtype));
        return;
    }
    text_puts(out, kind == JIBE_CONTAINER  ? class_names[described->exact_class]
                   : kind == JIBE_ARRAY    ? "bytes"
                   : described->fields     ? described->fields->class_name
                   : kind == JIBE_OPTIONAL ? ""
                                           : kind_spelling(kind));
    for (uint32_t i = 0; i < described->count; i++) {
        text_puts(out, i ? ", " : kind == JIBE_OPTIONAL ? "" : "[");
        describe(out, described->items[i]);
    }
    text_puts(out, kind == JIBE_OPTIONAL ? " | None" : described->count ? "]" : "");
}

jibe_error *stored_type_error(const char *format, const stored_type *first,
                              const stored_type *second) {
    text names[2] = {0};
    describe(&names[0], first);
    describe(&names[1], second ? second : first);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    jibe_error *error =
        names[0].failed || names[1].failed
            ? error_out_of_memory()
            : jibe_error_new(JIBE_ERROR_TYPE, format, names[0].bytes, names[1].bytes);
#pragma GCC diagnostic pop
    text_free(&names[0]);
    text_free(&names[1]);
    return error;
}

/* The public functions of containers, but for the one that reads a type's spelling. */
#include "jit/runtime/containers/handle.h"

#include "jit/runtime/containers/entries.h"
#include "jit/runtime/containers/lock.h"
#include "jit/runtime/containers/sharing.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"

#include <inttypes.h>

enum { TEMPORARY = JIBE_CONTAINER_WIDENS | JIBE_CONTAINER_PRIVATE };

static jibe_error *check_handle(const container *holder) {
    if (!holder) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the container is NULL");
    }
    if (container_needs_lock(holder) &&
        holder->flags >> GENERATION_SHIFT != containers_generation()) {
        return jibe_error_new(JIBE_ERROR_RUNTIME,
                              "this container is from before a fork that came while another thread "
                              "was changing containers, so it may be half changed");
    }
    return NULL;
}

jibe_error *container_check(const jibe_value *value, value_extent *walked) {
    (void)walked;
    return check_handle(container_of(value->as.container));
}

jibe_error *container_own(jibe_value *value) {
    jibe_container_retain(value->as.container);
    return NULL;
}

void container_disown(jibe_value *value) {
    jibe_container_release(value->as.container);
}

value_traits container_traits(const jibe_value *value) {
    const container *holder = container_of(value->as.container);
    return (value_traits){.flags = holder->flags & JIBE_CONTAINER_WIDENS, .contents = holder->type};
}

void jibe_container_retain(jibe_container *container) {
    buffer_retain((jibe_buffer *)container);
}

void jibe_container_release(jibe_container *container) {
    buffer_release((jibe_buffer *)container);
}

jibe_container_class jibe_container_get_class(const jibe_container *container) {
    return container ? container_of(container)->type->class : JIBE_CONTAINER_LIST;
}

jibe_container_class jibe_container_get_exact_class(const jibe_container *container) {
    return container ? container_of(container)->type->exact_class : JIBE_CONTAINER_LIST;
}

bool jibe_container_was_replaced(const jibe_container *container, int64_t position) {
    return !container || entries_was_replaced(container_of(container), position);
}

unsigned jibe_container_get_flags(const jibe_container *container) {
    return container ? container_of(container)->flags & PUBLIC_FLAGS : 0;
}

/* ---- Holding the lock ---- */

typedef struct access {
    container *holder;
    bool is_locked;
} access;

/* It checks the values that are `given`. One that goes in may have its own type settled. */
static jibe_error *begin(access *opened, const jibe_container *handle, bool to_change,
                         const jibe_value *given, size_t count) {
    container *holder = opened->holder = container_of(handle);
    TRY(check_handle(holder));
    opened->is_locked = container_needs_lock(holder);
    if (count && !given) {
        return value_malformed("a NULL pointer");
    }
    for (size_t i = 0; i < count; i++) {
        TRY(kind_is_plain(given[i].kind) ? NULL : value_check(&given[i]));
        opened->is_locked |= to_change && value_holds_kind(&given[i], JIBE_CONTAINER);
    }
    if (opened->is_locked) {
        TRY(jibe_containers_lock(to_change));
    }
    if (to_change && (holder->flags & JIBE_CONTAINER_FROZEN)) {
        if (opened->is_locked) {
            jibe_containers_unlock();
        }
        return jibe_error_new(JIBE_ERROR_TYPE,
                              "this container is frozen, since a kernel has it as a global");
    }
    if (opened->is_locked) {
        containers_begin_use();
    }
    if (to_change && !(holder->flags & JIBE_CONTAINER_CHANGED)) {
        holder->flags |= JIBE_CONTAINER_CHANGED;
    }
    return NULL;
}

static jibe_error *end(const access *opened, jibe_error *outcome) {
    if (opened->is_locked) {
        containers_end_use();
        jibe_containers_unlock();
    }
    return outcome;
}

static jibe_error *no_place(void) {
    return jibe_error_new(JIBE_ERROR_VALUE, "the place for the result is NULL");
}

static jibe_error *not_for(const container *holder, const char *operation) {
    return jibe_error_new(JIBE_ERROR_TYPE, "%s is not for a %s", operation,
                          container_class_name(holder->type->class));
}

/* ---- Making and growing ---- */

static jibe_error *learn_columns(const stored_type **known, const jibe_value *values,
                                 size_t count) {
    stored_type draft = **known;
    const stored_type *items[] = {draft.items[0], draft.items[draft.count - 1]};
    for (size_t i = 0; i < count; i++) {
        const stored_type **column = &items[i & (draft.count - 1)];
        jibe_kind kind = values[i].kind == JIBE_STRING ? JIBE_TEXT : values[i].kind;
        if (kind != (*column)->kind || !(kind_is_plain(kind) || kind == JIBE_TEXT)) {
            TRY(stored_type_learn(column, &values[i]));
        }
    }
    draft.items = items;
    return stored_type_intern(&draft, known);
}

static bool holds_frozen(const jibe_value *value) {
    bool found = value->kind == JIBE_CONTAINER &&
                 (container_of(value->as.container)->flags & JIBE_CONTAINER_FROZEN);
    for (uint32_t i = 0; kind_has_items(value->kind) && i < value->count; i++) {
        found |= holds_frozen(&value->as.tuple.items[i]);
    }
    return found;
}

/* Takes from `learnt` only what `known` lacks. */
static jibe_error *fill_unknowns(const stored_type **known, const stored_type *learnt) {
    stored_type draft = **known;
    if (draft.kind == JIBE_UNKNOWN || !stored_type_holds(&draft, JIBE_UNKNOWN) ||
        draft.kind != learnt->kind) {
        *known = draft.kind == JIBE_UNKNOWN ? learnt : *known;
        return NULL;
    }
    const stored_type *items[draft.count];
    for (uint32_t i = 0; i < draft.count; i++) {
        items[i] = draft.items[i];
        TRY(fill_unknowns(&items[i], learnt->items[i]));
    }
    draft.items = items;
    return stored_type_intern(&draft, known);
}

/* Settles what it can of the container's type. */
static jibe_error *make_ready_for(container *holder, const jibe_value *values, size_t count) {
    const stored_type *own = holder->type, *learnt = own;
    bool widens = holder->flags & JIBE_CONTAINER_WIDENS;
    for (size_t i = 0; i < count; i++) {
        if (holds_frozen(&values[i])) {
            return jibe_error_new(JIBE_ERROR_TYPE, "a container cannot hold one that is frozen");
        }
    }
    if (!widens && !stored_type_holds(own, JIBE_UNKNOWN)) {
        return NULL;
    }
    TRY(learn_columns(&learnt, values, count));
    TRY(widens ? NULL : fill_unknowns(&own, learnt));
    learnt = widens ? learnt : own;
    return learnt == holder->type ? NULL : container_conform(holder, learnt);
}

/* What a container holds is as settled, and as shared, as it is itself. */
static jibe_error *adopt(const container *holder, const jibe_value *values, size_t count,
                         jibe_error *outcome) {
    unsigned lacking = ~holder->flags & TEMPORARY;
    for (size_t i = 0; lacking && stored_items_hold(holder->type, JIBE_CONTAINER) && i < count;
         i++) {
        containers_mark(&values[i], 0, lacking);
    }
    return outcome;
}

/* The commonest lists need no conversion. It has room, and this tells how many it took. */
static size_t add_numbers(container *holder, const jibe_value *values, size_t count) {
    jibe_kind kind = holder->type->items[0]->kind;
    if (holder->type->class != JIBE_CONTAINER_LIST ||
        (kind != JIBE_PY_INT && kind != JIBE_PY_FLOAT)) {
        return 0;
    }
    int64_t *words = (int64_t *)item_place(holder, holder->length);
    size_t done = 0;
    for (; done < count && values[done].kind == kind; done++) {
        words[done] = values[done].as.i64;
    }
    holder->length += (int64_t)done;
    return done;
}

static jibe_error *add_all(container *holder, const jibe_value *values, size_t count) {
    uint32_t columns = holder->type->count;
    string_pool pool = {0};
    jibe_error *error = entries_reserve(holder, (int64_t)(count / columns));
    size_t done = error ? 0 : add_numbers(holder, values, count);
    for (size_t i = done; !error && i < count; i += columns) {
        error = entries_add(holder, &values[i], count > columns ? &pool : NULL);
    }
    buffer_release(pool.block);
    return adopt(holder, values, count, error);
}

static bool holds_shared(const jibe_value *value) {
    bool found =
        value->kind == JIBE_CONTAINER && container_needs_lock(container_of(value->as.container));
    for (uint32_t i = 0; kind_has_items(value->kind) && i < value->count; i++) {
        found |= holds_shared(&value->as.tuple.items[i]);
    }
    return found;
}

static jibe_error *build(jibe_container_class class, const jibe_value *values, size_t count,
                         unsigned flags, container **made) {
    const stored_type *unknown = stored_type_simple(JIBE_UNKNOWN);
    const stored_type draft = {JIBE_CONTAINER, .class = class_as_plain(class), .exact_class = class,
                               .count = class_as_plain(class) == JIBE_CONTAINER_DICT ? 2 : 1,
                               .items = (const stored_type *[]){unknown, unknown}};
    const stored_type *type = &draft;
    TRY(learn_columns(&type, values, count));
    TRY(container_new_of_type(type, flags, made));
    jibe_error *error = add_all(*made, values, count);
    if (error) {
        buffer_release(&(*made)->counted);
    }
    return error;
}

jibe_error *jibe_container_from_values(jibe_container_class of_class, const jibe_value *values,
                                       size_t count, unsigned flags, jibe_container **container) {
    if (!container || (count && !values) || (unsigned)of_class >= CONTAINER_CLASS_COUNT ||
        (flags & ~(unsigned)TEMPORARY) ||
        (class_as_plain(of_class) == JIBE_CONTAINER_DICT && count % 2)) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a container needs a place, a class, known flags "
                                                "and, if it is a dict, an item for each key");
    }
    bool is_locked = false;
    for (size_t i = 0; i < count; i++) {
        if (!kind_is_plain(values[i].kind)) {
            TRY(value_check(&values[i]));
            is_locked |= holds_shared(&values[i]);
            if (holds_frozen(&values[i])) {
                return jibe_error_new(JIBE_ERROR_TYPE,
                                      "a container cannot hold one that is frozen");
            }
        }
    }
    TRY(is_locked ? jibe_containers_lock(true) : NULL);
    struct container *made = NULL;
    jibe_error *error = build(of_class, values, count, flags, &made);
    if (is_locked) {
        jibe_containers_unlock();
    }
    *container = error ? NULL : handle_of(made);
    return error;
}

jibe_error *jibe_container_append(jibe_container *container, jibe_value item) {
    access opened = {0};
    TRY(begin(&opened, container, true, &item, 1));
    jibe_error *error = opened.holder->type->class == JIBE_CONTAINER_DICT
                            ? not_for(opened.holder, "appending")
                            : make_ready_for(opened.holder, &item, 1);
    return end(&opened, error ? error : add_all(opened.holder, &item, 1));
}

static jibe_error *splice(container *holder, int64_t start, int64_t removed,
                          const jibe_value *items, size_t count) {
    if (class_is_hashed(holder->type->class)) {
        return not_for(holder, "splicing");
    }
    int64_t length = entries_length(holder);
    if (start < 0 || removed < 0 || start > length || removed > length - start) {
        return jibe_error_new(JIBE_ERROR_INDEX,
                              "cannot remove %" PRId64 " items from index %" PRId64 " of %" PRId64,
                              removed, start, length);
    }
    TRY(make_ready_for(holder, items, count));
    return adopt(holder, items, count,
                 entries_splice(holder, start, removed, items, (int64_t)count));
}

jibe_error *jibe_container_splice(jibe_container *container, int64_t start, int64_t removed,
                                  const jibe_value *items, size_t count) {
    access opened = {0};
    TRY(begin(&opened, container, true, items, count));
    return end(&opened, splice(opened.holder, start, removed, items, count));
}

jibe_error *jibe_container_clear(jibe_container *container) {
    access opened = {0};
    TRY(begin(&opened, container, true, NULL, 0));
    entries_clear(opened.holder);
    return end(&opened, NULL);
}

int64_t jibe_container_get_bound(const jibe_container *deque) {
    access opened = {0};
    jibe_error *error = begin(&opened, deque, false, NULL, 0);
    int64_t bound = error ? -1 : entries_bound(opened.holder);
    jibe_error_free(error ? error : end(&opened, NULL));
    return bound;
}

jibe_error *jibe_container_set_bound(jibe_container *deque, int64_t bound) {
    access opened = {0};
    TRY(begin(&opened, deque, true, NULL, 0));
    struct container *holder = opened.holder;
    bool fits = holder->type->class == JIBE_CONTAINER_DEQUE && bound >= -1 &&
                bound <= JIBE_MAX_EXTENT && (bound < 0 || entries_length(holder) <= bound);
    if (!fits) {
        return end(&opened,
                   jibe_error_new(JIBE_ERROR_VALUE,
                                  "a bound is for a deque, and is -1 or at least its length"));
    }
    entries_set_bound(holder, bound);
    return end(&opened, NULL);
}

/* ---- By key ---- */

static jibe_error *locate(const container *holder, const jibe_value *key, int64_t *position) {
    bool is_hashed = class_is_hashed(holder->type->class);
    if (!is_hashed && kind_weak(key->kind) != JIBE_PY_INT) {
        return jibe_error_new(JIBE_ERROR_TYPE, "an index is an integer, not %s",
                              kind_spelling(key->kind));
    }
    TRY(entries_find(holder, key, position));
    if (*position >= 0) {
        return NULL;
    }
    if (!is_hashed) {
        return jibe_error_new(JIBE_ERROR_INDEX, "%s index out of range",
                              container_class_name(holder->type->class));
    }
    text literal = {0};
    jibe_error *error = value_print(&literal, key);
    error = error            ? error
            : literal.failed ? error_out_of_memory()
                             : jibe_error_new(JIBE_ERROR_KEY, "%.200s", literal.bytes);
    text_free(&literal);
    return error;
}

/* Either output may be NULL. */
static jibe_error *copy_out(const container *holder, int64_t position, jibe_value *key,
                            jibe_value *item) {
    const stored_type *type = holder->type;
    jibe_value values[item_value_count(type)];
    item_read(type, item_place(holder, position), values);
    jibe_value owned[] = {key && type->count > 1 ? values[0] : jibe_none(),
                          item ? values[type->count - 1] : jibe_none()};
    TRY(value_own(&owned[0]));
    jibe_error *error = value_own(&owned[1]);
    if (error) {
        value_drop(&owned[0]);
        return error;
    }
    *(key ? key : &owned[0]) = owned[0];
    *(item ? item : &owned[1]) = owned[1];
    return NULL;
}

jibe_error *jibe_container_get(const jibe_container *container, jibe_value key, jibe_value *item) {
    access opened = {0};
    TRY(item ? begin(&opened, container, false, &key, 1) : no_place());
    int64_t position = 0;
    jibe_error *error = locate(opened.holder, &key, &position);
    return end(&opened, error ? error : copy_out(opened.holder, position, NULL, item));
}

static jibe_error *set(container *holder, const jibe_value pair[2]) {
    if (holder->type->class == JIBE_CONTAINER_DICT) {
        TRY(make_ready_for(holder, pair, 2));
        return add_all(holder, pair, 2);
    }
    if (holder->type->class == JIBE_CONTAINER_SET) {
        return not_for(holder, "setting an item");
    }
    int64_t position = 0;
    TRY(locate(holder, &pair[0], &position));
    TRY(make_ready_for(holder, &pair[1], 1));
    TRY(locate(holder, &pair[0], &position)); /* A new type may have moved it. */
    return adopt(holder, &pair[1], 1, entries_replace(holder, position, &pair[1]));
}

jibe_error *jibe_container_set(jibe_container *container, jibe_value key, jibe_value item) {
    access opened = {0};
    const jibe_value pair[] = {key, item};
    TRY(begin(&opened, container, true, pair, 2));
    return end(&opened, set(opened.holder, pair));
}

jibe_error *jibe_container_remove(jibe_container *container, jibe_value key) {
    access opened = {0};
    TRY(begin(&opened, container, true, &key, 1));
    int64_t position = 0;
    jibe_error *error = locate(opened.holder, &key, &position);
    return end(&opened, error ? error : entries_remove(opened.holder, position));
}

jibe_error *jibe_container_contains(const jibe_container *container, jibe_value key, bool *found) {
    access opened = {0};
    TRY(found ? begin(&opened, container, false, &key, 1) : no_place());
    int64_t position = -1;
    jibe_error *error = class_is_hashed(opened.holder->type->class)
                            ? entries_find(opened.holder, &key, &position)
                            : not_for(opened.holder, "looking up");
    *found = position >= 0;
    return end(&opened, error);
}

/* ---- All the items ---- */

jibe_error *jibe_container_length(const jibe_container *container, int64_t *length) {
    access opened = {0};
    TRY(length ? begin(&opened, container, false, NULL, 0) : no_place());
    *length = entries_length(opened.holder);
    return end(&opened, NULL);
}

jibe_error *jibe_container_next(const jibe_container *container, int64_t *cursor, jibe_value *key,
                                jibe_value *item) {
    access opened = {0};
    TRY(cursor ? begin(&opened, container, false, NULL, 0) : no_place());
    int64_t next = *cursor, position = next < 0 ? -1 : entries_next(opened.holder, &next);
    jibe_error *error = position < 0 ? NULL : copy_out(opened.holder, position, key, item);
    *cursor = error ? *cursor : position < 0 ? -1 : next;
    return end(&opened, error);
}

jibe_error *jibe_container_visit(const jibe_container *container, jibe_visitor visit,
                                 void *context) {
    access opened = {0};
    TRY(visit ? begin(&opened, container, false, NULL, 0)
              : jibe_error_new(JIBE_ERROR_VALUE, "the visitor is NULL"));
    const struct container *holder = opened.holder;
    const stored_type *type = holder->type;
    jibe_value values[item_value_count(type)];
    jibe_error *error = NULL;
    /* Nothing stops the visitor from changing a private one. */
    for (int64_t cursor = 0, position;
         !error && holder->type == type && (position = entries_next(holder, &cursor)) >= 0;) {
        item_read(type, item_place(holder, position), values);
        error = visit(context, type->count > 1 ? values : NULL, &values[type->count - 1]);
    }
    return end(&opened, error);
}

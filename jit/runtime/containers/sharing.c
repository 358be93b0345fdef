#include "jit/runtime/containers/sharing.h"

#include "jit/runtime/containers/entries.h"
#include "jit/runtime/containers/lock.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <string.h>

enum { TEMPORARY = JIBE_CONTAINER_WIDENS | JIBE_CONTAINER_PRIVATE };

void jibe_rt_container_describe(container *holder, const stored_type *type) {
    if (!holder->type) {
        /* Readers share the lock, so several may do this at once. */
        holder->flags |= containers_generation() << GENERATION_SHIFT;
        atomic_compare_exchange_strong(&holder->type, &(const stored_type *){NULL}, type);
    }
}

jibe_error *container_new_of_type(const stored_type *type, unsigned flags, container **made) {
    TRY(jibe_rt_container_new(NULL, 0, type->item_bytes, type->owner_count, 0, made));
    atomic_init(&(*made)->type, type);
    atomic_init(&(*made)->flags, flags | containers_generation() << GENERATION_SHIFT);
    return NULL;
}

/* ---- Walking ---- */

/* `expected` is the type that the container's holder has for it, or NULL if that is not known. */
typedef jibe_error *(*container_step)(container *reached, const stored_type *expected,
                                      void *context);

static jibe_error *each_in_value(const jibe_value *value, const stored_type *expected,
                                 container_step step, void *context) {
    expected = expected && expected->kind == JIBE_OPTIONAL ? expected->items[0] : expected;
    for (uint32_t i = 0; kind_has_items(value->kind) && i < value->count; i++) {
        TRY(each_in_value(&value->as.tuple.items[i], expected ? expected->items[i] : NULL, step,
                          context));
    }
    return value->kind == JIBE_CONTAINER
               ? step(container_of(value->as.container), expected, context)
               : NULL;
}

/* `type` has to be laid out as the container's own is. */
static jibe_error *each_inside(container *holder, const stored_type *type, container_step step,
                               void *context) {
    const stored_type *own = holder->type;
    if (!stored_items_hold(own, JIBE_CONTAINER)) {
        return NULL;
    }
    jibe_value values[item_value_count(own)];
    uint32_t last = own->count - 1; /* A key is no container. */
    for (int64_t cursor = 0, position; (position = entries_next(holder, &cursor)) >= 0;) {
        item_read(own, item_place(holder, position), values);
        TRY(each_in_value(&values[last], type ? type->items[last] : NULL, step, context));
    }
    return NULL;
}

static jibe_error *each_argument(const shared_call *call, container_step step, void *context) {
    for (size_t i = 0; i < call->count; i++) {
        TRY(each_in_value(&call->args[i], NULL, step, context));
    }
    return NULL;
}

/* ---- Types ---- */

/* Whether its type may say less than its inner containers' own do. */
static bool is_unsettled(const container *holder) {
    return (holder->flags & JIBE_CONTAINER_WIDENS) || stored_type_holds(holder->type, JIBE_UNKNOWN);
}

static jibe_error *mismatch(const container *holder, const stored_type *wanted) {
    return stored_type_error("a %s is needed, and this %s cannot become one: its type is settled, "
                             "or it is also needed as it is",
                             wanted, holder->type);
}

static jibe_error *convert_items(container *holder, const stored_type *wanted) {
    const stored_type *own = holder->type;
    container *fresh;
    TRY(container_new_of_type(wanted, 0, &fresh));
    entries_set_bound(fresh, entries_bound(holder));
    jibe_error *error = NULL;
    jibe_value values[item_value_count(own)];
    string_pool pool = {0};
    for (int64_t cursor = 0, position; !error && (position = entries_next(holder, &cursor)) >= 0;) {
        item_read(own, item_place(holder, position), values);
        error = entries_add(fresh, values, &pool);
    }
    buffer_release(pool.block);
    error = error ? error : entries_exchange(holder, fresh);
    buffer_release(&fresh->counted);
    return error;
}

static jibe_error *conform(container *holder, const stored_type *wanted, void *context) {
    (void)context;
    const stored_type *own = holder->type;
    bool widens = holder->flags & JIBE_CONTAINER_WIDENS;
    if (stored_types_alike(own, wanted, false)) {
        TRY(is_unsettled(holder) ? each_inside(holder, wanted, conform, NULL) : NULL);
        holder->type = widens ? wanted : own;
        return NULL;
    }
    bool fills = stored_types_alike(own, wanted, true) && !(holder->flags & JIBE_CONTAINER_FROZEN);
    /* No type grows shallower, so no container comes to hold itself. */
    return fills || (widens && own->exact_class == wanted->exact_class &&
                     own->depth <= wanted->depth)
               ? convert_items(holder, wanted)
               : mismatch(holder, wanted);
}

/* One container may be reached twice, and made to fit the second place at the cost of the first. */
static jibe_error *verify(container *holder, const stored_type *wanted, void *context) {
    if (!stored_types_alike(holder->type, wanted, false)) {
        return mismatch(holder, wanted);
    }
    return is_unsettled(holder) ? each_inside(holder, wanted, verify, context) : NULL;
}

jibe_error *container_conform(container *holder, const stored_type *wanted) {
    return conform(holder, wanted, NULL);
}

static jibe_error *refresh(container *holder, const stored_type *expected, void *context) {
    const stored_type *known = holder->type;
    if (!stored_type_holds(known, JIBE_UNKNOWN) || !stored_items_hold(known, JIBE_CONTAINER) ||
        (holder->flags & JIBE_CONTAINER_FROZEN)) {
        return NULL;
    }
    (void)expected;
    bool needs_lock = container_needs_lock(holder);
    TRY(needs_lock ? jibe_containers_lock(true) : NULL);
    known = holder->type;
    jibe_error *error = each_inside(holder, NULL, refresh, context);
    const stored_type *items[] = {known->items[0], known->items[known->count - 1]};
    jibe_value values[item_value_count(known)];
    uint32_t last = known->count - 1;
    for (int64_t cursor = 0, position; !error && (position = entries_next(holder, &cursor)) >= 0;) {
        item_read(known, item_place(holder, position), values);
        error = stored_type_learn(&items[last], &values[last]);
    }
    stored_type draft = *known;
    draft.items = items;
    error = error ? error : stored_type_intern(&draft, &known);
    error = error ? error : container_conform(holder, known);
    if (needs_lock) {
        jibe_containers_unlock();
    }
    return error;
}

jibe_error *containers_refresh(const jibe_value *value) {
    return each_in_value(value, NULL, refresh, NULL);
}

/* ---- Flags ---- */

typedef struct marking {
    unsigned set, cleared;
} marking;

static jibe_error *mark(container *holder, const stored_type *expected, void *context) {
    (void)expected;
    const marking *flags = context;
    unsigned before = holder->flags;
    if (before & JIBE_CONTAINER_FROZEN) {
        return NULL;
    }
    holder->flags |= flags->set;
    holder->flags &= ~flags->cleared;
    return (before & TEMPORARY) || (flags->set & JIBE_CONTAINER_FROZEN)
               ? each_inside(holder, NULL, mark, context)
               : NULL;
}

void containers_mark(const jibe_value *value, unsigned set, unsigned cleared) {
    (void)each_in_value(value, NULL, mark, &(marking){set, cleared});
}

/* Finds the flags that any has, with one more for needing the lock. It stops where that begins. */
enum { NEEDS_LOCK = 1 << GENERATION_SHIFT };

static jibe_error *survey(container *holder, const stored_type *expected, void *context) {
    (void)expected;
    unsigned *found = context, flags = holder->flags & PUBLIC_FLAGS;
    *found |= flags | (container_needs_lock(holder) ? NEEDS_LOCK : 0);
    return flags & JIBE_CONTAINER_PRIVATE ? each_inside(holder, NULL, survey, context) : NULL;
}

jibe_error *containers_freeze(const jibe_value *value) {
    unsigned found = 0;
    (void)each_in_value(value, NULL, survey, &found);
    TRY(containers_refresh(value));
    TRY(found & NEEDS_LOCK ? jibe_containers_lock(true) : NULL);
    containers_mark(value, JIBE_CONTAINER_FROZEN, TEMPORARY);
    if (found & NEEDS_LOCK) {
        jibe_containers_unlock();
    }
    return NULL;
}

/* ---- Borrowed arrays ---- */

static bool holds_borrowed_array(const jibe_value *values, size_t count) {
    bool found = false;
    for (const jibe_value *each = values; !found && each < values + count; each++) {
        found = each->kind == JIBE_ARRAY
                    ? !each->as.array->owner
                    : kind_has_items(each->kind) &&
                          holds_borrowed_array(each->as.tuple.items, each->count);
    }
    return found;
}

/* An item that cannot be copied is lost, with all the others, rather than left to dangle. */
static void own_arrays(container *holder, jibe_error **failure) {
    const stored_type *own = holder->type;
    jibe_value values[item_value_count(own)];
    for (int64_t cursor = 0, position; (position = entries_next(holder, &cursor)) >= 0;) {
        item_read(own, item_place(holder, position), values);
        jibe_error *error = holds_borrowed_array(values, own->count)
                                ? entries_replace(holder, position, values)
                                : NULL;
        if (error) {
            jibe_error_free(*failure);
            *failure = error;
            entries_clear(holder);
        }
    }
}

static jibe_error *own_all_arrays(container *holder, const stored_type *expected, void *failure) {
    (void)expected;
    if (stored_items_hold(holder->type, JIBE_ARRAY) && !(holder->flags & JIBE_CONTAINER_FROZEN)) {
        (void)each_inside(holder, NULL, own_all_arrays, failure);
        own_arrays(holder, failure);
    }
    return NULL;
}

/* The kernel may take an inner container out of its holder after it has put an array there. */
static jibe_error *note_receiver(container *holder, const stored_type *expected, void *context) {
    (void)expected;
    text *receivers = context;
    if (!stored_items_hold(holder->type, JIBE_ARRAY)) {
        return NULL;
    }
    text_append(receivers, (const char *)&holder, sizeof(container *));
    if (receivers->failed) {
        return error_out_of_memory();
    }
    buffer_retain(&holder->counted);
    return each_inside(holder, NULL, note_receiver, context);
}

/* ---- Calls ---- */

typedef struct argument_walk {
    shared_call *call;
    const container_use *next;
} argument_walk;

static jibe_error *plan_locking(container *holder, const stored_type *expected, void *context) {
    argument_walk *walk = context;
    const container_use *use = walk->next++;
    unsigned found = 0;
    (void)survey(holder, expected, &found);
    if (use->is_changed && (found & JIBE_CONTAINER_FROZEN)) {
        return jibe_error_new(JIBE_ERROR_TYPE, "the kernel may change a container that is frozen, "
                                               "since a kernel has it as a global; pass a copy");
    }
    bool changes = use->is_changed || stored_type_holds(holder->type, JIBE_UNKNOWN) ||
                   (holder->flags & TEMPORARY) == JIBE_CONTAINER_WIDENS;
    walk->call->is_locked |= (found & NEEDS_LOCK) != 0;
    walk->call->changes_shared |= (found & NEEDS_LOCK) && changes;
    return NULL;
}

static jibe_error *conform_argument(container *holder, const stored_type *expected, void *context) {
    (void)expected;
    return conform(holder, ((argument_walk *)context)->next++->type, NULL);
}

static jibe_error *verify_argument(container *holder, const stored_type *expected, void *context) {
    (void)expected;
    return verify(holder, ((argument_walk *)context)->next++->type, NULL);
}

static jibe_error *track_replacements(container *holder, const stored_type *expected,
                                      void *context) {
    (void)expected;
    if (!(holder->flags & JIBE_CONTAINER_WIDENS) || holder->replaced || !holder->length) {
        return NULL;
    }
    uint32_t count = holder->length < UINT32_MAX ? (uint32_t)holder->length : UINT32_MAX;
    holder->replaced = memory_zeroed(count);
    if (!holder->replaced) {
        return error_out_of_memory();
    }
    holder->tracked = count;
    return each_inside(holder, NULL, track_replacements, context);
}

static jibe_error *hand_over(container *holder, const stored_type *expected, void *context) {
    argument_walk *walk = context;
    shared_call *call = walk->call;
    bool is_changed = walk->next++->is_changed;
    TRY(is_changed ? track_replacements(holder, NULL, NULL) : NULL);
    (void)mark(holder, expected,
               &(marking){is_changed ? JIBE_CONTAINER_CHANGED : 0,
                          call->changes_shared ? TEMPORARY : JIBE_CONTAINER_WIDENS});
    bool may_dangle = is_changed && (call->changes_shared || !call->borrows) &&
                      holds_borrowed_array(call->args, call->count);
    return may_dangle ? note_receiver(holder, NULL, &call->receivers) : NULL;
}

static jibe_error *each_use(shared_call *call, container_step step) {
    return each_argument(call, step, &(argument_walk){call, call->uses.items});
}

static void let_go(shared_call *call) {
    if (call->is_locked) {
        containers_end_use();
        jibe_containers_unlock();
    }
    container **held = (container **)call->receivers.bytes;
    for (size_t i = 0; i < call->receivers.length / sizeof(container *); i++) {
        buffer_release(&held[i]->counted);
    }
    text_free(&call->receivers);
}

jibe_error *containers_enter(shared_call *call) {
    TRY(each_use(call, plan_locking));
    if (call->is_locked) {
        TRY(jibe_containers_lock(call->changes_shared));
        containers_begin_use();
    }
    jibe_error *error = each_use(call, conform_argument);
    error = error ? error : each_use(call, verify_argument);
    error = error ? error : each_use(call, hand_over);
    if (error) {
        let_go(call);
    }
    return error;
}

/* Where a call has no shared container, all that it made is as private as its arguments. Otherwise
 * that is sure only of what nothing else holds. */
static jibe_error *claim(container *holder, const stored_type *expected, void *context) {
    (void)expected;
    const shared_call *call = context;
    if (container_needs_lock(holder) &&
        (!call->is_locked || buffer_is_unshared(&holder->counted))) {
        holder->flags |= JIBE_CONTAINER_PRIVATE;
    }
    return holder->flags & JIBE_CONTAINER_PRIVATE ? each_inside(holder, NULL, claim, context)
                                                  : NULL;
}

static jibe_error *claim_inside(container *holder, const stored_type *expected, void *context) {
    (void)expected;
    return (holder->flags & JIBE_CONTAINER_PRIVATE) && (holder->flags & JIBE_CONTAINER_CHANGED)
               ? each_inside(holder, NULL, claim, context)
               : NULL;
}

jibe_error *containers_leave(shared_call *call, jibe_value *result) {
    jibe_error *error = NULL;
    container **held = (container **)call->receivers.bytes;
    for (size_t i = 0; i < call->receivers.length / sizeof(container *); i++) {
        (void)own_all_arrays(held[i], NULL, (void *)&error);
    }
    (void)each_argument(call, claim_inside, call);
    if (result && call->borrows) {
        (void)each_in_value(result, NULL, claim, call);
    } else if (result && holds_borrowed_array(call->args, call->count)) {
        (void)each_in_value(result, NULL, own_all_arrays, (void *)&error);
    }
    let_go(call);
    if (error) {
        jibe_value_release(result);
    }
    return error;
}

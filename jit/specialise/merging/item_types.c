/* Inferring what containers hold, from later use.
 *
 * Each place that makes a container has a type variable, which outlasts an attempt. Storing an item
 * widens it, and containers that meet are unified. If a type changes after code has relied on it,
 * the attempt is *stale*: it goes on, to learn the rest, and is then made again. */
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/merging/merging.h"

#include <string.h>

enum { MAX_ATTEMPTS = 200, MAX_RETRACTIONS = 3, MAX_TYPE_SIZE = 4096, MAX_TYPE_DEPTH = 64 };

typedef struct container_site {
    const value *abstract;
    UT_hash_handle hh;
} container_site;

typedef struct creation {
    inst *call;
    container_type *held;
} creation;

typedef struct typed_access {
    container_access *access;
    container_type *held;
} typed_access;

typedef struct inference {
    unsigned attempt;
    bool is_stale, has_new_lists;
    container_site *sites;
    struct {
        container_type **items;
        size_t count;
    } all, awaited;
    struct {
        creation *items;
        size_t count;
    } creations;
    struct {
        typed_access *items;
        size_t count;
    } accesses;
} inference;

static inference *inference_of(const typer *self) {
    return self->restart_state->inference;
}

bool inference_is_stale(const typer *self) {
    return inference_of(self)->is_stale;
}

container_type *container_type_new(typer *self, size_t column_count) {
    container_type *made = ARENA_NEW(self->memory, container_type);
    made->count = column_count;
    made->columns = ARENA_ARRAY(self->memory, column, column_count + 1);
    ARENA_PUSH(self->memory, inference_of(self)->all, made);
    return made;
}

container_type *container_type_use(typer *self, container_type *held) {
    held = container_type_root(held);
    held->used_in = inference_of(self)->attempt;
    return held;
}

static bool is_used(const typer *self, const container_type *root) {
    return root->used_in == inference_of(self)->attempt;
}

static void note_change(typer *self, const container_type *root) {
    inference_of(self)->is_stale |= is_used(self, root);
}

void container_type_require_memory(typer *self, container_type *held) {
    held = container_type_root(held);
    if (!held->is_in_memory) {
        inference_of(self)->has_new_lists |= is_used(self, held);
        note_change(self, held);
        held->is_in_memory = true;
    }
}

void require_state(typer *self, const value *iterator) {
    if (iterator->use) {
        container_type_require_memory(self, iterator->use->state);
    }
}

void fixed_dict_require_memory(typer *self, const value *dict) {
    if (is_fixed_dict(dict) && dict->held) {
        container_type_require_memory(self, dict->held);
    }
}

void container_type_freeze(typer *self, container_type *held) {
    held = container_type_root(held);
    if (!held->is_constant) {
        inference_of(self)->is_stale |= held->is_changed;
        note_change(self, held);
        held->is_constant = true;
    }
}

void containers_may_change(const value *given) {
    container_type *held = given->held ? container_type_root(given->held) : NULL;
    for (size_t i = 0; held && i < held->count; i++) {
        if (held->columns[i].form) {
            containers_may_change(held->columns[i].form);
        }
    }
    if (held) {
        held->is_changed |= !held->is_constant;
    }
    for (size_t i = 0; given->items && i < given->count; i++) {
        containers_may_change(given->items[i]);
    }
}

/* ---- Sites ---- */

/* A place is told by all the calls that lead to it, since each is inlined. */
static container_site *site_of(typer *self, const char *role) {
    byte_list key = {0};
    bytes_append(self->memory, &key, role, strlen(role) + 1);
    bytes_append(self->memory, &key, &self->unrolled_position, sizeof self->unrolled_position);
    for (const origin *place = &self->activation->origin; place; place = place->caller) {
        bytes_append(self->memory, &key, (const void *)&place->unit, sizeof(const unit *));
        bytes_append(self->memory, &key, &place->where, sizeof place->where);
    }
    for (const activation *each = self->activation; each; each = each->caller) {
        const expr *begun = each->operation;
        if (begun && memcmp(&begun->where, &each->origin.where, sizeof(location)) == 0) {
            bytes_append(self->memory, &key, (const void *)&begun, sizeof(const expr *));
        }
    }
    container_site *found;
    HASH_FIND(hh, inference_of(self)->sites, key.items, key.count, found);
    if (!found) {
        arena *table_memory = self->memory;
        found = ARENA_NEW(table_memory, container_site);
        HASH_ADD_KEYPTR(hh, inference_of(self)->sites, key.items, key.count, found);
    }
    return found;
}

container_type *container_type_here(typer *self, const char *role, size_t column_count) {
    container_site *place = site_of(self, arena_format(self->memory, "%s/%zu", role, column_count));
    if (!place->abstract) {
        place->abstract = value_container(self, container_type_new(self, column_count), NULL);
    }
    return container_type_root(place->abstract->held);
}

void share_types_here(typer *self, const char *role, const value *abstract) {
    container_site *place = site_of(self, role);
    abstract = abstract_generalise(self, abstract);
    if (place->abstract) {
        (void)abstract_join(self, place->abstract, abstract, true);
    }
    place->abstract = abstract;
}

/* ---- Columns ---- */

/* Counts a type's nodes, and gives up past the limit or on meeting `sought`. */
static bool is_finite(const value *form, const container_type *sought, int *budget) {
    bool finite = --*budget > 0;
    for (size_t i = 0; finite && form->items && i < form->count; i++) {
        finite = is_finite(form->items[i], sought, budget);
    }
    const container_type *inner = form->held ? container_type_root(form->held) : NULL;
    for (size_t i = 0; finite && inner && inner != sought && i < inner->count; i++) {
        finite = !inner->columns[i].form || is_finite(inner->columns[i].form, sought, budget);
    }
    return finite && (!inner || inner != sought);
}

/* Whether containers nest at most this deep in a finite type. */
static bool nests_within(const value *form, int depth) {
    bool fits = depth >= 0;
    for (size_t i = 0; fits && form->items && i < form->count; i++) {
        fits = nests_within(form->items[i], depth);
    }
    const container_type *inner = form->held ? container_type_root(form->held) : NULL;
    for (size_t i = 0; fits && inner && i < inner->count; i++) {
        fits = !inner->columns[i].form || nests_within(inner->columns[i].form, depth - 1);
    }
    return fits;
}

static bool can_hold(typer *self, const container_type *outer, container_type *inner) {
    return is_finite(value_container(self, inner, NULL), outer, &(int){MAX_TYPE_SIZE});
}

/* An abstract value with no instruction at all, which is what outlasts an attempt. */
static const value *item_form(typer *self, const value *item) {
    require_state(self, item);
    if (item->definer) {
        refuse(self,
               "a container cannot hold %s, which uses variables of a running function; pass them "
               "as defaults, as in `lambda x, i=i: x + i`",
               value_describe(self, item));
    }
    if (item->use || item->kind == VALUE_UNBOUND) {
        refuse(self, "a container cannot hold %s", value_describe(self, item));
    }
    if (item->kind == VALUE_MAYBE_NONE && item->count == 0) {
        return &value_none;
    }
    if (item->is_list) {
        const value *list = list_abstract(self, item);
        if (list->kind == VALUE_CONFLICT) {
            refuse(self, "%s", list->text);
        }
        return list;
    }
    item = string_at_run_time(self, item);
    value form = *abstract_generalise(self, item->array ? abstract_of(self, item, 0) : item);
    form.items = item->items ? values_copy(self, item->count, item->items) : NULL;
    form.variants = NULL;
    form.big = NULL;
    if (form.array) {
        array *any_flags = array_copy(self, form.array);
        any_flags->readonly = NULL;
        form.array = any_flags;
    }
    for (size_t i = 0; form.items && i < form.count; i++) {
        bool is_label = item->kind == VALUE_OBJECT && value_is_label(item->items[i]);
        form.items[i] = is_label ? item->items[i] : item_form(self, item->items[i]);
    }
    return value_new(self, form);
}

/* Whether both are numbers, or tuples with numbers in the same places. */
static bool has_same_places(const value *left, const value *right) {
    bool is_same = left->kind == right->kind && left->count == right->count &&
                   (left->kind == VALUE_SCALAR || left->kind == VALUE_TUPLE);
    for (size_t i = 0; is_same && i < left->count; i++) {
        is_same = has_same_places(left->items[i], right->items[i]);
    }
    return is_same;
}

/* The name of a user's class that it holds instances of, or NULL. */
static const char *class_within(const value *form) {
    const char *name = form->kind == VALUE_OBJECT && form->op ? form->fields->class_name : NULL;
    for (size_t i = 0; !name && form->items && i < form->count; i++) {
        name = class_within(form->items[i]);
    }
    const container_type *inner = form->held ? container_type_root(form->held) : NULL;
    for (size_t i = 0; !name && inner && i < inner->count; i++) {
        name = inner->columns[i].form ? class_within(inner->columns[i].form) : NULL;
    }
    return name;
}

static const value *try_learning(typer *self, container_type *held, size_t position,
                                 const value *form) {
    held = container_type_root(held);
    int budget = MAX_TYPE_SIZE;
    bool has_end = is_finite(form, held, &budget);
    if (budget <= 0 || (has_end && !nests_within(form, MAX_TYPE_DEPTH - 1))) {
        refuse(self,
               "a container's type has at most %d parts, and containers nest at most %d deep; "
               "link the items by their positions in one list",
               MAX_TYPE_SIZE, MAX_TYPE_DEPTH);
    }
    if (!has_end) {
        if (class_within(form)) {
            refuse(self,
                   "a %s would hold others of its own type here, directly or not, and a kernel "
                   "frees no cycles; keep them in one list, and link them by their positions",
                   class_within(form));
        }
        refuse(self, "this type of container would hold itself, directly or through others, and a "
                     "kernel frees no cycles; link the items by their positions in one list");
    }
    const value *known = held->columns[position].form;
    /* Numba converts what is stored in an argument too. */
    bool is_fixed =
        known && (held->columns[position].is_declared ||
                  (held->columns[position].keeps_width && form->kind == VALUE_SCALAR &&
                   kind_sort(form->dtype) <= kind_sort(known->dtype)) ||
                  (held->is_given && !self->callable && rules_of_user(self)->wraps_conversions));
    form = is_fixed && has_same_places(known, form) ? known : form;
    const value *wider = known ? abstract_join(self, known, form, true) : form;
    held = container_type_root(held);
    column *learnt = &held->columns[position];
    unsigned attempt = inference_of(self)->attempt;
    if (wider->kind == VALUE_CONFLICT) {
        /* What is known may have followed from a type that has widened since. */
        bool is_doubtful = inference_is_stale(self) || learnt->confirmed_in != attempt;
        if (!is_doubtful || held->is_given || learnt->retractions++ >= MAX_RETRACTIONS) {
            return wider;
        }
        wider = form;
        container_type_use(self, held);
    }
    if (!known || !abstract_equal(known, wider)) {
        note_change(self, held);
    }
    learnt->form = wider;
    learnt->confirmed_in = attempt;
    return wider;
}

void container_type_learn_form(typer *self, container_type *held, size_t position,
                               const value *form) {
    if (try_learning(self, held, position, form)->kind == VALUE_CONFLICT) {
        const value *known = container_type_root(held)->columns[position].form;
        if (known->op && form->op && known->op != form->op && form->kind == VALUE_OBJECT) {
            refuse(self,
                   "this holds %s, so it cannot hold %s too; a container or an attribute holds one "
                   "class, as methods are chosen when compiling, so use a tuple",
                   value_describe(self, known), value_describe(self, form));
        }
        refuse(self,
               "this container holds %s, so it cannot hold %s too; its items have one type, so use "
               "a tuple or a second container",
               value_describe(self, container_type_root(held)->columns[position].form),
               value_describe(self, form));
    }
}

void container_type_learn(typer *self, container_type *held, size_t position, const value *item) {
    container_type_learn_form(self, held, position, item_form(self, item));
}

bool container_types_unify(typer *self, container_type *left, container_type *right) {
    left = container_type_root(left);
    right = container_type_root(right);
    if (left == right) {
        return true;
    }
    if (left->count != right->count || !can_hold(self, left, right) ||
        !can_hold(self, right, left)) {
        return false;
    }
    const value **joined = ARENA_ARRAY(self->memory, const value *, left->count + 1);
    for (size_t i = 0; i < left->count; i++) {
        const value *first = left->columns[i].form, *second = right->columns[i].form;
        joined[i] = first && second ? abstract_join(self, first, second, true) : NULL;
        joined[i] = joined[i] ? joined[i] : (first ? first : second);
        if (joined[i] && joined[i]->kind == VALUE_CONFLICT) {
            return false;
        }
    }
    container_type *both[] = {left, right};
    for (int side = 0; side < 2; side++) {
        container_type *own = both[side], *other = both[!side];
        for (size_t i = 0; i < own->count; i++) {
            const value *known = own->columns[i].form;
            if (joined[i] && (!known || !abstract_equal(known, joined[i]))) {
                note_change(self, own);
            }
        }
        if (other->is_in_memory) {
            container_type_require_memory(self, own);
        }
        if (other->marks_stores && !own->marks_stores) {
            note_change(self, own);
            own->marks_stores = true;
        }
        if (other->is_constant) {
            container_type_freeze(self, own);
        }
    }
    for (size_t i = 0; i < left->count; i++) {
        column *kept = &left->columns[i];
        unsigned confirmed_in = right->columns[i].confirmed_in;
        kept->form = joined[i];
        kept->is_declared = joined[i] && (kept->is_declared || right->columns[i].is_declared);
        kept->confirmed_in = kept->confirmed_in > confirmed_in ? kept->confirmed_in : confirmed_in;
    }
    left->used_in = left->used_in > right->used_in ? left->used_in : right->used_in;
    left->is_given |= right->is_given;
    left->is_passed |= right->is_passed;
    left->is_changed |= right->is_changed;
    left->stays_empty |= right->stays_empty;
    right->same_as = left;
    return true;
}

bool container_type_await(typer *self, container_type *held) {
    held = container_type_use(self, held);
    if (!held->columns[0].form && !held->stays_empty) {
        ARENA_PUSH(self->memory, inference_of(self)->awaited, held);
        dead_end(self);
    }
    return held->columns[0].form != NULL;
}

/* ---- Lists that have been tuples so far ---- */

const value *list_abstract(typer *self, const value *list) {
    if (!list->is_list) {
        return list;
    }
    container_type *held = list->held;
    if (!held) {
        held = container_type_new(self, 1);
        held->is_constant = true;
    }
    for (size_t i = 0; i < list->count; i++) {
        const value *item = list->items[i];
        if ((i == 0 || item != list->items[i - 1]) &&
            try_learning(self, held, 0, item_form(self, item))->kind == VALUE_CONFLICT) {
            const value *known = container_type_root(held)->columns[0].form;
            return value_text(self, VALUE_CONFLICT,
                              arena_format(self->memory,
                                           "a list that changes or is stored has items of one "
                                           "type, and this has %s and %s; use a tuple",
                                           value_describe(self, known),
                                           value_describe(self, item)));
        }
    }
    container_type_require_memory(self, held);
    return value_list_object(self, value_container(self, held, NULL));
}

/* ---- Attempts ---- */

void container_note_creation(typer *self, inst *call, container_type *held) {
    ARENA_PUSH(self->memory, inference_of(self)->creations, (creation){call, held});
}

void container_note_access(typer *self, inst *placed, const value *holder, inst *position,
                           int64_t field) {
    container_access *access = ARENA_NEW(self->memory, container_access);
    *access = (container_access){holder->real, position, 0, field};
    placed->access = access;
    self->code->has_containers = true;
    ARENA_PUSH(self->memory, inference_of(self)->accesses, (typed_access){access, holder->held});
}

/* Outside this function, one container may have come to have two type variables that look alike. */
static uint64_t alias_set_of(typer *self, container_type *held) {
    held = container_type_root(held);
    if (!held->alias_set && (held->is_given || held->is_passed)) {
        type draft = {.kind = JIBE_OBJECT, .string = columns_describe(self, held)};
        held->alias_set = (uintptr_t)type_intern(self->memory, &draft);
    }
    return held->alias_set ? held->alias_set : (uintptr_t)held;
}

static void begin_attempt(typer *self) {
    if (!inference_of(self)) {
        self->restart_state->inference = ARENA_NEW(self->memory, inference);
    }
    inference *known = inference_of(self);
    /* A list that was taken never to change may have given wrong types to anything. */
    for (size_t i = 0; known->has_new_lists && i < known->all.count; i++) {
        container_type *each = known->all.items[i];
        memset(each->columns, 0, each->count * sizeof(column));
        each->stays_empty = false;
    }
    known->attempt++;
    known->is_stale = known->has_new_lists = false;
    known->awaited.count = known->creations.count = known->accesses.count = 0;
}

typedef struct inferring_run {
    void (*work)(typer *self, void *context);
    void *context;
} inferring_run;

static void run_attempt(typer *self, void *context) {
    const inferring_run *run = context;
    begin_attempt(self);
    inference *known = inference_of(self);
    activation *outermost = self->activation;
    jibe_error *thrown = try_work(self, run->work, run->context, &(bool){false});
    if (thrown && (thrown == (jibe_error *)&restart_mark || !known->is_stale ||
                   jibe_error_get_kind(thrown) != JIBE_ERROR_TYPING ||
                   self->job->graph->is_exhausted || known->attempt > MAX_ATTEMPTS)) {
        arena_throw(self->memory, thrown);
    }
    jibe_error_free(thrown);
    self->activation = outermost;
    for (size_t i = 0; !known->is_stale && i < known->awaited.count; i++) {
        container_type_root(known->awaited.items[i])->stays_empty = true;
    }
    if (known->is_stale || known->awaited.count) {
        if (known->attempt > MAX_ATTEMPTS) {
            refuse_limit(self, "the types of this kernel's containers keep changing");
        }
        restart(self);
    }
    for (size_t i = 0; i < known->creations.count; i++) {
        container_describe_items(self, known->creations.items[i].call,
                                 known->creations.items[i].held);
    }
    for (size_t i = 0; i < known->all.count; i++) {
        known->all.items[i]->alias_set = 0;
    }
    for (size_t i = 0; i < known->accesses.count; i++) {
        const typed_access *each = &known->accesses.items[i];
        each->access->alias_set = alias_set_of(self, each->held);
    }
}

specialisation *specialise_inferring(const typer *model, void (*work)(typer *self, void *context),
                                     void *context) {
    return specialise_with(model, run_attempt, &(inferring_run){work, context});
}

#include "jit/specialise/boundary/handles.h"

#include "jit/runtime/containers/entries.h"
#include "jit/specialise/boundary/instances.h"
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/merging/containers.h"
#include "jit/types/stored.h"

#include <string.h>

#define HOLDS_GLOBAL \
    "a container that outlasts the call cannot hold a global list, dict or set; store a copy"

static container_type *held_by(const value *object) {
    return container_type_root(object->items[0]->held);
}

/* ---- From types to the specialiser's own ---- */

static const value *object_of_type(typer *self, const type *given, const char *role, inst *handle);

/* `role` names the place in the whole type, so that each attempt finds the same type variables. */
static const value *form_of_type(typer *self, const type *given, const char *role) {
    switch (given->kind) {
    case JIBE_NONE: return &value_none;
    case JIBE_TEXT: return value_text(self, VALUE_STRING, "");
    case JIBE_DTYPE: return value_dtype(self, given->dtype);
    case JIBE_CONTAINER: return object_of_type(self, given, role, NULL);
    case JIBE_ARRAY: {
        const array form = {.dtype = given->dtype, .rank = given->rank, .layout = given->layout};
        return value_of_class(self, value_array(self, array_copy(self, &form)), given->class);
    }
    case JIBE_OPTIONAL:
    case JIBE_SLICE:
    case JIBE_TUPLE: {
        value form = {.kind = given->kind == JIBE_TUPLE   ? VALUE_TUPLE
                              : given->kind == JIBE_SLICE ? VALUE_SLICE
                                                          : VALUE_MAYBE_NONE,
                      .items = ARENA_ARRAY(self->memory, const value *, given->count + 1),
                      .count = given->count,
                      .fields = given->fields};
        for (size_t i = 0; i < given->count; i++) {
            form.items[i] =
                form_of_type(self, given->items[i], arena_format(self->memory, "%s.%zu", role, i));
        }
        const value *made = tuple_as_user_value(self, value_new(self, form));
        const value *dict = fixed_dict_from_tuple(self, made);
        return dict == made ? made : fixed_dict_from_tuple(self, without_labels(self, made));
    }
    default:
        if (!kind_is_scalar(given->kind)) {
            refuse(self, "a container cannot hold %s", type_spelling(self->memory, given));
        }
        return value_scalar(self, given->kind, NULL);
    }
}

static void learn_items(typer *self, container_type *held, const type *given, const char *role) {
    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i]->kind != JIBE_UNKNOWN) {
            const char *inner = arena_format(self->memory, "%s.%zu", role, i);
            container_type_learn(self, held, i, form_of_type(self, given->items[i], inner));
        }
    }
}

static const value *instance_of_type(typer *self, const type *record, const char *role,
                                     inst *handle) {
    container_type *held = container_type_here(self, role, record->count);
    held->is_given = true;
    container_type_require_memory(self, held);
    for (size_t i = 0; i < record->count; i++) {
        const type *given = record->items[i];
        if (given->kind != JIBE_TUPLE) {
            container_type_learn_form(self, held, i, &value_unbound);
        }
        given = given->kind == JIBE_OPTIONAL ? given->items[0] : given;
        if (given->kind == JIBE_TUPLE && given->count == 1) {
            const char *inner = arena_format(self->memory, "%s.%zu", role, i);
            container_type_learn(self, held, i, form_of_type(self, given->items[0], inner));
        }
    }
    return instance_of_record(self, record, value_container(self, held, handle));
}

static const value *object_of_type(typer *self, const type *given, const char *role, inst *handle) {
    if (instance_record(given)) {
        return instance_of_type(self, instance_record(given), role, handle);
    }
    jibe_container_class exact_class = JIBE_CONTAINER_DICT;
    (void)container_class_named(given->string, &exact_class);
    jibe_container_class class = class_as_plain(exact_class);
    if (class_is_hashed(class) && given->count && type_holds_user_values(given->items[0])) {
        refuse(self, "a dict or set cannot enter a kernel with instances or members of an Enum as "
                     "its keys; pass a list, and make it there");
    }
    size_t shown = class == JIBE_CONTAINER_DICT ? 2 : 1;
    size_t count = shown + (size_t)entries_own_words(class);
    container_type *held = container_type_here(self, role, count);
    held->is_given = true;
    container_type_require_memory(self, held);
    learn_items(self, held, given, role);
    for (size_t i = shown; i < count; i++) {
        container_type_learn(self, held, i, value_scalar(self, JIBE_PY_INT, NULL));
    }
    const char *name = container_class_name(exact_class), *factory = strchr(name, '(');
    const value *fields[] = {value_container(self, held, handle), &value_none};
    if (exact_class > JIBE_CONTAINER_DEFAULT_NONE) {
        fields[1] = value_text(
            self, VALUE_LIBRARY,
            arena_format(self->memory, "builtins.%.*s", (int)strlen(factory) - 2, factory + 1));
    }
    const char *names[] = {class_is_hashed(class) ? "entries" : "items", "factory"};
    return value_object(self, factory ? "defaultdict" : name,
                        &(arguments){fields, factory ? 2 : 1, names});
}

/* ---- And back ---- */

typedef void (*type_step)(container_type *root, void *context);

static void each_type_in(const value *form, type_step step, void *context) {
    container_type *root = form->kind == VALUE_CONTAINER ? container_type_root(form->held) : NULL;
    if (root) {
        step(root, context);
    }
    for (size_t i = 0; root && i < root->count; i++) {
        if (root->columns[i].form) {
            each_type_in(root->columns[i].form, step, context);
        }
    }
    for (size_t i = 0; form->items && i < form->count; i++) {
        each_type_in(form->items[i], step, context);
    }
}

static void rely_on(container_type *root, void *self) {
    container_type_use(self, root);
}

static void find_change(container_type *root, void *found) {
    *(bool *)found |= root->is_changed;
}

static void find_global(container_type *root, void *found) {
    *(bool *)found |= root->is_constant;
}

static void freeze(container_type *root, void *self) {
    container_type_freeze(self, root);
}

static bool any_type_in(const value *object, type_step test) {
    bool found = false;
    each_type_in(object, test, &found);
    return found;
}

/* If the type widens later, the attempt is made again, so the last one has it right. */
static const stored_type *settled_type(typer *self, const value *object) {
    each_type_in(object, rely_on, self);
    const stored_type *stored = NULL;
    jibe_error *error = type_to_stored(outside_type(self, object), &stored);
    if (error && jibe_error_get_kind(error) == JIBE_ERROR_TYPE) {
        void **held = arena_hold(self->memory, (void (*)(void *))jibe_error_free);
        *held = error;
        refuse(self, "%s cannot enter or leave a kernel: %s", value_describe(self, object),
               jibe_error_cause(error));
    }
    must(self, error);
    return stored;
}

static void check_entry(typer *self) {
    const compile_request *request = self->job->request;
    if (is_fake_call(self)) {
        refuse(self, "a call on fake arrays cannot take or return a container; register a fake "
                     "implementation");
    }
    if (request->form != ENTRY_BOXED && !self->job->constant) {
        refuse(self,
               "a typed function cannot take or return a container; use jibe_call, or arrays");
    }
}

/* Counts `*skipped` down past the containers before it. */
static const jibe_container *container_among(const jibe_value *values, size_t count,
                                             size_t *skipped) {
    const jibe_container *found = NULL;
    for (const jibe_value *each = values; !found && each < values + count; each++) {
        if (each->kind == JIBE_CONTAINER) {
            found = (*skipped)-- ? NULL : each->as.container;
        } else if (kind_has_items(each->kind)) {
            found = container_among(each->as.tuple.items, each->count, skipped);
        }
    }
    return found;
}

static void mark_stores(container_type *root, void *context) {
    (void)context;
    root->marks_stores = true;
}

/* A settled container of NumPy's numbers narrows what is stored in it. A key is hashed before that
 * could happen. One that widens may stand for ints where the kernel sees floats. */
static void follow_item_type(typer *self, const value *object, const type *expected) {
    const compile_request *request = self->job->request;
    size_t earlier = self->result->containers.count;
    const jibe_container *given =
        request->values ? container_among(request->values, request->call.count, &earlier) : NULL;
    bool widens = jibe_container_get_flags(given) & JIBE_CONTAINER_WIDENS;
    if (given && !widens && jibe_container_get_class(given) != JIBE_CONTAINER_SET &&
        kind_is_dtype(expected->items[expected->count - 1]->kind)) {
        held_by(object)->columns[expected->count - 1].keeps_width = true;
    }
    if (widens && !type_holds_user_values(expected) && expected->count &&
        expected->items[0]->kind != JIBE_UNKNOWN &&
        (value_type(self, object) != expected || type_holds_kind(expected, JIBE_PY_FLOAT) ||
         type_holds_kind(expected, JIBE_PY_COMPLEX))) {
        each_type_in(object, mark_stores, NULL);
    }
}

const value *unbox_container(typer *self, const type *expected, inst *handle) {
    check_entry(self);
    specialisation *typed = self->result;
    handle->flags |= INST_ARGUMENT;
    const value *object =
        object_of_type(self, expected,
                       arena_format(self->memory, "argument %zu", typed->containers.count), handle);
    follow_item_type(self, object, expected);
    ARENA_PUSH(self->memory, typed->containers,
               (given_container){object, settled_type(self, object)});
    typed->has_unsized_argument = true;
    return object;
}

void share_container_type(typer *self, const value *first, const value *second) {
    if (!container_types_unify(self, held_by(first), held_by(second))) {
        refuse(self, "one container is passed twice, and would have to be both %s and %s",
               value_describe(self, first), value_describe(self, second));
    }
}

inst *box_container(typer *self, const value *object) {
    check_entry(self);
    if (!self->job->constant && !held_by(object)->is_constant && any_type_in(object, find_global)) {
        refuse(self, HOLDS_GLOBAL);
    }
    inst *operands[] = {object->items[0]->real,
                        external_address(self, NULL, settled_type(self, object))};
    ir_call(self->code, TYPE_VOID, "jibe_rt_container_describe", 2, operands);
    self->result->returns_containers = true;
    return operands[0];
}

const value *host_container(typer *self, const jibe_value *given) {
    if (self->job->request->form == ENTRY_TYPED && !self->job->graph->is_shared &&
        !self->job->constant) {
        refuse(self, "a library cannot hold a global dict, set or container; use arrays or tuples");
    }
    must(self, containers_freeze(given));
    inst *handle = external_address(self, NULL, given->as.container);
    handle->flags |= INST_ARGUMENT;
    const value *object = object_of_type(
        self, type_of_value(self->memory, given),
        arena_format(self->memory, "global %p", (void *)given->as.container), handle);
    each_type_in(object, freeze, self);
    if (!stored_types_alike(container_of(given->as.container)->type, settled_type(self, object),
                            false)) {
        refuse(self, "a global %s cannot become a %s; use a copy of it",
               type_spelling(self->memory, type_of_value(self->memory, given)),
               value_describe(self, object));
    }
    return object;
}

const value *declare_container(typer *self, const value *given, const type *declared) {
    given = declared->count ? list_in_memory(self, given) : given;
    if (declared->count && is_object_of(given, declared->string)) {
        learn_items(self, held_by(given), declared,
                    arena_format(self->memory, "declared %p", (const void *)declared));
    }
    return given;
}

container_uses container_uses_of(arena *memory, const specialisation *typed) {
    size_t count = typed->containers.count;
    container_uses uses = {count ? ARENA_ARRAY(memory, container_use, count) : NULL, count};
    for (size_t i = 0; i < count; i++) {
        const given_container *given = &typed->containers.items[i];
        uses.items[i] = (container_use){given->type, any_type_in(given->object, find_change)};
        if (uses.items[i].is_changed && any_type_in(given->object, find_global)) {
            arena_throw(memory, jibe_error_new(JIBE_ERROR_TYPING, HOLDS_GLOBAL));
        }
    }
    return uses;
}

#include "jit/specialise/boundary/instances.h"

#include "jit/kernel/class_names.h"
#include "jit/specialise/core/fixed_dict.h"

#include <string.h>

#define HOSTS_OPERATOR "::" HOSTS_PREFIX "class"

const value *without_labels(typer *self, const value *given) {
    if (given->kind != VALUE_TUPLE || !value_is_label(given)) {
        return string_at_run_time(self, given);
    }
    value changed = *given;
    changed.items = values_copy(self, given->count, given->items);
    for (size_t i = 0; i < given->count; i++) {
        changed.items[i] = without_labels(self, given->items[i]);
    }
    return value_new(self, changed);
}

const value *user_object(typer *self, const char *library_class, const char *name, jibe_op *op,
                         const arguments *named_fields) {
    value made = *value_object(self, library_class, named_fields);
    for (size_t i = 0; i < made.count; i++) {
        made.items[i] = without_labels(self, made.items[i]);
    }
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    *fields = (jibe_fields){name, made.fields->names};
    made.fields = fields;
    made.op = op;
    return value_new(self, made);
}

/* Its one field is named for all the attributes, with a space after each. */
const value *instance_object(typer *self, const char *name, jibe_op *op, const value *holder,
                             const char *const *attributes) {
    byte_list joined = {0};
    for (size_t i = 0; i < container_type_root(holder->held)->count; i++) {
        bytes_append(self->memory, &joined, attributes[i], strlen(attributes[i]));
        bytes_append(self->memory, &joined, " ", 1);
    }
    bytes_append(self->memory, &joined, "", 1);
    return user_object(self, INSTANCE_OBJECT, name, op,
                       &(arguments){&holder, 1, (const char *[]){joined.items}});
}

static bool names_host_class(const char *name) {
    size_t length = strlen(name);
    return length >= sizeof HOSTS_OPERATOR &&
           strcmp(name + length - strlen(HOSTS_OPERATOR), HOSTS_OPERATOR) == 0;
}

bool is_of_host_class(typer *self, const value *tested) {
    return tested->op && tested->kind != VALUE_OP && tested->kind != VALUE_TUPLE_CLASS &&
           names_host_class(self->host->operator_name(self->host->context, tested->op));
}

/* ---- Inwards ---- */

static bool is_tagged(const jibe_fields *fields) {
    return fields && strchr(fields->class_name, ' ') && names_host_class(fields->class_name);
}

/* Also gives the name that the user knows the class by. */
static jibe_op *class_tagged(typer *self, const jibe_fields *fields, const char **name) {
    const char *qualified = strchr(fields->class_name, ' ') + 1;
    *name = arena_copy_text(self->memory, qualified, strstr(qualified, MEMBER_MARK) - qualified);
    jibe_op *op = NULL;
    must(self, self->host->find_operator(self->host->context, qualified, &op));
    if (!op) {
        refuse(self, "the class %s no longer exists", *name);
    }
    return op;
}

const value *tuple_as_user_value(typer *self, const value *given) {
    if (given->kind != VALUE_TUPLE || !is_tagged(given->fields)) {
        return given;
    }
    const char *tag = given->fields->class_name, *name;
    jibe_op *op = class_tagged(self, given->fields, &name);
    arguments fields = {given->items, given->count, given->fields->names};
    bool has_key = given->count == 1 && given->items[0]->kind == VALUE_SCALAR &&
                   given->items[0]->dtype == JIBE_PY_INT;
    if (after_prefix(tag, "tuple ") || (has_key && after_prefix(tag, "int "))) {
        value made = *tag == 't' ? *given : *given->items[0];
        made.fields = *tag == 't' ? user_object(self, "", name, op, &fields)->fields : NULL;
        made.op = op;
        return value_new(self, made);
    }
    const char *library_class = after_prefix(tag, CLASS_OBJECT " ") && !given->count ? CLASS_OBJECT
                                : after_prefix(tag, MEMBER_OBJECT " ") && has_key ? MEMBER_OBJECT
                                                                                  : FROZEN_OBJECT;
    return user_object(self, library_class, name, op, &fields);
}

const type *instance_record(const type *given) {
    const type *record =
        given->kind == JIBE_CONTAINER && given->count == 1 ? given->items[0] : NULL;
    return record && record->kind == JIBE_TUPLE && is_tagged(record->fields) &&
                   after_prefix(record->fields->class_name, INSTANCE_OBJECT " ")
               ? record
               : NULL;
}

const value *instance_of_record(typer *self, const type *record, const value *holder) {
    const char *name;
    jibe_op *op = class_tagged(self, record->fields, &name);
    return instance_object(self, name, op, holder, record->fields->names);
}

bool type_holds_user_values(const type *given) {
    bool found = is_tagged(given->fields);
    for (size_t i = 0; !found && i < given->count; i++) {
        found = type_holds_user_values(given->items[i]);
    }
    return found;
}

/* ---- Outwards ---- */

static const jibe_fields *tagged_fields(typer *self, const value *given, const char *const *names) {
    const char *sort = given->kind == VALUE_OBJECT  ? given->text
                       : given->kind == VALUE_TUPLE ? "tuple"
                                                    : "int";
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    *fields = (jibe_fields){arena_format(self->memory, "%s %s", sort,
                                         self->host->operator_name(self->host->context, given->op)),
                            names};
    return fields;
}

const value *user_value_as_tuple(typer *self, const value *given) {
    static const char *const key[] = {"key"};
    if (!is_of_host_class(self, given) || is_object_of(given, INSTANCE_OBJECT)) {
        return given;
    }
    bool is_int = given->kind == VALUE_SCALAR;
    const value *number = is_int ? value_scalar(self, JIBE_PY_INT, given->real) : NULL;
    value tuple = *value_compound(self, VALUE_TUPLE, is_int ? 1 : given->count,
                                  is_int ? &number : given->items);
    tuple.fields = tagged_fields(self, given, is_int ? key : given->fields->names);
    return value_new(self, tuple);
}

static const type *holding(typer *self, jibe_kind kind, const type *item) {
    return type_intern(self->memory, &(type){.kind = kind,
                                             .count = 1,
                                             .items = &item,
                                             .string = kind == JIBE_CONTAINER ? "list" : NULL});
}

static const type *attribute_type(typer *self, const value *form) {
    if (!form || form->kind == VALUE_UNBOUND) {
        return type_plain(JIBE_NONE);
    }
    return form->kind == VALUE_MAYBE_UNBOUND
               ? holding(self, JIBE_OPTIONAL, attribute_type(self, form->items[0]))
               : holding(self, JIBE_TUPLE, outside_type(self, form));
}

static const type *instance_type(typer *self, const value *object) {
    const container_type *held = container_type_root(object->items[0]->held);
    const type **items = ARENA_ARRAY(self->memory, const type *, held->count + 1);
    const char **names = ARENA_ARRAY(self->memory, const char *, held->count + 1);
    const char *rest = object->fields->names[0];
    for (size_t i = 0; i < held->count; i++) {
        items[i] = attribute_type(self, held->columns[i].form);
        names[i] = arena_copy_text(self->memory, rest, strcspn(rest, " "));
        rest += strlen(names[i]) + 1;
    }
    type record = {.kind = JIBE_TUPLE,
                   .count = held->count,
                   .items = items,
                   .fields = tagged_fields(self, object, names)};
    return holding(self, JIBE_CONTAINER, type_intern(self->memory, &record));
}

const type *outside_type(typer *self, const value *form) {
    if (is_object_of(form, INSTANCE_OBJECT) && is_of_host_class(self, form)) {
        return instance_type(self, form);
    }
    form = fixed_dict_as_tuple(self, user_value_as_tuple(self, form));
    if (form->kind == VALUE_MAYBE_NONE && form->count) {
        return holding(self, JIBE_OPTIONAL, outside_type(self, form->items[0]));
    }
    type draft = *value_type(self, form);
    if (draft.kind != JIBE_CONTAINER && form->kind != VALUE_TUPLE) {
        return value_type(self, form);
    }
    const type **items = ARENA_ARRAY(self->memory, const type *, draft.count + 1);
    for (size_t i = 0; i < draft.count; i++) {
        const value *item = form->kind == VALUE_TUPLE
                                ? form->items[i]
                                : container_type_root(form->items[0]->held)->columns[i].form;
        items[i] = item ? outside_type(self, item) : draft.items[i];
    }
    draft.items = items;
    return type_intern(self->memory, &draft);
}

/* Instances of the library's classes: compile-time structs with named fields. */
#include "jit/specialise/core/container_type.h"
#include "jit/specialise/core/core.h"

#include <string.h>
#include <utf8proc.h>

const value *value_object(typer *self, const char *class_name, const arguments *named_fields) {
    const char **names = ARENA_ARRAY(self->memory, const char *, named_fields->count + 1);
    for (size_t i = 0; i < named_fields->count; i++) {
        names[i] = named_fields->keywords[i];
    }
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    *fields = (jibe_fields){class_name, names};
    value made = *value_compound(self, VALUE_OBJECT, named_fields->count, named_fields->items);
    made.text = class_name;
    made.fields = fields;
    return value_new(self, made);
}

const value *object_field(const value *object, const char *name) {
    for (size_t i = 0; object->kind == VALUE_OBJECT && i < object->count; i++) {
        if (strcmp(object->fields->names[i], name) == 0) {
            return object->items[i];
        }
    }
    return NULL;
}

const char *value_class(const value *instance) {
    return instance->kind == VALUE_OBJECT   ? instance->text
           : instance->kind == VALUE_STRING ? "str"
                                            : NULL;
}

bool is_object_of(const value *tested, const char *class_name) {
    return tested->kind == VALUE_OBJECT && strcmp(tested->text, class_name) == 0;
}

const value *string_at_run_time(typer *self, const value *string) {
    if (string->kind != VALUE_STRING) {
        return string;
    }
    program *code = self->code;
    size_t length = 0, bytes = strlen(string->text);
    int32_t *characters = ARENA_ARRAY(self->memory, int32_t, bytes + 1), widest = 0;
    for (size_t at = 0; at < bytes; length++) {
        utf8proc_ssize_t used =
            utf8proc_iterate((const uint8_t *)string->text + at, -1, &characters[length]);
        if (used < 0) {
            refuse(self, "this string is not valid UTF-8");
        }
        at += (size_t)used;
        widest |= characters[length];
    }
    int shift = (widest > UINT8_MAX) + (widest > UINT16_MAX);
    char *packed = arena_allocate(self->memory, length + 1, sizeof *characters);
    for (size_t i = 0; i < length; i++) {
        memcpy(packed + (i << shift), &characters[i], (size_t)1 << shift); /* little-endian */
    }
    array *units = array_copy(self, &(array){.dtype = JIBE_U8,
                                             .rank = 1,
                                             .shape = {ir_index(code, (int64_t)length << shift)},
                                             .strides = {ir_index(code, 1)},
                                             .readonly = ir_bool(code, true),
                                             .data = ir_bytes(code, packed, (length + 1) << shift),
                                             .owner = ir_integer(code, TYPE_POINTER, 0)});
    const value *fields[] = {value_array(self, units), value_int(self, shift)};
    return value_object(self, "str", &(arguments){fields, 2, (const char *[]){"units", "shift"}});
}

const value *value_container(typer *self, container_type *held, inst *pointer) {
    return value_new(self, (value){.kind = VALUE_CONTAINER, .real = pointer, .held = held});
}

const value *value_list_object(typer *self, const value *items) {
    return value_object(self, "list", &(arguments){&items, 1, (const char *[]){"items"}});
}

bool value_is_label(const value *field) {
    bool found = field->kind == VALUE_STRING;
    for (size_t i = 0; !found && field->kind == VALUE_TUPLE && i < field->count; i++) {
        found = value_is_label(field->items[i]);
    }
    return found;
}

bool value_holds_containers(const value *tested) {
    bool found = tested->held != NULL;
    for (size_t i = 0; !found && tested->items && i < tested->count; i++) {
        found = value_holds_containers(tested->items[i]);
    }
    return found;
}

const char *columns_describe(typer *self, const container_type *held) {
    const char *listed = "";
    for (size_t i = 0; i < held->count; i++) {
        const value *form = held->columns[i].form;
        listed = arena_format(self->memory, "%s%s%s", listed, i ? ", " : "",
                              form ? value_describe(self, form) : "?");
    }
    return listed;
}

const char *object_describe(typer *self, const value *object) {
    const char *name = object->fields->class_name; /* a user's class is not the library's `text` */
    if (object->op && is_listed("class member", object->text)) {
        return arena_format(self->memory, "%s%s", object->count ? "" : "the class ", name);
    }
    if (is_listed("bytes str", object->text)) {
        return object->text;
    }
    if (object->count == 1 && object->items[0]->kind == VALUE_CONTAINER) {
        container_type shown = *container_type_root(object->items[0]->held);
        shown.count -= object_field(object, "entries") != NULL; /* a table's hashes */
        return arena_format(self->memory, "%s[%s]", name, columns_describe(self, &shown));
    }
    const char *listed = "";
    for (size_t i = 0; i < object->count; i++) {
        listed = arena_format(self->memory, "%s%s%s=%s", listed, i ? ", " : "",
                              object->fields->names[i], value_describe(self, object->items[i]));
    }
    return arena_format(self->memory, "%s(%s)", name, listed);
}

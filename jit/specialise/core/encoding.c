#include "jit/specialise/core/encoding.h"

#include <inttypes.h>
#include <string.h>

const value *value_encoded(typer *self, const type *element, const value *content) {
    const value *fields[] = {value_text(self, VALUE_STRING, type_spelling(self->memory, element)),
                             content};
    bool is_dtype = content->kind == VALUE_NONE;
    return value_object(self, is_dtype ? "encoding" : "encoded",
                        &(arguments){fields, 2 - is_dtype, (const char *[]){"element", "data"}});
}

const type *encoded_element(typer *self, const value *encoded) {
    return element_parse(self->memory, encoded->items[0]->text);
}

const value *encoded_content(const value *encoded) {
    return encoded->count == 2 ? encoded->items[1] : &value_none;
}

const value *value_of_element(typer *self, const type *element) {
    return element->kind == JIBE_RECORD ? value_encoded(self, element, &value_none)
                                        : value_dtype(self, element->kind);
}

static const type *encoding_spelled(typer *self, const char *spelling) {
    spelling += *spelling && strchr("<=|", *spelling);
    if (is_listed("e f2 half", spelling)) {
        spelling = "f16";
    } else if (after_prefix(spelling, "M8") || after_prefix(spelling, "m8")) {
        spelling = arena_format(self->memory, "%s%s",
                                *spelling == 'M' ? "datetime64" : "timedelta64", spelling + 2);
    } else if (strcmp(spelling, "f16") == 0) {
        return NULL; /* NumPy counts bytes there */
    }
    const type *element = element_take_named(self->memory, &spelling);
    return *spelling ? NULL : element;
}

const type *encoding_at_path(typer *self, const char *path) {
    const char *name = after_prefix(path, "numpy.");
    return name && is_listed("datetime64 float16 half timedelta64", name)
               ? encoding_spelled(self, name)
               : NULL;
}

/* Appends the field's type to `*spelling`, and gives its size. */
static uint64_t spell_field_type(typer *self, const value *field, bool is_aligned,
                                 const char **spelling) {
    const type *item = encoding_if_named(self, field->items[1], is_aligned);
    item = item ? item : type_plain(dtype_named(self, field->items[1]));
    *spelling = arena_format(self->memory, "%s%s", *spelling, type_spelling(self->memory, item));
    uint64_t size = type_size(item);
    const value *shape = field->count == 3
                             ? require_constant(self, field->items[2], "a field's shape")
                             : value_compound(self, VALUE_TUPLE, 0, NULL);
    size_t rank = shape->kind == VALUE_TUPLE ? shape->count : 1;
    for (size_t axis = 0; axis < rank; axis++) {
        const value *length = shape->kind == VALUE_TUPLE ? shape->items[axis] : shape;
        if (!value_is_integer(length) || length->big || length->real->integer < 1 ||
            (uint64_t)length->real->integer > MAX_RECORD_BYTES / size) {
            refuse(self, "a field's shape is of positive integers, and a record is under 2 GiB");
        }
        size *= (uint64_t)length->real->integer;
        *spelling = arena_format(self->memory, "%s%s%" PRId64 "%s", *spelling, axis ? "," : "[",
                                 length->real->integer, axis + 1 == rank ? "]" : "");
    }
    return size;
}

/* The reader of spellings lays the record out, and checks it. */
static const type *record_of_fields(typer *self, const value *fields, bool is_aligned) {
    arena *memory = self->memory;
    const char *spelling = "{";
    uint64_t size = 0;
    for (size_t i = 0; i < fields->count; i++) {
        const value *field = fields->items[i];
        if (field->kind != VALUE_TUPLE || field->count < 2 || field->count > 3 ||
            require_constant(self, field->items[0], "a field's name")->kind != VALUE_STRING) {
            refuse(self, "a field is (name, type) or (name, type, shape), not %s",
                   value_describe(self, field));
        }
        text name = {0};
        const char *given = field->items[0]->text;
        text_quoted(&name, *given ? given : arena_format(memory, "f%zu", i));
        spelling = arena_format(memory, "%s%s%s: ", spelling, i ? ", " : "",
                                arena_take_text(memory, &name));
        uint64_t offset = size;
        size += spell_field_type(self, field, is_aligned, &spelling);
        spelling = is_aligned ? spelling : arena_format(memory, "%s at %" PRIu64, spelling, offset);
    }
    return element_parse(memory, is_aligned ? arena_format(memory, "%s}", spelling)
                                            : arena_format(memory, "%s; size=%" PRIu64 ", align=1}",
                                                           spelling, size));
}

const type *encoding_if_named(typer *self, const value *name, bool is_aligned) {
    if (is_object_of(name, "encoding")) {
        return encoded_element(self, name);
    }
    if (name->kind == VALUE_TUPLE && name->is_list && name->count) {
        return record_of_fields(self, name, is_aligned);
    }
    name = is_object_of(name, "str") ? require_constant(self, name, "a data type") : name;
    return name->kind == VALUE_STRING ? encoding_spelled(self, name->text) : NULL;
}

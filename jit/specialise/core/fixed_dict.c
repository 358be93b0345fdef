#include "jit/specialise/core/fixed_dict.h"

#include <jibe/container.h>

#include <string.h>

bool holds_fixed_dict(const value *tested) {
    bool found = is_fixed_dict(tested);
    for (size_t i = 0; !found && tested->items && i < tested->count; i++) {
        found = holds_fixed_dict(tested->items[i]);
    }
    return found;
}

const value *fixed_dict_from_tuple(typer *self, const value *tuple) {
    if (tuple->kind != VALUE_TUPLE || !tuple->fields ||
        strcmp(tuple->fields->class_name, JIBE_FIXED_DICT) != 0) {
        return tuple;
    }
    const value *fields[] = {value_compound(self, VALUE_TUPLE, tuple->count, tuple->items),
                             value_compound(self, VALUE_TUPLE, tuple->count, tuple->items)};
    for (size_t i = 0; i < tuple->count; i++) {
        fields[0]->items[i] = value_text(self, VALUE_STRING, tuple->fields->names[i]);
    }
    return value_object(self, FIXED_DICT,
                        &(arguments){fields, 2, (const char *[]){"names", "contents"}});
}

const value *fixed_dict_as_tuple(typer *self, const value *object) {
    if (!is_fixed_dict(object)) {
        return object;
    }
    value tuple = *object->items[1];
    const char **names = ARENA_ARRAY(self->memory, const char *, tuple.count + 1);
    for (size_t i = 0; i < tuple.count; i++) {
        names[i] = object->items[0]->items[i]->text;
    }
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    *fields = (jibe_fields){JIBE_FIXED_DICT, names};
    tuple.fields = fields;
    return value_new(self, tuple);
}

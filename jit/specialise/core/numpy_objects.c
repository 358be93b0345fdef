#include "jit/specialise/core/numpy_objects.h"

static const char classes[] = "Polynomial RandomState";

const value *numpy_object_from_tuple(typer *self, const value *tuple) {
    const char *name = tuple->fields ? after_prefix(tuple->fields->class_name, "numpy.") : NULL;
    return name && is_listed(classes, name)
               ? value_object(self, name,
                              &(arguments){tuple->items, tuple->count, tuple->fields->names})
               : tuple;
}

const value *numpy_object_as_tuple(typer *self, const value *object) {
    if (object->kind != VALUE_OBJECT || !is_listed(classes, object->text)) {
        return object;
    }
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    *fields =
        (jibe_fields){arena_format(self->memory, "numpy.%s", object->text), object->fields->names};
    value tuple = *value_compound(self, VALUE_TUPLE, object->count, object->items);
    tuple.fields = fields;
    return value_new(self, tuple);
}

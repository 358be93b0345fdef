/* Users' values as they enter and leave kernels. Those of a host's classes take the form that
 * boundary/instances.h describes. The others leave as named tuples of their attributes, and a
 * constant has its class's operator as one more item, so that it is known again. */
#include "jit/kernel/class_names.h"
#include "jit/specialise/evaluation/classes/description.h"

#include <string.h>

static bool is_tagged(const value *given) {
    return given->kind == VALUE_TUPLE && given->fields && given->count &&
           given->items[given->count - 1]->kind == VALUE_OP &&
           after_prefix(given->fields->names[given->count - 1], TAG_PREFIX);
}

const value *objects_imported(typer *self, const value *given) {
    given = with_each_item(self, given, objects_imported);
    if (!is_tagged(given)) {
        return tuple_as_user_value(self, given);
    }
    size_t count = given->count - 1;
    const char *tag = after_prefix(given->fields->names[count], TAG_PREFIX);
    if (strcmp(tag, CLASS_OBJECT) == 0) {
        return define_class(self, ARGUMENTS(given->items[count]));
    }
    const user_class *class = class_of(self, given->items[count]->op);
    if (class->kind == CLASS_ENUM && count == 1) {
        return enum_from_key(self, ARGUMENTS(class_value(self, class), given->items[0]));
    }
    arguments attributes = {given->items, count, given->fields->names};
    if (class->kind == CLASS_TUPLE) {
        return call_value(self, class->library_base, &attributes);
    }
    if (class->kind != CLASS_PLAIN) {
        refuse(self, "this is not a member of %s", class->name);
    }
    return frozen_new(self, class, &attributes);
}

typedef struct named_items {
    value_list values;
    struct {
        const char **items;
        size_t count;
    } names;
} named_items;

static void add_item(typer *self, named_items *made, const char *name, const value *item) {
    ARENA_PUSH(self->memory, made->values, item);
    ARENA_PUSH(self->memory, made->names, name);
}

/* One that may not have been assigned leaves as None. */
static void add_attributes(typer *self, named_items *made, const value *object) {
    const user_class *class = class_of(self, object->op);
    for (size_t i = 0; i < class->attributes.count; i++) {
        const value *item = instance_load(self, object, class->attributes.items[i]);
        if (item && item->kind == VALUE_MAYBE_UNBOUND) {
            item = choose(self, item->real, item->items[0], &value_none);
        }
        if (item && item->kind != VALUE_UNBOUND) {
            add_item(self, made, class->attributes.items[i], objects_exported(self, item));
        }
    }
}

static bool holds_instances(typer *self, const value *given) {
    const container_type *held = given->held ? container_type_root(given->held) : NULL;
    bool found = given->kind == VALUE_OBJECT && given->op && !is_of_host_class(self, given);
    for (size_t i = 0; !found && given->items && i < given->count; i++) {
        found = holds_instances(self, given->items[i]);
    }
    for (size_t i = 0; !found && held && i < held->count; i++) {
        found = held->columns[i].form && holds_instances(self, held->columns[i].form);
    }
    return found;
}

const value *objects_exported(typer *self, const value *given) {
    if (!has_user_class(given)) {
        return given->kind == VALUE_OBJECT && is_listed("dict list", given->text) &&
                       holds_instances(self, given)
                   ? call_standard(self, "_exported_items", ARGUMENTS(given))
                   : with_each_item(self, given, objects_exported);
    }
    const user_class *class = class_of(self, given->op);
    bool is_class = is_object_of(given, CLASS_OBJECT);
    bool keeps_class = self->job->constant != NULL;
    if (is_of_host_class(self, given) && !is_object_of(given, SUPER_OBJECT)) {
        if (is_object_of(given, FROZEN_OBJECT) && !class->is_unboxed) {
            refuse(self, "a kernel cannot return a global %s; pass it as an argument", class->name);
        }
        return with_each_item(self, user_value_as_tuple(self, given), objects_exported);
    }
    if (is_object_of(given, SUPER_OBJECT) || (is_class && !keeps_class)) {
        refuse(self, "%s cannot leave a kernel", value_describe(self, given));
    }
    if (given->kind != VALUE_OBJECT && !keeps_class) {
        value plain = *with_each_item(self, given, objects_exported);
        plain.op = NULL;
        return value_new(self, plain);
    }
    named_items made = {0};
    if (given->kind == VALUE_TUPLE) {
        for (size_t i = 0; i < given->count; i++) {
            add_item(self, &made, given->fields->names[i], objects_exported(self, given->items[i]));
        }
    } else if (class->kind == CLASS_ENUM && !is_class && keeps_class) {
        add_item(self, &made, "key", enum_key(self, ARGUMENTS(given)));
    } else if (class->kind == CLASS_ENUM && !is_class) {
        add_item(self, &made, "name", call_standard(self, "_name_of_member", ARGUMENTS(given)));
        add_item(self, &made, "value",
                 call_standard(self, "_member__get__value", ARGUMENTS(given)));
    } else if (!is_class) {
        add_attributes(self, &made, given);
    }
    if (keeps_class) {
        add_item(self, &made, is_class ? TAG_PREFIX CLASS_OBJECT : TAG_PREFIX FROZEN_OBJECT,
                 value_new(self, (value){.kind = VALUE_OP, .op = class->op}));
    }
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    *fields = (jibe_fields){class->name, made.names.items};
    value tuple = *value_compound(self, VALUE_TUPLE, made.values.count, made.values.items);
    tuple.fields = fields;
    return value_new(self, tuple);
}

const value *export_primitive(typer *self, const arguments *args) {
    return objects_exported(self, args->items[0]);
}

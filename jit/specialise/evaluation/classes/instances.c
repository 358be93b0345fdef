/* Making instances, and reading and writing their attributes in memory. */
#include "jit/specialise/evaluation/classes/description.h"

#include <string.h>

/* A class's constant is the attribute's value until an instance has its own. */
static const value *initial_value(typer *self, const user_class *class, const char *name) {
    const member *found = class_find(self, class, class, name);
    const value *given = found && found->kind == MEMBER_CONSTANT
                             ? member_bound(self, found, class_value(self, class))
                             : &value_unbound;
    return given->kind == VALUE_UNBOUND ? NULL : given;
}

static void survey_initialiser(typer *self, const member *initialiser, const value *object,
                               const arguments *args, bool *assigned) {
    const user_class *class = class_of(self, object->op);
    const value *called = initialiser->kind == MEMBER_DEF ? member_value(self, initialiser) : NULL;
    if (called && called->kind == VALUE_OP && !user_has_special(self, object, "setattr")) {
        arguments all = arguments_after(self, object, args);
        const kernel *method = kernel_called(self, called->op, &all);
        if (method) {
            find_surely_assigned(self, class, method, assigned);
        }
    }
}

const value *instance_allocate(typer *self, const user_class *class, const value **columns,
                               const member *initialiser, const arguments *args) {
    size_t count = class->attributes.count;
    container_type *held =
        container_type_here(self, arena_format(self->memory, "%p", (void *)class->op), count);
    container_type_require_memory(self, held);
    const value *holder = container_new(self, held, 1);
    const value *made =
        instance_object(self, class->name, class->op, holder, class->attributes.items);
    bool *assigned = ARENA_ARRAY(self->memory, bool, count + 1);
    for (size_t i = 0; i < count; i++) {
        assigned[i] = columns[i] != NULL;
    }
    if (initialiser) {
        survey_initialiser(self, initialiser, made, args, assigned);
    }
    for (size_t i = 0; i < count; i++) {
        columns[i] =
            assigned[i] ? columns[i] : initial_value(self, class, class->attributes.items[i]);
        if (!assigned[i] && !columns[i]) { /* The column gets a flag, which is false in zeros. */
            container_type_learn_form(self, held, i, &value_unbound);
        }
    }
    container_append(self, holder, columns);
    return made;
}

const value *instance_new(typer *self, const user_class *class, const arguments *args) {
    if (class->kind == CLASS_TUPLE) {
        return call_value(self, class->library_base, args);
    }
    const member *initialiser = class_find(self, class, class, "__init__");
    if (class->kind == CLASS_ENUM || !initialiser) {
        refuse(self, "%s cannot be called", class->name);
    }
    if (initialiser->kind == MEMBER_GENERATED) {
        return dataclass_new(self, class, initialiser->owner, args);
    }
    if (initialiser->kind == MEMBER_LIBRARY && class->kind == CLASS_PLAIN && args->count) {
        refuse(self, "%s() takes no arguments", class->name);
    }
    const value **columns = ARENA_ARRAY(self->memory, const value *, class->attributes.count + 1);
    const value *made = instance_allocate(self, class, columns, initialiser, args);
    call_value(self, member_bound(self, initialiser, made), args);
    return made;
}

static int column_of(typer *self, const value *object, const char *name) {
    int position = class_attribute(class_of(self, object->op), name);
    return (size_t)position < container_type_root(object->items[0]->held)->count ? position : -1;
}

static const value *holder_of(typer *self, const value *object) {
    value holder = *object->items[0];
    holder.flags = CONTAINER_NEVER_GROWS;
    return value_new(self, holder);
}

const value *instance_load(typer *self, const value *object, const char *name) {
    if (!is_object_of(object, INSTANCE_OBJECT)) {
        return is_object_of(object, FROZEN_OBJECT) ? object_field(object, name) : NULL;
    }
    int position = column_of(self, object, name);
    return position < 0 ? NULL
                        : container_load(self, holder_of(self, object), ir_index(self->code, 0),
                                         (size_t)position);
}

void instance_store(typer *self, const value *object, const char *name, const value *stored) {
    const user_class *class = class_of(self, object->op);
    if (!is_object_of(object, INSTANCE_OBJECT)) {
        refuse(self,
               class->kind == CLASS_PLAIN && !class->is_unboxed
                   ? "a kernel cannot assign to `%s` of a global %s; pass it as an argument"
                   : "a kernel cannot assign to `%s`, as a %s never changes",
               name, class->name);
    }
    int position = column_of(self, object, name);
    if (position < 0) {
        refuse(self,
               "%s has no attribute `%s` to assign; assign it in `__init__`, or annotate it in the "
               "class",
               class->name, name);
    }
    const value *holder = holder_of(self, object);
    container_will_change(self, holder);
    container_store(self, holder, ir_index(self->code, 0), (size_t)position, stored);
}

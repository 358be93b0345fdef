/* The attributes, methods and special methods of instances, of classes and of `super()`. */
#include "jit/kernel/class_names.h"
#include "jit/specialise/evaluation/classes/description.h"

#include <string.h>

static const value *bind(typer *self, const char *name, const value *called, const value *first) {
    value bound = *value_compound(self, VALUE_METHOD, 2, (const value *[]){first, called});
    bound.text = name;
    return value_new(self, bound);
}

static const value *helper_value(typer *self, const char *helper) {
    return value_new(self, (value){.kind = VALUE_OP, .op = find_standard(self, helper)});
}

static const value *library_member_bound(typer *self, const member *found, const value *object) {
    const value *called =
        found->helper ? helper_value(self, found->helper)
                      : value_text(self, VALUE_LIBRARY, "jibe.primitives.initialise_fields");
    if (found->kind == MEMBER_GENERATED) {
        called = bind(self, found->name, called, class_value(self, found->owner));
    }
    if (is_object_of(object, CLASS_OBJECT)) {
        return called;
    }
    return strncmp(found->name, "__", 2) == 0 ? bind(self, found->name, called, object)
                                              : call_value(self, called, ARGUMENTS(object));
}

const value *member_bound(typer *self, const member *found, const value *object) {
    if (found->kind >= MEMBER_GENERATED) {
        return library_member_bound(self, found, object);
    }
    bool is_class = is_object_of(object, CLASS_OBJECT);
    const value *content = member_value(self, found);
    if (is_object_of(content, "field")) {
        content = object_field(content, "default");
        return content ? content : &value_unbound;
    }
    switch (found->kind) {
    case MEMBER_STATIC: return content;
    case MEMBER_OF_CLASS:
        return bind(self, found->name, content, class_value(self, class_of(self, object->op)));
    case MEMBER_PROPERTY:
        if (is_class) {
            refuse(self, "`%s` is a property; read it from an instance", found->name);
        }
        return call_value(self, content, ARGUMENTS(object));
    default:
        return !is_class && (content->kind == VALUE_OP || content->kind == VALUE_FUNCTION)
                   ? bind(self, found->name, content, object)
                   : content;
    }
}

/* ---- Reading ---- */

static const value *super_attribute(typer *self, const value *proxy, const char *name) {
    const value *object = proxy->items[0];
    const member *found =
        class_find(self, class_of(self, object->op), class_of(self, proxy->op)->base, name);
    if (!found && strcmp(name, "__setattr__") == 0) {
        return bind(self, name, value_text(self, VALUE_LIBRARY, "builtins.object.__setattr__"),
                    object);
    }
    return found ? member_bound(self, found, object) : NULL;
}

const value *user_attribute_if_any(typer *self, const value *object, const char *name) {
    if (is_object_of(object, SUPER_OBJECT)) {
        return super_attribute(self, object, name);
    }
    const user_class *class = class_of(self, object->op);
    bool is_class = is_object_of(object, CLASS_OBJECT);
    if (is_class ? is_listed("__name__ __qualname__", name) : strcmp(name, "__class__") == 0) {
        return is_class ? value_text(self, VALUE_STRING, class->name) : class_value(self, class);
    }
    if (class->kind == CLASS_EXCEPTION && is_object_of(object, INSTANCE_OBJECT) &&
        strcmp(name, "args") == 0) {
        refuse(self, "a kernel cannot read an exception's `args` or message until it is raised; "
                     "use the parameters of `__init__`");
    }
    const value *content = enum_member_named(self, class, name);
    if (content && (is_class || !is_listed("name value", name))) {
        return content;
    }
    const member *found = class_find(self, class, content ? NULL : class, name);
    if (!is_class && (!found || found->kind != MEMBER_PROPERTY)) {
        content = instance_load(self, object, name);
        bool hides_method = found && found->kind != MEMBER_CONSTANT;
        if (content && hides_method && content->kind == VALUE_MAYBE_UNBOUND) {
            refuse(self, "only some instances of %s have an attribute that hides the method `%s`",
                   class->name, name);
        }
        if (content && !(hides_method && content->kind == VALUE_UNBOUND)) {
            return content;
        }
    }
    bool needs_instance = found && found->kind == MEMBER_LIBRARY && name[0] != '_';
    return found && !(is_class && needs_instance) ? member_bound(self, found, object) : NULL;
}

static void emit_attribute_error(typer *self, const char *message) {
    exception_class raised;
    (void)exception_named(".AttributeError", &raised);
    raise_class(self, raised, plain_text(self, message), 0, NULL);
}

static _Noreturn void raise_attribute(typer *self, const char *message) {
    emit_attribute_error(self, message);
    dead_end(self);
}

typedef struct attribute_read {
    const value *object, *found;
    const char *name;
} attribute_read;

static const value **read_arm(typer *self, bool is_assigned, void *context) {
    const attribute_read *read = context;
    const value *content =
        is_assigned ? read->found->items[0]
                    : user_call_special(self, read->object, "getattr",
                                        ARGUMENTS(value_text(self, VALUE_STRING, read->name)));
    if (!content) {
        raise_attribute(self, arena_format(self->memory, "'%s' object has no attribute '%s'",
                                           read->object->fields->class_name, read->name));
    }
    return values_copy(self, 1, &content);
}

const value *user_attribute(typer *self, const value *object, const char *name) {
    const value *found = user_attribute_if_any(self, object, name);
    if (found && found->kind != VALUE_UNBOUND && found->kind != VALUE_MAYBE_UNBOUND) {
        return found;
    }
    if (object->kind != VALUE_OBJECT) {
        return NULL;
    }
    if (!found && !user_has_special(self, object, "getattr")) {
        refuse(self, "%s has no attribute `%s`", value_describe(self, object), name);
    }
    inst *is_assigned = found && found->real ? found->real : ir_bool(self->code, false);
    const value **read =
        branch(self, is_assigned, 1, read_arm, &(attribute_read){object, found, name});
    if (!read) {
        dead_end(self);
    }
    return merged(self, read[0], "this attribute");
}

const value *attribute_base(typer *self, const expr *node) {
    const value *base = evaluate_optional(self, node->left);
    if (base->kind != VALUE_MAYBE_NONE || !base->count || !has_user_class(base->items[0])) {
        return value_present(self, base);
    }
    cursor after = ir_enter_if(self->code, ir_not(self->code, base->real), INST_UNLIKELY);
    emit_attribute_error(
        self, arena_format(self->memory, "'NoneType' object has no attribute '%s'", node->text));
    self->code->cursor = after;
    return base->items[0];
}

const value *foreign_tuple_attribute(typer *self, const value *tuple, const char *name) {
    const value *class =
        global_if_any(self, self->activation->origin.unit, tuple->fields->class_name);
    const value *model =
        class && is_object_of(class, CLASS_OBJECT) ? class_of(self, class->op)->library_base : NULL;
    if (!model || model->count != tuple->count ||
        !fields_equal(model->fields, tuple->fields, tuple->count)) {
        return NULL;
    }
    value known = *tuple;
    known.op = class->op;
    return user_attribute(self, value_new(self, known), name);
}

/* ---- Writing ---- */

void set_directly(typer *self, const value *object, const char *name, const value *stored) {
    const user_class *class = class_of(self, object->op);
    const member *found = class_find(self, class, class, name);
    if (is_object_of(object, CLASS_OBJECT) || is_object_of(object, SUPER_OBJECT)) {
        refuse(self, "a kernel cannot change the class %s; keep `%s` in an instance", class->name,
               name);
    }
    if (!found || found->kind != MEMBER_PROPERTY) {
        instance_store(self, object, name, stored);
    } else if (found->setter_owner) {
        const char *setter = arena_format(self->memory, "%s" MEMBER_MARK "setter", name);
        call_value(self, class_global(self, found->setter_owner, setter),
                   ARGUMENTS(object, stored));
    } else {
        raise_attribute(self,
                        arena_format(self->memory, "property '%s' of '%s' object has no setter",
                                     name, class->name));
    }
}

void user_set_attribute(typer *self, const value *object, const char *name, const value *stored) {
    const user_class *class = class_of(self, object->op), *fixed = class->dataclass;
    bool is_instance = !is_object_of(object, CLASS_OBJECT);
    if (is_instance && fixed && fixed->is_frozen &&
        (class == fixed || class_attribute(fixed, name) >= 0)) {
        raise_attribute(self, arena_format(self->memory, "cannot assign to field '%s'", name));
    }
    if (!user_call_special(self, object, "setattr",
                           ARGUMENTS(value_text(self, VALUE_STRING, name), stored))) {
        set_directly(self, object, name, stored);
    }
}

/* ---- Special methods ---- */

static const member *find_special(typer *self, const value *object, const char *name) {
    const user_class *class = class_of(self, object->op);
    return class_find(self, class, class, arena_format(self->memory, "__%s__", name));
}

/* What Python does for a class itself, or for an instance that lacks the method. */
static const char *find_stand_in(typer *self, const value *object, const char *name) {
    if (is_object_of(object, CLASS_OBJECT)) {
        const char *helper = arena_format(self->memory, "_enum_class__%s__", name);
        return class_of(self, object->op)->kind == CLASS_ENUM && find_standard(self, helper)
                   ? helper
                   : NULL;
    }
    if (object->kind != VALUE_OBJECT) {
        return NULL;
    }
    if (strcmp(name, "iter") == 0 && find_special(self, object, "getitem")) {
        return "_items_by_index";
    }
    return strcmp(name, "contains") == 0 && user_has_special(self, object, "iter")
               ? "_generator__contains__"
               : NULL;
}

static bool has_instance_methods(const value *object) {
    return !is_object_of(object, CLASS_OBJECT) && !is_object_of(object, SUPER_OBJECT);
}

bool user_goes_first(typer *self, const value *right, const value *left, const char *reflected,
                     bool compares) {
    if (!has_user_class(right) || !has_user_class(left) || right->op == left->op ||
        !class_derives(class_of(self, right->op), class_of(self, left->op))) {
        return false;
    }
    return compares || find_special(self, right, reflected) != find_special(self, left, reflected);
}

bool user_has_special(typer *self, const value *object, const char *name) {
    return (has_instance_methods(object) && find_special(self, object, name)) ||
           find_stand_in(self, object, name);
}

const value *user_call_special(typer *self, const value *object, const char *name,
                               const arguments *args) {
    const arguments *given = args ? args : &(arguments){0};
    const member *found = has_instance_methods(object) ? find_special(self, object, name) : NULL;
    const char *stand_in = found ? NULL : find_stand_in(self, object, name);
    if (stand_in) {
        arguments all = arguments_after(self, object, given);
        return call_standard(self, stand_in, &all);
    }
    if (!found) {
        return is_object_of(object, CLASS_OBJECT) && strcmp(name, "call") == 0 &&
                       class_of(self, object->op)->kind != CLASS_EXCEPTION
                   ? instance_new(self, class_of(self, object->op), given)
                   : NULL;
    }
    return call_value(self, member_bound(self, found, object), given);
}

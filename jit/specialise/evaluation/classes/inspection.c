/* The built-in functions and operators that ask about classes and attributes. */
#include "jit/kernel/class_names.h"
#include "jit/specialise/evaluation/classes/description.h"

#include <string.h>

/* ---- Identity ---- */

static const value *key_of(typer *self, const value *member_of_enum) {
    return enum_key(self, ARGUMENTS(member_of_enum));
}

inst *user_is_same(typer *self, const value *left, const value *right) {
    if (left->op != right->op || left->kind != right->kind ||
        is_object_of(left, CLASS_OBJECT) != is_object_of(right, CLASS_OBJECT)) {
        const value *other = has_user_class(left) ? right : left;
        if (other->kind == VALUE_SCALAR && !other->op && left->kind == right->kind) {
            refuse(self, "this may be an int or a member of an IntEnum; compare it with `==`");
        }
        return ir_bool(self->code, false);
    }
    if (is_object_of(left, CLASS_OBJECT)) {
        return ir_bool(self->code, true);
    }
    const user_class *class = class_of(self, left->op);
    if (class->kind == CLASS_ENUM) {
        return ir_binary(self->code, OP_EQUAL, key_of(self, left)->real, key_of(self, right)->real);
    }
    if (!is_object_of(left, INSTANCE_OBJECT) || !is_object_of(right, INSTANCE_OBJECT)) {
        refuse(self, "a %s that is frozen or global has no identity in a kernel; use `==`",
               class->name);
    }
    return ir_binary(self->code, OP_EQUAL, left->items[0]->real, right->items[0]->real);
}

const value *user_default_equal(typer *self, const value *left, const value *right) {
    bool has_object =
        (left->kind == VALUE_OBJECT && left->op) || (right->kind == VALUE_OBJECT && right->op);
    return has_object && !left->array && !right->array
               ? value_scalar(self, JIBE_PY_BOOL, user_is_same(self, left, right))
               : NULL;
}

static const value *identity(typer *self, const arguments *args) {
    const value *object = args->items[0];
    if (!is_object_of(object, INSTANCE_OBJECT)) {
        refuse(self, "%s has no identity in a kernel, as it is frozen, global or no instance",
               value_describe(self, object));
    }
    program *code = self->code;
    inst *address = ir_bitcast(code, object->items[0]->real, JIBE_U64);
    inst *mixed = ir_with(code, OP_SHIFT_RIGHT, address, 4); /* Its low bits are zeros. */
    return value_scalar(self, JIBE_PY_INT, ir_convert(code, mixed, JIBE_I64));
}

/* ---- Classes ---- */

static bool derives(typer *self, const user_class *class, const value *base, bool *result) {
    user_class wanted = {0};
    if (is_object_of(base, CLASS_OBJECT)) {
        *result = class_derives(class, class_of(self, base->op));
    } else if (enum_take_base(&wanted, base)) {
        *result = class && class->kind == CLASS_ENUM && class->is_flag >= wanted.is_flag &&
                  (!wanted.is_int || (class->is_int && class->is_flag == wanted.is_flag));
    } else if (base->kind == VALUE_LIBRARY && strcmp(base->text, "builtins.object") == 0) {
        *result = true;
    } else {
        return false;
    }
    return true;
}

bool user_is_instance(typer *self, const value *tested, const value *class, bool *is_instance) {
    if (has_user_class(tested) && class_of(self, tested->op)->kind == CLASS_EXCEPTION &&
        find_exception_class(class, &(exception_class){0})) {
        refuse(self, "an exception's method cannot test the class of `self`; override the method");
    }
    const value *model = class->kind == VALUE_TUPLE_CLASS ? class
                         : is_object_of(class, CLASS_OBJECT) && !tested->op
                             ? class_of(self, class->op)->library_base
                             : NULL;
    if (model) {
        *is_instance = tested->kind == VALUE_TUPLE && tested->count == model->count &&
                       fields_equal(tested->fields, model->fields, model->count);
        return true;
    }
    bool has_class = has_user_class(tested) && !is_object_of(tested, CLASS_OBJECT);
    return derives(self, has_class ? class_of(self, tested->op) : NULL, class, is_instance);
}

static const value *call_issubclass(typer *self, const arguments *args) {
    const value *derived = args->items[0], *base = args->items[1];
    value_list bases =
        base->kind == VALUE_TUPLE ? (value_list){base->items, base->count} : (value_list){&base, 1};
    bool found = false;
    for (size_t i = 0; i < bases.count; i++) {
        bool result = false;
        if (!is_object_of(derived, CLASS_OBJECT) ||
            !derives(self, class_of(self, derived->op), bases.items[i], &result)) {
            refuse(self, "issubclass takes your own classes in a kernel");
        }
        found |= result;
    }
    return value_bool(self, found);
}

static const value *error_name_byte(typer *self, const arguments *args) {
    inst *operands[] = {args->items[0]->array->owner, args->items[1]->real};
    return value_scalar(self, JIBE_PY_INT,
                        ir_call(self->code, JIBE_I64, "jibe_rt_error_name_byte", 2, operands));
}

static const value *call_type(typer *self, const arguments *args) {
    const value *given = args->items[0];
    if (is_object_of(given, "exception")) {
        return call_special(self, given, "class", NULL);
    }
    if (has_user_class(given) && !is_object_of(given, CLASS_OBJECT)) {
        return class_value(self, class_of(self, given->op));
    }
    if (given->kind == VALUE_SCALAR && !given->variants && !kind_is_weak(given->dtype)) {
        return value_dtype(self, given->dtype);
    }
    const char *name = given->kind == VALUE_SCALAR && !given->variants ? kind_spelling(given->dtype)
                       : given->kind == VALUE_TUPLE && !given->fields
                           ? (given->is_list ? "list" : "tuple")
                           : value_class(given);
    if (!given->array &&
        !(name && is_listed("bool bytes complex dict float int list set str tuple", name))) {
        refuse(self, "type() cannot tell the class of %s in a kernel; use isinstance",
               value_describe(self, given));
    }
    return value_text(self, VALUE_LIBRARY,
                      given->array ? "numpy.ndarray"
                                   : arena_format(self->memory, "builtins.%s", name));
}

/* The class whose body holds the running method. */
static const value *own_class(typer *self, const kernel *method) {
    const value *found = global_at(self, method->unit, method->position, OWN_CLASS_NAME);
    if (found->kind != VALUE_STRING) {
        return found;
    }
    for (size_t i = method->position; i < method->unit->bindings.count; i++) {
        if (strcmp(method->unit->bindings.items[i]->name, found->text) == 0) {
            return define_class(self, ARGUMENTS(global_at(self, method->unit, i + 1, found->text)));
        }
    }
    return &value_none;
}

static const value *call_super(typer *self, const arguments *args) {
    const kernel *method = self->activation->kernel;
    bool is_implicit = args->count == 0 && method && method->parameters.count && !method->enclosing;
    const value *class = is_implicit   ? own_class(self, method)
                         : args->count ? args->items[0]
                                       : NULL;
    const value *object = is_implicit        ? self->activation->parameters[0]
                          : args->count == 2 ? args->items[1]
                                             : &value_none;
    object = value_present(self, object);
    bool is_class = class && (is_object_of(class, CLASS_OBJECT) ||
                              (class->kind == VALUE_EXCEPTION && class->op));
    if (!is_class || !has_user_class(object) || is_object_of(object, SUPER_OBJECT) ||
        !class_derives(class_of(self, object->op), class_of(self, class->op))) {
        refuse(self, "super() works in a method, or on a class and one of its instances");
    }
    return class_object(self, class_of(self, class->op), SUPER_OBJECT,
                        &(arguments){&object, 1, (const char *[]){"object"}});
}

/* ---- Attributes by name ---- */

static const char *attribute_name(typer *self, const value *name) {
    if (name->kind != VALUE_STRING) {
        refuse(self, "the name of an attribute must be a constant string, not %s",
               value_describe(self, name));
    }
    return name->text;
}

/* The library may pass on a user's name, which must not open the fields of its own objects. */
static const value *find_as_user(typer *self, const value *object, const char *name, bool must) {
    activation *running = self->activation, *user = running;
    while (user && !(user->origin.unit && !unit_is_standard(user->origin.unit))) {
        user = user->caller;
    }
    if (!has_user_class(object)) {
        if (!user) {
            refuse(self, "only a kernel can read an attribute of %s", value_describe(self, object));
        }
        self->activation = ARENA_NEW(self->memory, activation);
        *self->activation = *running;
        self->activation->origin = user->origin;
    }
    const value *found =
        must ? attribute_value(self, object, name) : attribute_if_any(self, object, name);
    self->activation = running;
    return found;
}

/* Whether Python's object lacks whatever a kernel's does. */
static bool is_surely_absent(const value *object, const char *name) {
    if (object->kind == VALUE_SCALAR && kind_is_weak(object->dtype)) {
        return name[0] == '_' ? is_listed("__getitem__ __iter__ __len__", name)
                              : !is_listed("as_integer_ratio bit_count bit_length conjugate "
                                           "denominator from_bytes fromhex hex is_integer "
                                           "numerator to_bytes",
                                           name);
    }
    return name[0] != '_' &&
           (object->kind == VALUE_NONE || (object->kind == VALUE_TUPLE && !object->is_list));
}

/* A VALUE_UNBOUND if there is no such attribute. */
static const value *find_optional(typer *self, const value *object, const char *name) {
    if (has_user_class(object) && user_has_special(self, object, "getattr")) {
        refuse(self, "%s has `__getattr__`, so catch AttributeError", value_describe(self, object));
    }
    const value *found = has_user_class(object) ? user_attribute_if_any(self, object, name) : NULL;
    if (!found && !(has_user_class(object) && object->kind == VALUE_OBJECT)) {
        found = find_as_user(self, object, name, !is_surely_absent(object, name));
    }
    return found ? found : &value_unbound;
}

static const value *call_hasattr(typer *self, const arguments *args) {
    const value *found = find_optional(self, value_present(self, args->items[0]),
                                       attribute_name(self, args->items[1]));
    return found->kind == VALUE_MAYBE_UNBOUND ? value_scalar(self, JIBE_PY_BOOL, found->real)
                                              : value_bool(self, found->kind != VALUE_UNBOUND);
}

static const value *call_getattr(typer *self, const arguments *args) {
    const value *object = value_present(self, args->items[0]);
    const char *name = attribute_name(self, args->items[1]);
    if (args->count == 2) {
        return find_as_user(self, object, name, true);
    }
    const value *found = find_optional(self, object, name);
    if (found->kind == VALUE_MAYBE_UNBOUND) {
        return choose(self, found->real, found->items[0], args->items[2]);
    }
    return found->kind == VALUE_UNBOUND ? args->items[2] : found;
}

static const value *call_setattr(typer *self, const arguments *args) {
    attribute_write(self, value_present(self, args->items[0]), attribute_name(self, args->items[1]),
                    args->items[2]);
    return &value_none;
}

static const value *call_object_setattr(typer *self, const arguments *args) {
    const value *object = value_present(self, args->items[0]);
    if (!has_user_class(object)) {
        return call_setattr(self, args);
    }
    set_directly(self, object, attribute_name(self, args->items[1]), args->items[2]);
    return &value_none;
}

/* ---- Primitives ---- */

static const value *initialise_fields(typer *self, const arguments *args) {
    const value *object = value_present(self, args->items[1]);
    if (!has_user_class(object)) {
        refuse(self, "`__init__` takes an instance, not %s", value_describe(self, object));
    }
    dataclass_initialise(
        self, class_of(self, args->items[0]->op), object,
        &(arguments){args->items + 2, args->count - 2, args->keywords ? args->keywords + 2 : NULL});
    return &value_none;
}

static const value *is_dataclass(typer *self, const arguments *args) {
    const value *given = args->items[0];
    return value_bool(self, has_user_class(given) && class_of(self, given->op)->dataclass);
}

static const value *same_class(typer *self, const arguments *args) {
    const value *left = args->items[0], *right = args->items[1];
    return value_bool(self, has_user_class(left) && left->op == right->op &&
                                !is_object_of(right, CLASS_OBJECT));
}

static const value *user_defines(typer *self, const arguments *args) {
    return value_bool(self, has_user_class(args->items[0]) &&
                                user_has_special(self, args->items[0], args->items[1]->text));
}

const builtin class_builtins[] = {
    {"builtins.getattr", 2, 3, call_getattr},
    {"builtins.hasattr", 2, 2, call_hasattr},
    {"builtins.issubclass", 2, 2, call_issubclass},
    {"builtins.object.__setattr__", 3, 3, call_object_setattr},
    {"builtins.setattr", 3, 3, call_setattr},
    {"builtins.super", 0, 2, call_super},
    {"builtins.type", 1, 1, call_type},
    {"dataclasses.dataclass", 0, -1, dataclass_options},
    {"dataclasses.field", 0, -1, dataclass_field},
    {"dataclasses.is_dataclass", 1, 1, is_dataclass},
    {"dataclasses.replace", 1, -1, dataclass_replace},
    {"enum.auto", 0, 2, enum_auto},
    {"jibe.primitives.enum_key", 1, 1, enum_key},
    {"jibe.primitives.enum_member", 2, 2, enum_from_key},
    {"jibe.primitives.enum_table", 2, 2, enum_table},
    {"jibe.primitives.error_name_byte", 2, 2, error_name_byte},
    {"jibe.primitives.exported", 1, 1, export_primitive},
    {"jibe.primitives.field_names", 2, 2, dataclass_field_names},
    {"jibe.primitives.identity", 1, 1, identity},
    {"jibe.primitives.initialise_fields", 2, -1, initialise_fields},
    {"jibe.primitives.same_class", 2, 2, same_class},
    {"jibe.primitives.user_defines", 2, 2, user_defines},
    {"jibe.user_class", 1, 1, define_class},
    {NULL, 0, 0, NULL},
};

/* Operations on objects, each of which is a call of a method. The library's classes are written in
 * the kernel language, where `_list__append` is a method and `_list__len__` a special one. */
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/evaluation.h"
#include "jit/specialise/evaluation/library/tables.h"

#include <string.h>

arguments arguments_after(typer *self, const value *first, const arguments *args) {
    size_t count = args ? args->count : 0;
    const value **items = ARENA_ARRAY(self->memory, const value *, count + 1);
    const char **keywords = ARENA_ARRAY(self->memory, const char *, count + 1);
    items[0] = first;
    for (size_t i = 0; i < count; i++) {
        items[i + 1] = args->items[i];
        keywords[i + 1] = args->keywords ? args->keywords[i] : NULL;
    }
    return (arguments){items, count + 1, args && args->keywords ? keywords : NULL};
}

/* The class whose methods stand in for those that this one lacks, or NULL. */
static const char *lender_of_methods(const char *class_name) {
    return is_listed(DICT_CLASSES, class_name)      ? "dict"
           : is_listed("frozenset set", class_name) ? "anyset"
           : strcmp(class_name, "bytes") == 0       ? "str"
                                                    : NULL;
}

/* The name of the helper for a member of the value's class, or NULL if there is none. */
static const char *find_member(typer *self, const value *object, const char *prefix,
                               const char *name, const char *suffix) {
    const char *class_name = value_class(object);
    if (!class_name) {
        return NULL;
    }
    const char *helper =
        arena_format(self->memory, "_%s__%s%s%s", class_name, prefix, name, suffix);
    const char *lender = lender_of_methods(class_name);
    if (lender && !find_standard(self, helper)) {
        helper = arena_format(self->memory, "_%s__%s%s%s", lender, prefix, name, suffix);
    }
    return find_standard(self, helper) ? helper : NULL;
}

static const value *call_member(typer *self, const char *helper, const value *object,
                                const arguments *args) {
    if (!helper) {
        return NULL;
    }
    arguments all = arguments_after(self, object, args);
    return call_standard(self, helper, &all);
}

bool has_special(typer *self, const value *object, const char *name) {
    return has_user_class(object) ? user_has_special(self, object, name)
                                  : find_member(self, object, "", name, "__") != NULL;
}

const value *call_special(typer *self, const value *object, const char *name,
                          const arguments *args) {
    if (has_user_class(object)) {
        return user_call_special(self, object, name, args);
    }
    const char *helper = find_member(self, object, "", name, "__");
    if (helper || object->kind != VALUE_OBJECT) {
        return call_member(self, helper, object, args);
    }
    /* A host may add one, for the classes that its overloads take. */
    arguments all = arguments_after(self, object, args);
    return try_overloaded(self, arena_format(self->memory, "method::__%s__", name), &all);
}

static const value *bind_helper(typer *self, const value *object, const char *helper) {
    value bound = *value_compound(self, VALUE_METHOD, 1, &object);
    bound.text = helper;
    return value_new(self, bound);
}

/* Only these few, since any other name with `__` could spell a private helper. */
static const value *special_attribute(typer *self, const value *object, const char *name) {
    bool is_method = is_listed("__contains__ __getitem__ __len__", name);
    const char *helper = is_method || is_listed("__class__ __name__", name)
                             ? find_member(self, object, "", name + strlen("__"), "")
                             : NULL;
    return helper && is_method ? bind_helper(self, object, helper)
                               : call_member(self, helper, object, NULL);
}

const value *object_attribute(typer *self, const value *object, const char *name) {
    const value *found =
        unit_is_standard(self->activation->origin.unit) ? object_field(object, name) : NULL;
    if (is_fixed_dict(object) && strcmp(name, "entries") == 0) {
        fixed_dict_require_memory(self, object);
        refuse(self,
               "this dict has values of unlike types, so a kernel can only read it; change a copy, "
               "or give it values of one type");
    }
    if (found || strstr(name, "__")) {
        return found ? found : special_attribute(self, object, name);
    }
    const char *method = find_member(self, object, "", name, "");
    if (method) {
        return bind_helper(self, object, method);
    }
    found = call_member(self, find_member(self, object, "get__", name, ""), object, NULL);
    return found ? found
                 : call_special(self, object, "getattr",
                                ARGUMENTS(value_text(self, VALUE_STRING, name)));
}

bool object_set_attribute(typer *self, const value *object, const char *name, const value *stored) {
    return call_member(self, find_member(self, object, "set__", name, ""), object,
                       ARGUMENTS(stored)) ||
           call_special(self, object, "setattr",
                        ARGUMENTS(value_text(self, VALUE_STRING, name), stored));
}

/* ---- Operators ---- */

/* A method, and the one of the right operand that stands in for it. */
static const struct {
    const char *own, *reflected;
} operator_methods[JIBE_NOT + 1] = {
    [JIBE_ADD] = {"add", "radd"},
    [JIBE_SUBTRACT] = {"sub", "rsub"},
    [JIBE_MULTIPLY] = {"mul", "rmul"},
    [JIBE_DIVIDE] = {"truediv", "rtruediv"},
    [JIBE_FLOOR_DIVIDE] = {"floordiv", "rfloordiv"},
    [JIBE_REMAINDER] = {"mod", "rmod"},
    [JIBE_POWER] = {"pow", "rpow"},
    [JIBE_MATMUL] = {"matmul", "rmatmul"},
    [JIBE_SHIFT_LEFT] = {"lshift", "rlshift"},
    [JIBE_SHIFT_RIGHT] = {"rshift", "rrshift"},
    [JIBE_BIT_AND] = {"and", "rand"},
    [JIBE_BIT_OR] = {"or", "ror"},
    [JIBE_BIT_XOR] = {"xor", "rxor"},
    [JIBE_EQUAL] = {"eq", "eq"},
    [JIBE_NOT_EQUAL] = {"ne", "ne"},
    [JIBE_LESS] = {"lt", "gt"},
    [JIBE_LESS_EQUAL] = {"le", "ge"},
    [JIBE_GREATER] = {"gt", "lt"},
    [JIBE_GREATER_EQUAL] = {"ge", "le"},
    [JIBE_NEGATE] = {"neg", NULL},
    [JIBE_PLUS] = {"pos", NULL},
    [JIBE_INVERT] = {"invert", NULL},
};

static const value *try_method(typer *self, const value *object, const char *name,
                               const value *other) {
    const value *result = name ? call_special(self, object, name, ARGUMENTS(other)) : NULL;
    bool declines = result && result->kind == VALUE_LIBRARY &&
                    strcmp(result->text, "builtins.NotImplemented") == 0;
    return declines ? NULL : result;
}

static const value *negated(typer *self, const value *truth) {
    return truth ? apply_unary(self, truth->array ? JIBE_INVERT : JIBE_NOT, truth) : NULL;
}

/* The compiler folds these on constant strings, and compares one with anything but an object. */
static bool folds(jibe_operator operation, const value *left, const value *right) {
    if (left->kind == VALUE_OBJECT || right->kind == VALUE_OBJECT || has_user_class(left) ||
        has_user_class(right)) {
        return false;
    }
    return operation == JIBE_EQUAL || operation == JIBE_NOT_EQUAL ||
           (left->kind == right->kind &&
            (operation == JIBE_ADD || operation == JIBE_IN || operation == JIBE_NOT_IN));
}

const value *object_binary(typer *self, jibe_operator operation, const value *left,
                           const value *right) {
    if ((!value_class(left) && !value_class(right) && !has_user_class(left) &&
         !has_user_class(right)) ||
        folds(operation, left, right)) {
        return NULL;
    }
    if (operation == JIBE_IN || operation == JIBE_NOT_IN) {
        const value *found = try_method(self, right, "contains", left);
        found = found ? value_scalar(self, JIBE_PY_BOOL, value_truth(self, found)) : NULL;
        return operation == JIBE_IN ? found : negated(self, found);
    }
    const char *reflected = operator_methods[operation].reflected;
    bool right_first =
        reflected && user_goes_first(self, right, left, reflected, operation >= JIBE_EQUAL);
    const value *result = right_first ? try_method(self, right, reflected, left) : NULL;
    result = result ? result : try_method(self, left, operator_methods[operation].own, right);
    result = result || right_first ? result : try_method(self, right, reflected, left);
    result = !result && operation == JIBE_EQUAL ? user_default_equal(self, left, right) : result;
    return !result && operation == JIBE_NOT_EQUAL
               ? negated(self, object_binary(self, JIBE_EQUAL, left, right))
               : result;
}

const value *object_in_place(typer *self, jibe_operator operation, const value *left,
                             const value *right) {
    return value_class(left) || has_user_class(left)
               ? try_method(self, left,
                            arena_format(self->memory, "i%s", operator_methods[operation].own),
                            right)
               : NULL;
}

const value *object_unary(typer *self, jibe_operator operation, const value *operand) {
    return call_special(self, operand, operator_methods[operation].own, NULL);
}

/* ---- NumPy's functions ---- */

static const char *find_numpy_function(typer *self, const char *name, size_t count,
                                       const value *const *values) {
    const char *helper = NULL;
    for (size_t i = 0; !helper && i < count; i++) {
        const value *each = values[i];
        if (each->kind == VALUE_OBJECT) {
            helper = find_member(self, each, "numpy__", name, "");
        } else if (each->kind == VALUE_TUPLE) {
            helper = find_numpy_function(self, name, each->count, each->items);
        }
    }
    return helper;
}

const value *object_numpy_function(typer *self, const char *name, const arguments *args) {
    const char *helper = find_numpy_function(self, name, args->count, args->items);
    return helper ? call_standard(self, helper, args) : NULL;
}

const value *objects_as_arrays(typer *self, const value *given) {
    if (given->kind == VALUE_OBJECT) {
        const value *converted = call_special(self, given, "array", NULL);
        return converted ? converted : given;
    }
    return given->kind == VALUE_TUPLE ? with_each_item(self, given, objects_as_arrays) : given;
}

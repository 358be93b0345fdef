/* Instances of exception classes that have members. One can change only while `__init__` runs. What
 * is raised is a frozen copy, so handlers and the host see the same attributes. */
#include "jit/specialise/evaluation/classes/description.h"

#include "jit/support/exception.h"
#include "jit/support/memory.h"

#include <string.h>

const char *exception_base_name(const user_class *class) {
    exception_class base = {0};
    (void)find_exception_class(class->library_base, &base);
    return base.name;
}

const value *exception_attribute(typer *self, const value *class, const char *name) {
    bool is_initialiser = strcmp(name, "__init__") == 0;
    if (class->kind == VALUE_EXCEPTION && class->op && (class->count == 1 || is_initialiser)) {
        return user_attribute(self, class_value(self, class_of(self, class->op)), name);
    }
    return is_initialiser && find_exception_class(class, &(exception_class){0})
               ? value_new(self,
                           (value){.kind = VALUE_OP, .op = find_standard(self, "_raised__init__")})
               : NULL;
}

/* These bases keep more than `args`, and a handler's `e` would not follow these methods. */
static void check_class(typer *self, const user_class *class) {
    static const char *const bases[] = {"ImportError", "StopIteration", "SyntaxError",
                                        "SystemExit"};
    static const char *const methods[] = {"__bool__", "__format__",  "__getattr__",
                                          "__len__",  "__setattr__", "args"};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        if (exception_derives(exception_base_name(class), bases[i])) {
            refuse(self,
                   "a subclass of %s cannot have members in a kernel; derive %s from Exception",
                   bases[i], class->name);
        }
    }
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (class_find(self, class, class, methods[i])) {
            refuse(self, "%s is an exception, so it cannot define `%s` in a kernel; rename it",
                   class->name, methods[i]);
        }
    }
}

/* Whether a host can make it again from its repr. */
static bool is_literal(const value *given) {
    if (given->kind == VALUE_TUPLE || given->kind == VALUE_MAYBE_NONE) {
        bool holds = given->count || given->kind == VALUE_TUPLE;
        for (size_t i = 0; i < given->count; i++) {
            holds &= is_literal(given->items[i]);
        }
        return holds && !given->fields && !given->is_list;
    }
    return given->kind == VALUE_NONE || given->kind == VALUE_STRING ||
           (given->kind == VALUE_SCALAR && !given->op && !given->imaginary) ||
           is_object_of(given, "str") || is_object_of(given, "bytes");
}

static void check_attribute(typer *self, const user_class *class, const char *name,
                            const value *content) {
    bool is_args = strcmp(name, "args") == 0;
    if (!is_literal(content) || (is_args && content->kind != VALUE_TUPLE)) {
        refuse(self,
               "`%s` of %s is %s, but an exception with members holds only real numbers, strings, "
               "bytes, None and tuples of those; %s",
               name, class->name, value_describe(self, content),
               is_args ? "pass a message to `super().__init__`" : "keep `str(...)` of it");
    }
    if (after_prefix(name, "__")) {
        refuse(self, "a kernel cannot set `%s` of an exception; use another name", name);
    }
    if (exception_derives(exception_base_name(class), "OSError") &&
        (is_args ? content->count > 1
                 : is_listed("characters_written errno filename filename2 strerror", name))) {
        refuse(self, "an OSError gives `%s` a meaning that kernels lack; %s", name,
               is_args ? "pass one message to `super().__init__`" : "use another name");
    }
}

/* NULL if nothing assigns it. */
static const value *final_attribute(typer *self, const value *made, const char *name) {
    const value *content = instance_load(self, made, name);
    if (!content || content->kind != VALUE_MAYBE_UNBOUND) {
        return content && content->kind != VALUE_UNBOUND ? content : NULL;
    }
    const char *remedy = strcmp(name, "args") == 0
                             ? "call `super().__init__`"
                             : arena_format(self->memory, "assign `%s`", name);
    const char *message =
        arena_format(self->memory, "in a kernel, `%s.__init__` must %s on every path or on none",
                     made->fields->class_name, remedy);
    fail_past_handlers(self, ir_not(self->code, content->real), JIBE_ERROR_TYPING,
                       plain_text(self, message), 0, NULL);
    return content->items[0];
}

/* What `__new__` leaves in `args`. OSError's leaves that to `__init__`. */
static const value *first_args(typer *self, const user_class *class, const arguments *args) {
    size_t count = 0;
    while (count < args->count && !(args->keywords && args->keywords[count])) {
        count++;
    }
    bool is_left = exception_derives(exception_base_name(class), "OSError");
    return value_compound(self, VALUE_TUPLE, is_left ? 0 : count, args->items);
}

const value *exception_new(typer *self, jibe_op *op, const arguments *args) {
    location where = self->activation->origin.where;
    const user_class *class = class_of(self, op);
    check_class(self, class);
    const value *made = instance_new(self, class, args);
    self->activation->origin.where = where;
    const value **items = ARENA_ARRAY(self->memory, const value *, class->attributes.count);
    const char **names = ARENA_ARRAY(self->memory, const char *, class->attributes.count);
    size_t count = 0;
    for (size_t i = 0; i < class->attributes.count; i++) {
        const char *name = class->attributes.items[i];
        const value *content = final_attribute(self, made, name);
        content = !content && strcmp(name, "args") == 0 ? first_args(self, class, args) : content;
        if (content) {
            check_attribute(self, class, name, content);
            names[count] = name;
            items[count++] = content;
        }
    }
    return class_object(self, class, FROZEN_OBJECT, &(arguments){items, count, names});
}

const value *exception_state(typer *self, const value *exception) {
    const value **pairs = ARENA_ARRAY(self->memory, const value *, exception->count);
    for (size_t i = 0; i < exception->count; i++) {
        const value *pair[] = {value_text(self, VALUE_STRING, exception->fields->names[i]),
                               exception->items[i]};
        pairs[i] = value_compound(self, VALUE_TUPLE, 2, pair);
    }
    return value_compound(self, VALUE_TUPLE, exception->count, pairs);
}

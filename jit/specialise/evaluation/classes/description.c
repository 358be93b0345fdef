/* Reading a class's description, and finding its members. Each member is looked up only when it is
 * used, so a class may hold what no kernel could compile. */
#include "jit/specialise/evaluation/classes/description.h"

#include "jit/kernel/class_names.h"
#include "jit/specialise/boundary/foreign.h"
#include "jit/support/exception.h"
#include "jit/support/memory.h"

#include <string.h>

enum { MAX_ATTRIBUTES = 1024 };

const kernel *kernel_called(typer *self, jibe_op *op, const arguments *args) {
    const type **types = ARENA_ARRAY(self->memory, const type *, args->count + 1);
    for (size_t i = 0; i < args->count; i++) {
        types[i] = value_type(self, args->items[i]);
    }
    call_query query = {.op = op, .args = types, .keywords = args->keywords, .count = args->count};
    return resolve_callee(self, query, args).kernel;
}

const value *class_object(typer *self, const user_class *class, const char *library_class,
                          const arguments *named_fields) {
    return user_object(self, library_class, class->name, class->op, named_fields);
}

const value *class_value(typer *self, const user_class *class) {
    return class_object(self, class, CLASS_OBJECT, &(arguments){0});
}

bool class_derives(const user_class *derived, const user_class *base) {
    while (derived && derived != base) {
        derived = derived->base;
    }
    return derived != NULL;
}

/* ---- Members ---- */

int class_attribute(const user_class *class, const char *name) {
    for (size_t i = 0; i < class->attributes.count; i++) {
        if (strcmp(class->attributes.items[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

void class_add_attribute(typer *self, user_class *class, const char *name) {
    if (class_attribute(class, name) < 0) {
        if (class->attributes.count == MAX_ATTRIBUTES) {
            refuse(self, "a class has at most %d attributes", MAX_ATTRIBUTES);
        }
        ARENA_PUSH(self->memory, class->attributes, name);
    }
}

void class_add_member(typer *self, user_class *class, member added) {
    member *kept = name_map_find(class->members, added.name);
    if (!kept) {
        kept = ARENA_NEW(self->memory, member);
        name_map_add(self->memory, &class->members, added.name, kept);
    }
    *kept = added;
    kept->owner = added.owner ? added.owner : class;
}

static const member *library_member(typer *self, const char *library_class, const char *name) {
    bool is_special = strncmp(name, "__", 2) == 0;
    const char *helper =
        arena_format(self->memory, "_%s%s%s", library_class, is_special ? "" : "__get__", name);
    if (!find_standard(self, helper)) {
        return NULL;
    }
    member *made = ARENA_NEW(self->memory, member);
    *made = (member){MEMBER_LIBRARY, name, helper, NULL, NULL};
    return made;
}

const member *class_find(typer *self, const user_class *subject, const user_class *class,
                         const char *name) {
    for (; class; class = class->base) {
        const member *found = name_map_find(class->members, name);
        if (found) {
            return found->kind == MEMBER_ABSENT ? NULL : found;
        }
    }
    if (subject->kind == CLASS_EXCEPTION) {
        bool shows_key = strcmp(name, "__str__") == 0 &&
                         exception_derives(exception_base_name(subject), "KeyError");
        return library_member(self, shows_key ? "raised_key" : "raised", name);
    }
    if (subject->kind != CLASS_ENUM) {
        return subject->kind == CLASS_PLAIN ? library_member(self, INSTANCE_OBJECT, name) : NULL;
    }
    if (subject->is_int && is_listed("__format__ __str__", name)) {
        return library_member(self, "int_member", name);
    }
    const member *found = subject->is_flag ? library_member(self, "flag", name) : NULL;
    return found ? found : library_member(self, MEMBER_OBJECT, name);
}

const value *class_global(typer *self, const user_class *class, const char *member_name) {
    return global_at(self, class->unit, class->position,
                     arena_format(self->memory, "%s%s", class->prefix, member_name));
}

const value *member_value(typer *self, const member *found) {
    if (found->kind == MEMBER_REFUSED) {
        refuse(self,
               "`%s.%s` has a decorator that kernels do not support; methods take property, "
               "staticmethod, classmethod and jit",
               found->owner->name, found->name);
    }
    return class_global(self, found->owner, found->name);
}

/* ---- The description ---- */

static _Noreturn void refuse_description(typer *self) {
    refuse(self, "this is not the description of a class");
}

static const value *tuple_of(typer *self, const value *given, size_t count) {
    if (!given || given->kind != VALUE_TUPLE || (count && given->count != count)) {
        refuse_description(self);
    }
    return given;
}

static const char *text_of(typer *self, const value *given) {
    if (given->kind != VALUE_STRING) {
        refuse_description(self);
    }
    return given->text;
}

static member_kind member_kind_named(typer *self, const char *name) {
    static const char *const names[] = {"def",      "constant", "staticmethod", "classmethod",
                                        "property", "setter",   "refused",      "field",
                                        "InitVar",  "KW_ONLY"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i], name) == 0) {
            return (member_kind)i;
        }
    }
    refuse_description(self);
}

static void inherit(typer *self, user_class *class, const user_class *base) {
    class->base = base;
    class->kind = base->kind;
    class->library_base = base->library_base;
    class->dataclass = base->dataclass;
    class->is_flag = base->is_flag;
    class->is_int = base->is_int;
    class->sets_directly = base->sets_directly;
    for (size_t i = 0; i < base->attributes.count; i++) {
        class_add_attribute(self, class, base->attributes.items[i]);
    }
    if (base->values.count) {
        refuse(self, "%s has members, so it cannot be extended", base->name);
    }
}

static void read_base(typer *self, user_class *class, const value *bases) {
    bool mixes_int = bases->count == 2 && bases->items[0]->kind == VALUE_LIBRARY &&
                     strcmp(bases->items[0]->text, "builtins.int") == 0;
    const value *base = bases->count ? bases->items[bases->count - 1] : NULL;
    if (bases->count > 1 && !(mixes_int && enum_take_base(class, base))) {
        refuse(self, "%s has several base classes, and a kernel's class has at most one",
               class->name);
    }
    if (!base || enum_take_base(class, base)) {
        class->is_int |= mixes_int;
    } else if (is_object_of(base, CLASS_OBJECT)) {
        inherit(self, class, class_of(self, base->op));
    } else if (base->kind == VALUE_STRING || base->kind == VALUE_TUPLE_CLASS) {
        class->kind = CLASS_TUPLE;
        class->library_base = base->kind == VALUE_STRING ? NULL : base;
    } else if (find_exception_class(base, &(exception_class){0})) {
        if (base->kind == VALUE_EXCEPTION && base->op) {
            inherit(self, class, class_of(self, base->op));
        }
        class->kind = CLASS_EXCEPTION;
        class->library_base = base;
    } else {
        refuse(self, "%s cannot derive from %s in a kernel; keep one as an attribute", class->name,
               value_describe(self, base));
    }
}

static void read_member(typer *self, user_class *class, const value *pair) {
    member *read = ARENA_NEW(self->memory, member);
    *read = (member){member_kind_named(self, text_of(self, pair->items[0])),
                     text_of(self, pair->items[1]), .owner = class};
    ARENA_PUSH(self->memory, class->written, read);
    if (is_listed("__del__ __delete__ __get__ __getattribute__ __init_subclass__ __new__ __set__",
                  read->name)) {
        refuse(self, "%s defines `%s`, which a kernel's class cannot", class->name, read->name);
    }
    if (read->kind == MEMBER_SETTER) {
        const member *getter = class_find(self, class, class, read->name);
        if (getter && getter->kind == MEMBER_PROPERTY) {
            class_add_member(self, class,
                             (member){MEMBER_PROPERTY, read->name, NULL, getter->owner, class});
        }
    } else if (read->kind == MEMBER_FIELD) {
        class_add_attribute(self, class, read->name);
    } else if (read->kind < MEMBER_FIELD) {
        class_add_member(self, class, *read);
    }
}

static bool is_hosts(const user_class *class) {
    return strcmp(class->prefix, HOSTS_PREFIX) == 0;
}

/* A name that a method assigns may be another class's attribute, and a method or property here. */
static void read_attribute(typer *self, user_class *class, const char *name) {
    if (strcmp(name, "__setattr__") == 0) {
        class->sets_directly = true;
        return;
    }
    const member *found = class_find(self, class, class, name);
    if (!found || found->kind == MEMBER_CONSTANT || is_hosts(class)) {
        class_add_attribute(self, class, name);
    }
}

static void read_slots(typer *self, user_class *class) {
    const member *slots = name_map_find(class->members, "__slots__");
    const value *names = slots ? member_value(self, slots) : &value_none;
    if (names->kind == VALUE_STRING) {
        class_add_attribute(self, class, names->text);
    }
    for (size_t i = 0; names->kind == VALUE_TUPLE && i < names->count; i++) {
        class_add_attribute(self, class, text_of(self, names->items[i]));
    }
}

static void add_orderings(typer *self, user_class *class) {
    static const char *const names[] = {"__lt__", "__le__", "__gt__", "__ge__"};
    const char *given = NULL;
    for (size_t i = COUNT_OF(names); i-- > 0;) {
        given = class_find(self, class, class, names[i]) ? names[i] : given;
    }
    for (size_t i = 0; given && i < COUNT_OF(names); i++) {
        if (!class_find(self, class, class, names[i])) {
            const char *helper =
                arena_format(self->memory, "_ordering_%.2s_from_%.2s", names[i] + 2, given + 2);
            class_add_member(self, class, (member){MEMBER_LIBRARY, names[i], helper, NULL, NULL});
        }
    }
}

static void read_decorator(typer *self, user_class *class, const value *decorator) {
    const char *path = decorator->kind == VALUE_LIBRARY ? decorator->text : "";
    if (class->kind == CLASS_EXCEPTION) {
        refuse(self, "%s is an exception, so it takes no decorator in a kernel; write `__init__`",
               class->name);
    } else if (strcmp(path, "functools.total_ordering") == 0) {
        add_orderings(self, class);
    } else if (class->kind == CLASS_PLAIN && (strcmp(path, "dataclasses.dataclass") == 0 ||
                                              is_object_of(decorator, "dataclass"))) {
        dataclass_describe(self, class, decorator);
    } else {
        refuse(self,
               "%s has a decorator that kernels do not support; classes take dataclass and "
               "total_ordering",
               class->name);
    }
}

/* The fields of `class P(NamedTuple)`, or those of the base under the class's own name. */
static void describe_tuple(typer *self, user_class *class) {
    value made = class->library_base ? *class->library_base : (value){.kind = VALUE_TUPLE_CLASS};
    const char *const *names = class->library_base ? made.fields->names : class->attributes.items;
    if (!class->library_base) {
        made.count = class->attributes.count;
        made.items = ARENA_ARRAY(self->memory, const value *, made.count + 1);
    }
    for (size_t i = 0; !class->library_base && i < made.count; i++) {
        member *found = name_map_find(class->members, names[i]);
        made.items[i] = found ? member_value(self, found) : &value_unbound;
        if (found) {
            found->kind = MEMBER_ABSENT;
        } else if (i > 0 && made.items[i - 1] != &value_unbound) {
            refuse(self, "`%s` has no default, but follows a field with one", names[i]);
        }
    }
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    *fields = (jibe_fields){class->name, names};
    made.fields = fields;
    made.op = class->base ? class->op : NULL;
    for (size_t i = 0; i < class->written.count; i++) {
        const member *each = name_map_find(class->members, class->written.items[i]->name);
        made.op = each && each->kind != MEMBER_ABSENT ? class->op : made.op;
    }
    class->library_base = value_new(self, made);
}

/* The compiler has its own code for these on tuples and ints. */
static void check_builtin_methods(typer *self, const user_class *class) {
    for (size_t i = 0; i < class->written.count; i++) {
        const char *name = class->written.items[i]->name;
        if (is_listed("__bool__ __contains__ __getitem__ __init__ __iter__ __reversed__", name)) {
            refuse(self, "%s is %s, so it cannot define `%s` in a kernel", class->name,
                   class->is_int ? "an int" : "a tuple", name);
        }
    }
}

static void describe(typer *self, user_class *class, const value *description) {
    const value **parts = tuple_of(self, description, 5)->items;
    class->name = text_of(self, parts[0]);
    if (strstr(class->name, "::")) { /* It could pass for a host's class. */
        refuse_description(self);
    }
    read_base(self, class, tuple_of(self, parts[1], 0));
    for (size_t i = 0; i < tuple_of(self, parts[3], 0)->count; i++) {
        read_member(self, class, tuple_of(self, parts[3]->items[i], 2));
    }
    if (class->kind == CLASS_PLAIN || class->kind == CLASS_EXCEPTION) {
        read_slots(self, class);
        /* A host lays instances out too, so it lists all their attributes, in order. */
        class->attributes.count = is_hosts(class) ? 0 : class->attributes.count;
        for (size_t i = 0; i < tuple_of(self, parts[4], 0)->count; i++) {
            read_attribute(self, class, text_of(self, parts[4]->items[i]));
        }
    }
    if (class->kind == CLASS_EXCEPTION) {
        class_add_attribute(self, class, "args");
    }
    for (size_t i = tuple_of(self, parts[2], 0)->count; i-- > 0;) {
        read_decorator(self, class, parts[2]->items[i]);
    }
    const member *hash = name_map_find(class->members, "__hash__");
    if (hash ? hash->kind == MEMBER_CONSTANT && member_value(self, hash)->kind == VALUE_NONE
             : name_map_find(class->members, "__eq__") != NULL) {
        class_add_member(self, class, (member){.kind = MEMBER_ABSENT, .name = "__hash__"});
    }
    if (class->kind == CLASS_TUPLE || class->is_int) {
        check_builtin_methods(self, class);
    }
    if (class->kind == CLASS_TUPLE) {
        describe_tuple(self, class);
    } else if (class->kind == CLASS_ENUM) {
        enum_describe(self, class);
    }
}

const user_class *class_of(typer *self, jibe_op *op) {
    for (const user_class *known = self->classes; known; known = known->next) {
        if (known->op == op) {
            return known;
        }
    }
    if (!op) { /* An unbound method, such as `Color.__hash__`, can be given anything. */
        refuse(self, "this method takes an instance of its class");
    }
    check_limits(self);
    const kernel *own = kernel_called(self, op, &(arguments){0});
    size_t length = own ? strlen(own->name) : 0;
    if (length < sizeof CLASS_SUFFIX || own->parameters.count != 1 ||
        !own->parameters.items[0].default_value ||
        strcmp(own->name + length - strlen(CLASS_SUFFIX), CLASS_SUFFIX) != 0) {
        refuse_description(self);
    }
    user_class *class = ARENA_NEW(self->memory, user_class);
    *class = (user_class){
        .op = op,
        .unit = own->unit,
        .position = own->position,
        .prefix = arena_copy_text(self->memory, own->name, length - strlen("class")),
    };
    describe(
        self, class,
        constant_value(self, own->unit, own->position, own->parameters.items[0].default_value));
    class->next = self->classes;
    self->classes = class;
    return class;
}

const value *define_class(typer *self, const arguments *args) {
    if (args->items[0]->kind != VALUE_OP) {
        refuse_description(self);
    }
    const user_class *class = class_of(self, args->items[0]->op);
    if (class->kind == CLASS_EXCEPTION) {
        value derived = *derive_exception(
            self, ARGUMENTS(value_text(self, VALUE_STRING, class->name), class->library_base));
        derived.op = class->written.count || class->base ? class->op : NULL;
        return value_new(self, derived);
    }
    return class->kind == CLASS_TUPLE && !class->library_base->op ? class->library_base
                                                                  : class_value(self, class);
}

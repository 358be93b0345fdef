/* Dataclasses: their fields, and the `__init__` that is generated from them. The other generated
 * methods are in src/ops/builtins/classes/. */
#include "jit/specialise/evaluation/classes/description.h"

#include <string.h>

/* `dataclass(...)` and `field(...)` only keep their keywords. */
static const value *keep_keywords(typer *self, const char *name, const char *known,
                                  const arguments *args) {
    for (size_t i = 0; i < args->count; i++) {
        if (!args->keywords || !args->keywords[i] || !is_listed(known, args->keywords[i])) {
            refuse(self, "%s() takes only these keywords in a kernel: %s", name, known);
        }
    }
    return value_object(self, name, args);
}

const value *dataclass_options(typer *self, const arguments *args) {
    return keep_keywords(self, "dataclass",
                         "eq frozen init kw_only match_args order repr slots unsafe_hash "
                         "weakref_slot",
                         args);
}

const value *dataclass_field(typer *self, const arguments *args) {
    return keep_keywords(self, "field",
                         "compare default default_factory hash init kw_only metadata repr", args);
}

static bool option(typer *self, const value *options, const char *name, bool otherwise) {
    const value *given = object_field(options, name);
    return given && given->kind != VALUE_NONE ? ir_is(value_truth(self, given), 1) : otherwise;
}

static int field_named(const user_class *class, const char *name) {
    for (size_t i = 0; i < class->fields.count; i++) {
        if (strcmp(class->fields.items[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static void add_field(typer *self, user_class *class, const member *annotated, bool by_keyword) {
    const member *found = class_find(self, class, class, annotated->name);
    const value *given = found && found->kind == MEMBER_CONSTANT ? member_value(self, found) : NULL;
    bool has_options = given && is_object_of(given, "field");
    const value *options = has_options ? given : &value_none;
    field added = {
        .name = annotated->name,
        .default_value = has_options ? object_field(given, "default") : given,
        .factory = object_field(options, "default_factory"),
        .is_parameter = option(self, options, "init", true),
        .is_keyword_only = option(self, options, "kw_only", by_keyword),
        .is_stored = annotated->kind == MEMBER_FIELD,
        .is_compared = option(self, options, "compare", true),
        .is_shown = option(self, options, "repr", true),
    };
    added.is_hashed = option(self, options, "hash", added.is_compared);
    int inherited = field_named(class, added.name);
    if (inherited >= 0) {
        class->fields.items[inherited] = added;
    } else {
        ARENA_PUSH(self->memory, class->fields, added);
    }
}

static bool generate(typer *self, user_class *class, const char *name) {
    bool is_free = !name_map_find(class->members, name);
    if (is_free) {
        const char *helper =
            strcmp(name, "__init__") == 0 ? NULL : arena_format(self->memory, "_dataclass%s", name);
        class_add_member(self, class, (member){MEMBER_GENERATED, name, helper, NULL, NULL});
    }
    return is_free;
}

/* Whether an instance gets all its attributes as it is made, and has no identity that matters. */
static bool can_be_unboxed(const user_class *class) {
    size_t given = 0;
    for (size_t i = 0; i < class->fields.count; i++) {
        const field *each = &class->fields.items[i];
        given += each->is_stored && (each->is_parameter || each->default_value || each->factory);
    }
    return class->is_frozen && !class->sets_directly && given == class->attributes.count;
}

void dataclass_describe(typer *self, user_class *class, const value *options) {
    for (size_t i = 0; class->dataclass && i < class->dataclass->fields.count; i++) {
        ARENA_PUSH(self->memory, class->fields, class->dataclass->fields.items[i]);
    }
    class->dataclass = class;
    bool by_keyword = option(self, options, "kw_only", false);
    for (size_t i = 0; i < class->written.count; i++) {
        const member *each = class->written.items[i];
        by_keyword |= each->kind == MEMBER_KEYWORDS_ONLY;
        if (each->kind == MEMBER_FIELD || each->kind == MEMBER_INIT_ONLY) {
            add_field(self, class, each, by_keyword);
        }
    }
    class->is_frozen = option(self, options, "frozen", false);
    bool has_init = option(self, options, "init", true) && generate(self, class, "__init__");
    bool has_eq = option(self, options, "eq", true);
    class->is_unboxed = has_init && has_eq && can_be_unboxed(class);
    static const char *const orderings[] = {"__lt__", "__le__", "__gt__", "__ge__"};
    for (size_t i = 0; option(self, options, "order", false) && i < 4; i++) {
        (void)generate(self, class, orderings[i]);
    }
    if (has_eq) {
        (void)generate(self, class, "__eq__");
    }
    if (option(self, options, "repr", true)) {
        (void)generate(self, class, "__repr__");
    }
    if (option(self, options, "unsafe_hash", false) || (has_eq && class->is_frozen)) {
        (void)generate(self, class, "__hash__");
    }
}

/* ---- `__init__` ---- */

static int next_positional(const user_class *class, int last) {
    for (size_t i = (size_t)last + 1; i < class->fields.count; i++) {
        if (class->fields.items[i].is_parameter && !class->fields.items[i].is_keyword_only) {
            return (int)i;
        }
    }
    return -1;
}

/* A factory runs in a place of its own for each field, so that their lists can differ in type. */
static const value *call_factory(typer *self, const field *made, size_t position) {
    uint64_t outer = self->unrolled_position;
    self->unrolled_position = outer * 31 + position + 1;
    const value *result = call_value(self, made->factory, &(arguments){0});
    self->unrolled_position = outer;
    return result;
}

/* A value for each field, or NULL for one that `__init__` leaves alone. */
static const value **field_values(typer *self, const user_class *class, const arguments *args) {
    const value **values = ARENA_ARRAY(self->memory, const value *, class->fields.count + 1);
    int last = -1;
    for (size_t i = 0; i < args->count; i++) {
        const char *keyword = args->keywords ? args->keywords[i] : NULL;
        int position = keyword ? field_named(class, keyword) : next_positional(class, last);
        last = keyword ? last : position;
        if (position < 0 || values[position] || !class->fields.items[position].is_parameter) {
            refuse(self, "argument %zu does not fit the fields of %s", i + 1, class->name);
        }
        values[position] = args->items[i];
    }
    for (size_t i = 0; i < class->fields.count; i++) {
        const field *each = &class->fields.items[i];
        if (!values[i]) {
            values[i] = each->factory ? call_factory(self, each, i) : each->default_value;
        }
        if (!values[i] && each->is_parameter) {
            refuse(self, "%s needs a value for `%s`", class->name, each->name);
        }
    }
    return values;
}

static arguments init_only_values(typer *self, const user_class *owner, const value **values) {
    value_list passed = {0};
    for (size_t i = 0; i < owner->fields.count; i++) {
        if (!owner->fields.items[i].is_stored && values[i]) {
            ARENA_PUSH(self->memory, passed, values[i]);
        }
    }
    return (arguments){passed.items, passed.count, NULL};
}

static const member *find_post_init(typer *self, const user_class *class, const user_class *owner) {
    return class_find(self, owner, owner, "__post_init__")
               ? class_find(self, class, class, "__post_init__")
               : NULL;
}

static void run_post_init(typer *self, const user_class *owner, const value *object,
                          const value **values) {
    const member *found = find_post_init(self, class_of(self, object->op), owner);
    if (found) {
        arguments passed = init_only_values(self, owner, values);
        call_value(self, member_bound(self, found, object), &passed);
    }
}

static void assign_fields(typer *self, const user_class *owner, const value *object,
                          const value **values) {
    for (size_t i = 0; i < owner->fields.count; i++) {
        const field *each = &owner->fields.items[i];
        if (each->is_stored && values[i]) {
            (owner->is_frozen ? set_directly : user_set_attribute)(self, object, each->name,
                                                                   values[i]);
        }
    }
}

void dataclass_initialise(typer *self, const user_class *owner, const value *object,
                          const arguments *args) {
    const value **values = field_values(self, owner, args);
    assign_fields(self, owner, object, values);
    run_post_init(self, owner, object, values);
}

const value *frozen_new(typer *self, const user_class *class, const arguments *attributes) {
    return class_object(self, class, FROZEN_OBJECT, attributes);
}

/* Whether assigning a field would run the user's code. */
static bool intercepts_fields(typer *self, const user_class *class, const user_class *owner) {
    bool found = !owner->is_frozen && class_find(self, class, class, "__setattr__");
    for (size_t i = 0; i < owner->fields.count; i++) {
        const member *each = class_find(self, class, class, owner->fields.items[i].name);
        found |= each && each->kind == MEMBER_PROPERTY;
    }
    return found;
}

const value *dataclass_new(typer *self, const user_class *class, const user_class *owner,
                           const arguments *args) {
    const value **values = field_values(self, owner, args), *made;
    size_t count = class->attributes.count;
    const value **columns = ARENA_ARRAY(self->memory, const value *, count + 1);
    if (intercepts_fields(self, class, owner)) {
        made = instance_allocate(self, class, columns, NULL, NULL);
        assign_fields(self, owner, made, values);
    } else {
        for (size_t i = 0; i < count; i++) {
            int position = field_named(owner, class->attributes.items[i]);
            columns[i] =
                position >= 0 && owner->fields.items[position].is_stored ? values[position] : NULL;
        }
        arguments passed = init_only_values(self, owner, values);
        made = class->is_unboxed
                   ? frozen_new(self, class, &(arguments){columns, count, class->attributes.items})
                   : instance_allocate(self, class, columns, find_post_init(self, class, owner),
                                       &passed);
    }
    run_post_init(self, owner, made, values);
    return made;
}

/* ---- The module's functions ---- */

static const user_class *dataclass_of(typer *self, const value *given) {
    const user_class *class = has_user_class(given) ? class_of(self, given->op)->dataclass : NULL;
    if (!class) {
        refuse(self, "expected an instance of a dataclass, not %s", value_describe(self, given));
    }
    return class;
}

const value *dataclass_replace(typer *self, const arguments *args) {
    const value *object = value_present(self, args->items[0]);
    const user_class *class = dataclass_of(self, object);
    size_t most = args->count + class->fields.count;
    const value **items = ARENA_ARRAY(self->memory, const value *, most);
    const char **keywords = ARENA_ARRAY(self->memory, const char *, most);
    bool *is_replaced = ARENA_ARRAY(self->memory, bool, class->fields.count + 1);
    size_t count = 0;
    for (size_t i = 1; i < args->count; i++) {
        int position =
            args->keywords && args->keywords[i] ? field_named(class, args->keywords[i]) : -1;
        if (position < 0) {
            refuse(self, "argument %zu of replace() is not a field of %s", i + 1, class->name);
        }
        is_replaced[position] = true;
        keywords[count] = args->keywords[i];
        items[count++] = args->items[i];
    }
    for (size_t i = 0; i < class->fields.count; i++) {
        const field *each = &class->fields.items[i];
        if (!is_replaced[i] && each->is_parameter && each->is_stored) {
            keywords[count] = each->name;
            items[count++] = attribute_value(self, object, each->name);
        }
    }
    return instance_new(self, class_of(self, object->op), &(arguments){items, count, keywords});
}

const value *dataclass_field_names(typer *self, const arguments *args) {
    const user_class *class = dataclass_of(self, args->items[0]);
    const char *role = args->items[1]->text;
    value_list names = {0};
    for (size_t i = 0; i < class->fields.count; i++) {
        const field *each = &class->fields.items[i];
        bool is_wanted = strcmp(role, "compare") == 0 ? each->is_compared
                         : strcmp(role, "hash") == 0  ? each->is_hashed
                                                      : each->is_shown || strcmp(role, "repr") != 0;
        if (each->is_stored && is_wanted) {
            ARENA_PUSH(self->memory, names, value_text(self, VALUE_STRING, each->name));
        }
    }
    return value_compound(self, VALUE_TUPLE, names.count, names.items);
}

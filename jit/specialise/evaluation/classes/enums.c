/* Enums. At run time a member is one integer, its key. What it does is in
 * src/ops/builtins/classes/enums.py. */
#include "jit/specialise/evaluation/classes/description.h"

#include <string.h>

bool enum_take_base(user_class *class, const value *base) {
    const char *name = base->kind == VALUE_LIBRARY ? after_prefix(base->text, "enum.") : NULL;
    if (!name || !is_listed("Enum Flag IntEnum IntFlag", name)) {
        return false;
    }
    class->kind = CLASS_ENUM;
    class->is_flag = strstr(name, "Flag") != NULL;
    class->is_int = strstr(name, "Int") != NULL;
    return true;
}

static bool is_small_int(const value *given) {
    return value_is_integer(given) && given->dtype != JIBE_PY_BOOL && !given->big;
}

static bool is_reserved(const char *name) {
    return name[0] == '_' && (name[strlen(name) - 1] == '_' || strstr(name + 1, "__"));
}

static bool have_same_value(typer *self, const value *left, const value *right) {
    return left->kind == right->kind &&
           ir_is(value_truth(self, apply_binary(self, JIBE_EQUAL, left, right)), 1);
}

static void add_value(typer *self, user_class *class, const member *written) {
    const value *content = member_value(self, written);
    if (content->kind == VALUE_OP || content->kind == VALUE_FUNCTION) {
        return;
    }
    bool is_int = is_small_int(content);
    if (!value_is_constant(content) || (!is_int && (class->is_int || class->is_flag)) ||
        (class->is_flag && content->real->integer < 0)) {
        refuse(self, "the value of %s.%s must be %s", class->name, written->name,
               class->is_flag  ? "an int from 0 to 2**63 - 1"
               : class->is_int ? "an int of 64 bits"
                               : "made of numbers and strings");
    }
    class->is_keyed_by_value &= is_int;
    content = is_int ? value_int(self, content->real->integer) : content;
    ARENA_PUSH(self->memory, class->values,
               (enum_member){written->name, content, (int64_t)class->values.count, false});
}

void enum_describe(typer *self, user_class *class) {
    class->is_keyed_by_value = true;
    for (size_t i = 0; i < class->written.count; i++) {
        const member *each = class->written.items[i];
        if (is_listed("__init__ _generate_next_value_ _ignore_ _missing_", each->name)) {
            refuse(self, "%s defines `%s`, which an Enum in a kernel cannot; use a property",
                   class->name, each->name);
        }
        if (each->kind == MEMBER_CONSTANT && !is_reserved(each->name)) {
            add_value(self, class, each);
        }
    }
    for (enum_member *each = class->values.items; each < class->values.items + class->values.count;
         each++) {
        const enum_member *first = class->values.items;
        bool by_value = class->is_keyed_by_value;
        each->key = by_value ? each->content->real->integer : each->key;
        while (first < each && !(by_value ? first->key == each->key
                                          : have_same_value(self, first->content, each->content))) {
            first++;
        }
        each->is_alias = first < each;
        each->key = first->key;
    }
}

static const value *member_with_key(typer *self, const user_class *class, const value *key) {
    key = convert(self, key, JIBE_PY_INT, CONVERT_EXACT);
    if (!class->is_int) {
        return class_object(self, class, MEMBER_OBJECT,
                            &(arguments){&key, 1, (const char *[]){"key"}});
    }
    value number = *key;
    number.op = class->op;
    return value_new(self, number);
}

const value *enum_member_named(typer *self, const user_class *class, const char *name) {
    for (size_t i = 0; i < class->values.count; i++) {
        if (strcmp(class->values.items[i].name, name) == 0) {
            return member_with_key(self, class, value_int(self, class->values.items[i].key));
        }
    }
    return NULL;
}

/* The parser passes the class's bases, and the values since the last `auto()`. */
const value *enum_auto(typer *self, const arguments *args) {
    if (args->count != 2 || args->items[0]->kind != VALUE_TUPLE || !args->items[0]->count ||
        args->items[1]->kind != VALUE_TUPLE) {
        refuse(self, "auto() must be the whole value of a member of an Enum");
    }
    const value *base = args->items[0]->items[args->items[0]->count - 1];
    user_class own = {0};
    bool is_flag = enum_take_base(&own, base)
                       ? own.is_flag
                       : is_object_of(base, CLASS_OBJECT) && class_of(self, base->op)->is_flag;
    int64_t greatest = INT64_MIN;
    for (size_t i = 0; i < args->items[1]->count; i++) {
        const value *earlier = args->items[1]->items[i];
        if (!is_small_int(earlier) || !value_is_constant(earlier) ||
            earlier->real->integer >= INT64_C(1) << 62) {
            refuse(self, "auto() can follow only members whose values are ints below 2**62");
        }
        greatest = earlier->real->integer > greatest ? earlier->real->integer : greatest;
    }
    int64_t next = is_flag || greatest == INT64_MIN ? 1 : greatest + 1;
    while (next <= greatest) {
        next *= 2;
    }
    return value_int(self, next);
}

/* ---- Primitives ---- */

const value *enum_table(typer *self, const arguments *args) {
    const user_class *class = class_of(self, args->items[0]->op);
    const char *column = args->items[1]->text;
    bool has_aliases = strcmp(column, "aliases") == 0;
    value_list items = {0};
    for (size_t i = 0; i < class->values.count; i++) {
        const enum_member *each = &class->values.items[i];
        const value *name = value_text(self, VALUE_STRING, each->name);
        const value *own = member_with_key(self, class, value_int(self, each->key));
        const value *row[] = {own, name, each->content};
        bool is_single = !class->is_flag || __builtin_popcountll((uint64_t)each->key) == 1;
        bool wants_members = strcmp(column, "members") == 0;
        if (has_aliases || (!each->is_alias && (is_single || !wants_members))) {
            ARENA_PUSH(self->memory, items,
                       wants_members ? own : value_compound(self, VALUE_TUPLE, 3, row));
        }
    }
    return strcmp(column, "is_keyed_by_value") == 0
               ? value_bool(self, class->is_keyed_by_value)
               : value_compound(self, VALUE_TUPLE, items.count, items.items);
}

const value *enum_key(typer *self, const arguments *args) {
    const value *given = value_present(self, args->items[0]);
    return convert(self, is_object_of(given, MEMBER_OBJECT) ? given->items[0] : given, JIBE_PY_INT,
                   CONVERT_EXACT);
}

const value *enum_from_key(typer *self, const arguments *args) {
    return member_with_key(self, class_of(self, args->items[0]->op), args->items[1]);
}

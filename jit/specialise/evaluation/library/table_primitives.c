/* What dicts, sets and deques need beyond the primitives of every container. */
#include "jit/runtime/containers/table.h"
#include "jit/specialise/evaluation/library/tables.h"

#include <string.h>

static inst *index_of(typer *self, const value *table) {
    size_t field = offsetof(container, index);
    inst *index =
        ir_load(self->code, TYPE_POINTER, field_address(self, table->real, field), INST_HEADER);
    container_note_access(self, index, table, NULL, (int64_t)field);
    return index;
}

static inst *index_load(typer *self, jibe_kind type, inst *base, size_t field) {
    return ir_load(self->code, type, field_address(self, base, field), 0);
}

static const value *index_slot(typer *self, const arguments *args) {
    program *code = self->code;
    inst *slot =
        ir_subscript(code, index_of(self, args->items[0]),
                     value_index(self, args->items[1], "a slot"), ir_index(code, sizeof(uint32_t)));
    inst *content = index_load(self, JIBE_U32, slot, offsetof(table_index, slots));
    return value_scalar(self, JIBE_PY_INT, ir_convert(code, content, JIBE_I64));
}

static const value *index_multiplier(typer *self, const arguments *args) {
    return value_scalar(self, JIBE_U64,
                        index_load(self, JIBE_U64, index_of(self, args->items[0]),
                                   offsetof(table_index, multiplier)));
}

static const value *index_is_direct(typer *self, const arguments *args) {
    const value *stored = container_type_use(self, args->items[0]->held)->columns[0].form;
    const value *sought = args->items[1];
    if (!stored || !value_is_integer(stored) || !value_is_integer(sought) || sought->big) {
        return value_bool(self, false);
    }
    inst *is_direct = index_load(self, JIBE_I64, index_of(self, args->items[0]),
                                 offsetof(table_index, is_direct));
    return value_scalar(self, JIBE_PY_BOOL, ir_convert(self->code, is_direct, JIBE_BOOL));
}

static const value *next_probe(typer *self, const arguments *args) {
    inst *operands[] = {args->items[0]->real, value_index(self, args->items[1], "a hash"),
                        value_index(self, args->items[2], "a probe")};
    return value_scalar(self, JIBE_PY_INT,
                        ir_call(self->code, JIBE_I64, "jibe_rt_table_probe", 3, operands));
}

static bool holds_objects(const value *tested) {
    bool is_object = tested->kind == VALUE_OBJECT, found = false;
    for (size_t i = 0; !is_object && tested->items && i < tested->count; i++) {
        found |= holds_objects(tested->items[i]);
    }
    return found || (is_object && !is_listed("bytes str", tested->text));
}

static const value *compares_plainly(typer *self, const arguments *args) {
    const value *stored = container_type_use(self, args->items[0]->held)->columns[0].form;
    return value_bool(self, stored && !holds_objects(stored) && !holds_objects(args->items[1]));
}

static const value *hash_number(typer *self, const arguments *args) {
    if (value_is_integer(args->items[0])) {
        inst *operands[] = {ir_convert(self->code, args->items[0]->real, JIBE_U64),
                            ir_index(self->code, args->items[0]->dtype != JIBE_U64)};
        return value_scalar(self, JIBE_PY_INT,
                            ir_call(self->code, JIBE_I64, "jibe_rt_hash_integer", 2, operands));
    }
    const value *number = convert(self, args->items[0], JIBE_C128, CONVERT_UNSAFE);
    inst *operands[] = {number->real, number->imaginary,
                        ir_convert(self->code, args->items[1]->real, JIBE_I64)};
    return value_scalar(self, JIBE_PY_INT,
                        ir_call(self->code, JIBE_I64, "jibe_rt_hash_number", 3, operands));
}

static const value *change_table(typer *self, const arguments *args) {
    container_will_change(self, args->items[1]);
    inst *operands[HELPER_MAX_PARAMETERS];
    for (size_t i = 2; i < args->count; i++) {
        const value *given = args->items[i];
        operands[i - 2] = given->held ? given->real : ir_convert(self->code, given->real, JIBE_I64);
    }
    container_call(self, args->items[0]->text, args->items[1], args->count - 2, operands);
    return &value_none;
}

static const value *items_own(typer *self, const arguments *args) {
    const value *form = container_type_use(self, args->items[0]->held)->columns[0].form;
    part_list parts = form ? abstract_split(self, form, NULL) : (part_list){0};
    bool owns = false;
    for (size_t i = 0; i < parts.count; i++) {
        owns |= parts.items[i].is_owner;
    }
    return value_bool(self, owns);
}

/* The library narrows a literal to the type that it meets, which `d.get(key, 255) + 1` must not. */
static const value *merge_as_user(typer *self, const arguments *args) {
    (void)args;
    self->activation->is_library = false;
    return &value_none;
}

static const value *dict_of_pairs(typer *self, const arguments *args) {
    return dict_display(self, &(arguments){args->items[0]->items, args->items[0]->count, NULL});
}

#define PRIMITIVE(name, least, most) {"jibe.primitives." #name, least, most, name}

const builtin table_primitives[] = {
    PRIMITIVE(change_table, 2, 4),
    PRIMITIVE(compares_plainly, 2, 2),
    PRIMITIVE(dict_of_pairs, 1, 1),
    PRIMITIVE(hash_number, 2, 2),
    PRIMITIVE(index_is_direct, 2, 2),
    PRIMITIVE(index_multiplier, 1, 1),
    PRIMITIVE(index_slot, 2, 2),
    PRIMITIVE(items_own, 1, 1),
    PRIMITIVE(merge_as_user, 0, 0),
    PRIMITIVE(next_probe, 3, 3),
    {NULL, 0, 0, NULL},
};

bool is_dict(const value *tested) {
    return tested->kind == VALUE_OBJECT && is_listed(DICT_CLASSES, tested->text);
}

const value *call_with_named_keys(typer *self, jibe_op *op, const arguments *args) {
    const char *helper =
        op && args->keywords ? self->host->operator_name(self->host->context, op) : NULL;
    if (!helper ||
        !is_listed("_Counter__new__ _Counter__subtract _Counter__update _OrderedDict__new__ "
                   "_defaultdict__new__ _dict__new__ _dict__update",
                   helper)) {
        return NULL;
    }
    value_list others = {0}, pairs = {0};
    for (size_t i = 0; i < args->count; i++) {
        if (args->keywords[i]) {
            const value *pair[] = {value_text(self, VALUE_STRING, args->keywords[i]),
                                   args->items[i]};
            ARENA_PUSH(self->memory, pairs, value_compound(self, VALUE_TUPLE, 2, pair));
        } else {
            ARENA_PUSH(self->memory, others, args->items[i]);
        }
    }
    if (!others.count && strcmp(helper, "_dict__new__") == 0) {
        return dict_display(self, &(arguments){pairs.items, pairs.count, NULL});
    }
    const value *result =
        call_standard(self, helper, &(arguments){others.items, others.count, NULL});
    const value *named =
        call_standard(self, "_dict_display", &(arguments){pairs.items, pairs.count, NULL});
    if (strstr(helper, "__new__")) {
        call_value(self, object_attribute(self, result, "update"), ARGUMENTS(named));
    } else {
        call_standard(self, helper, ARGUMENTS(args->items[0], named));
    }
    return result;
}

static bool is_integer_or_text(const value *tested) {
    return value_is_integer(tested) || tested->kind == VALUE_STRING || is_object_of(tested, "str");
}

const value *set_to_search(typer *self, const expr *node, const value *sought) {
    arguments items = evaluate_items(self, &node->items);
    bool is_plain = is_integer_or_text(sought);
    for (size_t i = 0; i < items.count; i++) {
        is_plain &= is_integer_or_text(items.items[i]);
    }
    self->activation->origin.where = node->where;
    return is_plain ? value_compound(self, VALUE_TUPLE, items.count, items.items)
                    : call_standard(self, "_set_display", &items);
}

const value *evaluate_index(typer *self, const value *base, const expr *node) {
    return is_dict(base) ? evaluate_optional(self, node) : evaluate(self, node);
}

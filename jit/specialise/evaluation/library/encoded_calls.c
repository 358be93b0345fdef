#include "jit/specialise/evaluation/library/encoded_calls.h"

#include "jit/support/memory.h"

#include <string.h>

static const value *string(typer *self, const char *content) {
    return content ? value_text(self, VALUE_STRING, content) : &value_none;
}

static const value *strings(typer *self, size_t count, const char *const *contents) {
    const value **items = ARENA_ARRAY(self->memory, const value *, count + 1);
    for (size_t i = 0; i < count; i++) {
        items[i] = string(self, contents ? contents[i] : NULL);
    }
    return value_compound(self, VALUE_TUPLE, count, items);
}

static bool holds_encoded(const value *tested) {
    bool found = is_encoded(tested);
    for (size_t i = 0; tested->kind == VALUE_TUPLE && i < tested->count; i++) {
        found = found || holds_encoded(tested->items[i]);
    }
    return found;
}

/* The parameter that an argument is for. One too many is a ufunc's `out`. */
static const char *role_of(const kernel *called, const arguments *args, size_t index) {
    if (args->keywords && args->keywords[index]) {
        return args->keywords[index];
    }
    for (size_t i = 0; i < called->parameters.count; i++) {
        if (i == index || called->parameters.items[i].kind == JIBE_REST) {
            return called->parameters.items[i].name;
        }
    }
    return "out";
}

/* Only these can spell a data type that is not yet an object. */
static bool may_name_encoding(const value *given) {
    return given->kind == VALUE_STRING || given->is_list || is_object_of(given, "str");
}

const value *encoded_numpy_function(typer *self, jibe_op *op, const kernel *called,
                                    const arguments *args) {
    arguments taken = *args;
    bool is_involved = false;
    for (size_t i = 0; i < args->count; i++) {
        const type *named =
            may_name_encoding(args->items[i]) && strcmp(role_of(called, args, i), "dtype") == 0
                ? encoding_if_named(self, args->items[i], false)
                : NULL;
        if (named) {
            taken.items = values_copy(self, args->count, args->items);
            taken.items[i] = value_of_element(self, named);
        }
        is_involved |= holds_encoded(taken.items[i]);
    }
    if (!is_involved) {
        return NULL;
    }
    jibe_op *own =
        find_standard(self, arena_format(self->memory, "_encoded__numpy__%s", called->name));
    if (own) {
        return call_op(self, own, &taken);
    }
    const char **roles = ARENA_ARRAY(self->memory, const char *, args->count);
    for (size_t i = 0; i < args->count; i++) {
        roles[i] = role_of(called, args, i);
    }
    /* np.linalg.trace and np.random.power are not their namesakes. */
    const char *name = find_standard(self, called->name) == op
                           ? called->name
                           : self->host->operator_name(self->host->context, op);
    return call_standard(
        self, "_encoded_function",
        ARGUMENTS(string(self, name), value_new(self, (value){.kind = VALUE_OP, .op = op}),
                  value_compound(self, VALUE_TUPLE, taken.count, taken.items),
                  strings(self, args->count, args->keywords), strings(self, args->count, roles),
                  value_bool(self, called->options.vectorize)));
}

bool encoded_is_instance(typer *self, const value *tested, const value *class) {
    const type *found = value_type(self, tested);
    if (found->kind != JIBE_RECORD) {
        return found->kind == JIBE_ARRAY && class->kind == VALUE_LIBRARY &&
               strcmp(class->text, "numpy.ndarray") == 0;
    }
    const char *family = element_family(found);
    if (class->kind != VALUE_LIBRARY) {
        return is_encoded(class) &&
               strcmp(element_family(encoded_element(self, class)), family) == 0;
    }
    return is_listed(strcmp(family, "float16") == 0 ? "numpy.generic numpy.number numpy.floating"
                     : strcmp(family, "timedelta64") == 0
                         ? "numpy.generic numpy.number numpy.integer"
                         : "numpy.generic",
                     class->text);
}

const value *call_numpy_dtype(typer *self, const arguments *args) {
    const char *const *keywords = args->keywords;
    if (args->count > 2 ||
        (keywords && (keywords[0] || strcmp(keywords[args->count - 1], "align") != 0))) {
        refuse(self, "np.dtype takes a data type and `align`");
    }
    bool is_aligned = args->count == 2 &&
                      ir_is(value_truth(self, require_constant(self, args->items[1], "align")), 1);
    const type *element = encoding_if_named(self, args->items[0], is_aligned);
    return element ? value_of_element(self, element)
                   : value_dtype(self, dtype_named(self, args->items[0]));
}

const value *primitive_apply(typer *self, const arguments *args) {
    const value *values = args->items[1], *names = args->items[2];
    const char **keywords = ARENA_ARRAY(self->memory, const char *, names->count + 1);
    bool has_keyword = false;
    for (size_t i = 0; i < names->count; i++) {
        keywords[i] = names->items[i]->text;
        has_keyword |= keywords[i] != NULL;
    }
    return call_value(self, args->items[0],
                      &(arguments){values->items, values->count, has_keyword ? keywords : NULL});
}

const value *primitive_field(typer *self, const arguments *args) {
    const type *record = element_parse(self->memory, args->items[0]->text);
    const value *key = args->items[1];
    int64_t count = (int64_t)record->count, index = 0;
    if (key->kind == VALUE_STRING) {
        while (index < count && strcmp(record->fields->names[index], key->text) != 0) {
            index++;
        }
    } else {
        index = value_index(self, key, "a field's position")->integer;
        index += index < 0 ? count : 0;
    }
    if (index < 0 || index >= count) {
        return &value_none;
    }
    field_shape field = element_field_shape(record->items[index]);
    inst *lengths[JIBE_MAX_RANK];
    for (int axis = 0; axis < field.rank; axis++) {
        lengths[axis] = ir_index(self->code, field.lengths[axis]);
    }
    const value *parts[] = {value_of_element(self, field.item),
                            value_sizes(self, field.rank, lengths),
                            value_int(self, record->offsets[index])};
    return value_compound(self, VALUE_TUPLE, COUNT_OF(parts), parts);
}

const value *primitive_layout(typer *self, const arguments *args) {
    static const char *const names[] = {"family", "unit", "size", "names", "has_attributes"};
    const type *element = element_parse(self->memory, args->items[0]->text);
    const value *parts[] = {
        string(self, element_family(element)),
        string(self, element_unit(self->memory, element)),
        value_int(self, element->size),
        strings(self, element->count, element->fields ? element->fields->names : NULL),
        value_bool(self, element->fields && *element->fields->class_name),
    };
    return value_object(self, "layout", &(arguments){parts, COUNT_OF(parts), names});
}

const value *primitive_method(typer *self, const arguments *args) {
    value method = *value_compound(self, VALUE_METHOD, 1, args->items);
    method.text = args->items[1]->text;
    return value_new(self, method);
}

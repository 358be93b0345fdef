/* Making values, and telling their types. */
#include "jit/specialise/core/container_type.h"
#include "jit/specialise/core/encoding.h"
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/core/numpy_objects.h"

#include <string.h>

const value value_unbound = {.kind = VALUE_UNBOUND};
const value value_none = {.kind = VALUE_NONE};
const value value_ellipsis = {.kind = VALUE_ELLIPSIS};

const value *value_new(typer *self, value content) {
    value *made = ARENA_NEW(self->memory, value);
    *made = content;
    return made;
}

const value *value_complex(typer *self, jibe_kind kind, inst *real, inst *imaginary) {
    return value_new(
        self, (value){.kind = VALUE_SCALAR, .dtype = kind, .real = real, .imaginary = imaginary});
}

const value *value_scalar(typer *self, jibe_kind kind, inst *real) {
    return value_complex(self, kind, real, NULL);
}

const value *value_int(typer *self, int64_t number) {
    return value_scalar(self, JIBE_PY_INT, ir_index(self->code, number));
}

const value *value_bool(typer *self, bool truth) {
    return value_scalar(self, JIBE_PY_BOOL, ir_bool(self->code, truth));
}

const value *value_float(typer *self, double number) {
    return value_scalar(self, JIBE_PY_FLOAT, ir_real(self->code, JIBE_F64, number));
}

const value *value_text(typer *self, value_kind kind, const char *content) {
    return value_new(self, (value){.kind = kind, .text = content});
}

const value *value_dtype(typer *self, jibe_dtype dtype) {
    return value_new(self, (value){.kind = VALUE_DTYPE, .dtype = dtype});
}

const value *value_array(typer *self, const array *content) {
    return value_new(self, (value){.kind = VALUE_ARRAY, .dtype = content->dtype, .array = content});
}

const value *value_of_class(typer *self, const value *content, array_class class) {
    if (class == CLASS_NDARRAY) {
        return content;
    }
    if (class == CLASS_BYTES) {
        return value_object(self, "bytes", &(arguments){&content, 1, (const char *[]){"units"}});
    }
    value buffer = *value_compound(self, VALUE_BUFFER, 1, &content);
    buffer.flags = class;
    return value_new(self, buffer);
}

array *array_copy(typer *self, const array *original) {
    array *copy = ARENA_NEW(self->memory, array);
    *copy = *original;
    return copy;
}

const value **values_copy(typer *self, size_t count, const value *const *items) {
    const value **copies = ARENA_ARRAY(self->memory, const value *, count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = items[i];
    }
    return copies;
}

const value *value_compound(typer *self, value_kind kind, size_t count, const value *const *items) {
    return value_new(
        self, (value){.kind = kind, .items = values_copy(self, count, items), .count = count});
}

const value *value_sizes(typer *self, int count, inst *const *sizes) {
    const value *items[JIBE_MAX_RANK];
    for (int i = 0; i < count; i++) {
        items[i] = value_scalar(self, JIBE_PY_INT, sizes[i]);
    }
    return value_compound(self, VALUE_TUPLE, (size_t)count, items);
}

bool value_is_constant(const value *tested) {
    for (size_t i = 0; tested->items && i < tested->count; i++) {
        if (!value_is_constant(tested->items[i])) {
            return false;
        }
    }
    return tested->kind != VALUE_ARRAY && tested->kind != VALUE_FUNCTION &&
           (!tested->real || ir_is_constant(tested->real)) &&
           (!tested->imaginary || ir_is_constant(tested->imaginary));
}

bool value_is_integer(const value *tested) {
    return tested->kind == VALUE_SCALAR && kind_sort(tested->dtype) <= SORT_INTEGER;
}

static const char *describe_other(typer *self, const value *described) {
    switch (described->kind) {
    case VALUE_ELLIPSIS: return "ellipsis";
    case VALUE_LIBRARY:
    case VALUE_NAMESPACE: return arena_format(self->memory, "`%s`", described->text);
    case VALUE_EXCEPTION:
        return arena_format(self->memory, "`%.*s`", (int)strcspn(described->text, "\n"),
                            described->text);
    case VALUE_TUPLE_CLASS: return described->fields->class_name;
    case VALUE_METHOD: return arena_format(self->memory, "method `%s`", described->text);
    case VALUE_FUNCTION:
        return arena_format(self->memory, "the function `%s` at %d:%d", described->function->name,
                            described->function->where.line, described->function->where.column);
    case VALUE_RANGE: return "range";
    case VALUE_ENUMERATE: return "enumerate";
    case VALUE_INDICES: return "ndindex";
    case VALUE_FLAT: return "flatiter";
    case VALUE_ZIP: return "zip";
    case VALUE_REVERSED: return "reversed";
    case VALUE_MAYBE_UNBOUND: return value_describe(self, described->items[0]);
    case VALUE_MAYBE_NONE:
        return described->count ? arena_format(self->memory, "%s or None",
                                               value_describe(self, described->items[0]))
                                : "None";
    default: return "no value";
    }
}

static const type *item_type(typer *self, const value *form) {
    form = form ? fixed_dict_as_tuple(self, form) : NULL;
    if (!form || (form->kind != VALUE_MAYBE_NONE && form->kind != VALUE_TUPLE)) {
        return form ? value_type(self, form)
                    : type_intern(self->memory, &(type){.kind = JIBE_UNKNOWN});
    }
    const type **items = ARENA_ARRAY(self->memory, const type *, form->count);
    for (size_t i = 0; i < form->count; i++) {
        items[i] = item_type(self, form->items[i]);
    }
    return type_intern(self->memory,
                       &(type){.kind = form->kind == VALUE_TUPLE ? JIBE_TUPLE : JIBE_OPTIONAL,
                               .count = form->count,
                               .items = items,
                               .fields = form->fields});
}

static bool is_container(const value *object) {
    return object->count && object->items[0]->kind == VALUE_CONTAINER &&
           is_listed("Counter OrderedDict defaultdict deque dict frozenset list set", object->text);
}

/* Outside a kernel, a defaultdict's factory is a part of its class. */
static const char *container_class(typer *self, const value *object) {
    const value *factory = object_field(object, "factory");
    const char *name = !factory                         ? NULL
                       : factory->kind == VALUE_NONE    ? "None"
                       : factory->kind == VALUE_LIBRARY ? after_prefix(factory->text, "builtins.")
                                                        : NULL;
    return name ? arena_format(self->memory, "%s(%s)", object->text, name) : object->text;
}

static type container_draft(typer *self, const value *object) {
    const container_type *held = container_type_root(object->items[0]->held);
    const type **items = ARENA_ARRAY(self->memory, const type *, 2);
    type draft = {.kind = JIBE_CONTAINER, .string = container_class(self, object), .items = items};
    draft.count = is_listed("deque frozenset list set", object->text) ? 1 : 2;
    for (size_t i = 0; i < draft.count; i++) {
        items[i] = item_type(self, held->columns[i].form);
    }
    return draft;
}

static type draft_type(typer *self, const value *described) {
    switch (described->kind) {
    case VALUE_NONE: return (type){.kind = JIBE_NONE};
    case VALUE_SCALAR: return (type){.kind = described->dtype};
    case VALUE_STRING: return (type){.kind = JIBE_STRING, .string = described->text};
    case VALUE_DTYPE: return (type){.kind = JIBE_DTYPE, .dtype = described->dtype};
    case VALUE_OP:
        return (type){.kind = JIBE_OP,
                      .op = described->op,
                      .string = self->host->operator_name(self->host->context, described->op)};
    case VALUE_ARRAY: {
        const array *content = described->array;
        return (type){.kind = JIBE_ARRAY,
                      .dtype = content->dtype,
                      .rank = content->rank,
                      .layout = array_layout(self, content),
                      .readonly = content->readonly && ir_is(content->readonly, 1)};
    }
    case VALUE_BUFFER: {
        type buffer = draft_type(self, described->items[0]);
        buffer.class = (array_class)described->flags;
        return buffer;
    }
    case VALUE_OBJECT:
        if (is_encoded(described)) {
            return *type_encoded(self->memory, encoded_element(self, described),
                                 value_type(self, encoded_content(described)));
        }
        if (is_container(described)) {
            return container_draft(self, described);
        }
        if (is_object_of(described, "bytes")) {
            return *type_bytes(self->memory);
        }
        return is_object_of(described, "str")
                   ? (type){.kind = JIBE_TEXT}
                   : (type){.kind = JIBE_OBJECT, .string = object_describe(self, described)};
    case VALUE_SLICE:
    case VALUE_TUPLE: {
        const type **items = ARENA_ARRAY(self->memory, const type *, described->count);
        for (size_t i = 0; i < described->count; i++) {
            items[i] = value_type(self, described->items[i]);
        }
        return (type){.kind = described->kind == VALUE_SLICE ? JIBE_SLICE : JIBE_TUPLE,
                      .is_list = described->is_list,
                      .count = described->count,
                      .items = items,
                      .fields = described->fields};
    }
    default: return (type){.kind = JIBE_OBJECT, .string = describe_other(self, described)};
    }
}

const type *value_type(typer *self, const value *described) {
    type draft =
        draft_type(self, fixed_dict_as_tuple(self, numpy_object_as_tuple(self, described)));
    return type_intern(self->memory, &draft);
}

const char *value_describe(typer *self, const value *described) {
    if (is_object_of(described, "exception") || is_object_of(described, "exceptiontype")) {
        return is_object_of(described, "exception") ? "an exception" : "an exception's class";
    }
    if (is_fixed_dict(described)) {
        value shown = *fixed_dict_as_tuple(self, described);
        return object_describe(
            self, value_object(self, "dict",
                               &(arguments){shown.items, shown.count, shown.fields->names}));
    }
    const type *found = value_type(self, described);
    return found->kind == JIBE_OBJECT ? found->string : type_spelling(self->memory, found);
}

const value *value_present(typer *self, const value *optional) {
    if (optional->kind != VALUE_MAYBE_NONE) {
        return optional;
    }
    const char *message = "this value is None here";
    if (optional->count == 0) {
        raise_here(self, JIBE_ERROR_TYPE, message);
    }
    fail_if(self, ir_not(self->code, optional->real), JIBE_ERROR_TYPE, message);
    return optional->items[0];
}

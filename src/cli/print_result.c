#include "print_result.h"

#include <jibe/jibe.h>

#include <stdio.h>
#include <string.h>

static jibe_error *print_plain(const jibe_value *value) {
    char *literal;
    JIBE_TRY(jibe_value_format(value, &literal));
    (void)fputs(literal, stdout);
    jibe_text_free(literal);
    return NULL;
}

static jibe_error *print_halves(const jibe_value *halves) {
    jibe_op *astype;
    JIBE_TRY(jibe_op_find("numpy::astype", &astype));
    jibe_value args[] = {*halves, jibe_dtype_value(JIBE_F32)}, singles = jibe_none();
    jibe_error *error = jibe_call(astype, args, 2, &singles);
    error = error ? error : print_plain(&singles);
    jibe_value_release(&singles);
    jibe_op_release(astype);
    return error;
}

static jibe_error *print_value(const jibe_value *value);

/* The plain type that holds a field's items, and the size of one. */
typedef struct field_holder {
    jibe_dtype dtype;
    int64_t size;
} field_holder;

static jibe_error *find_holder(const jibe_value *type, field_holder *found) {
    if (type->kind == JIBE_DTYPE) {
        *found = (field_holder){type->as.dtype, (int64_t)jibe_dtype_size(type->as.dtype)};
        return NULL;
    }
    jibe_value description;
    JIBE_TRY(jibe_element_describe(type->as.string, &description));
    char letter = *type->as.string;
    *found = (field_holder){letter == 'f'                    ? JIBE_U16
                            : letter == 'd' || letter == 't' ? JIBE_I64
                                                             : JIBE_U8,
                            description.as.tuple.items[1].as.i64};
    jibe_value_release(&description);
    return NULL;
}

/* `field` is (name, type, shape, offset). */
static jibe_error *print_field(const jibe_array *bytes, const jibe_value *field) {
    field_holder holder;
    JIBE_TRY(find_holder(&field[1], &holder));
    int64_t shape[2 * JIBE_MAX_RANK], strides[2 * JIBE_MAX_RANK], step = holder.size;
    int outer = bytes->rank - 1, rank = outer + (int)field[2].count;
    for (int axis = rank - 1; axis >= 0; axis--) {
        shape[axis] =
            axis < outer ? bytes->shape[axis] : field[2].as.tuple.items[axis - outer].as.i64;
        strides[axis] = axis < outer ? bytes->strides[axis] : step;
        step *= axis < outer ? 1 : shape[axis];
    }
    bool is_plain = field[1].kind == JIBE_DTYPE;
    if (!is_plain && holder.dtype == JIBE_U8) {
        shape[rank] = holder.size;
        strides[rank++] = 1;
    }
    jibe_array view;
    JIBE_TRY(jibe_array_init(&view, bytes->data ? (char *)bytes->data + field[3].as.i64 : NULL,
                             holder.dtype, rank, shape, strides, 0));
    jibe_value parts[2], value = jibe_array_value(&view);
    value = is_plain ? value : jibe_encoded(parts, field[1].as.string, value);
    return print_value(&value);
}

static jibe_error *print_fields(const jibe_array *bytes, const jibe_value *fields) {
    for (uint32_t i = 0; i < fields->count; i++) {
        const jibe_value *field = fields->as.tuple.items[i].as.tuple.items;
        (void)fputs(i ? ", " : "{", stdout);
        JIBE_TRY(print_plain(&field[0]));
        (void)fputs(": ", stdout);
        JIBE_TRY(print_field(bytes, field));
    }
    (void)fputs("}", stdout);
    return NULL;
}

static jibe_error *print_encoded(const jibe_value *value) {
    const char *element = value->as.tuple.items[0].as.string;
    const jibe_value *content = &value->as.tuple.items[1];
    if (content->kind == JIBE_NONE) {
        (void)printf("dtype(%s)", element);
        return NULL;
    }
    if (strcmp(element, "f16") == 0) {
        return print_halves(value);
    }
    jibe_value description;
    JIBE_TRY(jibe_element_describe(element, &description));
    const jibe_value *fields = &description.as.tuple.items[3];
    jibe_error *error;
    if (fields->count) {
        error = print_fields(content->as.array, fields);
    } else {
        (void)printf("%s(", element);
        error = print_plain(content);
        (void)fputs(")", stdout);
    }
    jibe_value_release(&description);
    return error;
}

static bool holds_encoded(const jibe_value *value) {
    bool found = value->kind == JIBE_ENCODED;
    for (uint32_t i = 0; value->kind == JIBE_TUPLE && i < value->count; i++) {
        found = found || holds_encoded(&value->as.tuple.items[i]);
    }
    return found;
}

static jibe_error *print_value(const jibe_value *value) {
    if (!holds_encoded(value)) {
        return print_plain(value);
    }
    if (value->kind == JIBE_ENCODED) {
        return print_encoded(value);
    }
    for (uint32_t i = 0; i < value->count; i++) {
        (void)fputs(i ? ", " : "(", stdout);
        JIBE_TRY(print_value(&value->as.tuple.items[i]));
    }
    (void)fputs(value->count == 1 ? ",)" : ")", stdout);
    return NULL;
}

jibe_error *print_result(const jibe_value *result) {
    JIBE_TRY(print_value(result));
    (void)fputs("\n", stdout);
    return NULL;
}

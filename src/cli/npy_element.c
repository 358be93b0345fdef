#include "npy_element.h"

#include "errors.h"
#include "literal.h"
#include "npy.h"
#include "number.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEEPEST_RECORD = 32 };

/* NumPy writes `f8`, and reads `d` and `float64` too. */
bool npy_find_dtype(const char *code, jibe_dtype *dtype) {
    static const char *const letters[JIBE_DTYPE_COUNT] = {"?", "b", "h", "i", "q", "B", "H",
                                                          "I", "Q", "f", "d", "F", "D"};
    for (*dtype = 0; jibe_dtype_size(*dtype); ++*dtype) {
        char sized[24];
        (void)snprintf(sized, sizeof sized, "%c%zu", dtype_letter(*dtype), jibe_dtype_size(*dtype));
        if (strcmp(code, sized) == 0 || strcmp(code, letters[*dtype]) == 0 ||
            strcmp(code, jibe_dtype_name(*dtype)) == 0) {
            return true;
        }
    }
    return false;
}

bool npy_spell_code(const char *code, FILE *spelling, jibe_dtype *holder) {
    bool is_half = strcmp(code, "f2") == 0;
    *holder = is_half ? JIBE_U16 : JIBE_I64;
    if (is_half) {
        return fputs("f16", spelling) >= 0;
    }
    bool is_time = (*code == 'M' || *code == 'm') && code[1] == '8' &&
                   strspn(code + 2, "[]YMWDhmsunpfa") == strlen(code + 2);
    return is_time &&
           fprintf(spelling, "%s%s", *code == 'M' ? "datetime64" : "timedelta64", code + 2) > 0;
}

static jibe_error *bad_field(void) {
    return jibe_error_new(JIBE_ERROR_VALUE, "a field of its descr is not (name, type, shape)");
}

static jibe_error *spell_field_code(const char *code, FILE *spelling, int64_t *size) {
    const char *bare = code + (*code && strchr("|=", *code)) + (*code == NPY_NATIVE_ORDER);
    jibe_dtype dtype;
    if (npy_find_dtype(bare, &dtype)) {
        (void)fputs(jibe_dtype_name(dtype), spelling);
    } else if (*bare && strchr("SUV", *bare) && strlen(bare) < 10 &&
               strspn(bare + 1, "0123456789") == strlen(bare + 1)) {
        *size = strtoll(bare + 1, NULL, 10) * (*bare == 'U' ? 4 : 1);
        (void)fputs(bare, spelling);
        return NULL;
    } else if (!npy_spell_code(bare, spelling, &dtype)) {
        return jibe_error_new(JIBE_ERROR_VALUE, "kernels have no field of the type '%.20s'", code);
    }
    *size = (int64_t)jibe_dtype_size(dtype);
    return NULL;
}

static jibe_error *spell_shape(const char **cursor, FILE *spelling, int64_t *size) {
    jibe_value shape;
    JIBE_TRY(literal_read(cursor, &shape));
    bool is_valid = shape.kind == JIBE_TUPLE;
    for (uint32_t axis = 0; is_valid && axis < shape.count; axis++) {
        const jibe_value *length = &shape.as.tuple.items[axis];
        is_valid = length->kind == JIBE_PY_INT && length->as.i64 >= 0 &&
                   !__builtin_mul_overflow(*size, length->as.i64, size);
        (void)fprintf(spelling, "%s%" PRId64 "%s", axis ? "," : "[", length->as.i64,
                      axis + 1 == shape.count ? "]" : "");
    }
    jibe_value_release(&shape);
    return is_valid ? NULL : bad_field();
}

static jibe_error *spell_fields(const char **cursor, FILE *spelling, int64_t *size, int depth);

/* What follows the name: type ["," shape] ")" */
static jibe_error *spell_field(const char **cursor, FILE *spelling, int64_t *size, int depth) {
    if (literal_take(cursor, "[")) {
        JIBE_TRY(spell_fields(cursor, spelling, size, depth + 1));
    } else {
        jibe_value code;
        JIBE_TRY(literal_read(cursor, &code));
        jibe_error *error = code.kind == JIBE_STRING
                                ? spell_field_code(code.as.string, spelling, size)
                                : bad_field();
        jibe_value_release(&code);
        JIBE_TRY(error);
    }
    if (literal_take(cursor, ",")) {
        JIBE_TRY(spell_shape(cursor, spelling, size));
    }
    return literal_take(cursor, ")") && *size <= INT32_MAX ? NULL : bad_field();
}

/* Gives the name as a literal, to be freed with jibe_text_free. */
static jibe_error *read_field_name(const char **cursor, char **literal) {
    jibe_value name;
    JIBE_TRY(literal_take(cursor, "(") ? literal_read(cursor, &name) : bad_field());
    jibe_error *error = name.kind == JIBE_STRING && literal_take(cursor, ",")
                            ? jibe_value_format(&name, literal)
                            : bad_field();
    jibe_value_release(&name);
    return error;
}

/* A field with no name is a gap, as in ('', '|V4'). */
static jibe_error *read_gap(const char **cursor, int64_t *size) {
    char *end = NULL;
    if (literal_take(cursor, "'|V")) {
        *size = strtoll(*cursor, &end, 10);
        *cursor = end;
    }
    bool is_valid = end && *size >= 0 && *size <= INT32_MAX && literal_take(cursor, "'") &&
                    literal_take(cursor, ")");
    return is_valid ? NULL : bad_field();
}

static jibe_error *spell_fields(const char **cursor, FILE *spelling, int64_t *size, int depth) {
    if (depth == DEEPEST_RECORD) {
        return jibe_error_new(JIBE_ERROR_VALUE, "its records nest too deeply");
    }
    (void)fputs("{", spelling);
    *size = 0;
    do {
        char *name = NULL;
        int64_t field_size = 0;
        JIBE_TRY(read_field_name(cursor, &name));
        bool is_gap = strcmp(name, "''") == 0;
        (void)fprintf(spelling, "%s%s", is_gap ? "" : name, is_gap ? "" : ": ");
        jibe_text_free(name);
        JIBE_TRY(is_gap ? read_gap(cursor, &field_size)
                        : spell_field(cursor, spelling, &field_size, depth));
        if (!is_gap) {
            (void)fprintf(spelling, " at %" PRId64 ", ", *size);
        }
        *size += field_size;
    } while (literal_take(cursor, ","));
    (void)fprintf(spelling, "; size=%" PRId64 ", align=1}", *size);
    return literal_take(cursor, "]") ? NULL : bad_field();
}

jibe_error *npy_spell_record(const char **cursor, FILE *spelling, int64_t *size) {
    return spell_fields(cursor, spelling, size, 0);
}

static jibe_error *write_literal(FILE *descr, const char *before, const jibe_value *value) {
    char *literal;
    JIBE_TRY(jibe_value_format(value, &literal));
    (void)fprintf(descr, "%s%s", before, literal);
    jibe_text_free(literal);
    return NULL;
}

static jibe_error *write_type(FILE *descr, const jibe_value *type, int64_t *size);

static void write_gap(FILE *descr, const char *before, int64_t size, const char *after) {
    if (size) {
        (void)fprintf(descr, "%s('', '|V%" PRId64 "')%s", before, size, after);
    }
}

static jibe_error *write_fields(FILE *descr, const jibe_value *fields, int64_t size) {
    int64_t end = 0;
    for (uint32_t i = 0; i < fields->count; i++) {
        const jibe_value *field = fields->as.tuple.items[i].as.tuple.items, *shape = &field[2];
        int64_t offset = field[3].as.i64, field_size = 0;
        if (offset < end) {
            return jibe_error_new(
                JIBE_ERROR_VALUE,
                "a .npy file cannot hold fields that overlap or are out of order");
        }
        (void)fputs(i ? ", " : "[", descr);
        write_gap(descr, "", offset - end, ", ");
        JIBE_TRY(write_literal(descr, "(", &field[0]));
        (void)fputs(", ", descr);
        JIBE_TRY(write_type(descr, &field[1], &field_size));
        JIBE_TRY(shape->count ? write_literal(descr, ", ", shape) : NULL);
        (void)fputs(")", descr);
        for (uint32_t axis = 0; axis < shape->count; axis++) {
            field_size *= shape->as.tuple.items[axis].as.i64;
        }
        end = offset + field_size;
    }
    write_gap(descr, ", ", size - end, "");
    (void)fputs("]", descr);
    return NULL;
}

static void write_code(FILE *descr, const char *name) {
    const char *unit = strchr(name, '[');
    if (strchr("SUV", *name)) {
        (void)fprintf(descr, "'%c%s'", *name == 'U' ? NPY_NATIVE_ORDER : '|', name);
    } else {
        (void)fprintf(descr, "'%c%s%s'", NPY_NATIVE_ORDER,
                      *name == 'f'   ? "f2"
                      : *name == 'd' ? "M8"
                                     : "m8",
                      unit ? unit : "");
    }
}

/* `type` is a data type or a spelling. */
static jibe_error *write_type(FILE *descr, const jibe_value *type, int64_t *size) {
    if (type->kind == JIBE_DTYPE) {
        *size = (int64_t)jibe_dtype_size(type->as.dtype);
        (void)fprintf(descr, "'%c%c%" PRId64 "'", *size == 1 ? '|' : NPY_NATIVE_ORDER,
                      dtype_letter(type->as.dtype), *size);
        return NULL;
    }
    jibe_value description;
    JIBE_TRY(jibe_element_describe(type->as.string, &description));
    const jibe_value *parts = description.as.tuple.items;
    *size = parts[1].as.i64;
    jibe_error *error = parts[3].count ? write_fields(descr, &parts[3], *size) : NULL;
    if (!parts[3].count) {
        write_code(descr, parts[0].as.string);
    }
    jibe_value_release(&description);
    return error;
}

jibe_error *npy_write_descr(FILE *descr, jibe_dtype dtype, const char *element) {
    jibe_value type = element ? jibe_string(element) : jibe_dtype_value(dtype);
    return write_type(descr, &type, &(int64_t){0});
}

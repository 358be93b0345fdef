#include "literal.h"

#include "errors.h"
#include "number.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST_TUPLE = 32 };

/* Stands for no element type: the numbers decide. */
static const jibe_kind inferred = JIBE_NONE;

size_t literal_name_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = 0;
    while (isalnum(bytes[length]) || bytes[length] == '_' || bytes[length] >= 0x80) {
        length++;
    }
    return isdigit(bytes[0]) ? 0 : length;
}

static char peek(const char **cursor) {
    *cursor += strspn(*cursor, " \t\r\n");
    return **cursor;
}

bool literal_take(const char **cursor, const char *token) {
    bool found = peek(cursor) && strncmp(*cursor, token, strlen(token)) == 0;
    *cursor += found ? strlen(token) : 0;
    return found;
}

static bool take_name(const char **cursor, const char *name) {
    return peek(cursor) && literal_name_length(*cursor) == strlen(name) &&
           literal_take(cursor, name);
}

static jibe_error *expected(const char *what, const char *place) {
    return *place ? jibe_error_new(JIBE_ERROR_VALUE, "expected %s at '%.20s'", what, place)
                  : jibe_error_new(JIBE_ERROR_VALUE, "expected %s at the end", what);
}

/* Makes room for item `count` of a list whose capacity is the next power of two. */
static bool make_room(void **items, size_t count, size_t size) {
    if (count & (count - 1)) {
        return true;
    }
    void *grown = reallocarray(*items, count ? 2 * count : 1, size);
    *items = grown ? grown : *items;
    return grown != NULL;
}

/* The numbers of nested lists, in C order. */
typedef struct grid {
    number *numbers;
    size_t count;
    int rank, known_axes; /* rank is -1 until a number or an empty list settles it */
    int64_t shape[JIBE_MAX_RANK];
} grid;

static jibe_error *ragged(void) {
    return jibe_error_new(JIBE_ERROR_VALUE, "the nested lists differ in length or depth");
}

static jibe_error *settle_rank(grid *cells, int rank) {
    cells->rank = cells->rank < 0 ? rank : cells->rank;
    return cells->rank == rank ? NULL : ragged();
}

/* Python prints a complex number in parentheses. */
static bool read_number(const char **cursor, number *read) {
    const char *next = *cursor;
    bool bracketed = literal_take(&next, "(");
    bool found = number_read(&next, read) && (!bracketed || literal_take(&next, ")"));
    *cursor = found ? next : *cursor;
    return found;
}

/* cells = number | "[" [cells {"," cells} [","]] "]", or the same in parentheses */
static jibe_error *read_cells(const char **cursor, grid *cells, int axis) {
    number read;
    if (peek(cursor) && read_number(cursor, &read)) {
        if (!make_room((void **)&cells->numbers, cells->count, sizeof read)) {
            return out_of_memory();
        }
        cells->numbers[cells->count++] = read;
        return settle_rank(cells, axis);
    }
    const char *closer = literal_take(cursor, "[") ? "]" : literal_take(cursor, "(") ? ")" : NULL;
    if (!closer) {
        return expected("a number", *cursor);
    }
    if (axis == JIBE_MAX_RANK) {
        return jibe_error_new(JIBE_ERROR_VALUE, "an array has at most %d dimensions", axis);
    }
    int64_t length = 0;
    for (; !literal_take(cursor, closer); length++) {
        JIBE_TRY(read_cells(cursor, cells, axis + 1));
        if (!literal_take(cursor, ",") && peek(cursor) != *closer) {
            return expected("',' or a closing bracket", *cursor);
        }
    }
    if (cells->known_axes & 1 << axis && cells->shape[axis] != length) {
        return ragged();
    }
    cells->known_axes |= 1 << axis;
    cells->shape[axis] = length;
    return length ? NULL : settle_rank(cells, axis + 1);
}

static jibe_dtype infer_dtype(const grid *cells) {
    static const jibe_dtype by_sort[] = {JIBE_BOOL, JIBE_I64, JIBE_F64, JIBE_C128};
    jibe_kind widest = cells->count ? JIBE_PY_BOOL : JIBE_PY_FLOAT;
    for (size_t i = 0; i < cells->count; i++) {
        widest = cells->numbers[i].sort > widest ? cells->numbers[i].sort : widest;
    }
    return by_sort[widest - JIBE_PY_BOOL];
}

static jibe_error *store_cells(const grid *cells, jibe_dtype asked, jibe_value *value) {
    jibe_dtype dtype = asked == inferred ? infer_dtype(cells) : asked;
    jibe_value made = jibe_value_of_kind(dtype);
    char *data = (char *)&made.as;
    if (cells->rank) {
        made.kind = JIBE_ARRAY;
        JIBE_TRY(jibe_array_new(dtype, cells->rank, cells->shape, &made.as.array));
        data = made.as.array->data;
    } else if (asked == inferred && cells->count) {
        made.kind = cells->numbers[0].sort;
    }
    for (size_t i = 0; i < cells->count; i++) {
        const char *fault =
            number_store(&cells->numbers[i], dtype, data + i * jibe_dtype_size(dtype));
        if (fault) {
            jibe_value_release(&made);
            return jibe_error_new(JIBE_ERROR_VALUE, "%g %s, so it is no %s%s",
                                  cells->numbers[i].real, fault, jibe_dtype_name(dtype),
                                  asked == inferred ? "; write uint64(...) or float64(...)" : "");
        }
    }
    *value = made;
    return NULL;
}

static jibe_error *read_numbers(const char **cursor, jibe_dtype dtype, jibe_value *value) {
    grid cells = {.rank = -1};
    jibe_error *error = read_cells(cursor, &cells, 0);
    error = error ? error : store_cells(&cells, dtype, value);
    free(cells.numbers);
    return error;
}

/* typed = dtype ["(" cells ")"] */
static jibe_error *read_typed(const char **cursor, jibe_dtype dtype, jibe_value *value) {
    if (!literal_take(cursor, "(")) {
        *value = jibe_dtype_value(dtype);
        return NULL;
    }
    JIBE_TRY(read_numbers(cursor, dtype, value));
    if (!literal_take(cursor, ")")) {
        jibe_value_release(value);
        return expected("')'", *cursor);
    }
    return NULL;
}

static jibe_error *unescape(const char **cursor, char *string) {
    static const char escapes[] = "\\'\"nrt", meanings[] = "\\'\"\n\r\t";
    char quote = *(*cursor)++;
    for (; **cursor != quote; ++*cursor) {
        if (!**cursor) {
            return expected("a closing quote", *cursor);
        }
        const char *character = *cursor;
        if (*character == '\\') {
            const char *escape = memchr(escapes, *++*cursor, sizeof escapes - 1);
            if (!escape) {
                return expected("one of \\ ' \" n r t after the backslash", *cursor);
            }
            character = &meanings[escape - escapes];
        }
        *string++ = *character;
    }
    *string = '\0';
    ++*cursor;
    return NULL;
}

static jibe_error *read_string(const char **cursor, jibe_value *value) {
    char *string = calloc(strlen(*cursor), 1);
    if (!string) {
        return out_of_memory();
    }
    jibe_value borrowed = jibe_string(string);
    jibe_error *error = unescape(cursor, string);
    error = error ? error : jibe_value_copy(&borrowed, value);
    free(string);
    return error;
}

static jibe_error *read_value(const char **cursor, int depth, jibe_value *value);

/* items = [value {"," value} [","]] ")" */
static jibe_error *read_items(const char **cursor, int depth, jibe_value *tuple, bool *has_comma) {
    while (!literal_take(cursor, ")")) {
        if (!make_room((void **)&tuple->as.tuple.items, tuple->count, sizeof *tuple)) {
            return out_of_memory();
        }
        JIBE_TRY(read_value(cursor, depth, &tuple->as.tuple.items[tuple->count]));
        tuple->count++;
        if (literal_take(cursor, ",")) {
            *has_comma = true;
        } else if (peek(cursor) != ')') {
            return expected("',' or ')'", *cursor);
        }
    }
    return NULL;
}

static jibe_error *read_tuple(const char **cursor, int depth, jibe_value *value) {
    if (depth > DEEPEST_TUPLE) {
        return jibe_error_new(JIBE_ERROR_VALUE, "tuples nest more than %d deep", DEEPEST_TUPLE);
    }
    jibe_value tuple = jibe_tuple(NULL, 0);
    bool has_comma = false;
    jibe_error *error = read_items(cursor, depth, &tuple, &has_comma);
    if (!error) {
        bool only_grouped = tuple.count == 1 && !has_comma;
        error = jibe_value_copy(only_grouped ? tuple.as.tuple.items : &tuple, value);
    }
    for (size_t i = 0; i < tuple.count; i++) {
        jibe_value_release(&tuple.as.tuple.items[i]);
    }
    free(tuple.as.tuple.items);
    return error;
}

/* value = "None" | string | "(" items | ["np."] typed | cells */
static jibe_error *read_value(const char **cursor, int depth, jibe_value *value) {
    *value = jibe_none();
    if (take_name(cursor, "None")) {
        return NULL;
    }
    if (peek(cursor) == '\'' || peek(cursor) == '"') {
        return read_string(cursor, value);
    }
    if (literal_take(cursor, "(")) {
        return read_tuple(cursor, depth + 1, value);
    }
    (void)literal_take(cursor, "np.");
    for (int dtype = 0; dtype < JIBE_DTYPE_COUNT; dtype++) {
        if (take_name(cursor, jibe_dtype_name(dtype))) {
            return read_typed(cursor, dtype, value);
        }
    }
    const char *ahead = *cursor;
    number unused;
    if (*ahead != '[' && !number_read(&ahead, &unused)) {
        return expected("a number, a list, a tuple or a quoted string", *cursor);
    }
    return read_numbers(cursor, inferred, value);
}

jibe_error *literal_read(const char **cursor, jibe_value *value) {
    return read_value(cursor, 0, value);
}

jibe_error *literal_parse(const char *spelling, jibe_value *value) {
    const char *cursor = spelling;
    jibe_error *fault = literal_read(&cursor, value);
    if (!fault && peek(&cursor)) {
        jibe_value_release(value);
        fault = expected("nothing more", cursor);
    }
    if (!fault) {
        return NULL;
    }
    jibe_error *error =
        jibe_error_new(jibe_error_get_kind(fault),
                       "cannot read the argument '%.60s' as a Python literal or a .npy file: %s",
                       spelling, jibe_error_cause(fault));
    jibe_error_free(fault);
    return error;
}

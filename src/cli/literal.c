#include "literal.h"

#include "errors.h"
#include "number.h"

#include <jibe/container.h>

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST_NESTING = 32 };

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

/* bytes = "b" string */
static jibe_error *read_bytes(const char **cursor, jibe_value *value) {
    jibe_value string;
    JIBE_TRY(read_string(cursor, &string));
    jibe_array bytes;
    jibe_error *error = jibe_array_init(&bytes, (char *)string.as.string, JIBE_U8, 1,
                                        (int64_t[]){(int64_t)strlen(string.as.string)}, NULL,
                                        JIBE_ARRAY_BYTES | JIBE_ARRAY_READONLY);
    error = error ? error : jibe_value_copy((jibe_value[]){jibe_array_value(&bytes)}, value);
    jibe_value_release(&string);
    return error;
}

/* Inside a container, brackets make a list and not an array. */
typedef struct nesting {
    int depth;
    bool in_container;
} nesting;

typedef struct item_list {
    jibe_value *items;
    size_t count, commas, colons;
} item_list;

static jibe_error *read_value(const char **cursor, nesting inside, jibe_value *value);

static jibe_error *add_item(const char **cursor, nesting inside, item_list *read) {
    if (!make_room((void **)&read->items, read->count, sizeof *read->items)) {
        return out_of_memory();
    }
    JIBE_TRY(read_value(cursor, inside, &read->items[read->count]));
    read->count++;
    return NULL;
}

/* items = [item {"," item} [","]] closer
 * item = value, or in braces value ":" value */
static jibe_error *read_items(const char **cursor, nesting inside, const char *closer,
                              item_list *read) {
    if (inside.depth++ == DEEPEST_NESTING) {
        return jibe_error_new(JIBE_ERROR_VALUE, "values nest more than %d deep", DEEPEST_NESTING);
    }
    while (!literal_take(cursor, closer)) {
        JIBE_TRY(add_item(cursor, inside, read));
        if (*closer == '}' && literal_take(cursor, ":")) {
            read->colons++;
            JIBE_TRY(add_item(cursor, inside, read));
        }
        if (literal_take(cursor, ",")) {
            read->commas++;
        } else if (peek(cursor) != *closer) {
            return expected("',' or a closing bracket", *cursor);
        }
    }
    return NULL;
}

static jibe_error *free_items(item_list *read, jibe_error *outcome) {
    for (size_t i = 0; i < read->count; i++) {
        jibe_value_release(&read->items[i]);
    }
    free(read->items);
    return outcome;
}

static jibe_error *read_tuple(const char **cursor, nesting inside, jibe_value *value) {
    item_list read = {0};
    jibe_error *error = read_items(cursor, inside, ")", &read);
    jibe_value tuple = jibe_tuple(read.items, (uint32_t)read.count);
    bool only_grouped = read.count == 1 && !read.commas;
    return free_items(&read,
                      error ? error : jibe_value_copy(only_grouped ? read.items : &tuple, value));
}

static jibe_error *read_slice(const char **cursor, nesting inside, jibe_value *value) {
    item_list read = {0};
    jibe_error *error = read_items(cursor, inside, ")", &read);
    if (!error && (read.count == 0 || read.count > 3)) {
        error = jibe_error_new(JIBE_ERROR_VALUE, "a slice has one to three bounds");
    }
    jibe_value bounds[] = {jibe_none(), jibe_none(), jibe_none()}, slice = jibe_slice(bounds);
    for (size_t i = 0; !error && i < read.count; i++) {
        bounds[read.count == 1 ? 1 : i] = read.items[i];
    }
    return free_items(&read, error ? error : jibe_value_copy(&slice, value));
}

/* Braces make a dict, unless there are items with no colons. */
static jibe_error *read_container(const char **cursor, nesting inside, jibe_container_class class,
                                  const char *closer, jibe_value *value) {
    item_list read = {0};
    inside.in_container = true;
    jibe_error *error = read_items(cursor, inside, closer, &read);
    if (!error && read.colons && 2 * read.colons != read.count) {
        error = jibe_error_new(JIBE_ERROR_VALUE, "each key of a dict needs a value");
    }
    class = class == JIBE_CONTAINER_DICT && read.count && !read.colons ? JIBE_CONTAINER_SET : class;
    jibe_container *made = NULL;
    error = error
                ? error
                : jibe_container_from_values(class, read.items, read.count,
                                             JIBE_CONTAINER_WIDENS | JIBE_CONTAINER_PRIVATE, &made);
    *value = error ? jibe_none() : jibe_container_value(made);
    return free_items(&read, error);
}

/* named_container = ("list" | "set" | "deque") "(" ["[" items] ")" */
static jibe_error *read_named_container(const char **cursor, nesting inside,
                                        jibe_container_class class, jibe_value *value) {
    const char *no_items = "]";
    JIBE_TRY(
        read_container(literal_take(cursor, "[") ? cursor : &no_items, inside, class, "]", value));
    if (!literal_take(cursor, ")")) {
        jibe_value_release(value);
        return expected("')'", *cursor);
    }
    return NULL;
}

/* Brackets that are no array may still be a list, as of strings or of rows that differ in length.
 */
static jibe_error *read_brackets(const char **cursor, nesting inside, jibe_value *value) {
    const char *items = *cursor + 1;
    jibe_error *as_array = inside.in_container ? NULL : read_numbers(cursor, inferred, value);
    if (!as_array && !inside.in_container) {
        return NULL;
    }
    jibe_error *as_list = read_container(&items, inside, JIBE_CONTAINER_LIST, "]", value);
    *cursor = items;
    bool tells_more = as_list && as_array && jibe_error_get_kind(as_list) == JIBE_ERROR_VALUE;
    jibe_error_free(as_list && as_array && !tells_more ? as_list : as_array);
    return as_list && as_array && !tells_more ? as_array : as_list;
}

static bool take_call(const char **cursor, const char *name) {
    const char *next = *cursor;
    bool found = take_name(&next, name) && literal_take(&next, "(");
    *cursor = found ? next : *cursor;
    return found;
}

/* value = "None" | string | bytes | ("(" | "[" | "{" | "slice" "(") items | named_container
 *       | ["np."] typed | cells */
static jibe_error *read_value(const char **cursor, nesting inside, jibe_value *value) {
    static const char *const classes[] = {"list", "dict", "set", "deque"};
    *value = jibe_none();
    if (take_name(cursor, "None")) {
        return NULL;
    }
    bool is_bytes = peek(cursor) == 'b';
    const char *quote = *cursor + is_bytes;
    if (*quote == '\'' || *quote == '"') {
        return (literal_take(cursor, "b") ? read_bytes : read_string)(cursor, value);
    }
    if (literal_take(cursor, "(")) {
        return read_tuple(cursor, inside, value);
    }
    if (literal_take(cursor, "{")) {
        return read_container(cursor, inside, JIBE_CONTAINER_DICT, "}", value);
    }
    if (peek(cursor) == '[') {
        return read_brackets(cursor, inside, value);
    }
    if (take_call(cursor, "slice")) {
        return read_slice(cursor, inside, value);
    }
    for (int class = 0; class <= JIBE_CONTAINER_DEQUE; class++) {
        if (class != JIBE_CONTAINER_DICT && take_call(cursor, classes[class])) {
            return read_named_container(cursor, inside, (jibe_container_class)class, value);
        }
    }
    (void)literal_take(cursor, "np.");
    for (int dtype = 0; dtype < JIBE_DTYPE_COUNT; dtype++) {
        if (take_name(cursor, jibe_dtype_name(dtype))) {
            return read_typed(cursor, dtype, value);
        }
    }
    const char *ahead = *cursor;
    number unused;
    if (!number_read(&ahead, &unused)) {
        return expected("a number, a list, a tuple or a quoted string", *cursor);
    }
    return read_numbers(cursor, inferred, value);
}

jibe_error *literal_read(const char **cursor, jibe_value *value) {
    return read_value(cursor, (nesting){0}, value);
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
    jibe_error *error = jibe_error_new(
        jibe_error_get_kind(fault) == JIBE_ERROR_MEMORY ? JIBE_ERROR_MEMORY : JIBE_ERROR_VALUE,
        "cannot read the argument '%.60s' as a Python literal or a .npy file: %s", spelling,
        jibe_error_cause(fault));
    jibe_error_free(fault);
    return error;
}

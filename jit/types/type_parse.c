/* Reading types as type_print writes them. */
#include "jit/types/type.h"

#include "jit/runtime/values/kind.h"
#include "jit/runtime/values/value.h"

#include <string.h>

typedef struct type_reader {
    arena *memory;
    const char *spelling, *next;
    int depth;
} type_reader;

static _Noreturn void fail(const type_reader *reader, const char *fault) {
    arena_throw(reader->memory,
                jibe_error_new(JIBE_ERROR_VALUE, "cannot read the type '%.200s': %s",
                               reader->spelling, fault));
}

static char peek(type_reader *reader) {
    reader->next += strspn(reader->next, " \t\r\n");
    return *reader->next;
}

static bool take(type_reader *reader, const char *token) {
    bool found = peek(reader) && strncmp(reader->next, token, strlen(token)) == 0;
    reader->next += found ? strlen(token) : 0;
    return found;
}

static void expect(type_reader *reader, const char *token) {
    if (!take(reader, token)) {
        fail(reader, arena_format(reader->memory, "expected '%s'", token));
    }
}

static const char *read_name(type_reader *reader) {
    (void)peek(reader);
    size_t length = strcspn(reader->next, " \t\r\n,:()[]");
    if (!length) {
        fail(reader, "expected a type, such as f64, int or f32[:,::1]");
    }
    const char *name = arena_copy_text(reader->memory, reader->next, length);
    reader->next += length;
    return name;
}

static jibe_kind kind_named(const type_reader *reader, const char *name) {
    for (jibe_kind kind = 0; kind <= JIBE_NONE; kind++) {
        if (strcmp(name, kind_spelling(kind)) == 0) {
            return kind;
        }
    }
    for (jibe_kind dtype = 0; kind_is_dtype(dtype); dtype++) {
        if (strcmp(name, jibe_dtype_name(dtype)) == 0) {
            return dtype;
        }
    }
    fail(reader, arena_format(reader->memory,
                              "'%.60s' is none of bool, int, float, complex, None, b8, i8 to i64, "
                              "u8 to u64, f32, f64, c64 and c128",
                              name));
}

static jibe_dtype as_dtype(const type_reader *reader, jibe_kind kind) {
    if (!kind_is_scalar(kind)) {
        fail(reader, "None is no element type");
    }
    return kind_strong(kind);
}

/* axes = "()" | (":" | "::1") {"," (":" | "::1")} */
static void read_axes(type_reader *reader, type *array) {
    if (take(reader, "(")) {
        expect(reader, ")");
        array->layout = LAYOUT_C;
        return;
    }
    unsigned unit_axes = 0;
    do {
        if (array->rank == JIBE_MAX_RANK) {
            fail(reader, "an array has at most 8 dimensions");
        }
        if (take(reader, "::1")) {
            unit_axes |= 1U << array->rank;
        } else {
            expect(reader, ":");
        }
        array->rank++;
    } while (take(reader, ","));
    if (unit_axes == 1U << (array->rank - 1)) {
        array->layout = LAYOUT_C;
    } else if (unit_axes == 1) {
        array->layout = LAYOUT_F;
    } else if (unit_axes) {
        fail(reader, "'::1' goes on the last axis for C order, or on the first for Fortran order");
    }
}

static type read_type(type_reader *reader);

/* list = [type {"," type} [","]] */
static type_list read_list(type_reader *reader, char closer) {
    type_list list = {0};
    while (peek(reader) != closer) {
        ARENA_PUSH(reader->memory, list, type_intern(reader->memory, (type[]){read_type(reader)}));
        if (!take(reader, ",")) {
            break;
        }
    }
    return list;
}

static type read_tuple(type_reader *reader) {
    if (++reader->depth > VALUE_MAX_DEPTH) {
        fail(reader, "tuples nest too deeply");
    }
    type_list list = read_list(reader, ')');
    expect(reader, ")");
    reader->depth--;
    return (type){.kind = JIBE_TUPLE, .count = list.count, .items = list.items};
}

static type read_string(type_reader *reader) {
    const char *start = reader->next + 1;
    const char *end = strchr(start, *reader->next);
    if (!end || memchr(start, '\\', (size_t)(end - start))) {
        fail(reader, "a string needs its closing quote, and takes no escapes");
    }
    reader->next = end + 1;
    return (type){.kind = JIBE_STRING,
                  .string = arena_copy_text(reader->memory, start, (size_t)(end - start))};
}

/* type = "(" list ")" | string | "dtype(" name ")" | name
 *      | ["const"] ["memoryview" | "sequence"] name "[" axes "]" */
static type read_type(type_reader *reader) {
    if (take(reader, "(")) {
        return read_tuple(reader);
    }
    if (peek(reader) == '\'' || peek(reader) == '"') {
        return read_string(reader);
    }
    if (take(reader, "dtype(")) {
        jibe_dtype dtype = as_dtype(reader, kind_named(reader, read_name(reader)));
        expect(reader, ")");
        return (type){.kind = JIBE_DTYPE, .dtype = dtype};
    }
    bool readonly = take(reader, "const ");
    array_class class = take(reader, "memoryview ") ? CLASS_MEMORYVIEW
                        : take(reader, "sequence ") ? CLASS_SEQUENCE
                                                    : CLASS_NDARRAY;
    jibe_kind kind = kind_named(reader, read_name(reader));
    if (!readonly && class == CLASS_NDARRAY && peek(reader) != '[') {
        return (type){.kind = kind};
    }
    type array = {.kind = JIBE_ARRAY, .dtype = as_dtype(reader, kind), .readonly = readonly};
    expect(reader, "[");
    read_axes(reader, &array);
    expect(reader, "]");
    array.class = array.rank ? class : CLASS_NDARRAY;
    return array;
}

type_list type_parse_list(arena *memory, const char *spelling) {
    if (!spelling) {
        arena_throw(memory, jibe_error_new(JIBE_ERROR_VALUE, "the list of types is NULL"));
    }
    type_reader reader = {.memory = memory, .spelling = spelling, .next = spelling};
    type_list list = read_list(&reader, '\0');
    if (peek(&reader)) {
        fail(&reader, "expected ',' or the end");
    }
    return list;
}

const type *type_parse_one(arena *memory, const char *spelled) {
    type_list found = type_parse_list(memory, spelled);
    if (found.count != 1) {
        arena_throw(memory, jibe_error_new(JIBE_ERROR_VALUE, "'%s' is not one type", spelled));
    }
    return found.items[0];
}

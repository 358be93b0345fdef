/* Numba's way of writing types and signatures. */
#include "jit/kernel/meaning.h"
#include "jit/kernel/names.h"
#include "jit/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TYPE_DEPTH = 16, MAX_TYPE_LEAVES = 1024 };

typedef struct type_reader {
    jibe_builder *builder;
    const char *next;
    int depth;
    size_t leaves; /* so far, with each item of a UniTuple counted */
} type_reader;

static void skip_blanks(type_reader *reader) {
    reader->next += strspn(reader->next, " \t\r\n");
}

/* Takes punctuation, or a whole word. */
static bool take(type_reader *reader, const char *piece) {
    skip_blanks(reader);
    size_t length = strlen(piece);
    bool found = strncmp(reader->next, piece, length) == 0 &&
                 identifier_length(piece) == identifier_length(reader->next);
    reader->next += found ? length : 0;
    return found;
}

static bool take_count(type_reader *reader, size_t most, size_t *count) {
    char *end = NULL;
    *count = strtoul(reader->next, &end, 10);
    bool found = end != reader->next && *count <= most;
    reader->next = end;
    return found;
}

static bool take_scalar(type_reader *reader, jibe_kind *kind) {
    /* Numba's come first: its `i8` and `u8` count bytes, where Jibe's count bits. */
    static const struct {
        const char *name;
        jibe_kind kind;
    } scalars[] = {
        {"b1", JIBE_BOOL},   {"boolean", JIBE_BOOL}, {"bool_", JIBE_BOOL}, {"i1", JIBE_I8},
        {"char", JIBE_I8},   {"i2", JIBE_I16},       {"short", JIBE_I16},  {"i4", JIBE_I32},
        {"intc", JIBE_I32},  {"i8", JIBE_I64},       {"intp", JIBE_I64},   {"int_", JIBE_I64},
        {"int", JIBE_I64},   {"longlong", JIBE_I64}, {"long_", JIBE_I64},  {"u1", JIBE_U8},
        {"byte", JIBE_U8},   {"uchar", JIBE_U8},     {"u2", JIBE_U16},     {"ushort", JIBE_U16},
        {"u4", JIBE_U32},    {"uintc", JIBE_U32},    {"u8", JIBE_U64},     {"uintp", JIBE_U64},
        {"uint", JIBE_U64},  {"ulong", JIBE_U64},    {"f4", JIBE_F32},     {"single", JIBE_F32},
        {"f8", JIBE_F64},    {"double", JIBE_F64},   {"float", JIBE_F64},  {"c8", JIBE_C64},
        {"c16", JIBE_C128},  {"complex", JIBE_C128}, {"void", JIBE_NONE},  {"none", JIBE_NONE},
        {"None", JIBE_NONE},
#define SCALAR(kind, spelling, name, letter, size) {spelling, kind}, {name, kind},
        JIBE_DTYPES(SCALAR)
#undef SCALAR
    };
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (take(reader, scalars[i].name)) {
            *kind = scalars[i].kind;
            return true;
        }
    }
    return false;
}

static bool make_array(type *element, size_t rank, layout order) {
    bool valid = element->kind <= JIBE_C128 && rank <= JIBE_MAX_RANK;
    bool both_ways = rank == 0 || (rank == 1 && order != LAYOUT_ANY);
    *element = (type){JIBE_ARRAY, element->kind, (int)rank, .layout = both_ways ? LAYOUT_C : order};
    return valid;
}

/* axes = "()" "]" | (":" | "::1") {"," (":" | "::1")} "]" */
static bool take_axes(type_reader *reader, type *read) {
    size_t rank = 0;
    layout order = LAYOUT_ANY;
    if (!take(reader, "()")) {
        do {
            if (order == LAYOUT_C) {
                return false;
            }
            if (take(reader, "::1")) {
                order = rank == 0 ? LAYOUT_F : LAYOUT_C;
            } else if (!take(reader, ":")) {
                return false;
            }
            rank++;
        } while (take(reader, ","));
    }
    return take(reader, "]") && make_array(read, rank, order);
}

static bool take_type(type_reader *reader, type *read);

/* types = [type {"," type} [","]] ")" */
static bool take_types(type_reader *reader, type_list *read) {
    while (!take(reader, ")")) {
        type item;
        if (!take_type(reader, &item)) {
            return false;
        }
        ARENA_PUSH(reader->builder->memory, *read, type_intern(reader->builder->memory, &item));
        if (!take(reader, ",")) {
            return take(reader, ")");
        }
    }
    return true;
}

static type tuple_of(type_list items) {
    return (type){JIBE_TUPLE, .count = items.count, .items = items.items};
}

/* array = type "," rank "," ("C" | "F" | "A") ["," ["readonly" "="] bool] ")" */
static bool take_array(type_reader *reader, type *read) {
    size_t rank = 0;
    if (!take_type(reader, read) || !take(reader, ",") ||
        !take_count(reader, JIBE_MAX_RANK, &rank) || !take(reader, ",")) {
        return false;
    }
    bool quoted = take(reader, "'") || take(reader, "\"");
    layout order = take(reader, "C") ? LAYOUT_C : take(reader, "F") ? LAYOUT_F : LAYOUT_ANY;
    if ((order == LAYOUT_ANY && !take(reader, "A")) || !make_array(read, rank, order) ||
        (quoted && !take(reader, "'") && !take(reader, "\""))) {
        return false;
    }
    if (take(reader, ",") && (!take(reader, "readonly") || take(reader, "="))) {
        read->readonly = !take(reader, "False") && take(reader, "True");
    }
    return take(reader, ")");
}

/* unituple = type "," count ")" */
static bool take_unituple(type_reader *reader, type *read) {
    size_t before = reader->leaves;
    size_t count = 0;
    if (!take_type(reader, read) || !take(reader, ",") ||
        !take_count(reader, MAX_TYPE_LEAVES, &count)) {
        return false;
    }
    reader->leaves += (reader->leaves - before) * count;
    draft_use_nodes(reader->builder, count);
    type_list items = {0};
    while (items.count < count) {
        ARENA_PUSH(reader->builder->memory, items, type_intern(reader->builder->memory, read));
    }
    *read = tuple_of(items);
    return take(reader, ")") && reader->leaves <= MAX_TYPE_LEAVES;
}

/* type = "(" types | "Tuple(" "(" types ")" | "UniTuple(" unituple | "Array(" array
 *      | ["const"] scalar ["[" axes] */
static bool take_unnested_type(type_reader *reader, type *read) {
    bool spelled_out = take(reader, "Tuple");
    if (spelled_out && !take(reader, "(")) {
        return false;
    }
    if (take(reader, "(")) {
        type_list items = {0};
        bool valid = take_types(reader, &items) && (!spelled_out || take(reader, ")"));
        *read = tuple_of(items);
        return valid;
    }
    if (take(reader, "UniTuple")) {
        return take(reader, "(") && take_unituple(reader, read);
    }
    if (take(reader, "Array")) {
        return take(reader, "(") && take_array(reader, read);
    }
    bool readonly = take(reader, "const");
    *read = (type){0};
    if (spelled_out || !take_scalar(reader, &read->kind) ||
        (take(reader, "[") && !take_axes(reader, read))) {
        return false;
    }
    read->readonly = readonly;
    return !readonly || read->kind == JIBE_ARRAY;
}

static bool take_type(type_reader *reader, type *read) {
    bool valid = ++reader->depth <= MAX_TYPE_DEPTH && ++reader->leaves <= MAX_TYPE_LEAVES &&
                 take_unnested_type(reader, read);
    reader->depth--;
    return valid;
}

static bool at_end(type_reader *reader) {
    skip_blanks(reader);
    return *reader->next == '\0';
}

bool numba_read_type(jibe_builder *builder, const char *spelling, type *read) {
    type_reader reader = {.builder = builder, .next = spelling};
    return take_type(&reader, read) && at_end(&reader);
}

/* signature = type "(" types | "(" types | type {"," type} [","] */
bool numba_read_signature(jibe_builder *builder, const char *spelling, signature *read) {
    type_reader reader = {.builder = builder, .next = spelling};
    bool parenthesised = take(&(type_reader){.next = spelling}, "(");
    type *first = ARENA_NEW(builder->memory, type);
    *read = (signature){0};
    if (!take_type(&reader, first)) {
        return false;
    }
    if (take(&reader, "(")) {
        read->result = type_intern(builder->memory, first);
    } else if (parenthesised && at_end(&reader)) {
        read->parameters = (type_list){(const type **)first->items, first->count};
        return true;
    } else {
        reader.next = arena_format(builder->memory, "%s)", spelling);
    }
    return take_types(&reader, &read->parameters) && at_end(&reader);
}

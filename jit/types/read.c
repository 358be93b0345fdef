/* The one reader of types' spellings. Each rule of the grammar stands above its function. */
#include "jit/runtime/containers/stored_type.h"
#include "jit/types/element.h"

#include "jit/runtime/values/value.h"
#include "jit/support/memory.h"

#include <string.h>

#define BLANKS " \t\r\n"

/* Repeats multiply when they nest, and the names of a record's fields are compared in pairs. */
enum { MAX_REPEATED_ITEMS = 1024, MAX_FIELDS = 1024 };

static _Noreturn void fail(const type_reader *reader, const char *fault) {
    arena_throw(reader->memory,
                jibe_error_new(JIBE_ERROR_VALUE, "cannot read the type '%.200s': %s",
                               reader->spelling, fault));
}

static char peek(type_reader *reader) {
    reader->next += strspn(reader->next, BLANKS);
    return *reader->next;
}

/* A token that ends in a letter or a digit is not taken from a longer word. */
static bool take(type_reader *reader, const char *token) {
    size_t length = strlen(token);
    bool found = peek(reader) == *token && strncmp(reader->next, token, length) == 0 &&
                 word_length(reader->next + length - 1, "") <= 1;
    reader->next += found ? length : 0;
    return found;
}

static void expect(type_reader *reader, const char *token) {
    if (*token && !take(reader, token)) {
        fail(reader, arena_format(reader->memory, "expected '%s'", token));
    }
}

static uint32_t read_number(type_reader *reader, uint32_t most) {
    uint64_t number = 0;
    if (peek(reader) < '0' || *reader->next > '9') {
        fail(reader, "expected a number");
    }
    for (; *reader->next >= '0' && *reader->next <= '9'; reader->next++) {
        number = 10 * number + (uint64_t)(*reader->next - '0');
        if (number > most) {
            fail(reader, arena_format(reader->memory, "expected a number up to %u", most));
        }
    }
    return (uint32_t)number;
}

static bool is_quote(char character) {
    return character == '\'' || character == '"';
}

/* string = a Python literal with no prefix and no NUL */
static const char *read_string(type_reader *reader) {
    size_t length = is_quote(peek(reader)) ? text_quoted_length(reader->next) : 0;
    if (!length) {
        fail(reader, "a string needs its closing quote");
    }
    char *string = ARENA_ARRAY(reader->memory, char, length);
    if (!text_unquote(reader->next, string)) {
        fail(reader, "a string has an escape that is unknown, or that stands for NUL");
    }
    reader->next += length;
    return string;
}

/* name = word | string */
static const char *read_name(type_reader *reader, const char *others) {
    if (is_quote(peek(reader))) {
        return read_string(reader);
    }
    size_t length = word_length(reader->next, others);
    if (!length) {
        fail(reader, "expected a name");
    }
    reader->next += length;
    return arena_copy_text(reader->memory, reader->next - length, length);
}

/* Whether `name "="` comes next. */
static bool starts_keyword(type_reader reader) {
    size_t length =
        is_quote(peek(&reader)) ? text_quoted_length(reader.next) : word_length(reader.next, "");
    reader.next += length;
    return length && peek(&reader) == '=';
}

static const type *read_scalar(type_reader *reader) {
    size_t length = peek(reader) ? word_length(reader->next, "") : 0;
    jibe_kind kind;
    if (!length) {
        fail(reader, "expected a type, such as f64, int or f32[:,::1]");
    }
    if (!kind_named(reader->next, length, reader->dialect, &kind)) {
        fail(reader, arena_format(reader->memory,
                                  "'%.*s' is none of bool, int, float, complex, None, b8, int8, "
                                  "i16 to i64, uint8, u16 to u64, f32, f64, c64 and c128",
                                  length < 60 ? (int)length : 60, reader->next));
    }
    reader->next += length;
    return type_plain(kind);
}

/* Python's scalars are stored as NumPy's widest. */
static const type *as_element(type_reader *reader, const type *read) {
    if (read->kind != JIBE_RECORD && !kind_is_scalar(read->kind)) {
        fail(reader, arena_format(reader->memory, "%.60s is no element type",
                                  type_spelling(reader->memory, read)));
    }
    return read->kind == JIBE_RECORD ? read : type_plain(kind_strong(read->kind));
}

static const type *read_type(type_reader *reader);
static const type *read_primary(type_reader *reader);

/* list = [item {"," item} [","]]
 * item = [name "="] type */
static type_list read_list(type_reader *reader, char closer, const char ***keywords) {
    type_list list = {0};
    struct {
        const char **items;
        size_t count;
    } names = {0};
    bool has_name = false;
    while (peek(reader) != closer) {
        if (keywords) {
            const char *name = starts_keyword(*reader) ? read_name(reader, "") : NULL;
            has_name |= name && take(reader, "=");
            ARENA_PUSH(reader->memory, names, name);
        }
        ARENA_PUSH(reader->memory, list, read_type(reader));
        if (!take(reader, ",")) {
            break;
        }
    }
    if (keywords) {
        *keywords = has_name ? names.items : NULL;
    }
    return list;
}

static const type *tuple_of(type_reader *reader, type_list items, const jibe_fields *fields) {
    type tuple = {.kind = JIBE_TUPLE, .count = items.count, .items = items.items, .fields = fields};
    return type_intern(reader->memory, &tuple);
}

/* A word and a parenthesis also begin `dtype(f32)` and the signature `f64(f64)`. */
static bool starts_named_tuple(type_reader reader) {
    size_t length = peek(&reader) ? word_length(reader.next, "") : 0;
    const char *word = reader.next;
    reader.next += length;
    return length && take(&reader, "(") &&
           (peek(&reader) == ')' ? !is_result_name(word, length) : starts_keyword(reader));
}

/* named_tuple = (word | "namedtuple" name) "(" list ")", with a name for every item */
static const type *read_named_tuple(type_reader *reader) {
    const char *class_name = read_name(reader, ""), **names;
    expect(reader, "(");
    type_list items = read_list(reader, ')', &names);
    expect(reader, ")");
    for (size_t i = 0; i < items.count; i++) {
        if (!names || !names[i]) {
            fail(reader, "each item of a named tuple needs a name, as in Point(x=f64, y=f64)");
        }
    }
    return tuple_of(reader, items, &(jibe_fields){class_name, names});
}

/* layout = ";" "size" "=" number "," "align" "=" number */
static void read_layout(type_reader *reader, const struct_layout *placed, type *record) {
    uint64_t size = struct_size(placed);
    record->alignment = placed->alignment;
    if (take(reader, ";")) {
        expect(reader, "size");
        expect(reader, "=");
        size = read_number(reader, MAX_RECORD_BYTES);
        expect(reader, ",");
        expect(reader, "align");
        expect(reader, "=");
        record->alignment = read_number(reader, MAX_RECORD_BYTES);
    }
    if (__builtin_popcount(record->alignment) != 1 || size % record->alignment) {
        fail(reader, "a record's alignment is a power of two that divides its size");
    }
    if (size < placed->end || size > MAX_RECORD_BYTES) {
        fail(reader, "a record's fields lie within its size, which is under 2 GiB");
    }
    record->size = (uint32_t)size;
}

/* element = primary */
static const type *read_element(type_reader *reader) {
    if (reader->depth++ > VALUE_MAX_DEPTH) {
        fail(reader, "types nest too deeply");
    }
    const type *read = as_element(reader, read_primary(reader));
    reader->depth--;
    return read;
}

/* lengths = number {"," number} "]" */
static const type *read_lengths(type_reader *reader, const type *item, int axis) {
    if (peek(reader) == ':' || *reader->next == '(') {
        fail(reader, "an array with no lengths is no element type; write f64[3]");
    }
    uint64_t length = read_number(reader, MAX_RECORD_BYTES);
    if (axis + 1 < JIBE_MAX_RANK && take(reader, ",")) {
        item = read_lengths(reader, item, axis + 1);
    } else {
        expect(reader, "]");
    }
    if (!length || length * type_size(item) > MAX_RECORD_BYTES) {
        fail(reader, "a field has at least one element, and is under 2 GiB");
    }
    return type_intern(reader->memory, &(type){.kind = JIBE_RECORD,
                                               .record = item,
                                               .size = (uint32_t)length * type_size(item),
                                               .alignment = type_alignment(item)});
}

/* fields = field {"," field} [","] [layout]
 * field = name ":" element ["[" lengths] ["at" number] */
static void read_fields(type_reader *reader, type *record) {
    arena *memory = reader->memory;
    struct {
        const char **items;
        size_t count;
    } names = {0};
    struct {
        uint32_t *items;
        size_t count;
    } offsets = {0};
    type_list types = {0};
    struct_layout placed = EMPTY_STRUCT;
    do {
        if (names.count == MAX_FIELDS) {
            fail(reader, arena_format(memory, "a record has at most %d fields", MAX_FIELDS));
        }
        const char *name = read_name(reader, "");
        for (size_t i = 0; i < names.count; i++) {
            if (strcmp(names.items[i], name) == 0) {
                fail(reader, arena_format(memory, "two fields are called '%.60s'", name));
            }
        }
        expect(reader, ":");
        const type *field = read_element(reader);
        field = take(reader, "[") ? read_lengths(reader, field, 0) : field;
        uint64_t offset = take(reader, "at") ? read_number(reader, MAX_RECORD_BYTES)
                                             : struct_next_offset(&placed, field);
        struct_place(&placed, field, offset);
        ARENA_PUSH(memory, names, name);
        ARENA_PUSH(memory, types, field);
        ARENA_PUSH(memory, offsets, (uint32_t)offset);
    } while (take(reader, ",") && peek(reader) != '}' && peek(reader) != ';');
    read_layout(reader, &placed, record);

    jibe_fields *fields = ARENA_NEW(memory, jibe_fields);
    *fields = (jibe_fields){.class_name = "", .names = names.items};
    record->fields = fields;
    record->count = types.count;
    record->items = types.items;
    record->offsets = offsets.items;
}

/* axes = "(" ")" | (":" | "::1") {"," (":" | "::1")} */
static void read_axes(type_reader *reader, type *array) {
    if (take(reader, "(")) {
        expect(reader, ")");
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

/* What follows the opening in the row of the draft's kind. */
static void read_content(type_reader *reader, type *draft) {
    const char *closing = kind_rows[draft->kind].spelling.closing;
    switch (kind_rows[draft->kind].spelling.content) {
    case CONTENT_NONE: break;
    case CONTENT_FIELDS: read_fields(reader, draft); break;
    case CONTENT_DTYPE: {
        const type *element = read_element(reader);
        draft->dtype = element->kind;
        draft->record = element->kind == JIBE_RECORD ? element : NULL;
        break;
    }
    case CONTENT_STRING: draft->string = read_string(reader); break;
    case CONTENT_NAME: draft->string = read_name(reader, PATH_CHARACTERS); break;
    case CONTENT_AXES: read_axes(reader, draft); break;
    case CONTENT_ITEMS: {
        type_list items = read_list(reader, *closing, NULL);
        draft->items = items.items;
        draft->count = items.count;
        break;
    }
    }
    expect(reader, closing);
}

static const type *array_of(type_reader *reader, const type *element, type array) {
    element = as_element(reader, element);
    array.dtype = element->kind;
    array.record = element->kind == JIBE_RECORD ? element : NULL;
    if (array.rank == 0 || (array.rank == 1 && array.layout == LAYOUT_F)) {
        array.layout = LAYOUT_C;
    }
    array.class = array.rank ? array.class : CLASS_NDARRAY;
    return type_intern(reader->memory, &array);
}

/* numba_array = type "," number "," ("C" | "F" | "A") ["," ["readonly" "="] ("True" | "False")] */
static const type *read_numba_array(type_reader *reader) {
    const type *element = read_type(reader);
    expect(reader, ",");
    type array = {.kind = JIBE_ARRAY, .rank = (int)read_number(reader, JIBE_MAX_RANK)};
    expect(reader, ",");
    const char *order = read_name(reader, "");
    if (strlen(order) != 1 || !strchr("CFA", *order)) {
        fail(reader, "a layout is 'C', 'F' or 'A'");
    }
    array.layout = *order == 'C' ? LAYOUT_C : *order == 'F' ? LAYOUT_F : LAYOUT_ANY;
    if (take(reader, ",")) {
        expect(reader, take(reader, "readonly") ? "=" : "");
        array.readonly = !take(reader, "False") && take(reader, "True");
    }
    return array_of(reader, element, array);
}

/* numba_unituple = type "," number */
static const type *read_numba_unituple(type_reader *reader) {
    size_t before = reader->items;
    const type *item = read_type(reader);
    expect(reader, ",");
    size_t count = read_number(reader, MAX_REPEATED_ITEMS);
    size_t added = (reader->items - before) * count;
    if (added > MAX_REPEATED_ITEMS - reader->repeated) {
        fail(reader, "its UniTuples have too many items");
    }
    reader->items += added;
    reader->repeated += added;
    type_list items = {ARENA_ARRAY(reader->memory, const type *, count), count};
    for (size_t i = 0; i < count; i++) {
        items.items[i] = item;
    }
    return tuple_of(reader, items, NULL);
}

/* numba_tuple = "(" list ")" */
static const type *read_numba_tuple(type_reader *reader) {
    expect(reader, "(");
    type_list items = read_list(reader, ')', NULL);
    expect(reader, ")");
    return tuple_of(reader, items, NULL);
}

/* numba_type = "Array" "(" numba_array ")" | "UniTuple" "(" numba_unituple ")"
 *            | "Tuple" "(" numba_tuple ")" */
static const type *take_numba_type(type_reader *reader) {
    const type *(*read_arguments)(type_reader *) = take(reader, "Array")      ? read_numba_array
                                                   : take(reader, "UniTuple") ? read_numba_unituple
                                                   : take(reader, "Tuple")    ? read_numba_tuple
                                                                              : NULL;
    if (!read_arguments) {
        return NULL;
    }
    expect(reader, "(");
    const type *read = read_arguments(reader);
    expect(reader, ")");
    return read;
}

/* container = a name that stored_type.c knows ["[" type ["," type] "]"] */
static const type *take_container(type_reader *reader) {
    const char *start = reader->next;
    int class = 0;
    while (class < CONTAINER_CLASS_COUNT && !take(reader, container_class_name(class))) {
        class++;
    }
    if (class == CONTAINER_CLASS_COUNT || (class > JIBE_CONTAINER_DEQUE && peek(reader) == '(')) {
        reader->next = start; /* It may be a named tuple. */
        return NULL;
    }
    type_list items = {0};
    if (take(reader, "[")) {
        items = read_list(reader, ']', NULL);
        expect(reader, "]");
        if (items.count != (class_as_plain(class) == JIBE_CONTAINER_DICT ? 2 : 1)) {
            fail(reader, "a container is written as list[int] or dict[str, float]");
        }
    }
    return type_intern(reader->memory, &(type){.kind = JIBE_CONTAINER,
                                               .string = container_class_name(class),
                                               .count = items.count,
                                               .items = items.items});
}

static const type *read_by_row(type_reader *reader, jibe_kind kind) {
    type draft = {.kind = kind};
    read_content(reader, &draft);
    if (kind == JIBE_OP && reader->find_operator) {
        draft.op = reader->find_operator(reader->context, draft.string);
        draft.string = value_operator_name(draft.op);
    }
    if (kind == JIBE_SLICE && draft.count != 3) {
        fail(reader, "a slice has three bounds, as in slice(int, int, None)");
    }
    draft.is_list = kind == JIBE_LIST;
    draft.kind = draft.is_list ? JIBE_TUPLE : kind;
    return type_intern(reader->memory, &draft);
}

/* encoded = "record" "{" fields "}" | a name that element.c knows */
static const type *take_encoded(type_reader *reader) {
    if (!take(reader, "record")) {
        return element_take_named(reader->memory, &reader->next);
    }
    expect(reader, "{");
    type record = {.kind = JIBE_RECORD};
    read_content(reader, &record);
    record.fields = &(jibe_fields){"record", record.fields ? record.fields->names : NULL};
    return type_intern(reader->memory, &record);
}

/* primary = encoded | opening content closing, as a kind's row has them | "bytes" | container |
 * numba_type | scalar */
static const type *read_primary(type_reader *reader) {
    for (int kind = JIBE_NONE + 1; kind < KIND_COUNT; kind++) {
        const char *opening = kind_rows[kind].spelling.opening;
        if (opening && kind != JIBE_ARRAY &&
            (*opening ? take(reader, opening) : is_quote(peek(reader)))) {
            return read_by_row(reader, (jibe_kind)kind);
        }
    }
    const type *holder =
        take(reader, "bytes") ? type_bytes(reader->memory) : take_container(reader);
    if (holder) {
        return holder;
    }
    const type *read = reader->dialect == DIALECT_NUMBA ? take_numba_type(reader) : NULL;
    read = read ? read : take_encoded(reader);
    return read ? read : read_scalar(reader);
}

/* array = ["const"] ["memoryview" | "sequence"] primary "[" axes "]" ["on" name] */
static const type *read_primary_or_array(type_reader *reader) {
    type array = {.kind = JIBE_ARRAY, .readonly = take(reader, "const")};
    array.class = take(reader, "memoryview") ? CLASS_MEMORYVIEW
                  : take(reader, "sequence") ? CLASS_SEQUENCE
                                             : CLASS_NDARRAY;
    const type *primary = read_primary(reader);
    if (!array.readonly && array.class == CLASS_NDARRAY && peek(reader) != '[') {
        return primary;
    }
    expect(reader, "[");
    read_content(reader, &array);
    const char *device = take(reader, "on") ? read_name(reader, PATH_CHARACTERS) : "host";
    array.device = strcmp(device, "host") == 0 ? NULL : device;
    return array_of(reader, primary, array);
}

/* type = (named_tuple | array | primary) ["|" "None"] */
static const type *read_type(type_reader *reader) {
    if (reader->depth++ > VALUE_MAX_DEPTH) {
        fail(reader, "types nest too deeply");
    }
    reader->items++;
    const type *read = starts_named_tuple(*reader) || take(reader, "namedtuple")
                           ? read_named_tuple(reader)
                           : read_primary_or_array(reader);
    reader->depth--;
    if (take(reader, "|")) {
        expect(reader, "None");
        const type optional = {.kind = JIBE_OPTIONAL, .count = 1, .items = &read};
        return read->kind == JIBE_NONE ? read : type_intern(reader->memory, &optional);
    }
    return read;
}

static void start(type_reader *reader) {
    if (!reader->spelling) {
        arena_throw(reader->memory, jibe_error_new(JIBE_ERROR_VALUE, "the list of types is NULL"));
    }
    reader->next = reader->spelling;
}

static void finish(type_reader *reader) {
    if (peek(reader)) {
        fail(reader, "expected ',' or the end");
    }
}

type_list type_read_list(type_reader *reader, const char ***keywords) {
    start(reader);
    type_list list = read_list(reader, '\0', keywords);
    finish(reader);
    return list;
}

const type *type_read(type_reader *reader) {
    type_list found = type_read_list(reader, NULL);
    if (found.count != 1) {
        arena_throw(reader->memory,
                    jibe_error_new(JIBE_ERROR_VALUE, "'%s' is not one type", reader->spelling));
    }
    return found.items[0];
}

/* signature = [type] "(" list ")" | list */
signature type_read_signature(type_reader *reader) {
    start(reader);
    bool is_parenthesised = peek(reader) == '(';
    const type *first = read_type(reader);
    if (take(reader, "(")) {
        type_list parameters = read_list(reader, ')', NULL);
        expect(reader, ")");
        finish(reader);
        return (signature){parameters, first};
    }
    /* What was read is no result, so it is read again as the parameters. */
    reader->repeated = 0;
    if (is_parenthesised && !peek(reader)) {
        reader->next = strchr(reader->spelling, '(') + 1;
        return (signature){.parameters = read_list(reader, ')', NULL)};
    }
    return (signature){.parameters = type_read_list(reader, NULL)};
}

const type *type_parse_one(arena *memory, const char *spelling) {
    return type_read(&(type_reader){.memory = memory, .spelling = spelling});
}

type_list type_parse_list(arena *memory, const char *spelling) {
    return type_read_list(&(type_reader){.memory = memory, .spelling = spelling}, NULL);
}

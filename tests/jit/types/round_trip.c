/* Random types, from fixed seeds: each reads back as itself, and values share a key exactly when
 * they share a type. */
#include "jit/runtime/values/kind.h"
#include "jit/support/memory.h"
#include "jit/types/type.h"
#include "src/registry/key.h"
#include "tests/harness.h"

#include <stdlib.h>
#include <string.h>

enum { SEEDS = 8, TYPES_PER_SEED = 500, VALUES_PER_SEED = 300, MOST_ITEMS = 4 };

typedef struct generator {
    arena memory;
    unsigned state;
    bool has_python_bool;
} generator;

static unsigned below(generator *random, size_t limit) {
    return (unsigned)rand_r(&random->state) % (unsigned)limit;
}

/* Words of the grammar, punctuation, and bytes that need escapes or are not UTF-8. */
static const char *random_name(generator *random) {
    static const char *const pieces[] = {
        "x",      "P",      "f64",        "f8",   "void",         "dtype",
        "const",  "Tuple",  "namedtuple", "list", "on",           "at",
        "7",      " ",      "'",          "\"",   "\\",           "=",
        ",",      ":",      ")",          ">",    "\n",           "\x01",
        "\u00e9", "\u2028", "\xc2\x85",   "\xff", "\xed\xa0\x80", "\U0001F600"};
    const char *name = "";
    for (unsigned left = below(random, 2) ? 1 : below(random, 4); left; left--) {
        name = arena_format(&random->memory, "%s%s", name, pieces[below(random, COUNT_OF(pieces))]);
    }
    return name;
}

static const jibe_fields *random_fields(generator *random, const char *class_name, size_t count) {
    const char **names = ARENA_ARRAY(&random->memory, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = arena_format(&random->memory, "%.*s%s", (int)i, "____", random_name(random));
    }
    jibe_fields *fields = ARENA_NEW(&random->memory, jibe_fields);
    *fields = (jibe_fields){class_name, names};
    return fields;
}

static const type *random_element(generator *random, int depth) {
    if (depth == 0 || below(random, 3)) {
        return type_plain(below(random, JIBE_DTYPE_COUNT));
    }
    const type *items[MOST_ITEMS];
    uint32_t offsets[MOST_ITEMS];
    type record = {.kind = JIBE_RECORD,
                   .count = 1 + below(random, MOST_ITEMS),
                   .items = items,
                   .offsets = offsets};
    struct_layout placed = EMPTY_STRUCT;
    for (size_t i = 0; i < record.count; i++) {
        items[i] = random_element(random, depth - 1);
        offsets[i] = below(random, 4) ? struct_next_offset(&placed, items[i]) : below(random, 40);
        struct_place(&placed, items[i], offsets[i]);
    }
    placed.alignment = below(random, 4) ? placed.alignment : 1U << below(random, 6);
    record.alignment = placed.alignment;
    record.size = struct_size(&placed) + (below(random, 4) ? 0 : placed.alignment);
    record.fields = random_fields(random, "", record.count);
    return type_intern(&random->memory, &record);
}

static type random_array(generator *random, int depth) {
    const type *element = random_element(random, depth);
    type array = {.kind = JIBE_ARRAY, .dtype = element->kind, .layout = LAYOUT_C};
    array.rank = (int)below(random, JIBE_MAX_RANK + 1);
    array.record = element->kind == JIBE_RECORD ? element : NULL;
    array.readonly = below(random, 2);
    array.device = below(random, 4) ? NULL : random_name(random);
    if (array.rank) {
        array.layout = below(random, array.rank == 1 ? LAYOUT_F : LAYOUT_F + 1);
        array.class = below(random, CLASS_SEQUENCE + 1);
    }
    return array;
}

static const type *random_type(generator *random, int depth) {
    const type *items[MOST_ITEMS];
    type draft = {.kind = below(random, 4) ? JIBE_NONE + below(random, KIND_COUNT - JIBE_NONE)
                                           : below(random, JIBE_NONE)};
    switch (draft.kind) {
    case JIBE_PY_BOOL: random->has_python_bool = true; break;
    case JIBE_ENCODED:
    case JIBE_RECORD: return random_element(random, depth);
    case JIBE_ARRAY: draft = random_array(random, depth); break;
    case JIBE_DTYPE: draft.dtype = below(random, JIBE_DTYPE_COUNT); break;
    case JIBE_STRING:
    case JIBE_OP:
    case JIBE_OBJECT: draft.string = random_name(random); break;
    case JIBE_OPTIONAL:
        items[0] = random_element(random, depth);
        draft.items = items;
        draft.count = 1;
        break;
    case JIBE_SLICE:
    case JIBE_CONTAINER:
        draft.items = items;
        draft.count = draft.kind == JIBE_SLICE ? 3 : 1 + below(random, 2);
        draft.string = draft.kind == JIBE_SLICE ? NULL : draft.count == 1 ? "list" : "dict";
        for (size_t i = 0; i < draft.count; i++) {
            items[i] = depth ? random_type(random, depth - 1) : type_bytes(&random->memory);
        }
        break;
    case JIBE_LIST:
    case JIBE_TUPLE:
        draft.is_list = draft.kind == JIBE_LIST;
        draft.kind = JIBE_TUPLE;
        draft.items = items;
        draft.count = depth ? below(random, MOST_ITEMS + 1) : 0;
        for (size_t i = 0; i < draft.count; i++) {
            items[i] = random_type(random, depth - 1);
        }
        if (!draft.is_list && below(random, 2)) {
            draft.fields = random_fields(random, random_name(random), draft.count);
        }
        break;
    default: break;
    }
    return type_intern(&random->memory, &draft);
}

static void read_types_back(void *context) {
    generator *random = context;
    arena *memory = &random->memory;
    for (int i = 0; i < TYPES_PER_SEED; i++) {
        random->has_python_bool = false;
        const type *made = random_type(random, 3);
        const char *spelling = type_spelling(memory, made);
        ck_assert_msg(type_parse_one(memory, spelling) == made, "%s", spelling);
        if (random->has_python_bool) {
            continue; /* in Numba's dialect, `bool` is Numba's */
        }
        type_reader reader = {.memory = memory,
                              .spelling = arena_format(memory, "%s(%s)", spelling, spelling),
                              .dialect = DIALECT_NUMBA};
        signature read = type_read_signature(&reader);
        ck_assert_msg(read.result == made && read.parameters.count == 1 &&
                          read.parameters.items[0] == made,
                      "%s", reader.spelling);
    }
}

TEST_EACH(a_printed_type_reads_back_in_both_dialects, SEEDS) {
    generator random = {.state = (unsigned)row};
    ASSERT_OK(arena_try(&random.memory, read_types_back, &random));
    arena_free(&random.memory);
}

/* Few choices, so that many values share a type. */
static jibe_value random_value(generator *random, int depth) {
    static const char *const strings[] = {"", "a", "abcdefgh", "abcdefghi"};
    static const jibe_fields names[] = {{"P", strings}, {"P", strings + 1}, {"Q", strings}};
    static const unsigned flags[] = {0, JIBE_ARRAY_READONLY, JIBE_ARRAY_SEQUENCE};
    static double data[16];
    switch (below(random, depth ? 5 : 4)) {
    case 0: return jibe_value_of_kind(below(random, JIBE_NONE + 1));
    case 1: return jibe_string(strings[below(random, COUNT_OF(strings))]);
    case 2: return jibe_dtype_value(below(random, JIBE_DTYPE_COUNT));
    case 3: {
        jibe_array *array = ARENA_NEW(&random->memory, jibe_array);
        const int64_t strides[] = {8 << below(random, 2), 8 << below(random, 2)};
        ASSERT_OK(jibe_array_init(array, data, JIBE_F32 + below(random, 2),
                                  1 + (int)below(random, 2), (int64_t[]){2, 2}, strides,
                                  flags[below(random, COUNT_OF(flags))]));
        return jibe_array_value(array);
    }
    default: break;
    }
    jibe_value tuple = jibe_tuple(ARENA_ARRAY(&random->memory, jibe_value, 2), below(random, 3));
    for (uint32_t i = 0; i < tuple.count; i++) {
        tuple.as.tuple.items[i] = random_value(random, depth - 1);
    }
    tuple.as.tuple.fields = below(random, 2) ? &names[below(random, COUNT_OF(names))] : NULL;
    return tuple;
}

static void compare_keys(void *context) {
    generator *random = context;
    const type *types[VALUES_PER_SEED];
    short_key hashes[VALUES_PER_SEED];
    for (int i = 0; i < VALUES_PER_SEED; i++) {
        jibe_value value = random_value(random, 2);
        const jibe_invocation call = {.args = &value, .count = 1};
        long_key key;
        long_key_init(&key, &call);
        hashes[i] = long_key_hash(&key);
        long_key_free(&key);
        types[i] = type_of_value(&random->memory, &value);
        int other = 0;
        while (other < i &&
               short_key_equal(hashes[i], hashes[other]) == (types[i] == types[other])) {
            other++;
        }
        ck_assert_msg(other == i, "%s and %s", type_spelling(&random->memory, types[i]),
                      type_spelling(&random->memory, types[other]));
    }
}

TEST_EACH(values_share_a_key_when_they_share_a_type, SEEDS) {
    generator random = {.state = (unsigned)row};
    ASSERT_OK(arena_try(&random.memory, compare_keys, &random));
    arena_free(&random.memory);
}

#include "jit/types/type.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

typedef struct parsed {
    arena memory;
    const char *spelling;
    type_list types;
} parsed;

static void parse_and_copy(void *context) {
    parsed *job = context;
    job->types = type_parse_list(&job->memory, job->spelling);
    for (size_t i = 0; i < job->types.count; i++) {
        type copy = *job->types.items[i];
        ck_assert_ptr_eq(type_intern(&job->memory, &copy), job->types.items[i]);
    }
}

static const char *const spellings[][2] = {
    {"int", "int"},
    {" float64 [ : ] ", "f64[:]"},
    {"f32[:, ::1]", "f32[:,::1]"},
    {"const c64[::1,:,:]", "const c64[::1,:,:]"},
    {"bool[()]", "b8[()]"},
    {"(int,), (), None,", "(int,)()None"},
    {"((u8, float), \"x\", dtype(int16))", "((u8, float), 'x', dtype(i16))"},
    {"", ""},
};

TEST_EACH(types_read_and_print, COUNT_OF(spellings)) {
    parsed job = {.spelling = spellings[row][0]};
    ASSERT_OK(arena_try(&job.memory, parse_and_copy, &job));
    text out = {0};
    text_puts(&out, "");
    for (size_t i = 0; i < job.types.count; i++) {
        type_print(&out, job.types.items[i]);
    }
    ck_assert_str_eq(out.bytes, spellings[row][1]);
    text_free(&out);
    arena_free(&job.memory);
}

static const char *const misspellings[][2] = {
    {"f65", "'f65' is none of"},    {"f64[", "expected ':'"},
    {"f64[::1,::1]", "last axis"},  {"f64[:,:,:,:,:,:,:,:,:]", "at most 8"},
    {"None[:]", "no element type"}, {"const f64", "expected '['"},
    {"(int", "expected ')'"},       {"int int", "expected ','"},
    {"'x", "closing quote"},        {",", "expected a type"},
};

TEST_EACH(a_misspelled_type_says_why, COUNT_OF(misspellings)) {
    parsed job = {.spelling = misspellings[row][0]};
    ASSERT_ERROR(arena_try(&job.memory, parse_and_copy, &job), JIBE_ERROR_VALUE,
                 misspellings[row][1]);
    arena_free(&job.memory);
}

/* A pattern, then a type: does it accept the type, and all that the type's own pattern does? */
static const struct {
    const char *pair;
    bool accepts, contains;
} matches[] = {
    {"int, u8", true, true},
    {"int, bool", false, false},
    {"i64, int", true, false},
    {"i32, int", false, false},
    {"float, f32", true, true},
    {"f64[:], f64[::1]", true, true},
    {"f64[::1], f64[:]", false, false},
    {"f64[:], f64[:,:]", false, false},
    {"const f64[:], f64[:]", true, true},
    {"f64[:], const f64[:]", false, false},
    {"(int, f64), (i8, float)", true, false},
    {"(int,), (int, int)", false, false},
    {"'a', 'b'", false, false},
};

TEST_EACH(patterns_match, COUNT_OF(matches)) {
    parsed job = {.spelling = matches[row].pair};
    ASSERT_OK(arena_try(&job.memory, parse_and_copy, &job));
    pattern wide = pattern_of_type(job.types.items[0]);
    pattern narrow = pattern_of_type(job.types.items[1]);
    ck_assert_int_eq(pattern_accepts(&wide, narrow.type), matches[row].accepts);
    ck_assert_int_eq(pattern_within(&narrow, &wide), matches[row].contains);
    pattern any_array = {.kind = PATTERN_ANY_ARRAY};
    ck_assert_int_eq(pattern_within(&narrow, &any_array), narrow.type->kind == JIBE_ARRAY);
    ck_assert(!pattern_within(&any_array, &narrow));
    arena_free(&job.memory);
}

TEST(a_value_shows_its_type) {
    float data[6];
    jibe_array array;
    ASSERT_OK(jibe_array_init(&array, data, JIBE_F32, 2, (int64_t[]){2, 3}, (int64_t[]){4, 8},
                              JIBE_ARRAY_READONLY));
    jibe_value pair = jibe_tuple((jibe_value[]){jibe_int(1), jibe_array_value(&array)}, 2);
    char *spelling;
    ASSERT_OK(jibe_value_format_type(&pair, &spelling));
    ck_assert_str_eq(spelling, "(int, const f32[::1,:])");
    jibe_text_free(spelling);
    ASSERT_ERROR(jibe_value_format_type(NULL, &spelling), JIBE_ERROR_VALUE, "NULL");
}

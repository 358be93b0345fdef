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
    {"((u8, float), \"x\", dtype(int16))", "((uint8, float), 'x', dtype(i16))"},
    {"i8[:], int8, b8, bool", "int8[:]int8b8bool"},
    {"(int), Point( x = f64, 'y z'=(), )", "(int,)Point(x=f64, 'y z'=())"},
    {"namedtuple 'P'(), namedtuple f8(), dtype(of=int)", "P()namedtuple 'f8'()dtype(of=int)"},
    {"'\\x41\\u00e9\\U0001F600\\udcff\\n\\''", "\"A\u00e9\U0001F600\\udcff\\n'\""},
    {"<operator std::exp>, <object 'a b'>, list", "<operator std::exp><object 'a b'>list"},
    {"const sequence u8[::1], memoryview f32[()]", "const sequence uint8[::1]f32[()]"},
    {"f64[:] on cuda:1, f64[:] on host", "f64[:] on cuda:1f64[:]"},
    {"{a: u8, b: float at 8, c: c64; size=24, align=8}", "{a: uint8, b: f64, c: c64}"},
    {"{a: u8, b: f64 at 1; size=9, align=1}[:]", "{a: uint8, b: f64 at 1; size=9, align=1}[:]"},
    {"{a: b8, in: {x: i16, y: b8} at 2, z: b8 at 6}", "{a: b8, in: {x: i16, y: b8}, z: b8}"},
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
    {"f65", "'f65' is none of"},
    {"f64[", "expected ':'"},
    {"f64[::1,::1]", "last axis"},
    {"f64[:,:,:,:,:,:,:,:,:]", "at most 8"},
    {"None[:]", "no element type"},
    {"const f64", "expected '['"},
    {"(int", "expected ')'"},
    {"int int", "expected ','"},
    {"'x", "closing quote"},
    {",", "expected a type"},
    {"f8", "'f8' is none of"},
    {"'\\q'", "escape"},
    {"'\\x00'", "NUL"},
    {"'\\ud800'", "escape"},
    {"'\\x4'", "escape"},
    {"'x\\'", "closing quote"},
    {"P(x=int, int)", "needs a name"},
    {"(x=int)", "'x' is none of"},
    {"(int,)[:]", "no element type"},
    {"f64[:] on", "expected a name"},
    {"f64 on cuda", "expected ','"},
    {"{}", "expected a name"},
    {"{x: f64[:]}", "no element type"},
    {"{x: f64, x: f64}", "two fields are called 'x'"},
    {"{x: f64; size=4, align=4}", "within its size"},
    {"{x: f64 at 2147483647}", "under 2 GiB"},
    {"{x: f64 at 99999999999999999999}", "a number up to"},
    {"{x: f64; size=12, align=3}", "power of two"},
    {"{x: f64; size=12, align=8}", "divides its size"},
    {"{x: f64; size=8, align=0}", "power of two"},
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
    {"(int,), P(x=int)", true, true},
    {"P(x=int), (int,)", false, false},
    {"P(x=int), P(y=int)", false, false},
    {"<operator a::f>, <operator a::f>", true, true},
    {"<operator a::f>, <operator a::g>", false, false},
    {"f64[:] on cuda, f64[::1] on cuda", true, true},
    {"f64[:] on cuda, f64[:] on opencl", false, false},
    {"f64[:] on cuda, f64[:]", false, false},
    {"f64[:], f64[:] on cuda", false, false},
    {"{x: f64}[:], {x: f64}[::1]", true, true},
    {"{x: f64}[:], {y: f64}[:]", false, false},
    {"{x: f64}[:], {x: f64; size=16, align=8}[:]", false, false},
    {"f64[:], {x: f64}[:]", false, false},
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

TEST(a_record_is_laid_out_as_c_would) {
    typedef struct inner {
        int16_t x;
        bool y;
    } inner;
    typedef struct outer {
        uint8_t a;
        float _Complex b;
        inner c;
        double d;
        bool e;
    } outer;
    parsed job = {.spelling = "{a: u8, b: c64, c: {x: i16, y: b8}, d: f64, e: b8}"};
    ASSERT_OK(arena_try(&job.memory, parse_and_copy, &job));
    const type *record = job.types.items[0];
    const uint32_t offsets[] = {offsetof(outer, a), offsetof(outer, b), offsetof(outer, c),
                                offsetof(outer, d), offsetof(outer, e)};
    ck_assert_mem_eq(record->offsets, offsets, sizeof offsets);
    ck_assert_uint_eq(type_size(record), sizeof(outer));
    ck_assert_uint_eq(type_alignment(record), _Alignof(outer));
    arena_free(&job.memory);
}

TEST(a_type_outlives_the_arena_that_first_made_it) {
    parsed first = {.spelling = "(P(x='a'), {y: f32}[:] on cuda)"}, second = first;
    ASSERT_OK(arena_try(&first.memory, parse_and_copy, &first));
    ASSERT_OK(arena_try(&second.memory, parse_and_copy, &second));
    ck_assert_ptr_eq(first.types.items[0], second.types.items[0]);
    arena_free(&first.memory);
    text out = {0};
    type_print(&out, second.types.items[0]);
    ck_assert_str_eq(out.bytes, second.spelling);
    text_free(&out);
    arena_free(&second.memory);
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

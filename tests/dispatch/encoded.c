/* Records, dates and float16s from C. */
#include "tests/dispatch/helpers.h"

typedef struct particle {
    uint8_t tag;
    double x;
    float velocity[2];
} particle;

#define PARTICLE "{tag: uint8, x: f64, velocity: f32[2]}"

static const char source[] = "def advance(p):\n"
                             "    for each in p:\n"
                             "        each.x += each.velocity[1] * each.tag\n"
                             "    return p[1:]\n"
                             "def gap(a, b):\n"
                             "    return a - b\n";

static jibe_array bytes_of(particle *particles, int64_t count, int64_t size) {
    jibe_array bytes;
    ASSERT_OK(jibe_array_init(&bytes, particles, JIBE_U8, 2, (int64_t[]){count, size}, NULL, 0));
    return bytes;
}

TEST(an_array_of_structs_is_changed_in_place_and_returned_as_a_view) {
    load("m", source);
    particle particles[] = {{1, 1, {0, 2}}, {3, 5, {0, 0.5F}}};
    jibe_array bytes = bytes_of(particles, 2, sizeof *particles);
    jibe_value parts[2], result, argument = jibe_encoded(parts, PARTICLE, jibe_array_value(&bytes));
    ASSERT_OK(jibe_call(op_named("m::advance"), &argument, 1, &result));
    ck_assert(particles[0].x == 3 && particles[1].x == 6.5);
    ck_assert_int_eq(result.kind, JIBE_ENCODED);
    ck_assert_str_eq(result.as.tuple.items[0].as.string, PARTICLE);
    ck_assert_ptr_eq(result.as.tuple.items[1].as.array->data, &particles[1]);
    jibe_value_release(&result);
}

TEST(dates_are_ticks) {
    load("m", source);
    jibe_value first[2], second[2], result;
    jibe_value args[] = {jibe_encoded(first, "datetime64[D]", jibe_i64(2)),
                         jibe_encoded(second, "datetime64[h]", jibe_int(5))};
    ASSERT_OK(jibe_call(op_named("m::gap"), args, 2, &result));
    ASSERT_VALUE(&result, "encoded('timedelta64[h]', 43)");
    jibe_value_release(&result);
}

TEST(content_that_does_not_fit_is_refused) {
    load("m", source);
    particle particles[2] = {0};
    jibe_array narrow = bytes_of(particles, 2, sizeof *particles - 1);
    const struct {
        const char *element;
        jibe_value content;
        jibe_error_kind kind;
        const char *cause;
    } rows[] = {
        {PARTICLE, jibe_array_value(&narrow), JIBE_ERROR_TYPE, "one record's bytes"},
        {PARTICLE, jibe_u8(1), JIBE_ERROR_TYPING, "is held in uint8"},
        {"f16", jibe_array_value(&narrow), JIBE_ERROR_TYPING, "is held in uint16"},
        {"f64", jibe_f64(1), JIBE_ERROR_VALUE, "is no record"},
        {"{x: f64", jibe_none(), JIBE_ERROR_VALUE, "cannot read the type"},
        {NULL, jibe_none(), JIBE_ERROR_VALUE, "a NULL string"},
        {"f16", jibe_string("1"), JIBE_ERROR_VALUE, "malformed"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        jibe_value parts[2], result,
            argument = jibe_encoded(parts, rows[i].element, rows[i].content);
        ASSERT_ERROR(jibe_call(op_named("m::advance"), &argument, 1, &result), rows[i].kind,
                     rows[i].cause);
    }
}

TEST(a_spelling_is_described) {
    jibe_value description;
    ASSERT_OK(jibe_element_describe("{tag: uint8, at: f16[2,3]}", &description));
    ASSERT_VALUE(&description,
                 "('', 14, 2, (('tag', dtype('uint8'), (), 0), ('at', 'f16', (2, 3), 2)))");
    jibe_value_release(&description);
    ASSERT_ERROR(jibe_element_describe(NULL, &description), JIBE_ERROR_VALUE, "NULL");
    ASSERT_ERROR(jibe_element_describe("f16", NULL), JIBE_ERROR_VALUE, "NULL");
}

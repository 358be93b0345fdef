#include "tests/jit/units.h"

TEST(a_binding_is_seen_from_later_positions) {
    unit *parsed = parse("a = 1\nb = 2\na = 3\ndef a(): pass\n");
    ck_assert_ptr_null(unit_find(parsed, "a", 0));
    ck_assert_str_eq(unit_find(parsed, "a", 2)->value->text, "1");
    ck_assert_str_eq(unit_find(parsed, "a", 3)->value->text, "3");
    ck_assert_uint_eq(kernel_named(parsed, "a")->position, 3);
    ck_assert_ptr_null(unit_find(parsed, "c", SIZE_MAX));
    unit_free(parsed);
}

typedef struct call_case {
    const char *callee;
    size_t count;
    const char *keywords[5];
    const char *outcome; /* each argument's parameter, or the complaint */
} call_case;

static const call_case calls[] = {
    {"full", 2, {NULL, "k"}, "03"},
    {"full", 5, {NULL, NULL, NULL, NULL, "k"}, "01223"},
    {"full", 3, {"k", "b", NULL}, "310"},
    {"full", 1, {NULL}, "full() is missing the required argument 'k'"},
    {"full", 2, {"a", "k"}, "full() got a keyword for the positional-only argument 'a'"},
    {"full", 3, {NULL, NULL, "b"}, "full() got multiple values for argument 'b'"},
    {"full", 2, {NULL, "rest"}, "full() got an unexpected keyword argument 'rest'"},
    {"one", 2, {NULL, "y"}, "one() got an unexpected keyword argument 'y'"},
    {"one", 2, {NULL}, "one() takes 1 positional argument but 2 were given"},
    {"none", 1, {NULL}, "none() takes 0 positional arguments but 1 was given"},
};

typedef struct bind_job {
    arena memory;
    const kernel *callee;
    const call_case *call;
} bind_job;

static void bind_and_check(void *context) {
    bind_job *job = context;
    size_t parameter_of[5];
    const char *problem =
        kernel_bind(&job->memory, job->callee, job->call->count, job->call->keywords, parameter_of);
    char digits[6] = {0};
    for (size_t i = 0; !problem && i < job->call->count; i++) {
        digits[i] = (char)('0' + parameter_of[i]);
    }
    ck_assert_str_eq(problem ? problem : digits, job->call->outcome);
}

TEST_EACH(arguments_bind_as_in_python, COUNT_OF(calls)) {
    unit *parsed = parse("def full(a, /, b=1, *rest, k): ...\ndef one(x): ...\ndef none(): ...\n");
    bind_job job = {.callee = kernel_named(parsed, calls[row].callee), .call = &calls[row]};
    ASSERT_OK(arena_try(&job.memory, bind_and_check, &job));
    arena_free(&job.memory);
    unit_free(parsed);
}

#include "tests/jit/units.h"

#include <pthread.h>

/* The source is `start`, copies of `open`, `middle`, and as many copies of `close`. */
typedef struct repetition {
    const char *start, *open, *middle, *close;
    int allowed, refused;
    const char *cause;
} repetition;

/* AddressSanitizer pads every frame to several times its size. */
#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES = 1024 * 1024 };
#else
enum { STACK_BYTES = 256 * 1024 };
#endif

enum { DEPTH = JIBE_MAX_EXPRESSION_DEPTH, MANY = 50000 };

static const repetition repetitions[] = {
    {"def f(): return ", "(", "1", ")", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "g(k=", "1", ")", DEPTH / 2 - 1, MANY, "200 deep"},
    {"def f(): return ", "a[", "1", "]", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "[", "1", "]", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "-", "1", "", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "not ", "1", "", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "a + ", "1", "", DEPTH - 1, DEPTH, "200 deep"},
    {"def f(): return ", "a ** ", "1", "", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "a < ", "1", "", DEPTH - 1, MANY, "200 operands"},
    {"def f(): return ", "a if b else ", "1", "", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "lambda: ", "1", "", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "", "a", ".b", DEPTH - 1, MANY, "200 deep"},
    {"def f(): return ", "f'{", "1", "}'", 30, MANY, "never closed"},
    {"def f():\n if a: x = 1\n", " elif a: x = 1\n", "", "", JIBE_MAX_BLOCK_DEPTH - 1,
     JIBE_MAX_BLOCK_DEPTH, "counting each `elif`"},
    {"", "(", "a", ",)= t", 1, MANY, "200 deep"},
    {"def f(): return ", "9", "", "", JIBE_MAX_INT_DIGITS, MANY, "4300 digits"},
    {"def f(): return ", "a", "", "", JIBE_MAX_NAME_BYTES, MANY, "1024 bytes"},
    {"import ", "a.", "a", "", 100, MANY, "1024 bytes"},
    {"A = 'UniTuple(f8, 1000)'\n", "def f(a: A): pass\n", "", "", 1000, MANY, "expressions"},
    {"A = f8, f8\nA = A, A, A, A\nA = A, A, A, A\nA = A, A, A, A\nA = A, A, A, A\n",
     "def f(a: A): pass\n", "", "", 500, MANY, "expressions"},
    {"", "n = n + 1\n", "", "", MANY, JIBE_MAX_SOURCE_BYTES / 10 + 1, "16 MiB"},
};

static jibe_error *parse_print_and_free(text *source) {
    unit *parsed = NULL;
    jibe_error *error = try_parse(source->bytes, source->length, 1, &parsed);
    if (parsed) {
        memory_free(print_and_free(parsed));
    }
    text_free(source);
    return error;
}

static void *parse_on_thread(void *source) {
    return parse_print_and_free(source);
}

static jibe_error *parse_on_small_stack(text *source) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *error = NULL;
    ck_assert_int_eq(pthread_attr_init(&attributes), 0);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, parse_on_thread, source), 0);
    ck_assert_int_eq(pthread_join(thread, &error), 0);
    pthread_attr_destroy(&attributes);
    return error;
}

static jibe_error *parse_repeated(const repetition *shape, int count) {
    text source = {0};
    text_puts(&source, shape->start);
    for (int i = 0; i < count; i++) {
        text_puts(&source, shape->open);
    }
    text_puts(&source, shape->middle);
    for (int i = 0; i < count; i++) {
        text_puts(&source, shape->close);
    }
    return parse_on_small_stack(&source);
}

TEST_EACH(a_limit_allows_much_and_refuses_more, COUNT_OF(repetitions)) {
    const repetition *shape = &repetitions[row];
    ASSERT_OK(parse_repeated(shape, shape->allowed));
    ASSERT_ERROR(parse_repeated(shape, shape->refused), JIBE_ERROR_SYNTAX, shape->cause);
}

static jibe_error *parse_nested_loops(int count) {
    text source = {0};
    text_puts(&source, "def f():\n");
    for (int i = 1; i <= count; i++) {
        text_printf(&source, "%*sfor i%d in a:\n", i, "", i);
    }
    text_printf(&source, "%*ss += 1\n", count + 1, "");
    return parse_on_small_stack(&source);
}

TEST(loops_nest_to_the_limit) {
    ASSERT_OK(parse_nested_loops(JIBE_MAX_BLOCK_DEPTH));
    ASSERT_ERROR(parse_nested_loops(JIBE_MAX_BLOCK_DEPTH + 1), JIBE_ERROR_SYNTAX, "200 deep");
}

static jibe_error *parse_numbered(const char *start, const char *after, int count,
                                  const char *end) {
    text source = {0};
    text_puts(&source, start);
    for (int i = 0; i < count; i++) {
        text_printf(&source, "v%d%s", i, after);
    }
    text_puts(&source, end);
    return parse_print_and_free(&source);
}

TEST(parameters_and_locals_are_limited) {
    ASSERT_OK(parse_numbered("def f(", ",", JIBE_MAX_PARAMETERS, "): ..."));
    ASSERT_ERROR(parse_numbered("def f(", ",", MANY, "): ..."), JIBE_ERROR_SYNTAX, "255 param");
    ASSERT_OK(parse_numbered("def f(): ", "=1;", JIBE_MAX_LOCALS, ""));
    ASSERT_ERROR(parse_numbered("def f(): ", "=1;", MANY, ""), JIBE_ERROR_SYNTAX, "32768 local");
}

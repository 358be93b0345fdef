/* Making and printing units, for the tests of the kernel IR and the parser. */
#ifndef TESTS_JIT_UNITS_H
#define TESTS_JIT_UNITS_H

#include "jit/kernel/finish.h"
#include "jit/support/memory.h"
#include "jit/syntax/parser.h"
#include "tests/harness.h"

#include <string.h>

static inline jibe_error *try_parse(const char *source, size_t length, int first_line,
                                    unit **parsed) {
    *parsed = NULL;
    jibe_builder *builder = NULL;
    jibe_error *error = jibe_builder_new("demo.py", &builder);
    error = error ? error : parse_source(builder, source, length, first_line);
    if (error) {
        jibe_builder_free(builder);
        return error;
    }
    return builder_finish(builder, parsed);
}

static inline unit *parse(const char *source) {
    unit *parsed = NULL;
    ASSERT_OK(try_parse(source, strlen(source), 1, &parsed));
    return parsed;
}

static inline jibe_error *parse_error(const char *source) {
    unit *parsed = NULL;
    jibe_error *error = try_parse(source, strlen(source), 1, &parsed);
    unit_free(parsed);
    return error;
}

static inline const kernel *kernel_named(const unit *source, const char *name) {
    const binding *found = unit_find(source, name, SIZE_MAX);
    ck_assert(found && found->kind == BINDING_KERNEL);
    return found->kernel;
}

/* Frees the unit. Free the text with memory_free. */
static inline char *print_and_free(unit *printed) {
    text out = {0};
    unit_print(&out, printed);
    unit_free(printed);
    char *string = NULL;
    ASSERT_OK(text_finish(&out, &string));
    return string;
}

static inline void expect_printed(unit *printed, const char *expected) {
    char *string = print_and_free(printed);
    ck_assert_str_eq(string, expected);
    memory_free(string);
}

#endif

/* Running the cases of a kernel file. README.md has their format. */
#include "tests/kernels/cases.h"

#include "tests/harness.h"
#include "tests/kernels/case_value.h"

#include <jibe/builder.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 16 };

static case_caller caller;

/* The caller owns the result. */
static jibe_error *evaluate(case_scope *scope, const expr *node, jibe_value *result) {
    if (case_is_value(node)) {
        jibe_value borrowed = case_argument(scope, case_value(scope, node));
        return jibe_value_copy(&borrowed, result);
    }
    jibe_value args[MAX_ARGUMENTS];
    const char *keywords[MAX_ARGUMENTS];
    bool has_keyword = false;
    ck_assert_uint_le(node->items.count, MAX_ARGUMENTS);
    for (size_t i = 0; i < node->items.count; i++) {
        const expr *argument = node->items.items[i];
        keywords[i] = argument->kind == EXPR_KEYWORD ? argument->text : NULL;
        args[i] = case_argument(scope, case_value(scope, keywords[i] ? argument->left : argument));
        has_keyword |= keywords[i] != NULL;
    }
    return caller(NULL, case_value(scope, node->left).as.op, args, node->items.count,
                  has_keyword ? keywords : NULL, result);
}

static bool error_matches(const jibe_error *error, expr_list wanted) {
    const jibe_frame *frame = jibe_error_frame(error, 0);
    return strcmp(jibe_error_name(error), wanted.items[0]->text) == 0 &&
           (wanted.count < 2 || strstr(jibe_error_cause(error), wanted.items[1]->text)) &&
           (wanted.count < 3 || (frame && strstr(frame->text, wanted.items[2]->text)));
}

static void report(const jibe_value *result, const jibe_error *error) {
    if (error) {
        (void)fprintf(stderr, "  raised %s: %s\n", jibe_error_name(error),
                      jibe_error_message(error));
        return;
    }
    char *content = NULL, *spelled_type = NULL;
    ASSERT_OK(jibe_value_format(result, &content));
    ASSERT_OK(jibe_value_format_type(result, &spelled_type));
    (void)fprintf(stderr, "  gave %.400s, of type %s\n", content, spelled_type);
    jibe_text_free(content);
    jibe_text_free(spelled_type);
}

static bool check(case_scope *scope, const expr *comparison, const char *path, const char *line) {
    ck_assert_msg(comparison->kind == EXPR_COMPARE && comparison->comparisons[0] == JIBE_EQUAL,
                  "not a case: %s", line);
    const expr *wanted = comparison->items.items[1];
    jibe_value result = jibe_none();
    jibe_error *error = evaluate(scope, comparison->items.items[0], &result);
    bool passed = false;
    if (case_is_call_of(wanted, "raises")) {
        passed = error && error_matches(error, wanted->items);
    } else if (!error) {
        bool approximately = case_is_call_of(wanted, "approx");
        jibe_value expected = case_value(scope, approximately ? wanted->items.items[0] : wanted);
        passed = case_values_match(&result, &expected, approximately);
    }
    if (!passed) {
        (void)fprintf(stderr, "%s:%d: %s", path, comparison->where.line, line);
        report(&result, error);
    }
    if (!error) {
        jibe_value_release(&result);
    }
    jibe_error_free(error);
    return passed;
}

static const expr *parse_case(jibe_builder *builder, const char *source) {
    const expr *parsed = jibe_expr_parse(builder, source);
    ck_assert_msg(parsed, "%s", jibe_error_message(jibe_builder_error(builder)));
    return parsed;
}

/* Returns false if the line is not `NAME = ACTUAL`. */
static bool define(case_scope *scope, jibe_builder *builder, char *line) {
    char *space = strchr(line, ' ');
    if (!space || strncmp(space, " = ", 3) != 0) {
        return false;
    }
    *space = '\0';
    ck_assert_uint_lt(scope->name_count, MAX_CASE_NAMES);
    ASSERT_OK(
        evaluate(scope, parse_case(builder, space + 3), &scope->names[scope->name_count].value));
    scope->names[scope->name_count++].name = parse_case(builder, line)->text;
    return true;
}

void check_cases(const char *path, case_caller call) {
    static case_scope scope;
    caller = call;
    jibe_builder *builder = NULL;
    ASSERT_OK(jibe_module_from_file(path, NULL, &scope.module));
    ASSERT_OK(jibe_builder_new(path, &builder));
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);

    int cases = 0, failures = 0;
    char *line = NULL;
    size_t capacity = 0;
    for (int number = 1; getline(&line, &capacity, file) >= 0; number++) {
        jibe_builder_at(builder, number, 1);
        if ((strncmp(line, "#: ", 3) == 0 || strncmp(line, "#! ", 3) == 0) &&
            !define(&scope, builder, line + 3)) {
            cases++;
            failures += !check(&scope, parse_case(builder, line + 3), path, line + 3);
        }
    }

    while (scope.name_count > 0) {
        jibe_value_release(&scope.names[--scope.name_count].value);
    }
    free(line);
    ck_assert_int_eq(fclose(file), 0);
    jibe_builder_free(builder);
    jibe_module_free(scope.module);
    case_scope_free(&scope);
    ck_assert_msg(cases > 0 && failures == 0, "%s: %d of %d cases failed", path, failures, cases);
}

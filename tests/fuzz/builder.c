/* Any sequence of builder calls, right or wrong, and then a compile.
 *
 * Each word of the input is a call, as `NAME`, `NAME:OPERAND` or `NAME:OPERAND:OPERAND`. It takes
 * its expressions from a stack, and leaves there the one that it makes. A missing operand and an
 * empty stack give NULL. So `def:f name:x int:1 binary:0 return end` is a kernel. */
#include "jit/support/memory.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STACK = 256, MAX_ITEMS = 16 };

/* The name, the expressions that it takes, and the call. It may use the builder `b`, the operands
 * `first` and `second` or both as `whole`, the first as `number` or `count`, and the expressions
 * `x`. A list is NULL if there is a second operand. */
#define EXPRESSION_CALLS(X)                                                                 \
    X(none, 0, jibe_expr_none(b))                                                           \
    X(ellipsis, 0, jibe_expr_ellipsis(b))                                                   \
    X(boolean, 0, jibe_expr_bool(b, number))                                                \
    X(int, 0, jibe_expr_int(b, number))                                                     \
    X(float, 0, jibe_expr_float(b, real_in(first)))                                         \
    X(imaginary, 0, jibe_expr_imaginary(b, real_in(first)))                                 \
    X(string, 0, jibe_expr_string(b, whole))                                                \
    X(digits, 0, jibe_expr_digits(b, second, (int)number))                                  \
    X(name, 0, jibe_expr_name(b, first))                                                    \
    X(attribute, 1, jibe_expr_attribute(b, x[0], first))                                    \
    X(subscript, 2, jibe_expr_subscript(b, x[0], x[1]))                                     \
    X(slice, 3, jibe_expr_slice(b, x[0], x[1], x[2]))                                       \
    X(tuple, count, jibe_expr_tuple(b, second ? NULL : x, count))                           \
    X(list, count, jibe_expr_list(b, second ? NULL : x, count))                             \
    X(call, count + 1, jibe_expr_call(b, x[0], second ? NULL : x + 1, count))               \
    X(starred, 1, jibe_expr_starred(b, x[0]))                                               \
    X(keyword, 1, jibe_expr_keyword(b, first, x[0]))                                        \
    X(unary, 1, jibe_expr_unary(b, (jibe_operator)number, x[0]))                            \
    X(binary, 2, jibe_expr_binary(b, x[0], (jibe_operator)number, x[1]))                    \
    X(compare, count, compare(b, second, x, count))                                         \
    X(conditional, 3, jibe_expr_conditional(b, x[0], x[1], x[2]))                           \
    X(named, 1, jibe_expr_named(b, first, x[0]))                                            \
    X(lambda, count + 1, jibe_expr_lambda(b, second ? NULL : x, count, x[count]))           \
    X(bytes, 0, jibe_expr_bytes(b, second, second ? strlen(second) : count))                \
    X(joined, count, jibe_expr_joined(b, second ? NULL : x, count))                         \
    X(field, 2, jibe_expr_field(b, x[0], (char)number, x[1]))                               \
    X(set, count, jibe_expr_set(b, second ? NULL : x, count))                               \
    X(dict, count, jibe_expr_dict(b, second ? NULL : x, count))                             \
    X(comprehension, 5,                                                                     \
      jibe_expr_comprehension(b, (jibe_comprehension_kind)number, x[0],                     \
                              ((jibe_clause[]){{x[1], x[2]}, {x[3], x[4]}}), x[4] ? 2 : 1)) \
    X(refused, 0, jibe_expr_refused(b, whole))                                              \
    X(parse, 0, jibe_expr_parse(b, whole))                                                  \
    X(null, 0, NULL)                                                                        \
    X(foreign, 0, jibe_expr_none(run->other))                                               \
    X(again, 0, run->made[(run->made_count - 1 - (size_t)number) % MAX_STACK])

#define STATEMENT_CALLS(X)                                                                   \
    X(at, 0, jibe_builder_at(b, (int)number, (int)integer_in(second)))                       \
    X(quote, 0, jibe_builder_quote(b, second, second ? strlen(second) : 1, (int)number))     \
    X(import, 0, jibe_build_import(b, first, second))                                        \
    X(constant, 1, jibe_build_constant(b, first, x[0]))                                      \
    X(docstring, 0, jibe_build_docstring(b, whole))                                          \
    X(def, 0, jibe_build_def(b, first))                                                      \
    X(parameter, 0, jibe_build_parameter(b, first))                                          \
    X(parameter_with, 2,                                                                     \
      jibe_build_parameter_with(b, second, (jibe_parameter_kind)number, x[0], x[1]))         \
    X(option, 1, jibe_build_option(b, first, x[0]))                                          \
    X(overload, 0, jibe_build_overload(b, first, second))                                    \
    X(decorator, 1, jibe_build_decorator(b, x[0]))                                           \
    X(expression, 1, jibe_build_expression(b, x[0]))                                         \
    X(assign, 2, jibe_build_assign(b, x[0], x[1]))                                           \
    X(assign_each, count + 1, jibe_build_assign_each(b, second ? NULL : x, count, x[count])) \
    X(augment, 2, jibe_build_augment(b, x[0], (jibe_operator)number, x[1]))                  \
    X(break, 0, jibe_build_break(b))                                                         \
    X(continue, 0, jibe_build_continue(b))                                                   \
    X(nonlocal, 0, jibe_build_nonlocal(b, first))                                            \
    X(return, 1, jibe_build_return(b, x[0]))                                                 \
    X(assertion, 2, jibe_build_assert(b, x[0], x[1]))                                        \
    X(raise, 1, jibe_build_raise(b, x[0]))                                                   \
    X(reraise, 0, jibe_build_reraise(b))                                                     \
    X(try, 0, jibe_build_try(b))                                                             \
    X(except, 1, jibe_build_except(b, x[0]))                                                 \
    X(except_as, 1, jibe_build_except_as(b, x[0], first))                                    \
    X(finally, 0, jibe_build_finally(b))                                                     \
    X(delete, 1, jibe_build_delete(b, x[0]))                                                 \
    X(yield, 1, jibe_build_yield(b, x[0]))                                                   \
    X(yield_from, 1, jibe_build_yield_from(b, x[0]))                                         \
    X(if, 1, jibe_build_if(b, x[0]))                                                         \
    X(while, 1, jibe_build_while(b, x[0]))                                                   \
    X(for, 2, jibe_build_for(b, x[0], x[1]))                                                 \
    X(elif, 1, jibe_build_elif(b, x[0]))                                                     \
    X(else, 0, jibe_build_else(b))                                                           \
    X(end, 0, jibe_build_end(b))                                                             \
    X(lose_builder, 0, run->is_lost = true)

#define ENUMERATOR(name, taken, call) CALL_##name,
#define SPELLING(name, taken, call) #name,
typedef enum call_kind { EXPRESSION_CALLS(ENUMERATOR) STATEMENT_CALLS(ENUMERATOR) } call_kind;
static const char *const spellings[] = {EXPRESSION_CALLS(SPELLING) STATEMENT_CALLS(SPELLING)};

typedef struct machine {
    jibe_builder *builder, *other;
    bool is_lost; /* the next call gets NULL for its builder */
    bool has_constants;
    jibe_expr *stack[MAX_STACK], *made[MAX_STACK];
    size_t depth, made_count;
} machine;

static void push(machine *run, jibe_expr *made) {
    run->made[run->made_count++ % MAX_STACK] = made;
    if (run->depth < MAX_STACK) {
        run->stack[run->depth++] = made;
    }
}

static void pop(machine *run, jibe_expr **taken, size_t count) {
    while (count--) {
        taken[count] = run->depth ? run->stack[--run->depth] : NULL;
    }
}

static int64_t integer_in(const char *operand) {
    return operand ? strtoll(operand, NULL, 10) : 0;
}

static double real_in(const char *operand) {
    return operand ? strtod(operand, NULL) : 0;
}

static jibe_expr *compare(jibe_builder *builder, const char *operand, jibe_expr *const *operands,
                          size_t count) {
    jibe_operator comparisons[MAX_ITEMS];
    for (size_t i = 0; i < MAX_ITEMS; i++) {
        comparisons[i] = (jibe_operator)integer_in(operand);
    }
    return jibe_expr_compare(builder, operand ? comparisons : NULL, operands, count);
}

/* Any other word stands for some call too. */
static call_kind call_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcmp(name, spellings[i]) == 0) {
            return (call_kind)i;
        }
    }
    return (call_kind)((unsigned char)*name % COUNT_OF(spellings));
}

static void make_call(machine *run, call_kind kind, const char *whole) {
    char *first = whole ? strdup(whole) : NULL, *second = first;
    (void)strsep(&second, ":");
    int64_t number = integer_in(first);
    size_t count = (size_t)number % MAX_ITEMS;
    jibe_builder *b = run->is_lost ? NULL : run->builder;
    run->is_lost = false;
    run->has_constants |= kind == CALL_constant;
    jibe_expr *x[MAX_ITEMS] = {0};
#define STATEMENT_CASE(name, taken, call) \
    case CALL_##name:                     \
        pop(run, x, taken);               \
        (call);                           \
        break;
#define EXPRESSION_CASE(name, taken, call) STATEMENT_CASE(name, taken, push(run, call))
    switch (kind) {
        EXPRESSION_CALLS(EXPRESSION_CASE)
        STATEMENT_CALLS(STATEMENT_CASE)
    }
    free(first); /* the builder must have copied it */
}

static void make_calls(machine *run, char *input) {
    while (input) {
        char *line = strsep(&input, "\n");
        for (bool is_request = *line == '#'; line && !is_request;) {
            char *operands = strsep(&line, " ");
            const char *name = strsep(&operands, ":");
            if (*name) {
                make_call(run, call_named(name), operands);
            }
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    machine run = {0};
    expect_success(jibe_builder_new("built", &run.builder));
    expect_success(jibe_builder_new("other", &run.other));
    char *input = copy_input(data, size);
    make_calls(&run, input);
    free(input);
    jibe_builder_free(run.other);

    bool has_failed = jibe_builder_error(run.builder);
    jibe_module_options options = options_for(run.has_constants);
    jibe_module *module;
    if (is_accepted(jibe_module_from_builder(run.builder, &options, &module))) {
        EXPECT(!has_failed);
        compile_requested_calls(module, data, size);
        jibe_module_free(module);
    }
    return 0;
}

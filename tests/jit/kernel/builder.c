#include "tests/jit/units.h"

#include <math.h>

static jibe_builder *new_builder(void) {
    jibe_builder *builder = NULL;
    ASSERT_OK(jibe_builder_new("demo.c", &builder));
    return builder;
}

static unit *finished(jibe_builder *builder) {
    unit *made = NULL;
    ASSERT_OK(builder_finish(builder, &made));
    return made;
}

static jibe_error *finish_error(jibe_builder *builder) {
    unit *made = NULL;
    jibe_error *error = builder_finish(builder, &made);
    unit_free(made);
    return error;
}

static void build_sample(jibe_builder *b) {
    jibe_build_docstring(b, "A sample.");
    jibe_build_import(b, "numpy", "np");
    jibe_build_constant(b, "LEAST", jibe_expr_int(b, INT64_MIN));
    jibe_build_def(b, "total");
    jibe_build_option(b, "target", jibe_expr_string(b, "cpu"));
    jibe_build_overload(b, "np.sum", "fast");
    jibe_expr *array = jibe_build_parameter_with(b, "a", JIBE_POSITIONAL_ONLY,
                                                 jibe_expr_string(b, "f32[:]"), NULL);
    jibe_expr *limit = jibe_build_parameter_with(b, "limit", JIBE_KEYWORD_ONLY, NULL,
                                                 jibe_expr_float(b, -INFINITY));
    jibe_expr *sum = jibe_expr_name(b, "s");
    jibe_expr *item = jibe_expr_name(b, "x");
    jibe_build_assign(b, sum, jibe_expr_float(b, 0));
    jibe_expr *reversed = jibe_expr_slice(b, NULL, NULL, jibe_expr_int(b, -1));
    jibe_build_for(b, item, jibe_expr_subscript(b, array, reversed));
    jibe_build_if(b, jibe_expr_binary(b, item, JIBE_LESS, limit));
    jibe_build_continue(b);
    jibe_build_elif(b, jibe_expr_call(b, jibe_expr_name(b, "np.isnan"), JIBE_EXPRS(item)));
    jibe_build_break(b);
    jibe_build_else(b);
    jibe_build_augment(b, sum, JIBE_ADD, jibe_expr_parse(b, " x *\n (x + 1) # squared"));
    jibe_build_end(b);
    jibe_build_else(b);
    jibe_build_return(b, sum);
    jibe_build_end(b);
    jibe_build_return(b, NULL);
    jibe_build_end(b);
}

TEST(a_reused_lambda_takes_the_variables_of_each_place) {
    jibe_builder *b = new_builder();
    jibe_expr *x = jibe_expr_name(b, "x"),
              *step = jibe_expr_keyword(b, "step", jibe_expr_int(b, 1));
    jibe_expr *rest = jibe_expr_starred(b, jibe_expr_name(b, "rest"));
    jibe_expr *lambda = jibe_expr_lambda(b, JIBE_EXPRS(rest, step), jibe_expr_named(b, "y", x));
    jibe_build_def(b, "reads_global");
    jibe_build_return(b, lambda);
    jibe_build_end(b);
    jibe_build_def(b, "reads_parameter");
    jibe_build_parameter(b, "x");
    jibe_build_def(b, "set");
    jibe_build_nonlocal(b, "x");
    jibe_build_assign(b, x, lambda);
    jibe_build_end(b);
    jibe_build_end(b);
    unit *made = finished(b);
    const kernel *first = kernel_named(made, "reads_global")->body.items[0]->value->function;
    const kernel *set = kernel_named(made, "reads_parameter")->body.items[0]->value->function;
    const kernel *second = set->body.items[0]->value->function;
    ck_assert_int_eq(first->body.items[0]->value->right->local, NOT_LOCAL);
    ck_assert_int_eq(second->sharing.items[second->body.items[0]->value->right->local].outer, 0);
    expect_printed(made, "def reads_global():\n"
                         "    return lambda *rest, step=1: (y := x)\n"
                         "\n"
                         "def reads_parameter(x):\n"
                         "    def set():\n"
                         "        nonlocal x\n"
                         "        x = lambda *rest, step=1: (y := x)\n");
}

TEST(builds_what_source_would) {
    jibe_builder *builder = new_builder();
    build_sample(builder);
    expect_printed(finished(builder), "'A sample.'\n"
                                      "import numpy as np\n"
                                      "LEAST = -9223372036854775808\n"
                                      "\n"
                                      "@jibe.overload(np.sum, target='fast')\n"
                                      "@jibe.jit(target='cpu')\n"
                                      "def total(a: 'f32[:]', /, *, limit=-1e999):\n"
                                      "    s = 0.0\n"
                                      "    for x in a[::-1]:\n"
                                      "        if x < limit:\n"
                                      "            continue\n"
                                      "        elif np.isnan(x):\n"
                                      "            break\n"
                                      "        else:\n"
                                      "            s += x * (x + 1)\n"
                                      "    else:\n"
                                      "        return s\n"
                                      "    return None\n");
}

TEST(each_failed_allocation_is_a_memory_error) {
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        memory_fail_after(failures);
        jibe_builder *builder = NULL;
        jibe_error *error = jibe_builder_new("demo.c", &builder);
        build_sample(builder);
        error = error ? error : finish_error(builder);
        failed = memory_stop_failing();
        if (failed) {
            ASSERT_ERROR(error, JIBE_ERROR_MEMORY, "memory");
        } else {
            ASSERT_OK(error);
        }
    }
    ck_assert_int_gt(failures, 3);
}

TEST(a_shared_expression_is_resolved_at_each_use) {
    jibe_builder *b = new_builder();
    jibe_expr *shared = jibe_expr_parse(b, "f(x, -x)");
    jibe_build_constant(b, "c", shared);
    const char *const names[][3] = {{"first", "x", "y"}, {"second", "y", "x"}, {"third", "y", "z"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        jibe_build_def(b, names[i][0]);
        jibe_build_parameter(b, names[i][1]);
        jibe_build_parameter(b, names[i][2]);
        jibe_build_return(b, shared);
        jibe_build_end(b);
    }
    unit *made = finished(b);
    const int expected[] = {0, 1, NOT_LOCAL};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expr_list args = kernel_named(made, names[i][0])->body.items[0]->value->items;
        ck_assert_int_eq(args.items[0]->local, expected[i]);
        ck_assert_int_eq(args.items[1]->left->local, expected[i]);
    }
    ck_assert_int_eq(unit_find(made, "c", SIZE_MAX)->value->items.items[0]->local, NOT_LOCAL);
    unit_free(made);
}

TEST(sharing_cannot_make_an_exponential_tree) {
    jibe_builder *b = new_builder();
    jibe_expr *doubled = jibe_expr_name(b, "x");
    for (int i = 0; i < 60; i++) {
        doubled = jibe_expr_binary(b, doubled, JIBE_ADD, doubled);
    }
    ck_assert_ptr_null(doubled);
    ASSERT_ERROR(finish_error(b), JIBE_ERROR_SYNTAX, "expressions and statements");
}

TEST(the_first_error_sticks_with_its_location) {
    jibe_builder *b = new_builder();
    jibe_builder_quote(b, "one\r\ntwo words\nthree", 20, 10);
    jibe_build_def(b, "f");
    ck_assert_ptr_null(jibe_builder_error(b));
    jibe_builder_at(b, 11, 5);
    jibe_build_break(b);
    ck_assert_ptr_null(jibe_expr_int(b, 1));
    jibe_build_else(b);
    const jibe_frame *frame = jibe_error_frame(jibe_builder_error(b), 0);
    ck_assert_str_eq(frame->text, "two words");
    ck_assert_str_eq(frame->function, "f");
    ASSERT_ERROR(finish_error(b), JIBE_ERROR_SYNTAX, "demo.c:11:5");
}

TEST(a_null_builder_is_ignored) {
    build_sample(NULL);
    jibe_builder_at(NULL, 1, 1);
    jibe_builder_quote(NULL, "", 0, 1);
    jibe_builder_free(NULL);
    ck_assert_ptr_null(jibe_builder_error(NULL));
    ASSERT_ERROR(finish_error(NULL), JIBE_ERROR_VALUE, "NULL");
    jibe_builder *builder = NULL;
    ASSERT_ERROR(jibe_builder_new(NULL, &builder), JIBE_ERROR_VALUE, "NULL");
    ASSERT_ERROR(jibe_builder_new("demo.c", NULL), JIBE_ERROR_VALUE, "NULL");
}

/* Does one wrong thing inside `def f(x)`, and gives a part of the message that it earns. */
static const char *misuse(jibe_builder *b, jibe_expr *x, jibe_expr *foreign, int which) {
    jibe_expr *slice = jibe_expr_slice(b, x, NULL, NULL);
    switch (which) {
    case 0: jibe_expr_unary(b, JIBE_NEGATE, NULL); return "an expression is NULL";
    case 1: jibe_build_return(b, foreign); return "another builder";
    case 2: jibe_expr_name(b, NULL); return "is NULL";
    case 3: jibe_expr_name(b, "a b"); return "'a b' is not a valid name";
    case 4: jibe_expr_name(b, "np.for"); return "'for' is not a valid name";
    case 5: jibe_expr_string(b, "\xff"); return "not UTF-8";
    case 6: jibe_expr_digits(b, "12", 3); return "radix must be";
    case 7: jibe_expr_digits(b, "-1", 10); return "invalid integer";
    case 8: jibe_expr_tuple(b, NULL, 2); return "list of expressions is NULL";
    case 9: jibe_expr_tuple(b, &x, SIZE_MAX); return "more than";
    case 10: jibe_expr_unary(b, JIBE_ADD, x); return "that operator";
    case 11: jibe_expr_binary(b, x, (jibe_operator)1000, x); return "that operator";
    case 12: jibe_build_augment(b, x, JIBE_AND, x); return "that operator";
    case 13: jibe_expr_compare(b, NULL, JIBE_EXPRS(x, x)); return "a comparison needs";
    case 14: jibe_build_return(b, slice); return "belongs in an index";
    case 15: jibe_build_return(b, jibe_expr_tuple(b, &slice, 1)); return "belongs in an index";
    case 16: jibe_build_return(b, jibe_expr_keyword(b, "k", x)); return "belongs in a call";
    case 17: jibe_build_assign_each(b, NULL, 0, x); return "needs a target";
    case 18: jibe_build_else(b); return "`else` needs";
    case 19: jibe_build_while(b, x), jibe_build_elif(b, x); return "`elif` needs";
    case 20: jibe_build_if(b, x), jibe_build_else(b), jibe_build_elif(b, x); return "`else` needs";
    case 21: jibe_build_if(b, x); return "still open";
    case 22: jibe_build_end(b); return "no kernel is open";
    case 23: jibe_build_constant(b, "g", x); return "top level";
    case 24: jibe_build_return(b, x), jibe_build_parameter(b, "y"); return "parameters come before";
    case 25: jibe_build_parameter_with(b, "y", JIBE_POSITIONAL_ONLY, NULL, NULL); return "order";
    case 26: jibe_build_parameter_with(b, "y", (jibe_parameter_kind)9, NULL, NULL); return "kind";
    case 27: jibe_build_option(b, "fast", x); return "'fast' is not supported";
    case 28: jibe_expr_parse(b, NULL); return "source is NULL";
    case 29: jibe_expr_parse(b, "x\nimport os"); return "the end of the expression";
    case 30: jibe_build_try(b), jibe_build_end(b); return "needs an `except`";
    case 31: jibe_build_if(b, x), jibe_build_except(b, x); return "`except` needs";
    case 32:
        jibe_build_try(b), jibe_build_except(b, NULL), jibe_build_except(b, x);
        return "must be the last";
    default: jibe_expr_parse(b, "x) + (1"); return "unmatched ')'";
    }
}

TEST_EACH(misuse_is_an_error, 34) {
    jibe_builder *other = new_builder();
    jibe_builder *b = new_builder();
    jibe_build_def(b, "f");
    const char *fragment = misuse(b, jibe_build_parameter(b, "x"), jibe_expr_none(other), row);
    jibe_build_end(b);
    jibe_error *error = finish_error(b);
    ASSERT_CONTAINS(jibe_error_message(error), fragment);
    jibe_error_free(error);
    jibe_builder_free(other);
}

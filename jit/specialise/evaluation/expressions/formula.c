/* What a formula may not hold: Python that people who know spreadsheets, SQL or data activations
 * would read as something else. */
#include "jit/specialise/evaluation/evaluation.h"

#include <string.h>

static const char whole_column_functions[] =
    "accumulate all amax amin any argmax argmin argsort argwhere average bincount convolve "
    "corrcoef "
    "correlate count_nonzero cov cumprod cumsum diff dot flatnonzero flip gradient histogram max "
    "mean median min nanmax nanmean nanmin nansum nonzero norm percentile prod ptp quantile reduce "
    "roll shape size sort std sum trapezoid unique var";

static bool is_bare(const expr *node, expr_kind kind, jibe_operator operation) {
    return node->kind == kind && node->operation == operation && !node->in_parentheses;
}

static bool is_bare_connective(const expr *node) {
    return is_bare(node, EXPR_BINARY, JIBE_BIT_AND) || is_bare(node, EXPR_BINARY, JIBE_BIT_OR);
}

/* `flags & 4 != 0` means what it seems to. */
static bool tests_bits(const expr *comparison) {
    const expr *left = comparison->items.items[0];
    return comparison->items.count == 2 && left->right->kind == EXPR_INT &&
           left->left->kind != EXPR_COMPARE;
}

static void check_grouping(typer *self, const expr *comparison) {
    for (size_t i = 0; i < comparison->items.count; i++) {
        const expr *operand = comparison->items.items[i];
        if (is_bare_connective(operand) && !(i == 0 && tests_bits(comparison))) {
            const char *symbol = grammar_spelling(operand->operation);
            refuse(self,
                   "`%s` is worked out before the comparison beside it; write `x > 1 %s x < 3`, or "
                   "add parentheses: `(x > 1) %s (x < 3)`",
                   symbol, operand->operation == JIBE_BIT_AND ? "and" : "or", symbol);
        }
        if (is_bare(operand, EXPR_UNARY, JIBE_INVERT)) {
            refuse(self, "`~` is worked out before the comparison beside it; write `not x > 1`");
        }
    }
}

static bool is_number(const expr *node) {
    return node->kind == EXPR_INT || node->kind == EXPR_FLOAT ||
           (node->kind == EXPR_UNARY && node->operation == JIBE_NEGATE && is_number(node->left));
}

void formula_check_syntax(typer *self, const expr *node) {
    if (node->kind == EXPR_NAMED || node->kind == EXPR_FUNCTION) {
        refuse(self, "a formula cannot hold `:=` or `lambda`; write the expression out, or use a "
                     "kernel");
    }
    if (node->kind == EXPR_COMPREHENSION) {
        refuse(self, "a formula cannot hold a comprehension; use a kernel");
    }
    if (node->kind == EXPR_COMPARE) {
        check_grouping(self, node);
    } else if (node->kind == EXPR_BINARY &&
               (node->operation == JIBE_OR || node->operation == JIBE_BIT_OR) &&
               node->left->kind == EXPR_COMPARE && node->left->comparisons[0] == JIBE_EQUAL &&
               is_number(node->right)) {
        refuse(self, "this number is not compared with anything; write `x == 1 or x == 2`, or "
                     "`x in (1, 2)`");
    }
}

static void check_one_row(typer *self, const char *name, const value *subject) {
    if (subject->kind == VALUE_SCALAR && is_listed(whole_column_functions, name)) {
        refuse(self,
               "a formula sees one row at a time, so `%s` would get one number and not the "
               "column; work it out beforehand, and pass the result as another value",
               name);
    }
}

static bool is_boolean(const value *tested) {
    return (tested->kind == VALUE_SCALAR || tested->array) && kind_sort(tested->dtype) == SORT_BOOL;
}

void formula_check_operands(typer *self, const expr *node, const value *left, const value *right,
                            const arguments *args) {
    if (node->kind == EXPR_BINARY && node->operation == JIBE_BIT_XOR &&
        !(is_boolean(left) && is_boolean(right))) {
        refuse(self, "`^` is not a power; write `x ** 2`, or for an exclusive or of bits "
                     "`np.bitwise_xor(x, y)`");
    }
    if (node->kind == EXPR_UNARY && node->operation == JIBE_INVERT && is_boolean(left) &&
        (left->dtype == JIBE_PY_BOOL || left->variants)) {
        refuse(self, "`~` would turn this truth value into -1 or -2; write `not`");
    }
    if (node->kind == EXPR_ATTRIBUTE) {
        check_one_row(self, node->text, left);
    } else if (node->kind == EXPR_CALL && args->count && left->kind == VALUE_LIBRARY &&
               (args->count == 1 || after_prefix(left->text, "numpy."))) {
        const char *dot = strrchr(left->text, '.');
        check_one_row(self, dot ? dot + 1 : "", args->items[0]);
    } else if (node->kind == EXPR_CALL && args->count && left->kind == VALUE_METHOD &&
               left->items[0]->kind == VALUE_LIBRARY && node->left->kind == EXPR_ATTRIBUTE) {
        check_one_row(self, node->left->text, args->items[0]); /* np.add.reduce(x) */
    }
}

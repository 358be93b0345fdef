/* Comparing and searching tuples. Python stops at the first items that differ, which programs rely
 * on: in a heap of `(priority, count, task)`, the tasks need have no order. */
#include "jit/specialise/evaluation/expressions/comparison.h"

#include "jit/specialise/evaluation/classes/classes.h"

typedef struct item_pair {
    jibe_operator operation;
    const value *left, *right;
    bool is_first;
} item_pair;

/* Comparing these is cheap and cannot fail, so it needs no branch. */
static bool is_plain(const value *item) {
    bool all = item->kind == VALUE_TUPLE && !has_user_class(item);
    for (size_t i = 0; all && i < item->count; i++) {
        all = is_plain(item->items[i]);
    }
    return all || item->kind == VALUE_SCALAR || item->kind == VALUE_STRING;
}

static bool has_no_order(typer *self, const value *item) {
    if (item->kind == VALUE_MAYBE_NONE) {
        return !item->count || has_no_order(self, item->items[0]);
    }
    if (item->kind != VALUE_OBJECT) {
        return item->kind == VALUE_NONE;
    }
    return (has_user_class(item) || has_special(self, item, "eq")) &&
           !has_special(self, item, "lt") && !has_special(self, item, "le") &&
           !has_special(self, item, "gt") && !has_special(self, item, "ge");
}

static inst *outcome_of(typer *self, const item_pair *pair) {
    if (pair->operation == JIBE_EQUAL) {
        return ir_bool(self->code, false);
    }
    if (!pair->is_first && has_no_order(self, pair->left) && has_no_order(self, pair->right)) {
        raise_here(self, JIBE_ERROR_TYPE,
                   "these tuples tie up to items that have no order; put a counter before those");
    }
    return comparison_holds(self, pair->operation, pair->left, pair->right);
}

static const value **truth_values(typer *self, inst *are_equal, inst *outcome) {
    const value *both[] = {value_scalar(self, JIBE_PY_BOOL, are_equal),
                           value_scalar(self, JIBE_PY_BOOL, outcome)};
    return values_copy(self, 2, both);
}

static const value **decide_unless_equal(typer *self, bool are_equal, void *context) {
    return truth_values(self, ir_bool(self->code, are_equal),
                        are_equal ? ir_bool(self->code, false) : outcome_of(self, context));
}

static const value **compare_if_reached(typer *self, bool is_reached, void *context) {
    const item_pair *pair = context;
    if (!is_reached) {
        return decide_unless_equal(self, true, context);
    }
    inst *are_equal = comparison_holds(self, JIBE_EQUAL, pair->left, pair->right);
    return pair->operation == JIBE_EQUAL || (is_plain(pair->left) && is_plain(pair->right))
               ? truth_values(self, are_equal, outcome_of(self, pair))
               : branch(self, are_equal, 2, decide_unless_equal, context);
}

inst *compare_tuples(typer *self, jibe_operator operation, const value *left, const value *right) {
    program *code = self->code;
    size_t count = left->count < right->count ? left->count : right->count;
    const value ***found = ARENA_ARRAY(self->memory, const value **, count + 1);
    inst *is_reached = ir_bool(code, true);
    for (size_t i = 0; i < count; i++) {
        item_pair pair = {operation, left->items[i], right->items[i], i == 0};
        found[i] = is_plain(pair.left) && is_plain(pair.right)
                       ? compare_if_reached(self, true, &pair)
                       : branch(self, is_reached, 2, compare_if_reached, &pair);
        if (!found[i]) {
            dead_end(self);
        }
        is_reached = ir_binary(code, OP_AND, is_reached, found[i][0]->real);
    }
    inst *result = comparison_holds(self, operation, value_int(self, (int64_t)left->count),
                                    value_int(self, (int64_t)right->count));
    for (size_t i = count; i-- > 0;) {
        result = ir_select(code, found[i][0]->real, result, found[i][1]->real);
    }
    return result;
}

static bool is_plain_or_text(const value *item) {
    return is_plain(item) || item->kind == VALUE_NONE || is_object_of(item, "str");
}

inst *any_item_equals(typer *self, value_list items, const value *sought) {
    inst *found = ir_bool(self->code, false);
    for (size_t i = 0; i < items.count; i++) {
        item_pair pair = {.operation = JIBE_EQUAL, .left = items.items[i], .right = sought};
        const value **compared =
            is_plain_or_text(pair.left) && is_plain_or_text(sought)
                ? compare_if_reached(self, true, &pair)
                : branch(self, ir_not(self->code, found), 2, compare_if_reached, &pair);
        if (!compared) {
            dead_end(self);
        }
        found = ir_binary(self->code, OP_OR, found, compared[0]->real);
    }
    return found;
}

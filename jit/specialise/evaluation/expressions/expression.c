/* Evaluating expressions. */
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/functions.h"
#include "jit/specialise/evaluation/library/tables.h"
#include "jit/specialise/evaluation/library/text.h"

#include <string.h>

const value *evaluate(typer *self, const expr *node) {
    return value_present(self, evaluate_optional(self, node));
}

static bool is_in_formula(const typer *self) {
    return self->activation->kernel && self->activation->kernel->options.is_formula;
}

/* Whether the cursor is in a branch that is taken only when `condition` holds. */
static bool is_assured(typer *self, inst *condition) {
    for (const block *inner = self->code->cursor.block; inner && inner->owner;
         inner = inner->owner->parent) {
        const inst *owner = inner->owner;
        if (owner->op == OP_IF &&
            owner->args[0] == (inner == &owner->body ? condition : ir_not(self->code, condition))) {
            return true;
        }
    }
    return false;
}

static const value *read_local(typer *self, const expr *node) {
    const value *found = local_value(self, node->local);
    if (found->kind == VALUE_MAYBE_NONE && found->count && is_assured(self, found->real)) {
        return found->items[0];
    }
    if (found->kind == VALUE_CONFLICT) {
        merged(self, found, arena_format(self->memory, "`%s`", node->text));
    }
    if (found->kind != VALUE_UNBOUND && found->kind != VALUE_MAYBE_UNBOUND) {
        return found;
    }
    if (found->kind == VALUE_MAYBE_UNBOUND && !found->text &&
        found->items[0]->kind == VALUE_SCALAR && rules_of(self)->zeroes_unassigned) {
        const value *number = found->items[0];
        return choose(self, found->real, number,
                      convert(self, value_int(self, 0), number->dtype, CONVERT_UNSAFE));
    }
    jibe_error_kind kind = found->text ? JIBE_ERROR_TYPE : JIBE_ERROR_UNBOUND;
    const char *message =
        found->text
            ? arena_format(self->memory,
                           "`%s` is still %s, as the loop that changes its type did not get "
                           "that far; give it its final type before the loop",
                           node->text, found->text)
            : arena_format(self->memory, "the variable `%s` is read before it is assigned",
                           node->text);
    bool is_certain = found->kind == VALUE_UNBOUND;
    inst *is_unbound = is_certain ? ir_bool(self->code, true) : ir_not(self->code, found->real);
    (found->text ? fail_past_handlers : fail_with)(self, is_unbound, kind, message, 0, NULL);
    if (is_certain) {
        dead_end(self);
    }
    return found->items[0];
}

arguments evaluate_items(typer *self, const expr_list *nodes) {
    value_list items = {0};
    struct {
        const char **items;
        size_t count;
    } keywords = {0};
    bool has_keyword = false;
    for (size_t i = 0; i < nodes->count; i++) {
        const expr *node = nodes->items[i];
        bool is_keyword = node->kind == EXPR_KEYWORD, is_starred = node->kind == EXPR_STARRED;
        const value *item = is_starred ? evaluate_spread(self, node->left)
                                       : evaluate_optional(self, is_keyword ? node->left : node);
        value_list spread = is_starred ? iteration_items(self, item) : (value_list){&item, 1};
        for (size_t j = 0; j < spread.count; j++) {
            ARENA_PUSH(self->memory, items, spread.items[j]);
            ARENA_PUSH(self->memory, keywords, is_keyword ? node->text : NULL);
        }
        has_keyword |= is_keyword;
    }
    return (arguments){items.items, items.count, has_keyword ? keywords.items : NULL};
}

typedef struct lazy_choice lazy_choice;
typedef const value *(*choice_arm)(typer *self, bool taken, const lazy_choice *choice);

/* An expression that is evaluated only on one outcome of a test. */
struct lazy_choice {
    const expr *node;
    bool as_condition;  /* only its truth is wanted, so its arms need not merge */
    const value *first; /* the operand that has been evaluated already */
    const value *other; /* in a chain of comparisons: the left operand of the next */
    size_t position;
    choice_arm arm;
    assigned_list assigned; /* the variables that an arm may assign, which merge with its value */
    const value **before;
};

static const value *evaluate_as(typer *self, const expr *node, bool as_condition) {
    return as_condition ? value_scalar(self, JIBE_PY_BOOL, evaluate_condition(self, node))
                        : evaluate_optional(self, node);
}

static const value **run_choice_arm(typer *self, bool taken, void *context) {
    const lazy_choice *choice = context;
    const assigned_list *assigned = &choice->assigned;
    restore_locals(self, assigned, choice->before);
    const value *result = choice->arm(self, taken, choice);
    const value **values = save_locals(self, assigned);
    values[assigned->count] = result;
    return values;
}

static const value *choose_lazily(typer *self, inst *condition, choice_arm arm,
                                  lazy_choice *choice) {
    choice->arm = arm;
    choice->assigned = assigned_by(self, choice->node);
    choice->before = save_locals(self, &choice->assigned);
    size_t count = choice->assigned.count;
    const value **values = branch(self, condition, count + 1, run_choice_arm, choice);
    if (!values) {
        dead_end(self);
    }
    restore_locals(self, &choice->assigned, values);
    self->activation->origin.where = choice->node->where;
    return merged(self, values[count], "this expression");
}

static const value *conditional_arm(typer *self, bool taken, const lazy_choice *choice) {
    const expr *node = choice->node;
    return evaluate_as(self, taken ? node->left : node->right, choice->as_condition);
}

static const value *short_circuit_arm(typer *self, bool taken, const lazy_choice *choice) {
    if (taken == (choice->node->operation == JIBE_AND)) {
        return evaluate_as(self, choice->node->right, choice->as_condition);
    }
    const value *first = choice->first;
    return taken && first->kind == VALUE_MAYBE_NONE ? first->items[0] : first;
}

static const value *evaluate_choice(typer *self, const expr *node, bool as_condition) {
    lazy_choice choice = {.node = node, .as_condition = as_condition};
    if (as_condition && is_in_formula(self)) {
        self->activation->origin.where = node->where;
        formula_check_syntax(self, node);
    }
    if (node->kind == EXPR_CONDITIONAL) {
        return choose_lazily(self, evaluate_condition(self, node->condition), conditional_arm,
                             &choice);
    }
    choice.first = evaluate_as(self, node->left, as_condition);
    return choose_lazily(self, value_truth(self, choice.first), short_circuit_arm, &choice);
}

inst *evaluate_condition(typer *self, const expr *node) {
    check_limits(self);
    return value_truth(self, expr_is_choice(node) ? evaluate_choice(self, node, true)
                                                  : evaluate_optional(self, node));
}

static const value *compare_from(typer *self, const expr *node, const value *left, size_t position);

static const value *comparison_arm(typer *self, bool taken, const lazy_choice *choice) {
    return taken ? compare_from(self, choice->node, choice->other, choice->position)
                 : choice->first;
}

static const value *compare_from(typer *self, const expr *node, const value *left,
                                 size_t position) {
    const expr *next = node->items.items[position + 1];
    bool searches = node->comparisons[position] >= JIBE_IN && position + 2 == node->items.count;
    const value *right = searches && next->kind == EXPR_SET ? set_to_search(self, next, left)
                                                            : evaluate_optional(self, next);
    self->activation->origin.where = node->where;
    if ((is_choice(left) || is_choice(right)) && left->kind != VALUE_NONE &&
        right->kind != VALUE_NONE) {
        refuse(self, "a function that is chosen at run time cannot be compared; keep a flag");
    }
    const value *result = apply_binary(self, node->comparisons[position], left, right);
    if (position + 2 == node->items.count) {
        return result;
    }
    return choose_lazily(
        self, value_truth(self, result), comparison_arm,
        &(lazy_choice){.node = node, .first = result, .other = right, .position = position + 1});
}

static const value *evaluate_compound(typer *self, const expr *node) {
    arguments items = evaluate_items(self, &node->items);
    return value_compound(self, node->kind == EXPR_SLICE ? VALUE_SLICE : VALUE_TUPLE, items.count,
                          items.items);
}

static const value *evaluate_named(typer *self, const expr *node) {
    if (node->left->local == NOT_LOCAL) {
        refuse(self, "`:=` works only inside a kernel; assign in a statement of its own");
    }
    assign(self, node->left, evaluate_optional(self, node->right));
    return read_local(self, node->left);
}

const value *evaluate_function(typer *self, const expr *node) {
    arguments defaults = evaluate_items(self, &node->items);
    const activation *current = self->activation;
    bool needs_definer = current->fastmath || current->numpy_errors; /* which it may inherit */
    for (size_t i = 0; i < node->function->sharing.count; i++) {
        needs_definer |= node->function->sharing.items[i].outer != NOT_LOCAL;
    }
    return value_new(self, (value){.kind = VALUE_FUNCTION,
                                   .items = defaults.items,
                                   .count = defaults.count,
                                   .function = node->function,
                                   .definer = current->kernel && needs_definer ? current : NULL});
}

static bool makes_tuple_of_comprehension(const expr *node, const value *called) {
    return node->kind == EXPR_CALL && node->items.count == 1 &&
           node->items.items[0]->kind == EXPR_COMPREHENSION && called->kind == VALUE_LIBRARY &&
           strcmp(called->text, "builtins.tuple") == 0;
}

/* The helper that stands for `called(*items)` when their number is not known, or NULL. */
static const char *find_starred_helper(typer *self, const expr *node, const value *called) {
    const expr_list *given = &node->items;
    if (node->kind != EXPR_CALL || !given->count || given->items[0]->kind != EXPR_STARRED ||
        is_in_formula(self)) {
        return NULL;
    }
    for (size_t i = 1; i < given->count; i++) {
        if (given->items[i]->kind != EXPR_KEYWORD) {
            return NULL;
        }
    }
    bool has_one = called->kind == VALUE_LIBRARY
                       ? is_listed("builtins.print builtins.zip itertools.chain", called->text)
                       : called->kind == VALUE_METHOD && called->count == 1 &&
                             is_listed("_anyset__intersection _anyset__union", called->text);
    return has_one
               ? arena_format(self->memory, "_starred_%s",
                              strrchr(called->text, called->kind == VALUE_METHOD ? '_' : '.') + 1)
               : NULL;
}

static const value *call_starred(typer *self, const expr *node, const value *called,
                                 const char *helper) {
    const value *items = evaluate(self, node->items.items[0]->left);
    bool is_fixed = has_fixed_length(self, items);
    const value *leading[] = {called->kind == VALUE_METHOD ? called->items[0] : called, items};
    value_list first = is_fixed ? iteration_items(self, items) : (value_list){leading, 2};
    arguments args =
        evaluate_items(self, &(expr_list){node->items.items + 1, node->items.count - 1});
    for (size_t i = first.count; i > 0; i--) {
        args = arguments_after(self, first.items[i - 1], &args);
    }
    self->activation->origin.where = node->where;
    return is_fixed ? call_value(self, called, &args) : call_standard(self, helper, &args);
}

/* The operands go first, and move the location; it comes back here for the operation itself. */
static const value *evaluate_operation(typer *self, const expr *node) {
    if (node->kind == EXPR_UNARY && node->operation == JIBE_NOT) {
        return apply_unary(self, JIBE_NOT, evaluate_as(self, node->left, true));
    }
    const value *left =
        node->kind == EXPR_ATTRIBUTE ? attribute_base(self, node) : evaluate(self, node->left);
    if (makes_tuple_of_comprehension(node, left)) {
        const value *items = evaluate_spread(self, node->items.items[0]);
        self->activation->origin.where = node->where;
        return check_size(self, call_value(self, left, ARGUMENTS(items)));
    }
    const char *helper = find_starred_helper(self, node, left);
    if (helper) {
        return iterator_as_inferred(self, check_size(self, call_starred(self, node, left, helper)));
    }
    bool formats = node->kind == EXPR_BINARY && node->operation == JIBE_REMAINDER && is_text(left);
    bool takes_none = formats || (node->kind == EXPR_SUBSCRIPT && is_dict(left));
    const value *right =
        node->right ? (takes_none ? evaluate_optional : evaluate)(self, node->right) : NULL;
    arguments args = evaluate_items(self, &node->items);
    self->activation->origin.where = node->where;
    self->activation->operation = node;
    if (is_in_formula(self)) {
        formula_check_operands(self, node, left, right, &args);
    }
    switch (node->kind) {
    case EXPR_ATTRIBUTE: return iterator_as_inferred(self, attribute_value(self, left, node->text));
    case EXPR_SUBSCRIPT: return subscript_read(self, left, right);
    case EXPR_CALL:
        if (is_choice(left)) {
            return call_choice(self, left, &args);
        }

        return iterator_as_inferred(self, check_size(self, call_value(self, left, &args)));
    case EXPR_UNARY: return apply_unary(self, node->operation, left);
    default:
        return formats ? call_special(self, left, "mod", ARGUMENTS(right))
                       : apply_binary(self, node->operation, left, right);
    }
}

static const value *evaluate_node(typer *self, const expr *node) {
    program *code = self->code;
    self->activation->origin.where = node->where;
    check_limits(self);
    if (is_in_formula(self)) {
        formula_check_syntax(self, node);
    }
    switch (node->kind) {
    case EXPR_NONE: return &value_none;
    case EXPR_ELLIPSIS: return &value_ellipsis;
    case EXPR_BOOL: return value_bool(self, node->number != 0);
    case EXPR_INT: return bigint_parse(self, node->text, node->radix);
    case EXPR_FLOAT: return value_float(self, node->number);
    case EXPR_IMAGINARY:
        return value_complex(self, JIBE_PY_COMPLEX, ir_real(code, JIBE_F64, 0),
                             ir_real(code, JIBE_F64, node->number));
    case EXPR_STRING: return value_text(self, VALUE_STRING, node->text);
    case EXPR_NAME:
        return node->local == NOT_LOCAL ? global_value(self, node->text) : read_local(self, node);
    case EXPR_SLICE:
    case EXPR_TUPLE: return check_size(self, evaluate_compound(self, node));
    case EXPR_LIST: return check_size(self, list_display(self, node));
    case EXPR_COMPARE:
        return compare_from(self, node, evaluate_optional(self, node->items.items[0]), 0);
    case EXPR_NAMED: return evaluate_named(self, node);
    case EXPR_FUNCTION: return check_size(self, evaluate_function(self, node));
    case EXPR_BYTES:
    case EXPR_JOINED:
    case EXPR_SET:
    case EXPR_DICT:
    case EXPR_COMPREHENSION: return evaluate_display(self, node);
    case EXPR_FIELD:
    case EXPR_STARRED:
    case EXPR_KEYWORD: refuse(self, "this belongs in a call, a tuple or a list");
    case EXPR_REFUSED: refuse(self, "%s", node->text);
    default:
        return expr_is_choice(node) ? evaluate_choice(self, node, false)
                                    : evaluate_operation(self, node);
    }
}

static bool is_operator(const expr *node) {
    return node->kind == EXPR_UNARY || (node->kind == EXPR_BINARY && !expr_is_choice(node));
}

static bool is_made_of_literals(const expr *node) {
    if (!is_operator(node)) {
        return node->kind >= EXPR_BOOL && node->kind <= EXPR_IMAGINARY;
    }
    return (!node->right || is_made_of_literals(node->right)) && is_made_of_literals(node->left);
}

const value *evaluate_optional(typer *self, const expr *node) {
    if (!rules_of(self)->has_strong_scalars) {
        return evaluate_node(self, node);
    }
    /* CPython works out `2**64 - 1` before Numba sees it. */
    const value *result =
        is_operator(node) && is_made_of_literals(node)
            ? constant_value(self, self->activation->origin.unit, self->activation->before, node)
            : NULL;
    result = strong_scalar(self, result ? result : evaluate_node(self, node));
    bool is_operation = is_operator(node) || node->kind == EXPR_COMPARE || node->kind == EXPR_CALL;
    return is_operation ? result : without_unrounded(self, result);
}

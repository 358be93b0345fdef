/* Python's operators on any values: each goes to the scalar, array or tuple rule. */
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/evaluation.h"
#include "jit/specialise/evaluation/expressions/comparison.h"

#include <string.h>

enum { MAX_JOINED_BYTES = 1 << 16 };

static _Noreturn void refuse_operands(typer *self, jibe_operator operation, const value *left,
                                      const value *right) {
    refuse(self, "unsupported operand types for %s: %s and %s", grammar_spelling(operation),
           value_describe(self, left), value_describe(self, right));
}

static const value *apply_to_scalars(typer *self, jibe_operator operation, const value *left,
                                     const value *right, bool elementwise) {
    return operation == JIBE_POWER ? scalar_power(self, left, right, elementwise)
                                   : scalar_binary(self, operation, left, right, elementwise);
}

static const value *apply_to_elements(typer *self, const element_rule *rule,
                                      const arguments *elements) {
    const value **items = elements->items;
    return elements->count == 1 ? scalar_unary(self, rule->operation, items[0])
                                : apply_to_scalars(self, rule->operation, items[0], items[1], true);
}

static const value *dispatch_on_elements(typer *self, const element_rule *rule,
                                         const arguments *elements) {
    const value *overloaded = syntax_try_overload(self, rule->operation, elements);
    return overloaded ? overloaded : apply_to_elements(self, rule, elements);
}

static bool is_numeric(const value *tested) {
    return tested->kind == VALUE_SCALAR || tested->kind == VALUE_ARRAY;
}

/* The type of an operation on arrays under Numba's rules, whatever it is computed in. */
static jibe_dtype rounded_kind(jibe_operator operation, const arguments *operands) {
    jibe_dtype kind = mixed_kind(operands);
    if (operands->count == 2 && operation >= JIBE_EQUAL) {
        return JIBE_BOOL;
    }
    bool negates = operation == JIBE_SUBTRACT || operation == JIBE_NEGATE;
    if (kind == JIBE_BOOL && negates) {
        return JIBE_I8;
    }
    if (operation == JIBE_DIVIDE) { /* the first loop that takes both, so float32 for bytes */
        return kind_sort(kind) >= SORT_FLOAT
                   ? kind
                   : promote(promote(JIBE_F32, kind_strong(operands->items[0]->dtype)),
                             kind_strong(operands->items[1]->dtype));
    }
    return operands->count == 2 ? operand_kind(operation, kind, kind) : kind;
}

static const value *map_operator(typer *self, element_rule rule, const arguments *operands) {
    jibe_operator operation = rule.operation;
    const value *items[2];
    for (size_t i = 0; i < operands->count; i++) {
        items[i] = objects_as_arrays(self, operands->items[i]);
        if (items[i]->kind == VALUE_TUPLE) {
            items[i] = call_standard(self, "asarray", ARGUMENTS(items[i]));
        }
        if (!is_numeric(items[i])) {
            refuse_operands(self, operation, operands->items[0],
                            operands->items[operands->count - 1]);
        }
    }
    if (rules_of(self)->widens_integers) {
        arguments taken = {items, operands->count, NULL};
        jibe_dtype kind = rounded_kind(operation, &taken);
        take_unrounded(self, &taken);
        return array_rounded(self, array_map(self, rule, &taken), kind);
    }
    /* A scalar is converted once, so that its check stays out of the loop. */
    for (size_t i = 0; operands->count == 2 && operation < JIBE_EQUAL && i < 2; i++) {
        jibe_kind kind = operand_kind(operation, items[0]->dtype, items[1]->dtype);
        if (items[i]->kind == VALUE_SCALAR && (items[i]->big || !value_is_constant(items[i]))) {
            items[i] = convert(self, items[i], kind_strong(kind), CONVERT_STORE);
        }
    }
    return array_map(self, rule, &(arguments){items, operands->count, NULL});
}

const value *apply_ufunc(typer *self, jibe_operator operation, const arguments *operands) {
    return map_operator(self, (element_rule){.apply = dispatch_on_elements, .operation = operation},
                        operands);
}

const value *apply_elementwise(typer *self, jibe_operator operation, const arguments *operands) {
    const value *dispatched = syntax_dispatch(self, operation, operands);
    element_rule rule = {.apply = apply_to_elements, .operation = operation};
    return dispatched ? dispatched : map_operator(self, rule, operands);
}

static inst *is_none(typer *self, const value *tested) {
    return tested->kind == VALUE_MAYBE_NONE ? ir_not(self->code, tested->real)
                                            : ir_bool(self->code, tested->kind == VALUE_NONE);
}

static bool same_constant(const value *left, const value *right) {
    return left->kind == right->kind && left->dtype == right->dtype && left->op == right->op &&
           (!left->text || strcmp(left->text, right->text) == 0);
}

static bool is_symbolic(const value *tested) {
    return tested->kind == VALUE_ELLIPSIS ||
           (tested->kind >= VALUE_STRING && tested->kind <= VALUE_NAMESPACE);
}

static const value *as_python_bool(typer *self, const value *given) {
    return given->kind == VALUE_SCALAR && given->dtype == JIBE_BOOL
               ? value_scalar(self, JIBE_PY_BOOL, given->real)
               : given;
}

static const value *compare_optional(typer *self, jibe_operator operation, const value *optional,
                                     const value *other);

static bool has_identity(const value *tested) {
    return tested->is_list || (tested->kind == VALUE_OBJECT && tested->count &&
                               tested->items[0]->kind == VALUE_CONTAINER);
}

static inst *is_same(typer *self, const value *left, const value *right) {
    if (left->kind == VALUE_NONE || right->kind == VALUE_NONE) {
        return is_none(self, left->kind == VALUE_NONE ? right : left);
    }
    if (left->kind == VALUE_MAYBE_NONE || right->kind == VALUE_MAYBE_NONE) {
        return value_truth(self, left->kind == VALUE_MAYBE_NONE
                                     ? compare_optional(self, JIBE_IS, left, right)
                                     : compare_optional(self, JIBE_IS, right, left));
    }
    if (is_object_of(left, "exceptiontype") || is_object_of(right, "exceptiontype")) {
        return value_truth(self, apply_binary(self, JIBE_EQUAL, left, right));
    }
    if (has_user_class(left) || has_user_class(right)) {
        return user_is_same(self, left, right);
    }
    if (is_symbolic(left) || is_symbolic(right)) {
        return ir_bool(self->code, same_constant(left, right));
    }
    left = rules_of(self)->has_strong_scalars ? as_python_bool(self, left) : left;
    right = rules_of(self)->has_strong_scalars ? as_python_bool(self, right) : right;
    fixed_dict_require_memory(self, left);
    fixed_dict_require_memory(self, right);
    if (has_identity(left) && has_identity(right)) {
        return ir_binary(self->code, OP_EQUAL, list_in_memory(self, left)->items[0]->real,
                         list_in_memory(self, right)->items[0]->real);
    }
    if (left->dtype == JIBE_PY_BOOL && right->dtype == JIBE_PY_BOOL) {
        return ir_binary(self->code, OP_EQUAL, left->real, right->real);
    }
    refuse(self, "`is` compares with None, or two Python bools; for %s and %s use `==`",
           value_describe(self, left), value_describe(self, right));
}

inst *comparison_holds(typer *self, jibe_operator operation, const value *left,
                       const value *right) {
    return value_truth(self, apply_binary(self, operation, left, right));
}

static inst *contains(typer *self, const value *container, const value *sought) {
    if (container->kind == VALUE_STRING && sought->kind == VALUE_STRING) {
        return ir_bool(self->code, strstr(container->text, sought->text) != NULL);
    }
    if (container->kind == VALUE_BUFFER && sought->kind != VALUE_SCALAR) {
        refuse_operands(self, JIBE_IN, sought, container);
    }
    if (container->kind == VALUE_ARRAY || container->kind == VALUE_RANGE ||
        container->kind == VALUE_BUFFER) {
        return value_truth(self, call_standard(self, "_contains", ARGUMENTS(container, sought)));
    }
    return any_item_equals(self, iteration_items(self, container), sought);
}

/* Comparisons whose operands are not both numbers or arrays. */
static inst *compare_others(typer *self, jibe_operator operation, const value *left,
                            const value *right) {
    program *code = self->code;
    if (operation == JIBE_NOT_EQUAL || operation == JIBE_IS_NOT || operation == JIBE_NOT_IN) {
        return ir_not(code, compare_others(self, (jibe_operator)(operation - 1), left, right));
    }
    if (operation == JIBE_IN) {
        return contains(self, value_present(self, right), left);
    }
    if (operation == JIBE_IS) {
        return is_same(self, left, right);
    }
    if (left->kind == VALUE_TUPLE && right->kind == VALUE_TUPLE &&
        left->is_list == right->is_list) {
        return compare_tuples(self, operation, left, right);
    }
    if (operation != JIBE_EQUAL) {
        refuse_operands(self, operation, left, right);
    }
    if (left->kind == VALUE_NONE || right->kind == VALUE_NONE) {
        return is_same(self, left, right);
    }
    if ((left->kind == VALUE_DTYPE && is_symbolic(right)) ||
        (right->kind == VALUE_DTYPE && is_symbolic(left))) {
        return ir_bool(code, dtype_if_named(left) == dtype_if_named(right));
    }
    if (left->kind == right->kind && left->kind != VALUE_TUPLE && !is_symbolic(left) &&
        (left->kind != VALUE_OBJECT || is_object_of(left, right->text))) {
        refuse_operands(self, operation, left, right);
    }
    return ir_bool(code, is_symbolic(left) && same_constant(left, right));
}

static const value *join_tuples(typer *self, const value *first, const value *second,
                                int64_t repeats) {
    value_list items = {0};
    if (repeats > MAX_TUPLE_ITEMS ||
        (repeats > 0 && first->count * (size_t)repeats + second->count > MAX_TUPLE_ITEMS)) {
        refuse(self, "a tuple has at most %d items; use an array", MAX_TUPLE_ITEMS);
    }
    for (int64_t repeat = 0; repeat <= repeats; repeat++) {
        const value *source = repeat < repeats ? first : second;
        for (size_t i = 0; i < source->count; i++) {
            ARENA_PUSH(self->memory, items, source->items[i]);
        }
    }
    const char *role = second->kind == VALUE_TUPLE ? "join" : "repeat";
    return check_size(self, sequence_like(self, first, role, items.count, items.items));
}

typedef struct optional_comparison {
    jibe_operator operation;
    const value *optional, *other;
} optional_comparison;

static const value **compare_arm(typer *self, bool is_present, void *context) {
    const optional_comparison *compared = context;
    const value *result =
        apply_binary(self, compared->operation,
                     is_present ? compared->optional->items[0] : &value_none, compared->other);
    return values_copy(self, 1, &result);
}

/* A value that may be None equals nothing else when it is None. */
static const value *compare_optional(typer *self, jibe_operator operation, const value *optional,
                                     const value *other) {
    const value **result =
        branch(self, optional->count ? optional->real : ir_bool(self->code, false), 1, compare_arm,
               &(optional_comparison){operation, optional, other});
    if (!result) {
        dead_end(self);
    }
    return merged(self, result[0], "this value");
}

static const value *apply_to_numbers(typer *self, const arguments *operands, const void *context) {
    jibe_operator operation = *(const jibe_operator *)context;
    const value *left = operands->items[0], *right = operands->items[operands->count - 1];
    const value *dispatched = syntax_dispatch(self, operation, operands);
    if (dispatched) {
        return dispatched;
    }
    if (operands->count == 1) {
        return scalar_unary(self, operation, left);
    }
    /* np.float64 is a subclass of float, so Python's complex takes it as one, if it can. */
    if (left->dtype == JIBE_PY_COMPLEX && right->dtype == JIBE_F64 && operation <= JIBE_NOT_EQUAL) {
        right = value_scalar(self, JIBE_PY_FLOAT, right->real);
    }
    return apply_to_scalars(self, operation, left, right, false);
}

/* NumPy takes a buffer for an array. Python's own `+`, `*` and `==` join, repeat and compare whole
 * sequences. */
static const value *apply_to_buffer(typer *self, jibe_operator operation, const value *left,
                                    const value *right) {
    const value *other = left->kind == VALUE_BUFFER ? right : left;
    if (!is_numeric(other) || kind_is_weak(other->dtype) ||
        (operation == JIBE_MULTIPLY && value_is_integer(other))) {
        refuse(self, "`%s` does not work item by item on %s and %s; use np.asarray of the buffer",
               grammar_spelling(operation), value_describe(self, left),
               value_describe(self, right));
    }
    return apply_binary(self, operation, as_numpy_operand(self, left),
                        as_numpy_operand(self, right));
}

const value *apply_binary(typer *self, jibe_operator operation, const value *left,
                          const value *right) {
    if (operation == JIBE_EQUAL || operation == JIBE_NOT_EQUAL) {
        if (left->kind == VALUE_MAYBE_NONE || right->kind == VALUE_MAYBE_NONE) {
            return left->kind == VALUE_MAYBE_NONE ? compare_optional(self, operation, left, right)
                                                  : compare_optional(self, operation, right, left);
        }
    } else if (operation < JIBE_IS) {
        left = value_present(self, left);
        right = value_present(self, right);
    }
    right = operation == JIBE_IN || operation == JIBE_NOT_IN ? value_present(self, right) : right;
    const value *by_method = object_binary(self, operation, left, right);
    if (operation == JIBE_EQUAL || operation == JIBE_NOT_EQUAL || operation == JIBE_IN ||
        operation == JIBE_NOT_IN) {
        note_comparison(self, left, right, by_method);
    }
    if (by_method) {
        return by_method;
    }
    if (operation < JIBE_IS && (left->kind == VALUE_BUFFER || right->kind == VALUE_BUFFER)) {
        return apply_to_buffer(self, operation, left, right);
    }
    if (operation < JIBE_IS && left->kind == VALUE_SCALAR && right->kind == VALUE_SCALAR) {
        bool compares = operation >= JIBE_EQUAL;
        return variants_act_alike(self, left, right, compares) &&
                       variants_act_alike(self, right, left, compares)
                   ? apply_to_numbers(self, ARGUMENTS(left, right), &operation)
                   : apply_to_variants(self, ARGUMENTS(left, right), apply_to_numbers, &operation);
    }
    if (operation < JIBE_IS && (left->kind == VALUE_ARRAY || right->kind == VALUE_ARRAY)) {
        return operation == JIBE_MATMUL
                   ? call_standard(self, "matmul", ARGUMENTS(left, right))
                   : apply_elementwise(self, operation, ARGUMENTS(left, right));
    }
    if (operation >= JIBE_EQUAL) {
        return value_scalar(self, JIBE_PY_BOOL, compare_others(self, operation, left, right));
    }
    if (operation == JIBE_ADD && left->kind == VALUE_TUPLE && right->kind == VALUE_TUPLE) {
        if (left->is_list != right->is_list) {
            refuse(self, "`+` cannot join a list and a tuple; convert one with tuple() or list()");
        }
        return join_tuples(self, left, right, 1);
    }
    if (operation == JIBE_ADD && left->kind == VALUE_STRING && right->kind == VALUE_STRING) {
        if (strlen(left->text) + strlen(right->text) > MAX_JOINED_BYTES) {
            refuse(self, "a string made with `+` has at most %d bytes", MAX_JOINED_BYTES);
        }
        return value_text(self, VALUE_STRING,
                          arena_format(self->memory, "%s%s", left->text, right->text));
    }
    const value *tuple = left->kind == VALUE_TUPLE ? left : right;
    const value *times = left->kind == VALUE_TUPLE ? right : left;
    if (operation == JIBE_MULTIPLY && tuple->kind == VALUE_TUPLE && value_is_integer(times)) {
        const value *repeated = tuple->is_list ? list_repeat(self, tuple, times) : NULL;
        if (repeated) {
            return repeated;
        }
        const char *role = "the length of a tuple (or use a list)";
        return join_tuples(self, tuple, &value_none,
                           value_index(self, require_constant(self, times, role), role)->integer);
    }
    refuse_operands(self, operation, left, right);
}

const value *apply_unary(typer *self, jibe_operator operation, const value *operand) {
    if (operation == JIBE_NOT) {
        return value_scalar(self, JIBE_PY_BOOL, ir_not(self->code, value_truth(self, operand)));
    }
    operand = value_present(self, operand);
    const value *by_method = object_unary(self, operation, operand);
    if (by_method) {
        return by_method;
    }
    if (!is_numeric(operand)) {
        refuse(self, "unsupported operand type for unary %s: %s", grammar_spelling(operation),
               value_describe(self, operand));
    }
    return operand->kind == VALUE_SCALAR
               ? apply_to_variants(self, ARGUMENTS(operand), apply_to_numbers, &operation)
               : apply_elementwise(self, operation, ARGUMENTS(operand));
}

const value *apply_in_place(typer *self, jibe_operator operation, const value *left,
                            const value *right) {
    left = list_in_memory(self, left);
    if (left->kind != VALUE_ARRAY) {
        const value *by_method = object_in_place(self, operation, left, right);
        return by_method ? by_method : apply_binary(self, operation, left, right);
    }
    left = value_array(self, array_stored(self, left->array));
    const value *result = apply_binary(self, operation, left, without_unrounded(self, right));
    if (kind_sort(result->dtype) > kind_sort(left->dtype) ||
        (kind_is_signed(result->dtype) && kind_is_unsigned(left->dtype) &&
         !rules_of(self)->wraps_conversions)) {
        refuse(self, "cannot store the %s result of %s= in an array of %s; use astype",
               jibe_dtype_name(result->dtype), grammar_spelling(operation),
               jibe_dtype_name(left->dtype));
    }
    array_assign(self, left->array, result);
    return left;
}

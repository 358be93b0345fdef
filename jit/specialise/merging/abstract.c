/* Abstract values: the one type, and the shared facts, of all the values that may arrive somewhere.
 */
#include "jit/specialise/merging/abstract.h"
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/merging/choice.h"

#include <string.h>

static inst *outside_of(inst *known, uint32_t boundary) {
    return known && known->newest <= boundary ? known : NULL;
}

static inst *if_same(inst *left, const inst *right) {
    return left == right ? left : NULL;
}

static const array *abstract_array(typer *self, const array *original, uint32_t boundary) {
    array *abstract = array_copy(self, array_stored(self, original));
    abstract->layout = array_layout(self, abstract);
    abstract->data = outside_of(abstract->data, boundary);
    abstract->owner = outside_of(abstract->owner, boundary);
    abstract->readonly = outside_of(abstract->readonly, boundary);
    for (int axis = 0; axis < abstract->rank; axis++) {
        abstract->shape[axis] = outside_of(abstract->shape[axis], boundary);
        abstract->strides[axis] = outside_of(abstract->strides[axis], boundary);
    }
    return abstract;
}

const value *abstract_of(typer *self, const value *original, uint32_t boundary) {
    if (original == &value_unbound) {
        return original; /* as most locals are, at the head of a deep nest's loops */
    }
    value *abstract = with_own_items(self, original);
    for (size_t i = 0; i < item_count(abstract); i++) {
        abstract->items[i] = abstract_of(self, original->items[i], boundary);
    }
    if (original->real) {
        abstract->low = original->real->low;
        abstract->high = original->real->high;
    }
    abstract->real = outside_of(abstract->real, boundary);
    abstract->imaginary = outside_of(abstract->imaginary, boundary);
    if (abstract->array) {
        abstract->array = abstract_array(self, abstract->array, boundary);
    }
    const variants *both = original->variants;
    if (both) {
        abstract->variants = variants_new(
            self, (variants){outside_of(both->is_python, boundary),
                             abstract_of(self, both->python, boundary),
                             both->numpy ? abstract_of(self, both->numpy, boundary) : NULL});
    }
    return abstract;
}

const value *abstract_generalise(typer *self, const value *abstract) {
    if (abstract == &value_unbound) {
        return abstract;
    }
    value *general = with_own_items(self, abstract);
    for (size_t i = 0; i < item_count(abstract); i++) {
        general->items[i] = abstract_generalise(self, abstract->items[i]);
    }
    general->real = general->imaginary = NULL;
    general->low = INT64_MIN;
    general->high = INT64_MAX;
    if (abstract->array) {
        const array *known = abstract->array;
        general->array =
            array_copy(self, &(array){.dtype = known->dtype,
                                      .rank = known->rank,
                                      .layout = known->layout,
                                      .readonly = outside_of(known->readonly, 0),
                                      .may_self_overlap = known->layout == LAYOUT_ANY});
    }
    if (abstract->variants) {
        general->variants = variants_new(
            self, (variants){NULL, abstract_generalise(self, abstract->variants->python),
                             abstract_generalise(self, abstract->variants->numpy)});
    }
    return general;
}

static const value *conflict(typer *self, const value *left, const value *right) {
    const char *advice = left->kind != VALUE_OBJECT || !left->op || !right->op ? ""
                         : left->op != right->op
                             ? " (a variable holds one class, as methods are chosen when compiling)"
                             : " (an attribute has one type, and a class cannot hold itself: link "
                               "instances by their positions in a list)";
    return value_text(self, VALUE_CONFLICT,
                      arena_format(self->memory, "%s on one path and %s on another%s",
                                   value_describe(self, left), value_describe(self, right),
                                   advice));
}

static bool is_literal(const value *abstract) {
    return abstract->kind == VALUE_SCALAR && kind_is_weak(abstract->dtype) &&
           (abstract->big || (abstract->real && ir_is_constant(abstract->real) &&
                              (abstract->dtype != JIBE_PY_COMPLEX || abstract->imaginary)));
}

static bool part_survives(program *code, inst *number, jibe_dtype type) {
    inst *converted = ir_convert(code, number, type);
    return ir_convert(code, converted, number->type) == number &&
           (!kind_is_unsigned(type) || number->integer >= 0);
}

bool holds_literal(typer *self, jibe_kind kind, const value *abstract) {
    if (!is_literal(abstract) || kind_is_weak(kind) ||
        kind_sort(abstract->dtype) > kind_sort(kind) || abstract->big) {
        return false;
    }
    return part_survives(self->code, abstract->real, kind_part(kind)) &&
           (!abstract->imaginary ||
            part_survives(self->code, abstract->imaginary, kind_part(kind)));
}

static jibe_kind merged_kind(typer *self, const value *left, const value *right, bool carried) {
    if (kind_is_weak(left->dtype) && kind_is_weak(right->dtype)) {
        return promote(left->dtype, right->dtype);
    }
    if (rules_of(self)->has_strong_scalars) {
        return promote(kind_strong(left->dtype), kind_strong(right->dtype));
    }
    if (!carried && holds_literal(self, left->dtype, right)) {
        return left->dtype;
    }
    if (!carried && holds_literal(self, right->dtype, left)) {
        return right->dtype;
    }
    jibe_kind kind = promote(kind_strong(left->dtype), kind_strong(right->dtype));
    if (kind == JIBE_F64 && value_is_integer(left) && value_is_integer(right)) {
        /* No type holds both, and a float would lose the low bits that uint64 is chosen for. */
        return left->dtype == JIBE_PY_INT || right->dtype == JIBE_PY_INT ? JIBE_U64 : JIBE_I64;
    }
    return kind;
}

static bool big_fits(const value *abstract, jibe_kind kind) {
    return !abstract->big ||
           (kind_sort(kind) >= SORT_FLOAT && mp_count_bits(abstract->big) < 1000) ||
           (kind == JIBE_U64 && !mp_isneg(abstract->big) && mp_count_bits(abstract->big) <= 64);
}

/* Whether arithmetic in `kind` can lose what it keeps on that Python number. */
static bool narrows(const value *abstract, jibe_kind kind) {
    jibe_kind own = abstract->dtype == JIBE_PY_BOOL ? JIBE_I64 : kind_strong(abstract->dtype);
    return kind_is_weak(abstract->dtype) && !kind_is_weak(kind) && promote(own, kind) != kind;
}

/* A Python variable widens what it meets to 64 bits, so `s = 0` then `s += a[i]` does not wrap. */
static bool widens_for_good(const value *abstract, jibe_kind kind, bool carried) {
    return !abstract->variants && kind_is_weak(abstract->dtype) && !narrows(abstract, kind) &&
           (carried || !is_literal(abstract));
}

static const value *join_either(typer *self, const value *left, const value *right, bool carried) {
    return left && right ? abstract_join(self, left, right, carried) : (left ? left : right);
}

/* The library narrows its literals on purpose. */
static const variants *join_variants(typer *self, const value *left, const value *right,
                                     jibe_kind kind, bool carried) {
    bool begins =
        !carried && !self->activation->is_library && (narrows(left, kind) || narrows(right, kind));
    if ((!begins && !left->variants && !right->variants) || left->big || right->big ||
        widens_for_good(left, kind, carried) || widens_for_good(right, kind, carried)) {
        return NULL;
    }
    variants first = variants_of(left), second = variants_of(right);
    const value *numpy = join_either(self, first.numpy, second.numpy, carried);
    if (!numpy || numpy->dtype == JIBE_I64 || numpy->dtype == JIBE_F64 ||
        numpy->dtype == JIBE_C128) {
        return NULL;
    }
    return variants_new(self,
                        (variants){if_same(first.is_python, second.is_python),
                                   join_either(self, first.python, second.python, carried), numpy});
}

static const value *join_scalars(typer *self, const value *left, const value *right, bool carried) {
    if (left->big && right->big && mp_cmp(left->big, right->big) == MP_EQ) {
        return left;
    }
    value joined = {.kind = VALUE_SCALAR, .dtype = merged_kind(self, left, right, carried)};
    if (!big_fits(left, joined.dtype) || !big_fits(right, joined.dtype)) {
        return value_text(self, VALUE_CONFLICT, "an int of more than 64 bits on one path only");
    }
    joined.op = left->op == right->op ? left->op : NULL; /* the class of an IntEnum's members */
    if (left->dtype == right->dtype) {
        joined.real = if_same(left->real, right->real);
        joined.imaginary = if_same(left->imaginary, right->imaginary);
    }
    joined.low = left->low < right->low ? left->low : right->low;
    joined.high = left->high > right->high ? left->high : right->high;
    if (carried || left->big || right->big) {
        /* A bound that moved goes to its limit at once, so that a loop's abstract values settle. */
        joined.low = joined.low < left->low || left->big || right->big ? INT64_MIN : joined.low;
        joined.high = joined.high > left->high ? INT64_MAX : joined.high;
    }
    if (joined.dtype == JIBE_U64 && (joined.low < 0 || joined.high == INT64_MAX)) {
        joined.low = INT64_MIN;
        joined.high = INT64_MAX;
    }
    joined.variants = join_variants(self, left, right, joined.dtype, carried);
    return value_new(self, joined);
}

static const value *join_arrays(typer *self, const array *left, const array *right) {
    array *joined = array_copy(self, left);
    joined->layout = left->layout == right->layout ? left->layout : LAYOUT_ANY;
    joined->data = if_same(left->data, right->data);
    joined->owner = if_same(left->owner, right->owner);
    joined->readonly = if_same(left->readonly, right->readonly);
    joined->may_self_overlap |= right->may_self_overlap;
    for (int axis = 0; axis < left->rank; axis++) {
        joined->shape[axis] = if_same(left->shape[axis], right->shape[axis]);
        joined->strides[axis] = if_same(left->strides[axis], right->strides[axis]);
    }
    return value_array(self, joined);
}

static const value *join_maybe(typer *self, const value *left, const value *right,
                               value_kind absent, value_kind maybe, bool carried) {
    const value *first = when_present(left, absent, maybe);
    const value *second = when_present(right, absent, maybe);
    if (!first && !second) {
        return left;
    }
    const value *inner = join_either(self, first, second, carried);
    if (inner->kind == VALUE_CONFLICT) {
        return inner;
    }
    value joined = *value_compound(self, maybe, 1, &inner);
    joined.text = first != left && left->text ? left->text : (second != right ? right->text : NULL);
    return value_new(self, joined);
}

static bool same_text(const char *left, const char *right) {
    return left == right || (left && right && strcmp(left, right) == 0);
}

/* Whether they are alike but for their items and instructions. */
static bool same_outline(const value *left, const value *right) {
    return left->kind == right->kind && left->dtype == right->dtype &&
           left->count == right->count && left->op == right->op && left->unit == right->unit &&
           left->function == right->function && left->definer == right->definer &&
           left->is_list == right->is_list && left->flags == right->flags &&
           (left->kind == VALUE_CONFLICT || same_text(left->text, right->text)) &&
           (!left->array || left->array->rank == right->array->rank) &&
           fields_equal(left->fields, right->fields, left->count);
}

static bool is_either(const value *left, const value *right, value_kind one, value_kind other) {
    return left->kind == one || left->kind == other || right->kind == one || right->kind == other;
}

/* The constant strings among an object's fields are part of its type, as a unit of time is. */
static bool same_labels(const value *left, const value *right) {
    if (left->kind == VALUE_STRING && right->kind == VALUE_STRING) {
        return same_text(left->text, right->text);
    }
    bool same = true;
    for (size_t i = 0; i < item_count(left) && i < item_count(right); i++) {
        same &= same_labels(left->items[i], right->items[i]);
    }
    return same;
}

static bool needs_run_time_string(const value *string, const value *other) {
    return string->kind == VALUE_STRING &&
           (is_object_of(other, "str") ||
            (other->kind == VALUE_STRING && !same_text(string->text, other->text)));
}

static const value *join_containers(typer *self, const value *left, const value *right) {
    return container_types_unify(self, left->held, right->held)
               ? value_container(self, left->held, if_same(left->real, right->real))
               : value_text(self, VALUE_CONFLICT, NULL);
}

/* Lists of two lengths, or one that is in memory and one that is not, all have to be there. */
static const value *join_lists(typer *self, const value *left, const value *right, bool carried) {
    const value *lists[] = {list_abstract(self, left), list_abstract(self, right)};
    return lists[0]->kind == VALUE_CONFLICT || lists[1]->kind == VALUE_CONFLICT
               ? conflict(self, left, right)
               : abstract_join(self, lists[0], lists[1], carried);
}

static bool needs_list_in_memory(const value *list, const value *other) {
    return list->is_list &&
           (is_object_of(other, "list") || (other->is_list && other->count != list->count));
}

static bool needs_dict_in_memory(const value *dict, const value *other) {
    return is_fixed_dict(dict) &&
           (is_object_of(other, "dict") ||
            (is_fixed_dict(other) && (dict->items[0]->count != other->items[0]->count ||
                                      !same_labels(dict->items[0], other->items[0]))));
}

static bool is_function(const value *tested) {
    return tested->kind == VALUE_FUNCTION || tested->kind == VALUE_OP ||
           tested->kind == VALUE_LIBRARY || is_choice(tested);
}

static value_list options_of(const value *const *function) {
    return is_choice(*function)
               ? (value_list){(*function)->items[1]->items, (*function)->items[1]->count}
               : (value_list){(const value **)function, 1};
}

static size_t find_option(value_list options, const value *sought) {
    size_t position = 0;
    while (position < options.count && !same_outline(options.items[position], sought)) {
        position++;
    }
    return position;
}

static const value *choice_of(typer *self, const value *which, value_list options) {
    static const char *const names[] = {"which", "options"};
    const value *fields[] = {which,
                             value_compound(self, VALUE_TUPLE, options.count, options.items)};
    return value_object(self, CHOICE_CLASS, &(arguments){fields, 2, names});
}

static const value *join_functions(typer *self, const value *left, const value *right,
                                   bool carried) {
    value_list sides[] = {options_of(&left), options_of(&right)};
    value_list options = {ARENA_ARRAY(self->memory, const value *, sides[0].count + sides[1].count),
                          0};
    for (size_t i = 0; i < sides[0].count + sides[1].count; i++) {
        const value *next =
            i < sides[0].count ? sides[0].items[i] : sides[1].items[i - sides[0].count];
        size_t known = find_option(options, next);
        if (known == options.count) {
            options.items[options.count++] = next;
            continue;
        }
        options.items[known] = abstract_join(self, options.items[known], next, carried);
        if (options.items[known]->kind == VALUE_CONFLICT) {
            return options.items[known];
        }
    }
    return choice_of(self, abstract_generalise(self, value_int(self, 0)), options);
}

const value *abstract_join(typer *self, const value *left, const value *right, bool carried) {
    if (left->kind == VALUE_CONFLICT || right->kind == VALUE_CONFLICT) {
        return left->kind == VALUE_CONFLICT ? left : right;
    }
    if (is_either(left, right, VALUE_UNBOUND, VALUE_MAYBE_UNBOUND)) {
        return join_maybe(self, left, right, VALUE_UNBOUND, VALUE_MAYBE_UNBOUND, carried);
    }
    if (is_either(left, right, VALUE_NONE, VALUE_MAYBE_NONE)) {
        return join_maybe(self, left, right, VALUE_NONE, VALUE_MAYBE_NONE, carried);
    }
    if (left->kind == VALUE_SCALAR && right->kind == VALUE_SCALAR) {
        return join_scalars(self, left, right, carried);
    }
    if (left->kind == VALUE_CONTAINER && right->kind == VALUE_CONTAINER) {
        return join_containers(self, left, right);
    }
    if (needs_list_in_memory(left, right) || needs_list_in_memory(right, left)) {
        return join_lists(self, left, right, carried);
    }
    if (needs_dict_in_memory(left, right) || needs_dict_in_memory(right, left)) {
        fixed_dict_require_memory(self, left);
        fixed_dict_require_memory(self, right);
        return conflict(self, left, right);
    }
    if (needs_run_time_string(left, right)) {
        return abstract_join(self, abstract_of(self, string_at_run_time(self, left), UINT32_MAX),
                             right, carried);
    }
    if (needs_run_time_string(right, left)) {
        return abstract_join(
            self, left, abstract_of(self, string_at_run_time(self, right), UINT32_MAX), carried);
    }
    if (is_function(left) && is_function(right) &&
        (is_choice(left) || !same_outline(left, right))) {
        return join_functions(self, left, right, carried);
    }
    if (!left->use != !right->use) {
        require_state(self, left->use ? left : right);
    }
    if (left->kind == VALUE_TUPLE && right->kind == VALUE_TUPLE && !left->op != !right->op &&
        left->count == right->count && fields_equal(left->fields, right->fields, left->count)) {
        value *known = with_own_items(self, left->op ? right : left); /* It came from outside. */
        known->op = left->op ? left->op : right->op;
        return abstract_join(self, left->op ? left : known, left->op ? known : right, carried);
    }
    if (!same_outline(left, right) || (left->kind == VALUE_OBJECT && !same_labels(left, right))) {
        return conflict(self, left, right);
    }
    if (left->use != right->use) { /* Which of them has been used up is known only at run time. */
        require_state(self, left);
        require_state(self, right);
    }
    if (left->array) {
        return join_arrays(self, left->array, right->array);
    }
    value *joined = with_own_items(self, left);
    for (size_t i = 0; i < item_count(left); i++) {
        joined->items[i] = abstract_join(self, left->items[i], right->items[i], carried);
        if (joined->items[i]->kind == VALUE_CONFLICT) {
            return joined->items[i]->text ? joined->items[i] : conflict(self, left, right);
        }
    }
    if (left->held && right->held && !container_types_unify(self, left->held, right->held)) {
        return conflict(self, left, right);
    }
    joined->held = left->held && right->held ? left->held : NULL; /* it may be a global list */
    return joined;
}

const value *abstract_of_all(typer *self, size_t count, const value *const *values,
                             uint32_t boundary) {
    /* Literals come last, so that each meets the type that all the others need. */
    const value *abstract = NULL;
    for (int literals = 0; literals < 2; literals++) {
        for (size_t i = 0; i < count; i++) {
            if (is_literal(values[i]) == literals) {
                const value *next = abstract_of(self, values[i], boundary);
                abstract = abstract ? abstract_join(self, abstract, next, false) : next;
            }
        }
    }
    return abstract;
}

static bool abstract_arrays_equal(const array *left, const array *right) {
    size_t bytes = (size_t)left->rank * sizeof(inst *);
    return left->layout == right->layout && left->data == right->data &&
           left->owner == right->owner && left->readonly == right->readonly &&
           left->may_self_overlap == right->may_self_overlap &&
           memcmp((const void *)left->shape, (const void *)right->shape, bytes) == 0 &&
           memcmp((const void *)left->strides, (const void *)right->strides, bytes) == 0;
}

static bool variants_equal(const variants *left, const variants *right) {
    return left && right ? left->is_python == right->is_python &&
                               abstract_equal(left->python, right->python) &&
                               abstract_equal(left->numpy, right->numpy)
                         : left == right;
}

static bool same_held(const value *left, const value *right) {
    return left->held && right->held
               ? container_type_root(left->held) == container_type_root(right->held)
               : left->held == right->held;
}

bool abstract_equal(const value *left, const value *right) {
    if (!same_outline(left, right) || left->real != right->real ||
        left->imaginary != right->imaginary || !left->big != !right->big ||
        (left->big && mp_cmp(left->big, right->big) != MP_EQ) ||
        (value_is_integer(left) && (left->low != right->low || left->high != right->high)) ||
        !variants_equal(left->variants, right->variants) || !same_held(left, right) ||
        (left->array && !abstract_arrays_equal(left->array, right->array))) {
        return false;
    }
    for (size_t i = 0; i < item_count(left); i++) {
        if (!abstract_equal(left->items[i], right->items[i])) {
            return false;
        }
    }
    return true;
}

/* A function as one of the abstract value's options, with NULL for each that it cannot be. */
const value *as_choice(typer *self, const value *abstract, const value *function) {
    program *code = self->code;
    value_list all = options_of(&abstract), own = options_of(&function);
    value_list placed = {ARENA_ARRAY(self->memory, const value *, all.count + 1), all.count};
    inst *which = NULL;
    for (size_t i = 0; i < own.count; i++) {
        size_t position = find_option(all, own.items[i]);
        inst *number = ir_index(code, (int64_t)position);
        placed.items[position] = own.items[i];
        which = which
                    ? ir_select(code, ir_with(code, OP_EQUAL, function->items[0]->real, (int64_t)i),
                                number, which)
                    : number;
    }
    return choice_of(self, value_scalar(self, JIBE_PY_INT, which), placed);
}

/* `jibe.primitives`: what the standard operators are made of. They trust their callers, so only the
 * library's own files may use them. src/ops/README.md describes each. */
#include "jit/ir/math.h"
#include "jit/specialise/boundary/foreign.h"
#include "jit/specialise/evaluation/library/encoded_calls.h"

#include <string.h>

static const array *array_argument(typer *self, const value *given) {
    given = value_present(self, given);
    if (given->kind != VALUE_ARRAY) {
        refuse(self, "expected an array, not %s", value_describe(self, given));
    }
    return given->array;
}

static const char *string_argument(typer *self, const value *given) {
    if (given->kind != VALUE_STRING) {
        refuse(self, "expected a string, not %s", value_describe(self, given));
    }
    return given->text;
}

/* Reads one integer or a tuple of them, and returns how many there are. */
static int sizes_argument(typer *self, const value *given, inst **sizes) {
    if (given->array && given->array->rank > 0) { /* A list has become one by now. */
        refuse(self,
               "the number of dimensions must be known when compiling, and the length of this list "
               "or array is not; write a tuple, as in `(sizes[0], sizes[1])`");
    }
    value_list items =
        given->kind == VALUE_TUPLE ? iteration_items(self, given) : (value_list){&given, 1};
    if (items.count > JIBE_MAX_RANK) {
        refuse(self, "an array has at most %d dimensions", JIBE_MAX_RANK);
    }
    for (size_t i = 0; i < items.count; i++) {
        sizes[i] = value_index(self, items.items[i], "a dimension");
    }
    return (int)items.count;
}

static array shape_argument(typer *self, const value *given, jibe_dtype dtype) {
    program *code = self->code;
    array shaped = {.dtype = dtype};
    shaped.rank = sizes_argument(self, given, shaped.shape);
    for (int axis = 0; axis < shaped.rank; axis++) {
        fail_if(self, ir_with(code, OP_LESS, shaped.shape[axis], 0), JIBE_ERROR_VALUE,
                "negative dimensions are not allowed");
        shaped.shape[axis] = ir_with(code, OP_MAXIMUM, shaped.shape[axis], 0);
    }
    return shaped;
}

static bool flag_argument(typer *self, const arguments *args, size_t position) {
    return position < args->count &&
           ir_is(value_truth(self, require_constant(self, args->items[position], "this flag")), 1);
}

static const value *constant(typer *self, const arguments *args) {
    return require_constant(self, args->items[0], string_argument(self, args->items[1]));
}

static const value *is_constant(typer *self, const arguments *args) {
    return value_bool(self, value_is_constant(args->items[0]));
}

static const value *kind(typer *self, const arguments *args) {
    static const char *const names[] = {
        [VALUE_NONE] = "none",   [VALUE_ELLIPSIS] = "ellipsis", [VALUE_SCALAR] = "scalar",
        [VALUE_ARRAY] = "array", [VALUE_TUPLE] = "tuple",       [VALUE_STRING] = "string",
        [VALUE_DTYPE] = "dtype", [VALUE_SLICE] = "slice",       [VALUE_RANGE] = "range",
        [VALUE_CONFLICT] = NULL,
    };
    const value *given = value_present(self, args->items[0]);
    const char *name = given->kind == VALUE_OBJECT ? given->text : names[given->kind];
    return value_text(self, VALUE_STRING, name ? name : "other");
}

static const value *object(typer *self, const arguments *args) {
    const char *const *names = args->keywords ? args->keywords + 1 : NULL;
    return value_object(self, string_argument(self, args->items[0]),
                        &(arguments){args->items + 1, args->count - 1, names});
}

static const value *supports(typer *self, const arguments *args) {
    return value_bool(self, has_special(self, value_present(self, args->items[0]),
                                        string_argument(self, args->items[1])));
}

static const value *special(typer *self, const arguments *args) {
    const value *given = value_present(self, args->items[0]);
    const char *name = string_argument(self, args->items[1]);
    const value *result =
        call_special(self, given, name, &(arguments){args->items + 2, args->count - 2, NULL});
    if (!result) {
        refuse(self, "%s has no method `__%s__`", value_describe(self, given), name);
    }
    return result;
}

static const value *run_time_text(typer *self, const arguments *args) {
    return string_at_run_time(self, value_present(self, args->items[0]));
}

static const value *bytes_of(typer *self, const arguments *args) {
    const char *text = string_argument(self, args->items[0]);
    size_t count = strlen(text);
    const value **codes = ARENA_ARRAY(self->memory, const value *, count + 1);
    for (size_t i = 0; i < count; i++) {
        codes[i] = value_int(self, (unsigned char)text[i]);
    }
    return value_compound(self, VALUE_TUPLE, count, codes);
}

static const value *is_weak(typer *self, const arguments *args) {
    return value_bool(self,
                      args->items[0]->kind == VALUE_SCALAR && kind_is_weak(args->items[0]->dtype));
}

/* Fills each `{}` of the first argument from the later ones. With `numbers`, run-time numbers are
 * left as marks; anything else stands for its type. */
static const char *fill_message(typer *self, const value *const *items, size_t count,
                                inst_list *numbers) {
    const char *rest = string_argument(self, items[0]), *message = "", *hole;
    for (size_t i = 1; i < count && (hole = strstr(rest, "{}")); i++, rest = hole + 2) {
        const value *given = items[i];
        const char *piece = given->kind == VALUE_STRING ? plain_text(self, given->text) : NULL;
        if (numbers && given->kind == VALUE_SCALAR && given->real &&
            numbers->count < SITE_MAX_NUMBERS) {
            piece = number_mark(given->real->type);
            ARENA_PUSH(self->memory, *numbers, given->real);
        }
        message = arena_format(self->memory, "%s%.*s%s", message, (int)(hole - rest), rest,
                               piece ? piece : value_describe(self, given));
    }
    return arena_format(self->memory, "%s%s", message, rest);
}

static const value *refuse_call(typer *self, const arguments *args) {
    refuse(self, "%s", fill_message(self, args->items, args->count, NULL));
}

static const value *fail(typer *self, const arguments *args) {
    exception_class raised;
    if (args->items[0]->kind != VALUE_LIBRARY ||
        !exception_named(strrchr(args->items[0]->text, '.'), &raised)) {
        refuse(self, "fail takes an exception class");
    }
    inst_list numbers = {0};
    const char *message = fill_message(self, args->items + 1, args->count - 1, &numbers);
    raise_class(self, raised, message, numbers.count, numbers.items);
    dead_end(self);
}

/* The first operator from `first` on with that spelling. */
static jibe_operator operator_argument(typer *self, const value *given, jibe_operator first) {
    const char *spelling = string_argument(self, given);
    jibe_operator operation = first;
    while (operation < JIBE_NOT && strcmp(grammar_spelling(operation), spelling) != 0) {
        operation++;
    }
    return operation;
}

static const value *operate(typer *self, const arguments *args) {
    jibe_operator operation =
        operator_argument(self, args->items[0], args->count == 2 ? JIBE_NEGATE : JIBE_ADD);
    return apply_elementwise(self, operation, &(arguments){args->items + 1, args->count - 1, NULL});
}

static const value *ufunc(typer *self, const arguments *args) {
    return apply_ufunc(self, operator_argument(self, args->items[0], JIBE_ADD),
                       ARGUMENTS(args->items[1], args->items[2]));
}

/* As if the caller of the running function had written the operator, so it follows overloads. */
static const value *operate_as_caller(typer *self, const arguments *args) {
    activation *running = self->activation, *stand_in = ARENA_NEW(self->memory, activation);
    const activation *caller = running->caller;
    bool is_for_constant = !caller->kernel && caller->origin.unit;
    *stand_in = *running;
    stand_in->is_library = caller->is_library || is_for_constant;
    stand_in->options = caller->options;
    self->activation = stand_in;
    const value *result = apply_binary(self, operator_argument(self, args->items[0], JIBE_ADD),
                                       args->items[1], args->items[2]);
    self->activation = running;
    return result;
}

static const value *math(typer *self, const arguments *args) {
    int function = math_find(string_argument(self, args->items[0]));
    if (function < 0 || args->count != 1 + (size_t)math_functions[function].operands) {
        refuse(self, "no such math primitive");
    }
    const value *first = args->items[1], *second = args->items[args->count - 1];
    jibe_kind type = promote(first->dtype, second->dtype);
    type = kind_is_weak(type) ? JIBE_PY_FLOAT : kind_part(promote(type, JIBE_F32));
    return scalar_math(self, function, convert(self, first, type, CONVERT_STORE),
                       args->count == 3 ? convert(self, second, type, CONVERT_STORE) : NULL);
}

static const value *cast(typer *self, const arguments *args) {
    return convert(self, args->items[0], dtype_named(self, args->items[1]), CONVERT_UNSAFE);
}

static const value *bitcast(typer *self, const arguments *args) {
    jibe_dtype type = dtype_named(self, args->items[1]);
    return value_scalar(self, type, ir_bitcast(self->code, args->items[0]->real, type));
}

static const value *make_complex(typer *self, const arguments *args) {
    jibe_kind type = promote(args->items[0]->dtype, JIBE_PY_COMPLEX);
    return value_complex(self, type,
                         convert(self, args->items[0], kind_part(type), CONVERT_STORE)->real,
                         convert(self, args->items[1], kind_part(type), CONVERT_STORE)->real);
}

static const value *extreme(typer *self, const arguments *args, opcode op) {
    jibe_kind type = promote(args->items[0]->dtype, args->items[1]->dtype);
    inst *left = convert(self, args->items[0], type, CONVERT_STORE)->real;
    inst *right = convert(self, args->items[1], type, CONVERT_STORE)->real;
    if (kind_sort(type) == SORT_BOOL) {
        op = op == OP_MINIMUM ? OP_AND : OP_OR;
    }
    return value_scalar(self, type, ir_binary(self->code, op, left, right));
}

static const value *minimum(typer *self, const arguments *args) {
    return extreme(self, args, OP_MINIMUM);
}

static const value *maximum(typer *self, const arguments *args) {
    return extreme(self, args, OP_MAXIMUM);
}

/* A host's own call of an operator is not, as untrusted source may have given it another name. */
static const value *is_trusted(typer *self, const arguments *args) {
    (void)args;
    return value_bool(self, activation_trust(self->activation) == TRUST_ALL);
}

static const value *is_fake(typer *self, const arguments *args) {
    (void)args;
    return value_bool(self, is_fake_call(self));
}

static const value *allocate(typer *self, const arguments *args) {
    array shaped = shape_argument(self, args->items[0], dtype_named(self, args->items[1]));
    return value_array(self, array_allocate(self, shaped.dtype, shaped.rank, shaped.shape,
                                            flag_argument(self, args, 3) ? LAYOUT_F : LAYOUT_C,
                                            flag_argument(self, args, 2)));
}

static const value *view(typer *self, const arguments *args) {
    array *made = array_copy(self, array_stored(self, array_argument(self, args->items[0])));
    made->dtype = args->count > 4 ? dtype_named(self, args->items[4]) : made->dtype;
    made->rank = sizes_argument(self, args->items[1], made->shape);
    for (int axis = 0; axis < made->rank; axis++) {
        made->shape[axis] = ir_with(self->code, OP_MAXIMUM, made->shape[axis], 0);
    }
    if (args->count < 3 || args->items[2]->kind == VALUE_NONE) {
        array_set_strides(self, made, LAYOUT_C);
    } else {
        sizes_argument(self, args->items[2], made->strides);
    }
    if (args->count > 3) {
        made->data = ir_binary(self->code, OP_OFFSET, made->data,
                               value_index(self, args->items[3], "an offset"));
    }
    return value_array(self, made);
}

static const value *permute(typer *self, const arguments *args) {
    const array *base = array_argument(self, args->items[0]);
    inst *given[JIBE_MAX_RANK];
    int count =
        sizes_argument(self, require_constant(self, args->items[1], "the order of axes"), given);
    int axes[JIBE_MAX_RANK];
    unsigned seen = 0;
    for (int i = 0; i < count && count == base->rank; i++) {
        int64_t axis = given[i]->integer < 0 ? given[i]->integer + count : given[i]->integer;
        seen |= axis >= 0 && axis < count ? 1U << axis : 0;
        axes[i] = (int)axis;
    }
    if (count != base->rank || seen + 1 != 1U << count) {
        raise_here(self, JIBE_ERROR_VALUE, "the axes must name each axis of the array once");
    }
    return value_array(self, array_permute(self, base, axes));
}

static const value *broadcast(typer *self, const arguments *args) {
    const array *base = array_argument(self, args->items[0]);
    array shaped = shape_argument(self, args->items[1], JIBE_I8);
    array_check_size(self, &shaped);
    return value_array(self, array_stretch(self, base, shaped.rank, shaped.shape));
}

static const value *common_shape(typer *self, const arguments *args) {
    array shaped = {0};
    broadcast_shape(self, args, &shaped);
    return value_sizes(self, shaped.rank, shaped.shape);
}

static const value *readonly(typer *self, const arguments *args) {
    array *made = array_copy(self, array_argument(self, args->items[0]));
    made->readonly = ir_bool(self->code, true);
    return value_array(self, made);
}

static const value *apply_called(typer *self, const element_rule *rule, const arguments *elements) {
    return call_value(self, rule->called, elements);
}

static const value *map(typer *self, const arguments *args) {
    return array_map(self, (element_rule){.apply = apply_called, .called = args->items[0]},
                     &(arguments){args->items + 1, args->count - 1, NULL});
}

static const value *indices(typer *self, const arguments *args) {
    array shaped = shape_argument(self, args->items[0], JIBE_I64);
    array_check_size(self, &shaped);
    const value *axis = require_constant(self, args->items[1], "an axis");
    return array_indices(self, shaped.rank, shaped.shape, (int)axis->real->integer);
}

static const value *fuse(typer *self, const arguments *args) {
    return value_array(self, array_fused(self, array_argument(self, args->items[0])));
}

static const value *store(typer *self, const arguments *args) {
    return value_array(self, array_stored(self, array_argument(self, args->items[0])));
}

static array_list leaves_of(typer *self, const arguments *args) {
    array_list leaves = {0};
    for (size_t i = 0; i < args->count; i++) {
        array_leaves(self, array_argument(self, args->items[i]), &leaves);
    }
    return leaves;
}

static const value *loop_shape(typer *self, const arguments *args) {
    array_list leaves = leaves_of(self, args);
    inst *counts[JIBE_MAX_RANK];
    array_loop_shape(self, args->items[0]->array, &leaves, counts);
    return value_sizes(self, args->items[0]->array->rank, counts);
}

static const value *prefers_fortran(typer *self, const arguments *args) {
    array_list leaves = leaves_of(self, args);
    return value_bool(self, array_best_order(&leaves) == LAYOUT_F);
}

static const value *stride(typer *self, const arguments *args) {
    program *code = self->code;
    array_list leaves = leaves_of(self, &(arguments){args->items, 1, NULL});
    int64_t axis = require_constant(self, args->items[1], "an axis")->real->integer;
    inst *widest = ir_index(code, 0);
    for (size_t i = 0; i < leaves.count; i++) {
        inst *step = leaves.items[i]->strides[axis];
        step = ir_binary(code, OP_MAXIMUM, step,
                         ir_binary(code, OP_SUBTRACT, ir_index(code, 0), step));
        widest = ir_binary(code, OP_MAXIMUM, widest, step);
    }
    return value_scalar(self, JIBE_PY_INT, widest);
}

static const value *is_contiguous(typer *self, const arguments *args) {
    const array *stored = array_stored(self, array_argument(self, args->items[0]));
    return value_scalar(self, JIBE_PY_BOOL, array_is_contiguous(self, stored, LAYOUT_C));
}

static const value *is_lazy(typer *self, const arguments *args) {
    bool lazy_given = array_argument(self, args->items[0])->source != NULL;
    return value_scalar(self, JIBE_PY_BOOL, ir_bool(self->code, lazy_given));
}

static const value *overlaps(typer *self, const arguments *args) {
    const array *target = array_stored(self, array_argument(self, args->items[0]));
    const array *source = array_argument(self, args->items[1]);
    return value_scalar(self, JIBE_PY_BOOL,
                        array_overlaps(self, target, source, flag_argument(self, args, 2)));
}

static const value *lanes(typer *self, const arguments *args) {
    return make_range(self, args, INST_INDEPENDENT);
}

static const value *runtime(typer *self, const arguments *args) {
    const char *name =
        arena_format(self->memory, "jibe_rt_%s", string_argument(self, args->items[0]));
    inst *boxes = box_all(self, args->count - 1, args->items + 1);
    call_catchable(self, name, 1, &boxes)->flags |= INST_ELEMENT;
    for (size_t i = 1; i < args->count; i++) {
        const array *given = args->items[i]->array;
        if (given && !ir_is(given->readonly, 1)) {
            note_write(self, array_stored(self, given)->data);
        }
    }
    return &value_none;
}

static const value *call(typer *self, const arguments *args) {
    const char *name =
        arena_format(self->memory, "jibe_rt_%s", string_argument(self, args->items[0]));
    inst_list operands = {0};
    for (size_t i = 2; i < args->count; i++) {
        const value *given = args->items[i];
        inst *operand = given->kind == VALUE_NONE ? ir_integer(self->code, TYPE_POINTER, 0)
                        : given->array            ? array_stored(self, given->array)->data
                                                  : given->real;
        ARENA_PUSH(self->memory, operands, operand);
        if (given->array) {
            note_write(self, operand);
        }
    }
    bool is_void = args->items[1]->kind == VALUE_NONE;
    jibe_kind type = is_void ? TYPE_VOID : dtype_named(self, args->items[1]);
    inst *result = ir_call(self->code, type, name, operands.count, operands.items);
    result->flags |= INST_ELEMENT;
    return is_void ? &value_none : value_scalar(self, type, result);
}

#define PRIMITIVE(name, least, most) {"jibe.primitives." #name, least, most, name}

const builtin primitives[] = {
    PRIMITIVE(allocate, 2, 4),
    PRIMITIVE(at_address, 2, 2),
    PRIMITIVE(bitcast, 2, 2),
    PRIMITIVE(broadcast, 2, 2),
    PRIMITIVE(bytes_of, 1, 1),
    PRIMITIVE(call, 2, -1),
    PRIMITIVE(cast, 2, 2),
    PRIMITIVE(common_shape, 1, -1),
    PRIMITIVE(constant, 2, 2),
    PRIMITIVE(data_address, 1, 1),
    PRIMITIVE(fail, 2, -1),
    PRIMITIVE(fuse, 1, 1),
    PRIMITIVE(indices, 2, 2),
    PRIMITIVE(is_constant, 1, 1),
    PRIMITIVE(is_contiguous, 1, 1),
    PRIMITIVE(is_fake, 0, 0),
    PRIMITIVE(is_lazy, 1, 1),
    PRIMITIVE(is_trusted, 0, 0),
    PRIMITIVE(is_weak, 1, 1),
    PRIMITIVE(kind, 1, 1),
    PRIMITIVE(lanes, 1, 3),
    PRIMITIVE(loop_shape, 1, -1),
    PRIMITIVE(make_complex, 2, 2),
    PRIMITIVE(map, 2, -1),
    PRIMITIVE(math, 2, 3),
    PRIMITIVE(maximum, 2, 2),
    PRIMITIVE(minimum, 2, 2),
    PRIMITIVE(object, 1, -1),
    PRIMITIVE(operate, 2, 3),
    PRIMITIVE(operate_as_caller, 3, 3),
    PRIMITIVE(overlaps, 2, 3),
    PRIMITIVE(permute, 2, 2),
    PRIMITIVE(prefers_fortran, 1, -1),
    PRIMITIVE(readonly, 1, 1),
    PRIMITIVE(runtime, 1, -1),
    PRIMITIVE(special, 2, -1),
    PRIMITIVE(store, 1, 1),
    PRIMITIVE(stride, 2, 2),
    PRIMITIVE(supports, 2, 2),
    PRIMITIVE(ufunc, 3, 3),
    PRIMITIVE(view, 2, 5),
    {"jibe.primitives.apply", 3, 3, primitive_apply},
    {"jibe.primitives.field", 2, 2, primitive_field},
    {"jibe.primitives.layout", 1, 1, primitive_layout},
    {"jibe.primitives.method", 2, 2, primitive_method},
    {"jibe.primitives.refuse", 1, -1, refuse_call},
    {"jibe.primitives.text", 1, 1, run_time_text},
    {NULL, 0, 0, NULL},
};

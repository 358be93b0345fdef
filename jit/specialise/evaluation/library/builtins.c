/* The built-in functions that make or inspect compile-time structure, and so cannot be written as
 * standard operators. */
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/functions.h"
#include "jit/specialise/evaluation/library/encoded_calls.h"
#include "jit/specialise/evaluation/library/tables.h"

#include <string.h>

static const value *call_range(typer *self, const arguments *args) {
    return make_range(self, args, 0);
}

static const value *call_prange(typer *self, const arguments *args) {
    const kernel_options *options = self->activation->options;
    unsigned flags = INST_PARALLEL | (rules_of(self)->allows_races ? INST_MAY_RACE : 0);
    return make_range(self, args, options && options->parallel ? flags : 0);
}

static const value *call_len(typer *self, const arguments *args) {
    const value *measured = value_present(self, args->items[0]);
    const value *length = call_special(self, measured, "len", NULL);
    if (length) {
        return length;
    }
    if (measured->kind != VALUE_TUPLE && measured->kind != VALUE_RANGE &&
        measured->kind != VALUE_BUFFER && !(measured->array && measured->array->rank > 0)) {
        refuse(self, "%s has no len()", value_describe(self, measured));
    }
    return value_scalar(self, JIBE_PY_INT, iteration_exact_length(self, measured));
}

static void allow_keyword(typer *self, const arguments *args, const char *allowed) {
    for (size_t i = 0; args->keywords && i < args->count; i++) {
        if (args->keywords[i] && strcmp(args->keywords[i], allowed) != 0) {
            refuse(self, "this function does not take `%s=` in a kernel", args->keywords[i]);
        }
    }
}

static const value *call_enumerate(typer *self, const arguments *args) {
    allow_keyword(self, args, "start");
    if (args->count > 2) {
        refuse(self, "enumerate takes one or two arguments");
    }
    inst *start = args->count == 2 ? value_index(self, args->items[1], "the start of enumerate")
                                   : ir_index(self->code, 0);
    if (is_streamed(args->items[0])) {
        return call_standard(self, "_enumerate_items",
                             ARGUMENTS(args->items[0], value_scalar(self, JIBE_PY_INT, start)));
    }
    const value *items[] = {iteration_prepare(self, args->items[0]),
                            value_scalar(self, JIBE_PY_INT, start)};
    return make_iterator(self, VALUE_ENUMERATE, 2, items);
}

static const value *iterator_over(typer *self, value_kind kind, const arguments *args) {
    const value *made = make_iterator(self, kind, args->count, args->items);
    for (size_t i = 0; i < args->count; i++) {
        made->items[i] = iteration_prepare(self, args->items[i]);
    }
    return made;
}

static const value *call_zip(typer *self, const arguments *args) {
    allow_keyword(self, args, "strict");
    size_t count = args->count - (args->keywords != NULL);
    for (size_t i = 0; i < count; i++) {
        if (is_streamed(args->items[i])) {
            return call_standard(self, "_zip_items",
                                 ARGUMENTS(value_compound(self, VALUE_TUPLE, count, args->items),
                                           args->keywords ? args->items[count] : &value_none));
        }
    }
    const value *zipped = iterator_over(self, VALUE_ZIP, &(arguments){args->items, count, NULL});
    for (size_t i = 1; args->keywords && i < count; i++) {
        inst *same = ir_binary(self->code, OP_EQUAL, iteration_length(self, zipped->items[0]),
                               iteration_length(self, zipped->items[i]));
        fail_if(self,
                ir_binary(self->code, OP_AND, value_truth(self, args->items[count]),
                          ir_not(self->code, same)),
                JIBE_ERROR_VALUE, "the arguments of zip() differ in length");
    }
    return zipped;
}

static const value *call_ndindex(typer *self, const arguments *args) {
    allow_keyword(self, args, "");
    bool is_packed = args->count == 1 && args->items[0]->kind == VALUE_TUPLE;
    const value *shape =
        make_iterator(self, VALUE_INDICES, is_packed ? args->items[0]->count : args->count,
                      is_packed ? args->items[0]->items : args->items);
    for (size_t axis = 0; axis < shape->count; axis++) {
        inst *size = value_index(self, shape->items[axis], "a dimension");
        fail_if(self, ir_with(self->code, OP_LESS, size, 0), JIBE_ERROR_VALUE,
                "negative dimensions are not allowed");
        shape->items[axis] = value_scalar(self, JIBE_PY_INT, size);
    }
    return shape;
}

static const value *call_ndenumerate(typer *self, const arguments *args) {
    const value *flat = make_flat(self, call_standard(self, "asarray", args)->array);
    return iterator_over(self, VALUE_ZIP, ARGUMENTS(flat->items[0], flat));
}

static const value *call_reversed(typer *self, const arguments *args) {
    if (is_streamed(args->items[0])) {
        const value *given = value_present(self, args->items[0]);
        const value *by_method = call_special(self, given, "reversed", NULL);
        if (!by_method && !has_special(self, given, "getitem")) {
            refuse(self, "%s cannot be reversed; make a list of it", value_class(given));
        }
        return by_method ? by_method : call_standard(self, "_reversed_items", ARGUMENTS(given));
    }
    const value *reversed = iterator_over(self, VALUE_REVERSED, args);
    iteration_exact_length(self, reversed->items[0]);
    return reversed;
}

static const value *call_tuple(typer *self, const arguments *args) {
    value_list items = args->count ? iteration_items(self, args->items[0]) : (value_list){0};
    return value_compound(self, VALUE_TUPLE, items.count, items.items);
}

static const value *call_slice(typer *self, const arguments *args) {
    const value *items[] = {&value_none, &value_none, &value_none};
    for (size_t i = 0; i < args->count; i++) {
        items[args->count == 1 ? 1 : i] = args->items[i];
    }
    return value_compound(self, VALUE_SLICE, 3, items);
}

static const value *scalar_argument(typer *self, const arguments *args, size_t position) {
    if (position >= args->count) {
        return value_int(self, 0);
    }
    const value *given = value_present(self, args->items[position]);
    return given->array && given->array->rank == 0
               ? array_element(self, array_fused(self, given->array), NULL)
               : given;
}

static const value *call_int(typer *self, const arguments *args) {
    const value *given = scalar_argument(self, args, 0);
    if (has_special(self, given, "int")) {
        const char *const *keywords = args->keywords ? args->keywords + 1 : NULL;
        return call_special(self, given, "int",
                            &(arguments){args->items + 1, args->count - 1, keywords});
    }
    if (args->count > 1 || args->keywords) {
        refuse(self, "int takes one number, or a string and its base");
    }
    return given->big ? given : convert(self, given, JIBE_PY_INT, CONVERT_EXACT);
}

static const value *call_float(typer *self, const arguments *args) {
    const value *given = scalar_argument(self, args, 0);
    if (given->kind == VALUE_STRING &&
        is_listed("inf +inf -inf nan infinity -infinity Inf -Inf NaN Infinity -Infinity",
                  given->text)) {
        return value_float(self, strtod(given->text, NULL));
    }
    const value *by_method = call_special(self, given, "float", NULL);
    return by_method ? by_method : convert(self, given, JIBE_PY_FLOAT, CONVERT_STORE);
}

static const value *call_bool(typer *self, const arguments *args) {
    return args->count ? value_scalar(self, JIBE_PY_BOOL, value_truth(self, args->items[0]))
                       : value_bool(self, false);
}

static const value *call_complex(typer *self, const arguments *args) {
    const value *first = scalar_argument(self, args, 0), *second = scalar_argument(self, args, 1);
    const value *real = convert(self, first, JIBE_PY_COMPLEX, CONVERT_STORE);
    const value *imaginary = convert(self, second, JIBE_PY_COMPLEX, CONVERT_STORE);
    if (args->count < 2) {
        return real;
    }
    return value_complex(
        self, JIBE_PY_COMPLEX, ir_binary(self->code, OP_SUBTRACT, real->real, imaginary->imaginary),
        first->imaginary ? ir_binary(self->code, OP_ADD, real->imaginary, imaginary->real)
                         : imaginary->real);
}

static const value *apply_abs(typer *self, const element_rule *rule, const arguments *elements) {
    (void)rule;
    return scalar_abs(self, elements->items[0]);
}

static const value *call_abs(typer *self, const arguments *args) {
    const value *given = value_present(self, args->items[0]);
    if (has_special(self, given, "abs")) {
        return call_special(self, given, "abs", NULL);
    }
    if (given->kind != VALUE_SCALAR && given->kind != VALUE_ARRAY) {
        refuse(self, "abs takes a number or an array, not %s", value_describe(self, given));
    }
    const value *dispatched = syntax_dispatch(self, SYNTAX_ABS, ARGUMENTS(given));
    if (dispatched) {
        return dispatched;
    }
    return given->array ? array_map(self, (element_rule){.apply = apply_abs}, ARGUMENTS(given))
                        : scalar_abs(self, given);
}

/* As in Python, a later item wins only if it compares as better, which decides what NaN does. */
static const value *extreme(typer *self, const arguments *args, jibe_operator better) {
    const value *first = value_present(self, args->items[0]);
    if (args->keywords || (args->count == 1 && first->kind != VALUE_TUPLE)) {
        arguments all = arguments_after(self, value_bool(self, better == JIBE_LESS), args);
        return call_standard(self, "_extreme_item", &all);
    }
    value_list items =
        args->count == 1 ? iteration_items(self, first) : (value_list){args->items, args->count};
    if (items.count == 0) {
        raise_here(self, JIBE_ERROR_VALUE, "min() or max() of an empty sequence");
    }
    const value *best = value_present(self, items.items[0]);
    for (size_t i = 1; i < items.count; i++) {
        const value *next = value_present(self, items.items[i]);
        inst *wins = value_truth(self, apply_binary(self, better, next, best));
        best = choose(self, wins, next, best);
    }
    return best;
}

static const value *call_min(typer *self, const arguments *args) {
    return extreme(self, args, JIBE_LESS);
}

static const value *call_max(typer *self, const arguments *args) {
    return extreme(self, args, JIBE_GREATER);
}

/* The classes, NumPy's abstract ones included, that a value is an instance of. */
static const char *classes_of(const value *tested) {
    static const char *const by_sort[] = {"builtins.bool builtins.int", "builtins.int",
                                          "builtins.float", "builtins.complex"};
    if (tested->kind != VALUE_SCALAR) {
        return tested->array ? "numpy.ndarray"
               : tested->kind == VALUE_TUPLE
                   ? (tested->is_list ? "builtins.list" : "builtins.tuple")
               : tested->kind == VALUE_STRING ? "builtins.str"
               : tested->kind == VALUE_SLICE  ? "builtins.slice"
                                              : "";
    }
    switch (tested->dtype) {
    case JIBE_BOOL: return "numpy.generic";
    case JIBE_F32: return "numpy.generic numpy.number numpy.floating";
    case JIBE_F64: return "numpy.generic numpy.number numpy.floating builtins.float";
    case JIBE_C64: return "numpy.generic numpy.number numpy.complexfloating";
    case JIBE_C128: return "numpy.generic numpy.number numpy.complexfloating builtins.complex";
    default:
        return kind_is_weak(tested->dtype) ? by_sort[kind_sort(tested->dtype)]
                                           : "numpy.generic numpy.number numpy.integer";
    }
}

static bool is_instance(typer *self, const value *tested, const value *class) {
    if (class->kind == VALUE_TUPLE) {
        bool found = false;
        for (size_t i = 0; i < class->count; i++) {
            found |= is_instance(self, tested, class->items[i]);
        }
        return found;
    }
    bool derives;
    if (user_is_instance(self, tested, class, &derives)) {
        return derives;
    }
    if (is_encoded(class) || is_object_of(tested, "encoded")) {
        return encoded_is_instance(self, tested, class);
    }
    if (class->kind == VALUE_DTYPE) {
        return tested->kind == VALUE_SCALAR && tested->dtype == class->dtype;
    }
    const char *dot = class->kind == VALUE_LIBRARY ? strrchr(class->text, '.') : NULL;
    if (!dot || !is_listed("bool int float complex tuple list str bytes dict set deque slice "
                           "frozenset " DICT_CLASSES " "
                           "ndarray generic number integer floating complexfloating",
                           dot + 1)) {
        refuse(self, "isinstance cannot test for %s in a kernel", value_describe(self, class));
    }
    if (tested->kind == VALUE_SCALAR && rules_of(self)->has_strong_scalars &&
        after_prefix(class->text, "builtins.")) {
        return kind_strong(tested->dtype) == kind_strong(kind_weak(tested->dtype)) &&
               strcmp(kind_spelling(kind_weak(tested->dtype)), dot + 1) == 0;
    }
    return is_object_of(tested, dot + 1) || (is_dict(tested) && strcmp(dot + 1, "dict") == 0) ||
           is_listed(classes_of(tested), class->text);
}

static const value *call_isinstance(typer *self, const arguments *args) {
    const value *tested = args->items[0];
    if (is_object_of(tested, "exception")) {
        return value_scalar(self, JIBE_PY_BOOL, exception_is(self, tested, args->items[1]));
    }
    if (tested->kind == VALUE_MAYBE_NONE && tested->count &&
        is_instance(self, tested->items[0], args->items[1])) {
        return value_scalar(self, JIBE_PY_BOOL, tested->real);
    }
    return value_bool(self, is_instance(self, tested, args->items[1]));
}

static const value *call_namedtuple(typer *self, const arguments *args) {
    allow_keyword(self, args, "defaults");
    const value *name = args->items[0], *given = args->items[1];
    value_list listed =
        given->kind == VALUE_TUPLE ? iteration_items(self, given) : (value_list){&given, 1};
    struct {
        const char **items;
        size_t count;
    } names = {0};
    for (size_t i = 0; i < listed.count; i++) {
        if (name->kind != VALUE_STRING || listed.items[i]->kind != VALUE_STRING) {
            refuse(self, "the name and the fields of a named tuple are strings");
        }
        char *rest = arena_format(self->memory, "%s", listed.items[i]->text);
        for (const char *word; (word = strtok_r(rest, " ,", &rest));) {
            ARENA_PUSH(self->memory, names, word);
        }
    }
    jibe_fields *fields = ARENA_NEW(self->memory, jibe_fields);
    if (name->text && strstr(name->text, "::")) { /* It could pass for one of the host's classes. */
        refuse(self, "the name of a named tuple is an identifier");
    }
    *fields = (jibe_fields){name->text ? name->text : "", names.items};
    value class = {.kind = VALUE_TUPLE_CLASS, .count = names.count, .fields = fields};
    value_list defaults = args->count > 2 ? iteration_items(self, args->items[2]) : (value_list){0};
    class.items = ARENA_ARRAY(self->memory, const value *, names.count + 1);
    for (size_t i = 0; i < names.count; i++) {
        size_t from_end = names.count - i;
        class.items[i] =
            from_end <= defaults.count ? defaults.items[defaults.count - from_end] : &value_unbound;
    }
    return value_new(self, class);
}

static const value *call_result_type(typer *self, const arguments *args) {
    allow_keyword(self, args, "");
    jibe_kind kind = JIBE_PY_BOOL;
    for (int weak = 0; weak < 2; weak++) {
        for (size_t i = 0; i < args->count; i++) {
            const value *given = args->items[i];
            bool has_elements = given->kind == VALUE_SCALAR || given->kind == VALUE_ARRAY;
            jibe_kind next = has_elements ? given->dtype : dtype_named(self, given);
            kind = kind_is_weak(next) == weak ? promote(kind, next) : kind;
        }
    }
    return value_dtype(self, kind_strong(kind));
}

const builtin python_builtins[] = {
    {"builtins.abs", 1, 1, call_abs},
    {"builtins.bool", 0, 1, call_bool},
    {"builtins.complex", 0, 2, call_complex},
    {"builtins.enumerate", 1, -1, call_enumerate},
    {"builtins.float", 0, 1, call_float},
    {"builtins.int", 0, -1, call_int},
    {"builtins.isinstance", 2, 2, call_isinstance},
    {"builtins.len", 1, 1, call_len},
    {"builtins.list", 0, 1, list_from},
    {"builtins.max", 1, -1, call_max},
    {"builtins.min", 1, -1, call_min},
    {"builtins.range", 1, 3, call_range},
    {"builtins.reversed", 1, 1, call_reversed},
    {"builtins.slice", 1, 3, call_slice},
    {"builtins.tuple", 0, 1, call_tuple},
    {"builtins.zip", 0, -1, call_zip},
    {"collections.namedtuple", 2, -1, call_namedtuple},
    {"jibe.exception_class", 2, 2, derive_exception},
    {"jibe.prange", 1, 3, call_prange},
    {"numpy.dtype", 1, -1, call_numpy_dtype},
    {"numpy.ndenumerate", 1, 1, call_ndenumerate},
    {"numpy.ndindex", 0, -1, call_ndindex},
    {"numpy.promote_types", 2, 2, call_result_type},
    {"numpy.result_type", 1, -1, call_result_type},
    {NULL, 0, 0, NULL},
};

/* What the names in numpy, math, cmath, jibe and Python's built-ins stand for. Most functions are
 * standard operators, found here by name. */
#include "jit/ir/math.h"
#include "jit/kernel/namespace.h"
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/library/encoded_calls.h"
#include "jit/specialise/evaluation/library/tables.h"
#include "jit/specialise/evaluation/library/text.h"
#include "jit/support/memory.h"

#include <math.h>
#include <string.h>

static _Noreturn void refuse_missing(typer *self, const char *path) {
    const char *builtin_name = after_prefix(path, "builtins.");
    refuse(self, "`%s` is not available in kernels", builtin_name ? builtin_name : path);
}

/* Refuses a name that the compiler knows, unless it is taken from one of `homes`. Left alone, it
 * would be mistaken for its namesake, or compare as unequal to everything. */
static void require_home(typer *self, const char *path, const char *homes) {
    if (!is_listed(homes, arena_copy_text(self->memory, path, strrchr(path, '.') - path))) {
        refuse_missing(self, path);
    }
}

static const value *library_constant(typer *self, const char *path, const char *name) {
    static const struct {
        const char *name, *homes;
        double number;
    } constants[] = {
        {"pi", "numpy math cmath", M_PI},      {"e", "numpy math cmath", M_E},
        {"inf", "numpy math cmath", INFINITY}, {"nan", "numpy math cmath", NAN},
        {"tau", "math cmath", 2 * M_PI},       {"euler_gamma", "numpy", 0.5772156649015329},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(constants[i].name, name) == 0) {
            require_home(self, path, constants[i].homes);
            return value_float(self, constants[i].number);
        }
    }
    return strcmp(path, "numpy.newaxis") == 0 ? &value_none : NULL;
}

static const value *library_dtype(typer *self, const char *path, const char *name) {
    const type *element = encoding_at_path(self, path);
    if (element) {
        return value_of_element(self, element);
    }
    int dtype = dtype_spelled(name);
    if (dtype < 0 ||
        (after_prefix(path, "builtins.") && is_listed("bool int float complex", name))) {
        return NULL;
    }
    bool is_abbreviated = name[1] >= '0' && name[1] <= '9';
    require_home(self, path,
                 is_listed("int float complex", name)             ? ""
                 : is_abbreviated || strcmp(name, "boolean") == 0 ? "jibe jibe.types"
                                                                  : "numpy jibe jibe.types");
    return value_dtype(self, (jibe_dtype)dtype);
}

static void check_class(typer *self, const char *path, const char *name) {
    if (exception_named(name - 1, &(exception_class){0})) {
        require_home(self, path,
                     strcmp(name, "LinAlgError") == 0 ? "builtins numpy.linalg" : "builtins jibe");
    } else if (is_listed("list slice str tuple", name)) {
        require_home(self, path, "builtins");
    } else if (is_listed("complexfloating floating generic integer ndarray number", name)) {
        require_home(self, path, "numpy");
    }
}

const value *library_value(typer *self, const char *path) {
    const char *in_numba = path_within_numba(path);
    in_numba = in_numba && *in_numba ? in_numba + 1 : NULL;
    if (in_numba && after_prefix(in_numba, "ops")) {
        refuse_missing(self, path);
    }
    path = in_numba ? arena_format(self->memory, "jibe.%s", in_numba) : path;
    const unit *source = self->activation->origin.unit;
    if (strcmp(path, "builtins.print") == 0 && !(source && source->may_print)) {
        refuse(self, "source that is not trusted may not print, unless its host lets it");
    }
    /* They trust their arguments, so no other source may even pass one to a standard operator. */
    if (after_prefix(path, "jibe.primitives")) {
        if (!unit_is_standard(self->activation->origin.unit)) {
            refuse_missing(self, path);
        }
    } else if (strchr(path, '.') && !after_prefix(path, "jibe.ops.")) {
        const char *name = strrchr(path, '.') + 1;
        const value *known = library_constant(self, path, name);
        known = known ? known : library_dtype(self, path, name);
        if (known) {
            return known;
        }
        check_class(self, path, name);
    }
    return value_text(self, VALUE_LIBRARY, path);
}

static const value *as_real(typer *self, const value *given, const char *name) {
    given = value_present(self, given);
    given = is_object_of(given, "encoded") ? call_special(self, given, "float", NULL) : given;
    if (given->kind != VALUE_SCALAR || given->imaginary) {
        refuse(self, "math.%s takes a real number, not %s; use %s", name,
               value_describe(self, given),
               given->imaginary ? "cmath" : "NumPy's function for an array");
    }
    return given;
}

/* The functions of `math` that are one instruction or one call to the C library. */
static const value *call_math(typer *self, const char *name, const arguments *args) {
    int function = math_find(strcmp(name, "gamma") == 0 ? "tgamma" : name);
    if (function < 0 || is_listed("rint tgamma", name)) {
        return NULL;
    }
    if (args->keywords) {
        refuse(self, "%s takes no keyword arguments in a kernel", name);
    }
    if (args->count != (size_t)math_functions[function].operands) {
        if (function != MATH_hypot && (function != MATH_log || args->count != 2)) {
            refuse(self, "%s cannot take %zu arguments", name, args->count);
        }
        return call_standard(self, function == MATH_log ? "_log_in_base" : "_hypot_of", args);
    }
    const value *first = as_real(self, args->items[0], name);
    const value *second = args->count == 2 ? as_real(self, args->items[1], name) : NULL;
    bool rounds = function == MATH_floor || function == MATH_ceil || function == MATH_trunc;
    if (rounds && value_is_integer(first)) {
        return first->big ? first : convert(self, first, JIBE_PY_INT, CONVERT_EXACT);
    }
    const value *overloaded =
        try_overloaded(self, arena_format(self->memory, "math::%s", name), args);
    if (overloaded) {
        return overloaded;
    }
    jibe_kind kind = promote(first->dtype, second ? second->dtype : first->dtype);
    kind = kind == JIBE_F32 ? JIBE_F32 : JIBE_PY_FLOAT;
    const value *result = scalar_math(self, function, convert(self, first, kind, CONVERT_UNSAFE),
                                      second ? convert(self, second, kind, CONVERT_UNSAFE) : NULL);
    return rounds ? convert(self, result, JIBE_PY_INT, CONVERT_STORE) : result;
}

static const value *call_listed(typer *self, const builtin *listed, const char *path,
                                const arguments *args) {
    while (listed->path && strcmp(listed->path, path) != 0) {
        listed++;
    }
    if (!listed->path) {
        return NULL;
    }
    const char *name = strrchr(path, '.') + 1;
    if (args->keywords && listed->most >= 0) {
        refuse(self, "%s takes no keyword arguments in a kernel", name);
    }
    if (args->count < (size_t)listed->least ||
        (listed->most >= 0 && args->count > (size_t)listed->most)) {
        refuse(self, "%s cannot take %zu arguments", name, args->count);
    }
    return listed->call(self, args);
}

/* What is callable, but in no namespace of operators, is a private helper. */
static jibe_op *find_helper(typer *self, const char *path) {
    static const char *const prefixes[][2] = {
        {"numpy.lib.stride_tricks.", "_stride_tricks_"},
        {"numpy.polynomial.polynomial.", "_polynomial_"},
        {"numpy.polynomial.polyutils.", "_polyutils_"},
        {"numpy.", "_numpy_"},
        {"bisect.", "_bisect_"},
        {"builtins.dict.", "_dict_class_"},
        {"builtins.set.", "_set_class_"},
        {"collections.OrderedDict.", "_OrderedDict_class_"},
        {"copy.", "_copy_"},
        {"dataclasses.", "_dataclasses_"},
        {"functools.", "_functools_"},
        {"heapq.", "_heapq_"},
        {"itertools.chain.", "_itertools_chain_"},
        {"itertools.", "_itertools_"},
        {"jibe.typed.Dict.", "_typed_dict_"},
        {"jibe.typed.List.", "_typed_list_"},
        {"jibe.typed.", "_typed_"},
        {"jibe.", "_jibe_"},
        {"operator.", "_operator_"},
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const char *rest = after_prefix(path, prefixes[i][0]);
        if (rest) {
            return find_standard(self, arena_format(self->memory, "%s%s", prefixes[i][1], rest));
        }
    }
    return NULL;
}

static jibe_op *find_constructor(typer *self, const char *path) {
    const char *dot = strrchr(path, '.');
    bool has_classes = after_prefix(path, "builtins.") || after_prefix(path, "collections.") ||
                       after_prefix(path, "numpy.");
    return has_classes ? find_standard(self, arena_format(self->memory, "_%s__new__", dot + 1))
                       : NULL;
}

/* These give NaN or infinity where Python's raise, so a handler that expects that would not run.
 * Numba's raise nothing either. */
static void check_math_in_try(typer *self, const char *path) {
    const char *name = after_prefix(path + (*path == 'c'), "math.");
    if (!name || self->activation->is_library || rules_of(self)->divides_by_error_model) {
        return;
    }
    if ((is_caught(self, "ValueError") &&
         is_listed("acos acosh asin atanh cos fmod gamma lgamma log log10 log1p log2 pow remainder "
                   "sin sqrt tan",
                   name)) ||
        (is_caught(self, "OverflowError") &&
         is_listed("cosh exp exp2 expm1 gamma ldexp lgamma pow sinh", name))) {
        refuse(self,
               "%s raises nothing in a kernel for this `try` to catch; call it outside, or use "
               "NumPy's function, and test the result with np.isfinite",
               path);
    }
}

jibe_op *find_replacement(typer *self, const char *module, const char *path) {
    const char *prefix = rules_of(self)->helper_prefix;
    if (!prefix || self->activation->is_library) {
        return NULL;
    }
    char *name = arena_format(self->memory, "%s%s%s", prefix, module, path);
    for (char *dot = name; (dot = strchr(dot, '.'));) {
        *dot = '_';
    }
    return find_standard(self, name);
}

const value *call_library(typer *self, const char *path, const arguments *args) {
    jibe_op *replacement = find_replacement(self, "", path);
    if (replacement) {
        return call_op(self, replacement, args);
    }
    if (rules_of(self)->widens_integers && is_binary_ufunc(path) &&
        strcmp(path, "numpy.ldexp") != 0) {
        args = mix_operands(self, args);
    }
    if (after_prefix(path, "builtins.str.")) {
        return text_call_unbound(self, after_prefix(path, "builtins.str."), args);
    }
    if (after_prefix(path, TEXT_PRIMITIVE_PREFIX)) {
        return call_listed(self, text_primitives, path, args);
    }
    check_math_in_try(self, path);
    const value *result = call_listed(
        self, after_prefix(path, "jibe.primitives.") ? primitives : python_builtins, path, args);
    if (!result && after_prefix(path, "jibe.primitives.")) {
        result = call_listed(self, container_primitives, path, args);
        result = result ? result : call_listed(self, table_primitives, path, args);
    }
    result = result ? result : call_listed(self, class_builtins, path, args);
    if (!result && after_prefix(path, "math.")) {
        result = call_math(self, after_prefix(path, "math."), args);
    }
    if (result) {
        return result;
    }
    const char *name = namespace_operator_at(self->memory, path);
    jibe_op *op = name ? find_standard(self, name) : NULL;
    op = op ? op : find_helper(self, path);
    op = op ? op : find_constructor(self, path);
    if (!op && name && after_prefix(path, "jibe.ops.")) {
        refuse(self, "nothing implements the operator %s", name);
    }
    if (!op) {
        refuse_missing(self, path);
    }
    result = call_with_named_keys(self, op, args);
    return result ? result : call_op(self, op, args);
}

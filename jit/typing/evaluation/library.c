/* What the names in numpy, math, cmath, jibe and Python's built-ins stand for. Most functions are
 * standard operators, found here by name. */
#include "jit/ir/math.h"
#include "jit/support/memory.h"
#include "jit/typing/evaluation/evaluation.h"

#include <math.h>
#include <string.h>

static const value *library_constant(typer *self, const char *name) {
    static const struct {
        const char *name;
        double number;
    } constants[] = {
        {"pi", M_PI},      {"e", M_E},   {"tau", 2 * M_PI},
        {"inf", INFINITY}, {"nan", NAN}, {"euler_gamma", 0.5772156649015329},
    };
    for (size_t i = 0; name && i < COUNT_OF(constants); i++) {
        if (strcmp(constants[i].name, name) == 0) {
            return value_float(self, constants[i].number);
        }
    }
    return NULL;
}

const value *library_value(typer *self, const char *path) {
    const char *dot = strchr(path, '.'), *name = dot ? dot + 1 : NULL;
    const value *constant = after_prefix(path, "jibe.") ? NULL : library_constant(self, name);
    if (constant) {
        return constant;
    }
    if (after_prefix(path, "numba")) {
        return library_value(self, arena_format(self->memory, "jibe%s", dot ? dot : ""));
    }
    if (strcmp(path, "numpy.newaxis") == 0) {
        return &value_none;
    }
    const char *type_name = after_prefix(path, "jibe.types.");
    int dtype = after_prefix(path, "builtins.") ? -1 : dtype_spelled(type_name ? type_name : name);
    return dtype >= 0 ? value_dtype(self, (jibe_dtype)dtype)
                      : value_text(self, VALUE_LIBRARY, path);
}

static const value *as_real(typer *self, const value *given, const char *name) {
    given = value_present(self, given);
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
    if (function < 0 || args->keywords ||
        args->count != (size_t)math_functions[function].operands) {
        return NULL;
    }
    const value *first = as_real(self, args->items[0], name);
    const value *second = args->count == 2 ? as_real(self, args->items[1], name) : NULL;
    bool rounds = function == MATH_floor || function == MATH_ceil || function == MATH_trunc;
    if (rounds && value_is_integer(first)) {
        return first->big ? first : convert(self, first, JIBE_PY_INT, CONVERT_EXACT);
    }
    bool is_inverse = name[0] == 'a';
    const value *overloaded =
        rounds ? NULL
               : try_overloaded(self,
                                is_inverse ? arena_format(self->memory, "arc%s", name + 1)
                                           : (function == MATH_pow ? "power" : name),
                                args);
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

static const char *standard_name(typer *self, const char *path) {
    static const struct {
        const char *module, *prefix;
    } modules[] = {
        {"numpy.linalg.", ""}, {"numpy.random.", ""}, {"numpy.", ""},
        {"math.", "_math_"},   {"cmath.", "_cmath_"}, {"builtins.", "_builtin_"},
    };
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        const char *name = after_prefix(path, modules[i].module);
        if (name) {
            return name[0] == '_' || strchr(name, '.')
                       ? NULL
                       : arena_format(self->memory, "%s%s", modules[i].prefix, name);
        }
    }
    return NULL;
}

static const value *call_registered(typer *self, const char *dotted, const arguments *args) {
    const char *dot = strchr(dotted, '.');
    jibe_op *op = NULL;
    if (dot) {
        dotted = arena_format(self->memory, "%.*s::%s", (int)(dot - dotted), dotted, dot + 1);
        must(self, self->host->find_operator(self->host->context, dotted, &op));
    }
    if (!op) {
        refuse(self, "nothing implements the operator %s", dotted);
    }
    return call_op(self, op, args);
}

const value *call_library(typer *self, const char *path, const arguments *args) {
    if (after_prefix(path, "jibe.ops.")) {
        return call_registered(self, after_prefix(path, "jibe.ops."), args);
    }
    const value *result = call_listed(self, python_builtins, path, args);
    if (!result && self->frame->is_library) {
        result = call_listed(self, primitives, path, args);
    }
    if (!result && after_prefix(path, "math.")) {
        result = call_math(self, after_prefix(path, "math."), args);
    }
    if (result) {
        return result;
    }
    const char *name = standard_name(self, path);
    jibe_op *op = name ? find_standard(self, name) : NULL;
    if (!op) {
        refuse(self, "`%s` is not available in kernels",
               after_prefix(path, "builtins.") ? after_prefix(path, "builtins.") : path);
    }
    return call_op(self, op, args);
}

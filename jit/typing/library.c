/* What the names in numpy, math, cmath, jibe and Python's built-ins stand for. Most functions are
 * standard operators, found here by name. */
#include "jit/ir/math.h"
#include "jit/support/memory.h"
#include "jit/typing/typer.h"

#include <math.h>
#include <string.h>

/* What follows `prefix` in `path`, or NULL. */
static const char *within(const char *path, const char *prefix) {
    return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : NULL;
}

bool is_listed(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *found = words; length && (found = strstr(found, word)); found += length) {
        if ((found == words || found[-1] == ' ') && (found[length] == ' ' || !found[length])) {
            return true;
        }
    }
    return false;
}

bool exception_named(const char *dotted_name, jibe_error_kind *kind) {
    for (*kind = JIBE_ERROR_INDEX; dotted_name && *kind <= JIBE_ERROR_IO; ++*kind) {
        if (strcmp(dotted_name + 1, jibe_error_kind_name(*kind)) == 0) {
            return true;
        }
    }
    return false;
}

bool is_python_builtin(typer *self, const char *name) {
    jibe_error_kind kind;
    return exception_named(arena_format(self->memory, ".%s", name), &kind) ||
           is_listed("abs all any bool complex dict divmod enumerate filter float hash input int "
                     "isinstance iter len list map max min next open ord pow print range reversed "
                     "round set slice sorted str sum tuple type zip",
                     name);
}

static int dtype_spelled(const char *name) {
    static const char *const spellings[] = {
        [JIBE_BOOL] = "bool bool_ boolean b1 b8 ?",
        [JIBE_I8] = "int8 byte i1",
        [JIBE_I16] = "int16 short i2 i16",
        [JIBE_I32] = "int32 intc i4 i32",
        [JIBE_I64] = "int64 int_ intp long longlong int i8 i64",
        [JIBE_U8] = "uint8 ubyte u1",
        [JIBE_U16] = "uint16 ushort u2 u16",
        [JIBE_U32] = "uint32 uintc u4 u32",
        [JIBE_U64] = "uint64 uint uintp ulong ulonglong u8 u64",
        [JIBE_F32] = "float32 single f4 f32",
        [JIBE_F64] = "float64 double float f8 f64",
        [JIBE_C64] = "complex64 csingle c8 c64",
        [JIBE_C128] = "complex128 cdouble complex c16 c128",
    };
    for (int dtype = 0; name && dtype < JIBE_DTYPE_COUNT; dtype++) {
        if (is_listed(spellings[dtype], name)) {
            return dtype;
        }
    }
    return -1;
}

int dtype_if_named(const value *name) {
    if (name->kind == VALUE_DTYPE) {
        return (int)name->dtype;
    }
    if (name->kind == VALUE_STRING) {
        return dtype_spelled(name->text + (name->text[0] == '<' || name->text[0] == '='));
    }
    return name->kind == VALUE_LIBRARY ? dtype_spelled(within(name->text, "builtins.")) : -1;
}

jibe_dtype dtype_named(typer *self, const value *name) {
    int dtype = dtype_if_named(name);
    if (dtype < 0) {
        refuse(self, "%s is not a data type that kernels support",
               name->kind == VALUE_STRING ? name->text : value_describe(self, name));
    }
    return (jibe_dtype)dtype;
}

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
    const value *constant = within(path, "jibe.") ? NULL : library_constant(self, name);
    if (constant) {
        return constant;
    }
    if (within(path, "numba")) {
        return library_value(self, arena_format(self->memory, "jibe%s", dot ? dot : ""));
    }
    if (strcmp(path, "numpy.newaxis") == 0) {
        return &value_none;
    }
    const char *type_name = within(path, "jibe.types.");
    int dtype = within(path, "builtins.") ? -1 : dtype_spelled(type_name ? type_name : name);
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
        const char *name = within(path, modules[i].module);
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
    if (within(path, "jibe.ops.")) {
        return call_registered(self, within(path, "jibe.ops."), args);
    }
    const value *result = call_listed(self, python_builtins, path, args);
    if (!result && self->frame->is_library) {
        result = call_listed(self, primitives, path, args);
    }
    if (!result && within(path, "math.")) {
        result = call_math(self, within(path, "math."), args);
    }
    if (result) {
        return result;
    }
    const char *name = standard_name(self, path);
    jibe_op *op = name ? find_standard(self, name) : NULL;
    if (!op) {
        refuse(self, "`%s` is not available in kernels",
               within(path, "builtins.") ? within(path, "builtins.") : path);
    }
    return call_op(self, op, args);
}

/* The float functions that the typed IR knows. */
#ifndef JIT_IR_MATH_H
#define JIT_IR_MATH_H

// clang-format off
/* C name, operand count, and where the code comes from. */
#define MATH_FUNCTIONS(X)                                                                     \
    X(fabs, 1, MATH_INLINE) X(sqrt, 1, MATH_INLINE) X(floor, 1, MATH_INLINE)                  \
    X(ceil, 1, MATH_INLINE) X(trunc, 1, MATH_INLINE) X(rint, 1, MATH_INLINE)                  \
    X(copysign, 2, MATH_INLINE) X(exp, 1, MATH_VECTOR) X(exp2, 1, MATH_VECTOR)                \
    X(expm1, 1, MATH_VECTOR) X(log, 1, MATH_VECTOR) X(log2, 1, MATH_VECTOR)                   \
    X(log10, 1, MATH_VECTOR) X(log1p, 1, MATH_VECTOR) X(sin, 1, MATH_VECTOR)                  \
    X(cos, 1, MATH_VECTOR) X(tan, 1, MATH_VECTOR) X(asin, 1, MATH_VECTOR)                     \
    X(acos, 1, MATH_VECTOR) X(atan, 1, MATH_VECTOR) X(sinh, 1, MATH_VECTOR)                   \
    X(cosh, 1, MATH_VECTOR) X(tanh, 1, MATH_VECTOR) X(asinh, 1, MATH_VECTOR)                  \
    X(acosh, 1, MATH_VECTOR) X(atanh, 1, MATH_VECTOR) X(cbrt, 1, MATH_VECTOR)                 \
    X(erf, 1, MATH_VECTOR) X(erfc, 1, MATH_VECTOR) X(pow, 2, MATH_VECTOR)                     \
    X(atan2, 2, MATH_VECTOR) X(hypot, 2, MATH_VECTOR) X(fmod, 2, MATH_SCALAR)                 \
    X(remainder, 2, MATH_SCALAR) X(nextafter, 2, MATH_SCALAR) X(tgamma, 1, MATH_SCALAR)       \
    X(lgamma, 1, MATH_SCALAR)

// clang-format on

typedef enum math_source {
    MATH_INLINE, /* an exactly rounded instruction */
    MATH_VECTOR, /* libmvec, for scalars too, so that a result never depends on vectorisation */
    MATH_SCALAR, /* libm, one lane at a time */
} math_source;

typedef enum math_function {
#define MATH_ENUMERATOR(name, operands, source) MATH_##name,
    MATH_FUNCTIONS(MATH_ENUMERATOR)
#undef MATH_ENUMERATOR
        MATH_FUNCTION_COUNT
} math_function;

typedef struct math_info {
    const char *name;
    int operands;
    math_source source;
} math_info;

extern const math_info math_functions[MATH_FUNCTION_COUNT];

/* The function with a C name, or -1. */
int math_find(const char *name);

#endif

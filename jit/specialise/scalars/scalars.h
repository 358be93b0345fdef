/* Numbers: their types, conversions and operators. */
#ifndef JIT_SPECIALISE_SCALARS_SCALARS_H
#define JIT_SPECIALISE_SCALARS_SCALARS_H

#include "jit/specialise/core/core.h"

/* Up to here, every integer is a float64. */
#define EXACT_IN_DOUBLE (INT64_C(1) << 53)

/* ---- Result types (promote.c) ---- */

/* NumPy 2's result type. */
jibe_kind promote(jibe_kind left, jibe_kind right);

/* The type that both operands of an arithmetic operator are converted to. */
jibe_kind operand_kind(jibe_operator operation, jibe_kind left, jibe_kind right);

/* ---- Python's unbounded integers, at compile time (bigint.c) ---- */

const value *bigint_parse(typer *self, const char *digits, int radix);
const char *bigint_spell(typer *self, const value *big);

/* NULL unless both are constant Python ints, and the operation raises nothing. */
const value *bigint_fold(typer *self, jibe_operator operation, const value *left,
                         const value *right);

/* ---- Conversion (convert.c) ---- */

typedef enum conversion {
    CONVERT_UNSAFE, /* `astype`: integers wrap and floats saturate */
    CONVERT_STORE,  /* into an element: a float or a Python int out of range is an error */
    CONVERT_EXACT,  /* at a merge: any change of value is an error */
} conversion;

const value *convert(typer *self, const value *scalar, jibe_kind kind, conversion rule);
inst *scalar_truth(typer *self, const value *tested);

/* ---- Operators and functions (compare.c, arithmetic.c) ---- */

const value *scalar_compare(typer *self, jibe_operator operation, const value *left,
                            const value *right);

/* Any operator but `**`. `elementwise` gives an array element's behaviour, which raises nothing for
 * a zero divisor. */
const value *scalar_binary(typer *self, jibe_operator operation, const value *left,
                           const value *right, bool elementwise);
const value *scalar_unary(typer *self, jibe_operator operation, const value *operand);
const value *scalar_math(typer *self, int function, const value *first, const value *second);
const value *scalar_abs(typer *self, const value *operand);
void check_divisor(typer *self, inst *is_zero, jibe_kind kind, const char *message);

#endif

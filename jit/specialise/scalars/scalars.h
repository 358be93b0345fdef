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

static inline bool is_bitwise(jibe_operator operation) {
    return operation >= JIBE_BIT_AND && operation <= JIBE_BIT_XOR;
}

/* ---- NumPy's rules or Numba's (rules.c) ---- */

const language_rules *rules_of(const typer *self);

/* Those of the source on whose behalf the library's code is running. */
const language_rules *rules_of_user(const typer *self);

/* Whether a kernel has these options if its caller does. */
bool inherits_fastmath(const kernel *called);
bool inherits_error_model(const kernel *called);

/* Whether the error model is NumPy's at the cursor. */
bool has_numpy_errors(const typer *self);

/* A Python number as the NumPy scalar that it counts as. Any other value stays as it is. */
const value *strong_scalar(typer *self, const value *given);

/* Whether an operator on these scalars follows Numba, and its operand_kind if so. */
bool is_widened(const typer *self, const value *left, const value *right);
jibe_kind widened_kind(jibe_operator operation, jibe_kind left, jibe_kind right);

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

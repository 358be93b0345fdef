/* Formulas: a user's expression as a kernel, and a scalar kernel mapped over columns. Everything
 * here is safe across threads. */
#ifndef JIBE_FORMULA_H
#define JIBE_FORMULA_H

#include <jibe/module.h>

JIBE_BEGIN_DECLS

/* Makes a module whose one kernel, `formula`, takes `parameters` and returns `expression`. That is
 * exactly one expression, which may use `np`, `math`, and math's common functions and constants by
 * their bare names. `options` may be NULL, and mean what they do for a string. Free the module
 * with jibe_module_free. */
JIBE_API jibe_error *jibe_module_from_formula(const char *expression, const char *const *parameters,
                                              size_t count, const jibe_module_options *options,
                                              jibe_module **module);

/* The element type of what `op` gives for scalars of these kinds, or the error that compiling it
 * would. The kind for a column is its element type. Runs nothing and makes no machine code. */
JIBE_API jibe_error *jibe_map_result_dtype(const jibe_context *context, jibe_op *op,
                                           const jibe_kind *kinds, size_t count, jibe_dtype *dtype);

#define JIBE_MAX_COLUMNS 60

typedef struct jibe_mapping {
    /* One for each parameter: a vector as long as `out`, or any other value, for every row. */
    const jibe_value *columns;
    size_t column_count;

    /* A writable vector. Results are converted as by `out[row] = result`. */
    jibe_array *out;

    /* NULL, or a bit for each row, lowest first as in Apache Arrow, from bit `validity_offset`. A
     * row whose bit is 0 is not evaluated, and its element of `out` is left as it was. */
    const uint8_t *validity;
    int64_t validity_offset;
} jibe_mapping;

/* Computes `out[row] = op(columns[0][row], ...)` as if in row order, in a loop that is compiled on
 * first use for the context's target. Modes do not see it.
 *
 * An error stops it, with the earlier rows written, and its cause starts with "row N: ".
 * `failed_row`, unless NULL, gets that row, which counts from 0, or -1 if no row failed. */
JIBE_API jibe_error *jibe_map(const jibe_context *context, jibe_op *op, const jibe_mapping *mapping,
                              int64_t *failed_row);

JIBE_END_DECLS

#endif

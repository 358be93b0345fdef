/* Calls that involve records, dates, durations or float16s. */
#ifndef JIT_SPECIALISE_EVALUATION_ENCODED_CALLS_H
#define JIT_SPECIALISE_EVALUATION_ENCODED_CALLS_H

#include "jit/specialise/core/encoding.h"
#include "jit/specialise/evaluation/evaluation.h"

/* A standard operator's result if an argument or its `dtype` is encoded, and else NULL. */
const value *encoded_numpy_function(typer *self, jibe_op *op, const kernel *called,
                                    const arguments *args);

/* For when the value or the class is encoded. */
bool encoded_is_instance(typer *self, const value *tested, const value *class);

/* `np.dtype`, and the primitives `apply`, `field`, `layout` and `method`. */
const value *call_numpy_dtype(typer *self, const arguments *args);
const value *primitive_apply(typer *self, const arguments *args);
const value *primitive_field(typer *self, const arguments *args);
const value *primitive_layout(typer *self, const arguments *args);
const value *primitive_method(typer *self, const arguments *args);

#endif

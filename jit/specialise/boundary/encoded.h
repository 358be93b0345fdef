/* Records, dates, durations and float16s as they enter a kernel. */
#ifndef JIT_SPECIALISE_BOUNDARY_ENCODED_H
#define JIT_SPECIALISE_BOUNDARY_ENCODED_H

#include "jit/specialise/boundary/boundary.h"
#include "jit/specialise/core/encoding.h"

/* The object for plain content from outside. It checks the axis of a record's bytes. */
const value *encoded_from_host(typer *self, const type *expected, const value *content);

/* As `unbox` and `box_into`. */
const value *unbox_encoded(typer *self, const type *expected, inst *place, bool is_result);
void box_encoded(typer *self, const value *boxed, inst *place);

#endif

/* Values as the world outside a kernel has them: in memory, in signatures, and in native calls. */
#ifndef JIT_SPECIALISE_BOUNDARY_BOUNDARY_H
#define JIT_SPECIALISE_BOUNDARY_BOUNDARY_H

#include "jit/specialise/merging/merging.h"

/* ---- Constants (host_value.c) ---- */

/* A value of the host's, as a constant. Arrays are referred to, not copied. */
const value *host_value(typer *self, const jibe_value *given);

/* ---- Signatures (declared.c) ---- */

/* Converts to the type that a signature declares. */
const value *cast_declared(typer *self, const value *given, const type *declared);

/* The one that needs the mildest conversions or, for a ufunc, the first that needs no unsafe one.
 */
const signature *choose_signature(typer *self, const kernel *called, const value **parameters);

/* ---- Boxes (box.c) ---- */

/* Between values and `jibe_value`s in memory. A box borrows, and lasts until it is made again. */
void box_into(typer *self, const value *boxed, inst *place);
inst *box_all(typer *self, size_t count, const value *const *values);
inst *box_array(typer *self, const array *boxed);

/* Writes a function's result, which its reader must release. No array may be used after it. */
void box_owned(typer *self, const value *boxed, inst *place);

/* An argument's type is trusted. That of a native callee's result is checked, and the function
 * takes a reference to each of its arrays. */
const value *unbox(typer *self, const type *expected, inst *place, bool is_result);
const value *unbox_array(typer *self, const type *expected, inst *descriptor, bool is_result);
const value *string_of_units(typer *self, inst *data, inst *owner, inst *bytes, inst *shift);
inst *box_lacks_scalar(typer *self, inst *place, jibe_kind kind);
#define WRONG_RESULT "the native overload's result does not have the type that it declared"

/* ---- Calls out (native.c) ---- */

const value *call_native(typer *self, const native_callee *called, const arguments *args);
void observe_enter(typer *self, jibe_op *op, const arguments *args);

#endif

/* Containers that come from outside a kernel, or leave it. */
#ifndef JIT_SPECIALISE_BOUNDARY_HANDLES_H
#define JIT_SPECIALISE_BOUNDARY_HANDLES_H

#include "jit/runtime/containers/sharing.h"
#include "jit/specialise/boundary/boundary.h"

/* An argument. The kernel may widen its type, to which the caller then has to convert it. */
const value *unbox_container(typer *self, const type *expected, inst *handle);

/* Makes two arguments that are one object have one type. */
void share_container_type(typer *self, const value *first, const value *second);

/* Gives the handle of a result. */
inst *box_container(typer *self, const value *object);

/* A global, which this freezes. */
const value *host_container(typer *self, const jibe_value *given);

/* Widens the container's items to those of a signature. */
const value *declare_container(typer *self, const value *given, const type *declared);

/* What finished code does with the containers among its arguments. Throws through `memory`. */
container_uses container_uses_of(arena *memory, const specialisation *typed);

#endif

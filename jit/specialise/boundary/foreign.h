/* What the host adds to the language: choosers, and code and memory that know nothing of Jibe. */
#ifndef JIT_SPECIALISE_BOUNDARY_FOREIGN_H
#define JIT_SPECIALISE_BOUNDARY_FOREIGN_H

#include "jit/specialise/boundary/boundary.h"

/* The host's answer to a query, with the constants among `args` if a chooser asks for them. */
callee resolve_callee(typer *self, call_query query, const arguments *args);

const value *call_foreign(typer *self, const native_callee *called, const arguments *args);

/* The primitives of these names. */
const value *data_address(typer *self, const arguments *args);
const value *at_address(typer *self, const arguments *args);

#endif

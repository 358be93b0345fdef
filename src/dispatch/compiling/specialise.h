/* The cold path of a call: compiling once, and entering the code in the operator's table. */
#ifndef SRC_DISPATCH_COMPILING_SPECIALISE_H
#define SRC_DISPATCH_COMPILING_SPECIALISE_H

#include "src/registry/table.h"

/* Gives a reference to the code for a call, or NULL if the operator has meanwhile been given a host
 * function. `form` holds the ROUTE_ bits. */
jibe_error *specialise(const jibe_context *context, long_key *key, route form, code **found);

#endif

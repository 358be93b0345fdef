/* Sites as users see them, and as compiled code holds them. */
#ifndef JIT_IR_SITE_H
#define JIT_IR_SITE_H

#include "jit/ir/typed.h"

/* Starts the file name of each unit of standard operators. */
#define STANDARD_FILE_PREFIX "<std>/"

static inline bool unit_is_standard(const unit *tested) {
    return tested->is_standard;
}

/* The innermost place in the user's own source, or NULL: errors point there, not into the library.
 */
const origin *origin_shown(const origin *place);

/* Adds the chain of calls to a compile-time error. */
jibe_error *origin_trace(jibe_error *error, const origin *place);

/* The constant that the run-time helpers read; see jit/runtime/helpers/helpers.h. */
inst *site_bytes(program *code, const site *encoded);

/* Gathers the program's sites in a table, which its object will know as the symbol SITES_NAME. So
 * the object is the same wherever in a file the source stands. Appends to an empty `table`. */
#define SITES_NAME "jibe.sites"
void sites_gather(program *code, text *table);

#endif

/* Between types and the runtime's descriptors of what containers hold. */
#ifndef JIT_TYPES_STORED_H
#define JIT_TYPES_STORED_H

#include "jit/runtime/containers/stored_type.h"
#include "jit/types/type.h"

const type *type_of_stored(arena *memory, const stored_type *stored);

/* A type error for what no container holds outside a kernel. */
jibe_error *type_to_stored(const type *given, const stored_type **stored);

#endif

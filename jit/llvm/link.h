/* Loading objects into this process. */
#ifndef JIT_LLVM_LINK_H
#define JIT_LLVM_LINK_H

#include "jit/ir/backend.h"

jibe_error *link_object(const load_request *request, loaded_object *loaded);
void unlink_object(void *handle);

#endif

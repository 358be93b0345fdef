/* Telling debuggers and profilers about loaded code, when the environment asks for it. */
#ifndef JIT_LLVM_TOOLS_H
#define JIT_LLVM_TOOLS_H

#include "jit/support/text.h"

#include <stdbool.h>

/* What JIBE_DEBUG and JIBE_PERF_MAP ask for. */
typedef struct tools {
    bool debugger, perf;
} tools;

tools tools_wanted(void);

/* Adds a loaded object to the process's perf map, if it can. */
void tools_name_for_perf(const text *object, void (*entry)(void), const char *name);

#endif

/* All that the rest of Jibe knows of LLVM: typed IR goes in, an object file comes out, and an
 * object file can be loaded. */
#ifndef JIT_LLVM_BACKEND_H
#define JIT_LLVM_BACKEND_H

#include "jit/ir/host.h"
#include "jit/ir/typed.h"

typedef enum backend_output { OUTPUT_LLVM_IR, OUTPUT_ASSEMBLY, OUTPUT_OBJECT } backend_output;

/* Appends the output. Each call has an LLVM context of its own, so calls run in parallel. */
jibe_error *backend_emit(program *code, const codegen_options *options, backend_output wanted,
                         text *out);

/* Sets LLVM up, once. It fails if the provider is missing, and the next two then give "". */
jibe_error *backend_start(void);
const char *backend_version(void);
const char *backend_host_cpu(void);
const char *backend_host_features(void);
jibe_error *backend_check_passes(const char *passes);

typedef struct linked_object linked_object;

/* Loads an object. It can refer to the run-time helpers and to `externals`, and to nothing else. */
jibe_error *backend_link(const text *object, const external *externals, size_t external_count,
                         linked_object **linked, void (**entry)(void));
void backend_unlink(linked_object *linked);

/* The tools that JIBE_DEBUG and JIBE_PERF_MAP ask Jibe to tell about its code. */
typedef struct backend_tools {
    bool debugger, perf;
} backend_tools;

backend_tools backend_wanted_tools(void);

/* Adds a loaded object to the process's perf map, if it can. */
void backend_name_for_perf(const text *object, void (*entry)(void), const char *name);

#endif

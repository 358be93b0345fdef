/* A back end turns the typed IR into an object for one kind of processor, and loads that object.
 * Each target holds one, and the compiler reaches a code generator in no other way.
 *
 * Any number of threads may call these functions at once. */
#ifndef JIT_IR_BACKEND_H
#define JIT_IR_BACKEND_H

#include "jit/ir/external.h"
#include "jit/ir/host.h"

struct llvm_text;
struct program;

typedef enum backend_output { OUTPUT_LLVM_IR, OUTPUT_ASSEMBLY, OUTPUT_OBJECT } backend_output;

/* The processor that a target calls "native". The strings last as long as the process. */
typedef struct native_processor {
    const char *cpu;
    const char *features; /* "+sse2,-avx512f,..." */
} native_processor;

typedef struct load_request {
    const text *object;
    external_list externals; /* the object may also refer to the run-time helpers */
    const char *name;        /* for profilers */
} load_request;

typedef struct loaded_object {
    void (*entry)(void);
    void *handle; /* the back end's own; never NULL */
} loaded_object;

typedef struct backend {
    /* Must succeed before any other is called, and may be called again. It fails if the system
     * lacks something, and says what. */
    jibe_error *(*start)(native_processor *found);

    /* Names the code generator and its version, for the disk cache's keys. */
    const char *(*version)(void);

    /* Whether a debugger is in use, so that code should carry its source lines. */
    bool (*wants_line_tables)(void);

    /* Checks `options->passes` without compiling anything. */
    jibe_error *(*check_passes)(const codegen_options *options);

    /* Checks that the text is valid, and defines its function with those types. It may be called
     * before `start`. */
    jibe_error *(*check_text)(const struct llvm_text *text);

    /* Appends the output. This machine need not be able to run it. */
    jibe_error *(*emit)(struct program *code, const codegen_options *options, backend_output wanted,
                        text *out);

    /* Appends the optimised object for one that `emit` made of a baseline program with so many
     * instructions. It is NULL in a back end with one tier, which gets no such program. */
    jibe_error *(*optimise)(const text *baseline, size_t operations, const codegen_options *options,
                            text *out);

    /* Writes `loaded` only on success. */
    jibe_error *(*load)(const load_request *request, loaded_object *loaded);

    /* No thread may still be running the code. */
    void (*unload)(void *handle);
} backend;

/* Machine code in memory, and what it needs for as long as it is there. */
typedef struct machine_code {
    void (*entry)(void);
    const backend *backend;
    void *handle; /* the back end's, once the code is loaded */
    text sites;

    /* For code that starts in the baseline tier; see jit/tier.h. */
    text baseline_object;
    arena memory;
    void *optimised_handle;
} machine_code;

/* No thread may still be running the code. */
static inline void machine_code_free(machine_code *code) {
    if (code->handle) {
        code->backend->unload(code->handle);
    }
    if (code->optimised_handle) {
        code->backend->unload(code->optimised_handle);
    }
    text_free(&code->sites);
    text_free(&code->baseline_object);
    arena_free(&code->memory);
}

#endif

/* The passes over the typed IR. Each throws through the program's arena. */
#ifndef JIT_PASSES_PASSES_H
#define JIT_PASSES_PASSES_H

#include "jit/ir/host.h"
#include "jit/ir/typed.h"

/* Removes what has no effect on the result. */
void prune(program *code);

/* Removes all work on elements, for a fake call. Throws if the result depends on any. */
void prune_to_shapes(program *code);

/* Releases each buffer after its last use, and counts references where a borrow would not last. */
void place_releases(program *code);

/* Numbers the slots, and turns the instructions of ownership into calls of the runtime. */
void lower_ownership(program *code, const codegen_options *options);

/* Gives each `for` a plan: which checks leave it, and whether it runs in vector lanes. */
void plan_loops(program *code, const codegen_options *options);

/* Makes the code look for a request to stop, wherever it may run for long. */
void place_polls(program *code);

/* Appends what the plans are and why, a line or two for each loop. */
void explain_loops(text *out, program *code);

/* The length of the arguments' axes up to which the entry surely ends soon; see run_is_brief. */
int64_t brief_extent(const program *code);

#endif

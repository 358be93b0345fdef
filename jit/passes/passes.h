/* Running the passes over the typed IR, which list.h names in their order. Each throws through the
 * program's arena. */
#ifndef JIT_PASSES_PASSES_H
#define JIT_PASSES_PASSES_H

#include "jit/ir/host.h"
#include "jit/ir/typed.h"

/* The states that a program goes through. */
typedef enum pass_phase {
    PHASE_SIMPLIFIED, /* it has no dead code, and the loops and subscripts of the source */
    PHASE_PLANNED,    /* each loop has a plan, which explain_loops can report */
    PHASE_LOWERED,    /* a back end can take it */
} pass_phase;

typedef struct pass_run {
    program *code;
    const codegen_options *options;
    bool keeps_only_shapes; /* for a fake call */
    text *dump;             /* NULL, or where the IR is printed after each pass */
} pass_run;

/* Runs those that have not yet run, to the end of a phase, on `code` and each program after it. */
void run_passes(pass_run run, pass_phase last);

/* At PHASE_PLANNED: appends what the plans are and why, a line or two for each loop. */
void explain_loops(text *out, const program *code);

/* At PHASE_SIMPLIFIED: the length of the arguments' axes up to which the entry surely ends soon;
 * see run_is_brief. */
int64_t brief_extent(const program *code);

#endif

/* From the typed IR of an entry and of its callees to machine code. */
#ifndef JIT_FINISH_H
#define JIT_FINISH_H

#include "jit/passes/passes.h"
#include "jit/specialise/core/job.h"

/* Runs the passes, emits and loads, or takes the object from the disk cache. `name` is for
 * profilers. */
jibe_error *finish_entry(const specialise_job *job, program *code, const char *name,
                         machine_code *loaded, int64_t *brief_extent);

/* For callees in objects of their own: finishes each that `entry` can reach, and publishes all. */
jibe_error *finish_callees(const specialise_job *job, program *entry);

/* A specialise_job's `flush`. */
jibe_error *finish_pending(const specialise_job *job, const callable_work *spared);

/* For one object that holds the whole call graph: chains the callees' programs to `entry`, which
 * takes their externals, and returns them in that order. These two throw on the entry's arena. */
callable_work_list gather_callees(program *entry);
void run_job_passes(const specialise_job *job, program *entry, pass_phase last, text *dump);

/* Frees what the compile has made, but for the callables that the host's records hold. */
void call_graph_free(call_graph *graph);

#endif

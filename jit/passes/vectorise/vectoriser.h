/* Vectorising one loop. Its body is cloned with a vector for the induction variable, so whatever
 * depends on that becomes a vector too. A *chunk* is the iterations that run side by side. */
#ifndef JIT_PASSES_VECTORISE_VECTORISER_H
#define JIT_PASSES_VECTORISE_VECTORISER_H

#include "jit/ir/clone.h"
#include "jit/ir/lanes.h"
#include "jit/passes/planning/plan.h"

typedef struct vectoriser {
    program *code;
    inst *loop;
    const loop_plan *plan;
    inst_list *scratch; /* which the loops of one function or task use one at a time */
    int lanes;

    /* What each of the loop's values is for the whole chunk, and in its first lane alone. */
    substitution all_lanes, first_lane;

    /* For a `set`, the variable of the chunks in which it took effect; for a load that may be
     * broadcast, its first address; for a construct, the variable of the lanes that have left it.
     */
    inst_map companions;
    inst *fallback; /* the block to leave for the scalar fallback */

    /* In a chunk. */
    inst *position;        /* of its first iteration */
    inst *mask;            /* of the lanes that are running */
    inst *kept_mask;       /* where lanes may leave a construct, a variable that holds it too */
    inst *iterations_left; /* a variable: how often the inner loops may yet repeat */
    const inst *inner_loop;
} vectoriser;

/* ---- accesses.c ---- */

/* Before the chunks: reads what does not change. */
void prepare_loads(vectoriser *self);
void vectorise_access(vectoriser *self, inst *access);

/* ---- reductions.c ---- */

/* Spreads the loop-carried variables over the lanes, notes updates, and combines them again. */
void spread_carried(vectoriser *self);
void note_updates(vectoriser *self);
void combine_carried(vectoriser *self);

/* ---- masks.c ---- */

/* The vector that stands for a variable whose lanes differ. */
inst *lanes_of_variable(vectoriser *self, inst *variable);

/* Gives both substitutions the new form of a placed value. */
void define_value(vectoriser *self, inst *old, inst *made);

void vectorise_body(vectoriser *self);

#endif

/* The analysis of one loop, shared by the files that plan it. */
#ifndef JIT_PASSES_PLANNING_ANALYSIS_H
#define JIT_PASSES_PLANNING_ANALYSIS_H

#include "jit/ir/effects.h"
#include "jit/ir/host.h"
#include "jit/passes/planning/plan.h"
#include "jit/types/scalar.h"

/* What the analyses of all loops share. */
typedef struct planner {
    program *code;
    const codegen_options *options;
    loop_plans *plans;
} planner;

typedef struct analysis {
    program *code;
    const codegen_options *options;
    loop_plans *plans;
    inst *loop;
    loop_plan *plan;
    unsigned epoch;
    bool is_nested;
    bool for_threads; /* then there is no scalar fallback */
    inst_list body;   /* every placed instruction that runs under the guard, in order */
} analysis;

/* ---- affine.c ---- */

/* With a new plan, for a scalar loop that needs no guard. */
analysis analysis_begin(const planner *all, inst *counted);

/* The facts of a variable or a placed instruction. */
loop_facts *facts_of(analysis *loop, const inst *subject);

/* The facts of a value, worked out from its operands. */
const loop_facts *value_facts(analysis *loop, inst *subject);

/* Whether the value is `first + step * i` for the induction variable i, both being invariant. */
bool is_affine(analysis *loop, inst *subject);

/* An affine value in the first iteration. No `wrap` in it takes effect. */
inst *affine_first(analysis *loop, inst *subject);

/* Whether `left - right` is a constant, and if so which. */
bool constant_difference(inst *left, inst *right, int64_t *difference);

/* ---- guard.c ---- */

void guard_require(analysis *loop, inst *condition);
void guard_drop(analysis *loop, inst *check);

/* Moves into the guard each check that holds throughout if it holds at both ends. */
void hoist_checks(analysis *loop);

/* Moves the guards of all the inner loops into this one's, if that can be done for each. */
bool cover_inner_loops(analysis *loop);

/* Takes over what the covered inner loops hoisted, as they lose their plans in vector lanes. */
void adopt_inner_hoists(analysis *loop, const block *body);

/* Makes an address that counts from the end only when negative a plain affine one. With
 * `trust_checks`, a negative index is left to its own check, which sends the chunk to the scalar
 * fallback. */
void unwrap_address(analysis *loop, inst *address, bool trust_checks);

/* ---- forwarding.c ---- */

void plan_forwards(analysis *loop);

/* A function below that returns text gives what stops vector lanes or threads, or NULL. */

/* ---- divergence.c ---- */

const char *collect_body(analysis *loop);

/* Finds which variables differ between lanes, and where lanes part ways. */
void mark_divergence(analysis *loop);

/* Whether the last instruction of a block, or NULL, ends the whole loop. */
bool leaves_loop(const analysis *loop, const inst *last);

/* Whether the instruction is in an inner loop. */
bool repeats_in_iteration(const analysis *loop, const inst *placed);

/* ---- dependence.c ---- */

const char *guard_dependences(analysis *loop);

/* The condition that the arrays at two roots do not overlap at all, or NULL. */
inst *arrays_apart(analysis *loop, inst *root, inst *other_root);

/* Adds to the guard that no iteration reaches outside its array, if that can be said. */
bool guard_within_array(analysis *loop, const inst *access);

/* ---- carried.c ---- */

const char *find_carried(analysis *loop);
const char *classify_all_carried(analysis *loop);

/* Whether the variable is carried in one of the ways that can be shared out. */
bool classify_carried(analysis *loop, carried_variable *carried);

/* Whether an instruction acts on what earlier iterations have left in a variable. */
bool uses_carried(analysis *loop, inst *placed);

/* The sum that a check guards against overflow, or NULL if it is another check. */
carried_variable *sum_checked_by(analysis *loop, inst *check);

/* ---- lanes.c ---- */

const char *plan_lanes(analysis *loop);

/* ---- threads.c ---- */

/* Throws if a `prange` has a dependence that is certain. */
loop_plan *plan_threads(const planner *all, program_effects *effects, inst *counted);

/* ---- work.c ---- */

/* For a loop on threads, once the loops inside it have their plans. */
void estimate_work(const planner *all, inst *counted);

/* Whether a loop runs about as often as an axis is long, at most. */
bool is_bounded_by_an_axis(const inst *loop);

#endif

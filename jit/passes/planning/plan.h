/* What is decided about each loop, for the later passes to carry out.
 *
 * The *guard* is a test on entry. When it holds, the loop runs without the checks that it covers,
 * and maybe in vector lanes. Otherwise the *scalar fallback* runs, which is the loop as written. */
#ifndef JIT_PASSES_PLANNING_PLAN_H
#define JIT_PASSES_PLANNING_PLAN_H

#include "jit/ir/map.h"

typedef enum carried_kind {
    CARRIED_REDUCTION, /* each lane accumulates with `op`, and the lanes are combined at the end */
    CARRIED_LAST,      /* the value of the last iteration for which `condition` held */
    CARRIED_BEST,      /* `if x > best: best = x`, where `condition` is the comparison */
    CARRIED_COMPANION, /* set together with a CARRIED_BEST, like the index of a maximum */
} carried_kind;

/* A loop-carried variable: one that goes from one iteration to the next. */
typedef struct carried_variable {
    inst *variable, *set;
    carried_kind kind;
    opcode op;                  /* for CARRIED_BEST, OP_MINIMUM or OP_MAXIMUM */
    inst *condition;            /* NULL for always */
    inst *has_nan;              /* when the chunk must go to the scalar fallback; NULL for never */
    const inst *overflow_check; /* on threads: of a sum whose blocks must not overflow together */
    size_t leader;              /* of a CARRIED_BEST or its companion: the index of the former */
} carried_variable;

/* A load of what `store` wrote in the iteration before. */
typedef struct forward {
    inst *load, *store;
} forward;

typedef struct loop_plan {
    inst_map *facts; /* of the instructions, with respect to this loop */
    inst *guard;
    inst_list hoisted;      /* checks that the guard lets it drop, and `wrap`s that it skips */
    bool is_outer;          /* a scalar loop with loops inside it */
    bool covers_inner;      /* the guard implies those of all inner loops */
    int least_count;        /* with fewer iterations than this, lanes are not worth starting */
    int lanes;              /* 1 for a scalar loop */
    bool masks_tail;        /* the last, partial chunk runs in lanes too */
    int tail_lanes;         /* fewer than `lanes`, if the masked chunks are a loop of their own */
    bool has_full_chunks;   /* the others run with no mask, as a masked load is not prefetched */
    bool falls_back;        /* a chunk may go to the scalar fallback */
    bool limits_iterations; /* and does so once its inner loops have repeated very often */
    struct {
        carried_variable *items;
        size_t count;
    } carried;
    struct {
        forward *items; /* in a scalar loop */
        size_t count;
    } forwards;
    bool gathers, stores;
    const char *obstacle; /* why it is not in lanes, or not on threads */
    inst *work;           /* on threads: the whole loop's cost */

    /* Of a `prange`'s plan for threads: if its guard holds, no two iterations share an element that
     * either writes. */
    bool arrays_are_independent;
} loop_plan;

typedef struct loop_plans {
    inst_map of_loops, of_threads;
    inst_map implied_by; /* for a condition in a guard, a simpler one that is enough for it */
} loop_plans;

/* NULL for all but a `for` from the source, and for one inside a vector loop. */
static inline loop_plan *plan_of(const loop_plans *plans, const inst *placed) {
    return placed->op == OP_FOR ? inst_map_find(&plans->of_loops, placed) : NULL;
}

/* NULL unless threads were considered for it. */
static inline loop_plan *thread_plan_of(const loop_plans *plans, const inst *placed) {
    return placed->op == OP_FOR ? inst_map_find(&plans->of_threads, placed) : NULL;
}

/* What a share of a reduction starts from, or NULL if the variable's own value will do. */
inst *reduction_identity(program *code, const carried_variable *carried);

/* Whether the instruction is among those hoisted. */
bool plan_drops(const loop_plan *plan, const inst *subject);

typedef enum access_kind {
    ACCESS_UNIFORM, /* one address for all lanes */
    ACCESS_ONCE,    /* one address for all iterations, which the loop does not write */
    ACCESS_STRIDED, /* lanes are `stride` elements apart */
    ACCESS_PAIR, /* this and the next instruction take alternate elements, as of complex numbers */
    ACCESS_PAIRED, /* that next one */
    ACCESS_GATHER,
} access_kind;

/* What is known of an instruction with respect to one loop. Vectorising reads those of the
 * variables and placed instructions in a vector loop. */
typedef struct loop_facts {
    unsigned epoch; /* of the fields for values, which are worked out again as variables change */
    bool is_invariant;
    bool follows_induction; /* computed from the induction variable and invariants alone */
    bool varies;            /* between lanes */
    uint32_t reads;         /* bit i: computed from carried[i] */
    inst *step;             /* from lane to lane; NULL if that is not the same throughout */

    bool is_divergent;      /* placed: some lanes may be idle here, beyond those of the tail */
    bool is_masked;         /* a construct whose lanes do not all take one path */
    bool is_escaped;        /* a construct that lanes leave for one further out */
    bool falls_back;        /* an `if` whose body is left to the scalar fallback */
    bool counts_iterations; /* an inner loop, towards that limit */
    bool is_hoisted;        /* a check that the guard covers */
    bool is_counted;        /* in the loop's cost */
    access_kind access;
    int stride;
    inst *first;                   /* in iteration 0: an affine value */
    inst *broadcast_step;          /* of a load that may be broadcast: its usual step, or 0 */
    const carried_variable *chain; /* the reduction that it has been shown to be a step of */
} loop_facts;

const loop_facts *planned_facts(const loop_plan *plan, const inst *subject);

#endif

/* What the passes decide about a loop, for lowering to carry out.
 *
 * A loop has a fast and a plain version. The fast version runs when the guard holds, without the
 * checks that the guard covers, and maybe in vector lanes. The plain version is the loop as
 * written. When a lane is about to fail a check or to leave the loop, nothing of its chunk has been
 * stored yet, and the plain version takes that chunk over. So errors come exactly where the source
 * has them. */
#ifndef JIT_PASSES_PLAN_H
#define JIT_PASSES_PLAN_H

#include "jit/ir/typed.h"

typedef enum carry_kind {
    CARRY_REDUCTION, /* each lane accumulates with `op`, and the lanes are combined at the end */
    CARRY_LAST,      /* the value of the last iteration for which `condition` held */
    CARRY_BEST,      /* `if x > best: best = x`, where `condition` is the comparison */
    CARRY_COMPANION, /* set together with a CARRY_BEST, like the index of a maximum */
} carry_kind;

/* A variable that goes from one iteration to the next. */
typedef struct carry {
    inst *variable, *set;
    carry_kind kind;
    opcode op;                  /* for CARRY_BEST, OP_MINIMUM or OP_MAXIMUM */
    inst *condition;            /* NULL for always */
    inst *has_nan;              /* when the chunk must be handed over; NULL for never */
    const inst *overflow_check; /* on threads: of a sum whose blocks must not overflow together */
    size_t leader;              /* of a CARRY_BEST or its companion: the index of the former */
} carry;

/* A load of what `store` wrote in the iteration before. */
typedef struct forward {
    inst *load, *store;
} forward;

typedef struct loop_plan {
    inst *guard;
    inst_list hoisted;    /* checks that the fast version drops, and `wrap`s that it skips */
    bool is_outer;        /* a scalar loop with loops inside it */
    bool covers_inner;    /* the guard implies those of all inner loops */
    int least_count;      /* with fewer iterations than this, lanes are not worth starting */
    int lanes;            /* 1 for a scalar loop */
    bool masks_tail;      /* the last, partial chunk runs in lanes too */
    int tail_lanes;       /* fewer than `lanes`, if the masked chunks are a loop of their own */
    bool has_full_chunks; /* the others run with no mask, as a masked load is not prefetched */
    bool hands_over;      /* a chunk may go to the plain version */
    bool limits_turns;    /* and does so once its inner loops have turned very often */
    struct {
        carry *items;
        size_t count;
    } carries;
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

/* What is known of an instruction with respect to one loop. Lowering reads those of the variables
 * and placed instructions in a vector loop. */
typedef struct loop_facts {
    const inst *loop;
    const loop_plan *plan; /* the one that was being made */
    unsigned epoch; /* of the fields for values, which are worked out again as variables change */
    bool is_invariant;
    bool follows_counter; /* computed from the counter and invariants alone */
    bool varies;          /* between lanes */
    uint32_t reads;       /* bit i: computed from carries[i] */
    inst *step;           /* from lane to lane; NULL if that is not the same throughout */

    bool is_divergent; /* placed: some lanes may be idle here, beyond those of the tail */
    bool is_masked;    /* a construct whose lanes do not all take one path */
    bool is_escaped;   /* a construct that lanes leave for one further out */
    bool hands_over;   /* an `if` whose body is left to the plain version */
    bool counts_turns; /* an inner loop, towards that limit */
    bool is_hoisted;
    bool is_counted; /* in the loop's cost */
    access_kind access;
    int stride;
    inst *first;          /* in iteration 0: an affine value, or the address of a load as below */
    inst *broadcast_step; /* of a load that may be broadcast: its usual step, or 0 */
    const carry *chain;   /* the reduction that it has been shown to be a step of */
} loop_facts;

#endif

/* The passes, in their order. The file of each says more. */
#ifndef JIT_PASSES_LIST_H
#define JIT_PASSES_LIST_H

#include "jit/passes/passes.h"

// clang-format off
#define PASSES(X)                                                                                 \
    X(PHASE_SIMPLIFIED, prune_to_shapes)   /* for a fake call, removes all work on elements */    \
    X(PHASE_SIMPLIFIED, borrow_items)      /* counts no reference that a container keeps */       \
    X(PHASE_SIMPLIFIED, hoist_container_loads) /* reads before a loop what it does not change */  \
    X(PHASE_SIMPLIFIED, place_releases)    /* releases each buffer after its last use */          \
    X(PHASE_SIMPLIFIED, lower_ownership)   /* makes that calls of the runtime */                  \
    X(PHASE_SIMPLIFIED, prune)             /* removes dead code */                                \
    X(PHASE_PLANNED, flatten_subscripts)   /* turns indices and strides into bytes */             \
    X(PHASE_PLANNED, plan_loops)           /* decides on guards, vector lanes and threads */      \
    X(PHASE_PLANNED, place_polls)          /* lets long loops be cancelled */                     \
    X(PHASE_LOWERED, count_work)           /* lets baseline code notice that it is hot */         \
    X(PHASE_LOWERED, make_tasks)           /* gives a loop to the pool of threads */              \
    X(PHASE_LOWERED, version_loops)        /* drops checks from a loop, under a guard */          \
    X(PHASE_LOWERED, forward_stores)       /* keeps `a[i]` in a register for `a[i - 1]` */        \
    X(PHASE_LOWERED, vectorise_loops)      /* runs several iterations at once */                  \
    X(PHASE_LOWERED, rotate_loops)         /* tests for an empty loop once, before it */          \
    X(PHASE_LOWERED, clean_up_slots)       /* frees buffers on every way out */                   \
    X(PHASE_LOWERED, schedule_values)      /* places pure instructions, outside loops if it can */\
    X(PHASE_LOWERED, split_index_checks)   /* makes a negative index the rare case */             \
    X(PHASE_LOWERED, outline_closures)     /* makes each task a function */                       \
    X(PHASE_LOWERED, outline_long_blocks)  /* keeps every function short, for LLVM's sake */
// clang-format on

#define DECLARE_PASS(phase, name) void name(pass_run *run);
PASSES(DECLARE_PASS)
#undef DECLARE_PASS

#endif

/* A kernel as a function of its own: specialised once, for all the calls that it fits. */
#ifndef JIT_SPECIALISE_CORE_CALLABLE_H
#define JIT_SPECIALISE_CORE_CALLABLE_H

#include "jit/ir/backend.h"
#include "jit/ir/typed.h"

/* A call's arguments are taken apart into numbered parts. Bit i of a set stands for part i. */
typedef uint64_t part_set;
enum { MAX_TRACKED_PARTS = 60, MAX_PART_SETS = 24 };

/* The parts that the function's meaning depends on, if all those of one set are constants. */
typedef struct part_sets {
    part_set items[MAX_PART_SETS];
    size_t count;
} part_sets;

typedef struct constant_uses {
    part_sets deciding; /* they decide a type, or how a power is computed */
    part_sets
        overflowing;   /* arithmetic on them alone may pass 64 bits, where constants are exact */
    part_set required; /* typing failed for want of them */
    part_set result;   /* the result follows from them alone */
} constant_uses;

/* A function_summary that outlasts its program. */
typedef struct callable_effects {
    part_set reads, writes; /* the arrays, by the parts that are their data */
    bool reads_anywhere, writes_anywhere;
    bool allocates, raises;
    bool changes_memory; /* in any way that a caller's lazy arrays could notice */
} callable_effects;

typedef struct global_effect {
    jibe_array array;
    bool writes;
} global_effect;

/* It does not change once it is published. */
typedef struct callable {
    const kernel *kernel;
    text key;
    void *record; /* the host's */

    bool has_failed;  /* for these types alone; a caller that inlines it may know enough */
    bool must_inline; /* its result cannot pass between functions */
    bool is_recursive, gives_arrays;
    text result;     /* a packed abstract value; empty if it is not known to return */
    text parameters; /* packed as in the key, with what it has learnt of their containers */
    bool changes_containers;
    constant_uses constants;
    callable_effects effects;
    text globals;  /* global_effects, end to end */
    uint32_t size; /* its instructions, with those of all that it calls; it saturates */
    machine_code code;

    struct callable_work *work; /* while the compile that makes it lasts */
} callable;

typedef enum callable_state {
    CALLABLE_UNTYPED,
    CALLABLE_TYPING,
    CALLABLE_PROVISIONAL, /* typed with a guess at the result of a function that is still typing */
    CALLABLE_TYPED,
} callable_state;

/* What one compile knows of a callable. */
typedef struct callable_work {
    callable *subject;
    bool is_own; /* made by this compile, and not found */
    callable_state state;
    size_t serial;

    /* For finding cycles, as in Tarjan's algorithm. */
    size_t order, lowest;
    callable *cycle_head; /* the member that was entered first, whose record holds the others' */
    struct callable_work *next_provisional;
    bool was_guessed;
    int widenings;

    arena memory; /* holds `typed` */
    struct specialisation *typed;
    size_t pending_bytes;
    bool is_wanted, is_reached;
    UT_hash_handle hh;
} callable_work;

typedef struct callable_work_list {
    callable_work **items;
    size_t count;
} callable_work_list;

/* All the callables that one compile has met. */
typedef struct call_graph {
    arena memory;
    callable_work *by_key;
    callable_work_list all;
    callable_work *current; /* the innermost that is being typed */
    callable_work *provisional;
    size_t entered;
    size_t pending_bytes, flushed_bytes; /* of typed IR: now, and after the last flush */
    bool is_shared;                      /* with other compiles; otherwise all go into one object */
    bool never_inlines;                  /* unless a call's meaning needs it */
    bool has_changed;                    /* a guess in the innermost cycle turned out too narrow */
    bool is_exhausted; /* a limit was passed, so no other way of typing a call is tried */
} call_graph;

/* Frees the typed IR that a callable has, if any. */
void callable_drop_ir(call_graph *graph, callable_work *work);

/* No thread may still be running its code. NULL is allowed. */
void callable_free(callable *freed);

#endif

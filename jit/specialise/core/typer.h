/* The state of the specialiser. */
#ifndef JIT_SPECIALISE_CORE_TYPER_H
#define JIT_SPECIALISE_CORE_TYPER_H

#include "jit/specialise/core/job.h"
#include "jit/specialise/core/value.h"

/* One way into a join point: where its last instructions go, and the values that it brings. */
typedef struct edge {
    cursor at;
    const value **values;
} edge;

/* Where paths meet: the end of `construct`. */
typedef struct join_point {
    inst *construct;
    struct {
        edge *items;
        size_t count;
    } edges;
} join_point;

typedef struct loop_exits {
    const assigned_list *assigned;
    join_point *breaks, *continues;
} loop_exits;

/* Variables that are declared `nonlocal` somewhere, so that any call may assign them. */
typedef struct cell_list {
    const value ***items;
    size_t count;
} cell_list;

/* A kernel being inlined, or a module's top level. */
typedef struct activation {
    const kernel *kernel;
    const kernel_options *options; /* a nested function has those of the kernel around it */
    origin origin;                 /* what is being run now */
    const expr *operation;         /* the last begun; in `a.f().f()` two have one location */
    size_t before;                 /* globals are those bound before this position */
    const value **locals;
    const struct activation *definer; /* of a nested function */
    cell_list cells;                  /* those within reach from here, the callers' first */
    size_t inherited_cells;           /* how many are the callers' */
    size_t yield_cells;               /* how many of those only a `yield` may assign */
    const struct consumer *consumer;  /* of a generator: what takes its items */
    struct container_type **boxes;    /* for each local that a nested function may assign */
    struct widened_statement *widened;
    const value **parameters; /* as they arrived */
    const type *signature;    /* their types, as a tuple; NULL in the library */
    const struct typer *typer;
    join_point returns;
    const type *declared_result;
    const loop_exits *loop;
    const struct handled_error *handled; /* by the innermost `except` clause being run */
    struct finally_scope *finally;       /* the innermost whose `try` body is being run */
    struct activation *caller;
    jibe_op *replaces; /* the standard operator whose overload is being called from here */
    int depth;
    bool fastmath, unchecked_bounds, numpy_errors, is_library;
    bool has_returned;
} activation;

typedef enum trust { TRUST_NO_SOURCE, TRUST_ALL, TRUST_NOT_ALL } trust;

/* Of the users' source on the way here. */
static inline trust activation_trust(const activation *innermost) {
    trust found = TRUST_NO_SOURCE;
    for (const activation *each = innermost; each; each = each->caller) {
        const unit *source = each->origin.unit;
        if (source && !unit_is_standard(source)) {
            found = source->is_trusted && found != TRUST_NOT_ALL ? TRUST_ALL : TRUST_NOT_ALL;
        }
    }
    return found;
}

typedef struct typer {
    arena *memory;
    program *code;
    const specialise_job *job;
    const compile_host *host;
    const codegen_options *options;
    specialisation *result;

    function *function;
    activation *activation;
    const struct try_scope *trying; /* the innermost `try` whose body is being run */
    inst *loop;                     /* the innermost around the cursor */
    inst *stack_floor;              /* in a function that is called, not inlined */
    uintptr_t own_stack_floor;

    struct restart_state *restart_state; /* kept when specialising starts again */
    struct constant_table *tables;
    struct known_global *globals;
    struct user_class *classes;
    struct settled_loop *settled;
    struct syntax_operators *syntax;
    const unit *settling; /* whose constants are being computed */
    inst_list written;    /* roots of the memory written so far; NULL for "anything" */
    size_t lazy_count, consumer_count;

    /* What would differ if certain values were constants; see assumed.c. */
    callable *callable; /* that is being typed; NULL for the entry */
    struct assumptions *assumptions;
    int64_t unrolled_copies;    /* of the code at the cursor; 0 counts as 1 */
    uint64_t unrolled_position; /* tells those copies apart */
    bool rolls_tuples, hides_constants;
    bool is_rolling; /* the items being taken are those of a loop that is not unrolled */
    bool is_in_element_rule;
} typer;

/* What one attempt learns for the next. */
typedef struct restart_state {
    uint64_t pinned_arguments;
    bool unrolls_tuples;       /* however long they are */
    bool inlines_on_constants; /* every call that has one among its arguments */
    struct {
        size_t *items; /* lazy arrays, by order of making, that are cheaper to store at once */
        size_t count;
    } eager;
    size_t known_eager;          /* how many of them are from the attempt before */
    struct inference *inference; /* of what containers hold */
} restart_state;

static inline bool is_fake_call(const typer *self) {
    return job_is_fake(self->job);
}

#endif

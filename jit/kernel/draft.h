/* The inside of a builder: a unit in the making, and the steps that finish it. */
#ifndef JIT_KERNEL_DRAFT_H
#define JIT_KERNEL_DRAFT_H

#include "jit/kernel/kernel.h"

#include <jibe/builder.h>

/* Limits that the parser meets before the builder can. */
#define TOO_DEEP_FORMAT "this expression is more than %d deep; assign parts of it to variables"
#define OUTER_NAME_REFUSAL \
    "a kernel cannot rebind outer names; return the new value, or keep it in an array argument"
#define YIELD_REFUSAL \
    "`yield` must be a statement of its own, as nothing can be sent to a generator in a kernel"
#define LONG_NAME_FORMAT "a name is longer than %d bytes"

/* Every expression that a builder makes is the first member of one of these. */
typedef struct draft_expr {
    expr node;
    const jibe_builder *builder;
    uint32_t size; /* nodes in its tree, where a shared one counts at each use */
    uint16_t depth;
    bool holds_slice; /* it is a slice, or a tuple with one */
    bool holds_function;
    bool used, shared; /* at least once, and more than once */
} draft_expr;

static inline draft_expr *draft_of(const expr *node) {
    return (draft_expr *)node;
}

typedef struct draft_kernel {
    kernel *made;
    struct draft_kernel *enclosing; /* what was open before a nested function */
    expr_list annotations;          /* for each parameter, or NULL */
    expr_list decorators;
    expr_list options; /* EXPR_KEYWORD */
} draft_kernel;

typedef struct open_block {
    stmt *owner; /* NULL for the body of a kernel or a nested function */
    stmt_list *statements;
    bool in_loop;
    bool is_elif; /* it ends together with the block around it */
} open_block;

struct jibe_builder {
    unit *made;
    arena *memory; /* the unit's */
    jibe_error *error;
    location where;
    size_t nodes_made, nodes_used;
    struct {
        draft_kernel **items;
        size_t count;
    } kernels;
    struct {
        kernel **items; /* once their names are resolved */
        size_t count;
    } nested;
    draft_kernel *open; /* NULL at the top level */
    int depth;          /* of the innermost open block */
    open_block blocks[JIBE_MAX_BLOCK_DEPTH + 1];
};

/* builder.c */

/* Runs a step that may throw, unless the builder is NULL or has failed. True on success. */
bool draft_run(jibe_builder *builder, void (*step)(jibe_builder *, void *), void *argument);

jibe_error *draft_verror(const jibe_builder *builder, jibe_error_kind kind, location where,
                         const char *format, va_list arguments);
_Noreturn void draft_fail(jibe_builder *builder, jibe_error_kind kind, location where,
                          const char *format, ...) JIBE_PRINTF(4);

/* Throws the error for a caller who broke the builder's contract. */
_Noreturn void draft_misuse(jibe_builder *builder, const char *problem);

/* Each checks a caller's string and copies it. A path is a name that may have dots. */
const char *draft_text(jibe_builder *builder, const char *utf8);
const char *draft_name(jibe_builder *builder, const char *name);
const char *draft_path(jibe_builder *builder, const char *path);

/* These throw once a total passes JIBE_MAX_NODES. The second counts work that each use repeats. */
void draft_count_nodes(jibe_builder *builder, size_t *total, size_t more);
void draft_use_nodes(jibe_builder *builder, size_t more);

void draft_check_source(jibe_builder *builder, const char *source, size_t length, int first_line);

/* build_expr.c: verifies `wanted` and copies it, with its text and lists. Throws. */
jibe_expr *draft_add_expr(jibe_builder *builder, const expr *wanted);

/* build_top.c: the open kernel. Throws if there is none. */
draft_kernel *draft_open_kernel(jibe_builder *builder);

/* build_stmt.c: these throw. */
void draft_push_block(jibe_builder *builder, open_block opened);
void draft_append(jibe_builder *builder, const stmt *wanted);

/* Closes the innermost `try`, and puts a refusal in its place. Fails as public functions do. */
void draft_refuse_block(jibe_builder *builder, jibe_expr *refusal);

/* build_function.c: nested functions. The first two throw. */
void draft_open_function(jibe_builder *builder, const char *name);
void draft_close_def(jibe_builder *builder);

/* A lambda takes its parameters between these two, which fail as public functions do. */
void draft_begin_lambda(jibe_builder *builder);
jibe_expr *draft_end_lambda(jibe_builder *builder, jibe_expr *body);

/* verify.c: what may stand where. Nodes are verified as they are built, so a unit that can be
 * finished is well formed. Each throws. */
void draft_verify_value(jibe_builder *builder, const expr *value);
void draft_verify_pair(jibe_builder *builder, const expr *entry);
void draft_verify_expr(jibe_builder *builder, const expr *wanted);
void draft_verify_stmt(jibe_builder *builder, const stmt *wanted);
void draft_verify_parameter(jibe_builder *builder, const parameter *wanted);

/* locals.c: visits each name that a statement, or one inside it, assigns. */
void draft_visit_assigned(const stmt *statement, void (*visit)(void *context, const expr *name),
                          void *context);

/* unit.c: gives the binding its position. */
void unit_add_binding(unit *growing, binding *added);

/* The steps of builder_finish. Each throws, in the builder's arena or in `scratch`. */
void draft_resolve_locals(jibe_builder *builder, arena *scratch, kernel *resolved);
void draft_resolve_top_level(jibe_builder *builder, arena *scratch, const expr **place);
void draft_find_liveness(jibe_builder *builder, arena *scratch, kernel *analysed);
void draft_read_declarations(jibe_builder *builder, const draft_kernel *declared);
void draft_read_wrapper(jibe_builder *builder, binding *constant);

#endif

/* Looking at the registry and at what the compiler makes. Everything here is safe across threads.
 *
 * Lists are owned tuples, to be passed to jibe_value_release. Text is freed with jibe_text_free. */
#ifndef JIBE_INSPECT_H
#define JIBE_INSPECT_H

#include <jibe/target.h>

JIBE_BEGIN_DECLS

typedef enum jibe_stage {
    JIBE_STAGE_IR, /* the kernel and its overloads, before any types; ignores the arguments */
    JIBE_STAGE_RESULT_TYPE,
    JIBE_STAGE_TYPED,
    JIBE_STAGE_EXPLAIN,
    JIBE_STAGE_LLVM,
    JIBE_STAGE_ASM,
    JIBE_STAGE_PASSES, /* the typed IR after each pass of the optimiser, under "# after NAME" */
} jibe_stage;

/* Compiles a call as far as `stage` for the context's target, which this machine need not be able
 * to run. `types` is spelled like "f64[::1], int". Neither uses the context's blocking hooks. */
JIBE_API jibe_error *jibe_show(const jibe_context *context, jibe_op *op, const char *types,
                               jibe_stage stage, char **text);
JIBE_API jibe_error *jibe_show_call(const jibe_context *context, jibe_op *op,
                                    const jibe_value *args, size_t count,
                                    const char *const *keywords, jibe_stage stage, char **text);

/* The names of the targets, loaded or not, each after its parent if it is loaded. */
JIBE_API jibe_error *jibe_list_targets(jibe_value *names);

/* The sorted names of the implemented operators that start with `prefix`, which may be NULL. */
JIBE_API jibe_error *jibe_list_ops(const char *prefix, jibe_value *names);

/* The sorted names of the operators that have an overload or a host function for exactly this
 * target, or with `inherited` for it or an ancestor. */
JIBE_API jibe_error *jibe_list_target_ops(const jibe_target *target, bool inherited,
                                          jibe_value *names);

/* For each overload and host function, the strings (target, description). A description is like
 * "pick_custom(x: int) at pick.py:7", "native (f64) -> f64" or "host function LABEL". */
JIBE_API jibe_error *jibe_list_overloads(jibe_op *op, jibe_value *overloads);

/* For each specialisation that is compiled now, oldest first, the strings (target, argument types,
 * result type). jibe_show reads the argument types back, unless one is a keyword or a kernel. */
JIBE_API jibe_error *jibe_list_signatures(jibe_op *op, jibe_value *signatures);

/* The strings (parameters, docstring, fixed target) of the operator's `def`, such as
 * ("(a, axis=None)", "Sums.", None). Each is None where there is none. */
JIBE_API jibe_error *jibe_op_describe(jibe_op *op, jibe_value *description);

JIBE_END_DECLS

#endif

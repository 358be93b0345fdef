/* Giving operators their implementations. Everything here is safe across threads, and takes effect
 * at the next call, in callers that are already compiled too.
 *
 * Each function writes a handle to `registration`; pass NULL to register for good. Structs are
 * copied, and their functions may run on several threads at once. Where one has `release`, it may
 * be NULL. If the registration succeeds, `release(context)` runs once, on any thread, when the
 * registration is undone and nothing is still using it. */
#ifndef JIBE_REGISTRY_H
#define JIBE_REGISTRY_H

#include <jibe/op.h>

JIBE_BEGIN_DECLS

typedef struct jibe_registration jibe_registration;

/* Undoes a registration and frees its handle, in any order and without waiting. NULL is allowed. */
JIBE_API void jibe_registration_release(jibe_registration *registration);

/* Makes the `def` behind `kernel` an overload of `op`, as @overload does. `target` is a name, or
 * NULL for `generic`. Freeing the module of either operator removes the overload. */
JIBE_API jibe_error *jibe_register_overload(jibe_op *op, const char *target, jibe_op *kernel,
                                            jibe_registration **registration);

/* Gives `op` the `def` behind `kernel` in place of its own, and keeps all that is registered for
 * it. Both belong to unnamed modules. Freeing the module of `kernel` leaves `op` with no `def`. */
JIBE_API jibe_error *jibe_replace_definition(jibe_op *op, jibe_op *kernel);

/* A C function that kernels call directly. Strings are copied. */
typedef struct jibe_native {
    const char *parameters; /* such as "const f64[:], f64"; scalars are converted to these */
    const char *result;     /* such as "f64" or "None" */

    /* Borrows `args`, which have those types, and writes an owned value of the result's type. */
    jibe_error *(*function)(void *context, const jibe_value *args, size_t count,
                            jibe_value *result);
    void *context;
    void (*release)(void *context);
    bool pure; /* writes no memory that the caller can see, and keeps no state */
} jibe_native;

/* Makes the native an overload of `op`. `target` is a name, or NULL for `generic`. */
JIBE_API jibe_error *jibe_register_native(jibe_op *op, const char *target,
                                          const jibe_native *native,
                                          jibe_registration **registration);

/* A function that knows nothing of Jibe: one with C's calling convention, or one in LLVM's text,
 * which is inlined into its callers. Only trusted source can call it. Strings are copied.
 *
 * A real scalar passes as its C type, so an address is a `u64`, and an array as a pointer to its
 * first element. LLVM text also gets each array's lengths and then its strides in bytes, as `i64`s,
 * takes tuples and complex numbers part by part, and has `i1` for a Boolean. It may give a tuple or
 * a complex number, by writing each part to the next 8 bytes behind one last `ptr` parameter. */
typedef struct jibe_foreign {
    const char *parameters; /* such as "const f64[::1], i32"; scalars are converted to these */
    const char *result;     /* such as "f64" or "None" */

    void (*function)(void); /* or NULL, and then: */
    const char *llvm_text;  /* a module, in which no global variable can be written */
    const char *llvm_name;  /* of the function to call in it */

    void *context; /* only for `release` */
    void (*release)(void *context);
    bool pure; /* writes no memory that the caller can see */
} jibe_foreign;

/* Makes the function an overload of `op`. `target` is a name, or NULL for `generic`. Text is parsed
 * and verified now; an instruction that the target lacks is an error when a caller compiles. */
JIBE_API jibe_error *jibe_register_foreign(jibe_op *op, const char *target,
                                           const jibe_foreign *foreign,
                                           jibe_registration **registration);

/* A call that is being compiled. It lasts until the chooser returns. */
typedef struct jibe_typed_call {
    jibe_op *op;
    size_t count;
    const char *const *types;    /* of the arguments, such as "f64[::1]" */
    const char *const *keywords; /* NULL, or a name or NULL for each argument */
    const jibe_value *constants; /* for each: a known integer, Boolean or string, or None */
} jibe_typed_call;

/* It starts zeroed, which declines the call. */
typedef struct jibe_choice {
    jibe_op *op; /* gets the same arguments; it must last until the chooser is released */

    /* Or bit i asks for argument i as a constant. The chooser is then asked again, in code that is
     * specialised on that value, unless it cannot be known when compiling, which is an error. */
    uint64_t needs_constants;
} jibe_choice;

typedef struct jibe_chooser {
    /* It runs on the compiling thread, maybe several times for one call, and may compile. */
    jibe_error *(*function)(void *context, const jibe_typed_call *call, jibe_choice *choice);
    void *context;
    void (*release)(void *context);
    const char *label; /* names it in messages; copied, and may be NULL */
} jibe_chooser;

/* A chooser picks what a call of `op` runs, on `target` and its descendants (NULL: everywhere).
 * Choosers are asked before the overloads are: those of nearer targets first, then the newest. */
JIBE_API jibe_error *jibe_register_chooser(jibe_op *op, const char *target,
                                           const jibe_chooser *chooser,
                                           jibe_registration **registration);

typedef struct jibe_callback {
    jibe_handler function;
    void *context;
    void (*release)(void *context);
    const char *label; /* names it in messages; copied, and may be NULL */
} jibe_callback;

/* A host function takes any arguments and wins over the operator's overloads, on `target` and its
 * descendants (NULL: everywhere). Kernels cannot call an operator that has one. A second one for
 * the same operator and target is an error. */
JIBE_API jibe_error *jibe_register_host_function(jibe_op *op, const char *target,
                                                 const jibe_callback *function,
                                                 jibe_registration **registration);

/* A fake implementation takes the calls that have a fake array among their arguments. The newest
 * wins. An operator that has none, and is a kernel, is compiled to compute shapes alone. */
JIBE_API jibe_error *jibe_register_fake(jibe_op *op, const jibe_callback *fake,
                                        jibe_registration **registration);

/* Runs the fake on fakes of `args`, then the real operator on `args`, which it may write to. Gives
 * an owned tuple with a string for each difference in type, shape or strides. Of the thread's
 * context it uses the target and the blocking hooks, but no mode. */
JIBE_API jibe_error *jibe_check_fake(jibe_op *op, const jibe_value *args, size_t count,
                                     const char *const *keywords, jibe_value *differences);

/* Makes objects of a class and of its subclasses wrapped arrays: `handler` takes the calls that
 * have one among their arguments, inside tuples too. A class has at most one handler. */
JIBE_API jibe_error *jibe_register_wrapper(const jibe_class *of_class, const jibe_callback *handler,
                                           jibe_registration **registration);

/* A rule takes the place of the handler for one operator and one exact class, of mode or of wrapped
 * array. A second rule for the pair is an error. */
JIBE_API jibe_error *jibe_register_rule(jibe_op *op, const jibe_class *of_class,
                                        const jibe_callback *rule,
                                        jibe_registration **registration);

/* Whether the pair has a rule. `rule`, unless NULL, gets a copy, whose label and context last
 * while the rule is registered. */
JIBE_API bool jibe_find_rule(const jibe_op *op, const jibe_class *of_class, jibe_callback *rule);

/* What a handler or a rule returns to leave the call to the next class, or to the mode beneath. */
JIBE_API jibe_error *jibe_decline(void);

JIBE_END_DECLS

#endif

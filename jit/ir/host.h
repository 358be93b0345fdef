/* All that the compiler is told by whoever drives it: plain options, and callbacks that resolve
 * names and callees. It knows nothing of the registry or of the target tree. */
#ifndef JIT_IR_HOST_H
#define JIT_IR_HOST_H

#include "jit/kernel/kernel.h"

/* An ENTRY_TYPED that is called as `RESULT f(ARGS...)`, and gives its errors to a handler. */
typedef struct plain_entry {
    void (*on_error)(void *context, jibe_error *error); /* NULL for any other entry */
    void *context;
    jibe_kind result; /* a real element type, or JIBE_NONE */
} plain_entry;

/* The disk cache hashes all that can change the code; see jit/cache/key.c. */
typedef struct codegen_options {
    const struct backend *backend;
    const struct codegen_options *host; /* of this machine, which computes a program's constants */

    const char *triple;   /* LLVM's name for the architecture and the system */
    const char *cpu;      /* already checked: LLVM aborts on some names */
    const char *features; /* "+avx2,-avx512f", or "" */
    const char *passes;   /* LLVM's pipeline syntax, or NULL for Jibe's own list */
    const char *target_version;
    int instruction_alignment; /* in bytes */
    int vector_bits;           /* 0 keeps every loop scalar */
    bool cheap_masks;          /* masked loads and stores of any element cost what plain ones do */

    /* libmvec's widest variant that the CPU runs: "_ZGVeN" with 512 bits, for example. */
    const char *vector_math_prefix;
    int vector_math_bits;

    bool fastmath, unchecked_bounds; /* for the whole call graph */
    bool checked_arithmetic;         /* integer overflow and new NaNs or infinities are errors */
    bool never_polls;                /* for a request to stop */
    bool observe;                    /* report nested calls to the run state's observer */
    bool line_tables;                /* for a debugger */
    int64_t memory_limit;            /* bytes that one call may hold; 0 for no limit */
    int thread_limit;                /* 0 for no limit */
    plain_entry plain;
} codegen_options;

/* A native overload. Arguments are borrowed, and the result must have the declared type. */
typedef jibe_error *(*native_function)(void *context, const jibe_value *args, size_t count,
                                       jibe_value *result);

typedef struct native_callee {
    const char *name;         /* the same in every process, and unique among natives */
    native_function function; /* or NULL, and one of the next two is set */
    const void *c_function;   /* see jibe_foreign */
    const struct llvm_text *llvm_text;
    void *context;
    type_list parameters; /* scalar arguments are converted to these */
    const type *result;
    bool pure; /* writes no memory that the caller can see, and keeps no state */
} native_callee;

typedef struct call_query {
    jibe_op *op;
    const type *const *args;
    const char *const *keywords; /* NULL, or a name or NULL for each argument */
    size_t count;

    /* The compiler has its own code for this call (`math.exp` asks about `std::exp`), and wants an
     * answer only if something other than the standard definition would take it. */
    bool only_if_overloaded;

    /* The call is made by an overload of this very operator, and means the standard definition. */
    bool prefers_standard;

    /* NULL until the host asks: for each argument its value, if it is a known integer, or None. */
    const jibe_value *constants;
} call_query;

/* At most one of `kernel` and `native` is set. Each outlives the compile. */
typedef struct callee {
    const kernel *kernel;
    const native_callee *native;
    const char *reason; /* for `explain`: which overload won and why; may be NULL */

    /* Or the host cannot answer without `constants`, among which these arguments must be. */
    bool wants_constants;
    uint64_t needed_constants;
} callee;

typedef enum symbol_kind {
    SYMBOL_MISSING,
    SYMBOL_VALUE,       /* value: a constant, an operator, or an array that outlives the code */
    SYMBOL_LIBRARY,     /* path: part of a library that the compiler knows, such as "numpy.exp" */
    SYMBOL_NAMESPACE,   /* a module of the host's: ask again, with an attribute appended */
    SYMBOL_GLOBAL,      /* binding: a constant of `unit`, which the compiler evaluates */
    SYMBOL_INTEGER,     /* path: the decimal digits, maybe signed, of an int too big for a value */
    SYMBOL_TUPLE_CLASS, /* value: a named tuple of Nones, paired with its last fields' defaults */
    SYMBOL_EXCEPTION,   /* value: two strings, the names of a class and of its built-in base */
} symbol_kind;

typedef struct symbol {
    symbol_kind kind;
    jibe_value value;
    const char *path;
    const unit *unit;
    binding *binding;
} symbol;

struct callable;

/* The callbacks run on the compiling thread, and may put their answers in `memory`, which lasts as
 * long as the compile. The compiler adds the location and the chain of calls to their errors. The
 * host records what they answered, to know later when the code is stale. */
typedef struct compile_host {
    void *context;

    /* A global, or a dotted name that starts with one, as `source` sees it from position `before`
     * (see unit_find). The roots numpy, math, cmath, random, collections, builtins, jibe and numba
     * are SYMBOL_LIBRARY. For SYMBOL_MISSING the compiler tries Python's built-ins. */
    jibe_error *(*find_symbol)(void *context, arena *memory, const unit *source, const char *name,
                               size_t before, symbol *found);

    /* The operator with a qualified name, such as "numpy.linalg::norm", or the library's private
     * helper with a bare one, such as "_read_indexed". Writes NULL if nothing implements it. */
    jibe_error *(*find_operator)(void *context, const char *name, jibe_op **found);

    /* An operator's qualified name, which outlives the compile. */
    const char *(*operator_name)(void *context, const jibe_op *op);

    /* Whether anything but its standard definition implements an operator, on any target. */
    bool (*is_overloaded)(void *context, const jibe_op *op);

    /* What a call runs. This is where fixed targets and host functions are refused. */
    jibe_error *(*resolve)(void *context, arena *memory, const call_query *call, callee *found);

    /* Functions that are not inlined are shared between compiles. Each has a *record*, in which the
     * host keeps what the answers given for it relied on; the compile has one too. A record that is
     * made or found lasts at least as long as the compile's own. */

    /* Makes a record for a function of `source`. On success it frees `made` when it ends. */
    jibe_error *(*new_record)(void *context, const kernel *source, struct callable *made,
                              void **record);

    /* Sends later answers to a record, or for NULL to the compile's own. */
    void (*switch_record)(void *context, void *record);

    /* Makes the current record keep `used` alive, and go stale with it. */
    jibe_error *(*use_record)(void *context, void *used);

    /* Offers a finished function to later compiles for the same target, under its key. */
    jibe_error *(*publish)(void *context, void *record, const void *key, size_t length);
    jibe_error *(*find_published)(void *context, const void *key, size_t length,
                                  struct callable **found);

    /* A constant of `source` has this type, and its operators must last as long as `source`. */
    jibe_error *(*keep_operators)(void *context, const unit *source, const type *constant);
} compile_host;

typedef enum entry_form {
    ENTRY_BOXED, /* a boxed_entry */

    /* `jibe_error *f(ARGS..., RESULT *)`. Real scalars pass as their C types, arrays as
     * `jibe_array *`, and anything else as `const jibe_value *`. A scalar result is written as its
     * C type, an array as an owned `jibe_array *`, None not at all, and the rest as a `jibe_value`.
     */
    ENTRY_TYPED,

    /* A boxed_entry that takes and gives fake arrays, and touches no element. Compiling it fails if
     * a result's shape depends on element values. */
    ENTRY_SHAPES_ONLY,
} entry_form;

typedef struct compile_request {
    call_query call;          /* resolved through the host like any other */
    const jibe_value *values; /* the arguments, or NULL if only their types are known */
    entry_form form;
    const type *result; /* when not NULL, the result is converted to this */
    codegen_options options;
    compile_host host;
    bool uses_cache;
} compile_request;

#endif

/* Building kernels into a library that runs with neither LLVM nor Jibe. Safe across threads. */
#ifndef JIBE_AHEAD_OF_TIME_H
#define JIBE_AHEAD_OF_TIME_H

#include <jibe/target.h>

JIBE_BEGIN_DECLS

/* One C function of the library. It is called as a typed function pointer is; see function.h. */
typedef struct jibe_library_function {
    jibe_op *op;
    const char *parameters; /* spelled like "f64[::1], i64" */
    const char *result;     /* the type to convert the result to, or NULL */
    const char *name;       /* after the prefix and `_`; NULL for the kernel's own */
} jibe_library_function;

typedef struct jibe_library_spec {
    const char *path;   /* ends in .so or .o; the header is beside it, and ends in .h */
    const char *prefix; /* of every exported name; NULL for the file's name, without `lib` */
    const jibe_library_function *functions;
    size_t function_count;

    /* With none, the context's target. Of those that its machine can run, the library picks as it
     * loads the one with most CPU features, or the earlier of two equals. */
    jibe_target *const *targets;
    size_t target_count;
} jibe_library_spec;

/* Writes the library and its header, by running `cc` and `objcopy` from the PATH. Global arrays are
 * copied in as they are now. Native overloads and a host's writable arrays are refused, and so is
 * replacing a header that this function did not write. */
JIBE_API jibe_error *jibe_build_library(const jibe_context *context, const jibe_library_spec *spec);

JIBE_END_DECLS

#endif

/* Targets: what code is compiled for. They form a tree, in which a child inherits its parent's
 * options and overloads. Handles stay valid for the life of the process, and everything here is
 * safe across threads. */
#ifndef JIBE_TARGET_H
#define JIBE_TARGET_H

#include <jibe/registry.h>

JIBE_BEGIN_DECLS

typedef struct jibe_target jibe_target;

/* Finds a target. One that is not loaded yet is looked for as `jibe_target_NAME.so`, beside the
 * library and then in JIBE_PLUGIN_PATH. The error for an unknown name lists the known ones. */
JIBE_API jibe_error *jibe_target_find(const char *name, jibe_target **target);

/* "fastmath", "boundscheck", "checked" and "cancellable" take "true" or "false" and shape the code.
 * Any other option is the target's own, and is only inherited and reported. */
typedef struct jibe_option {
    const char *name, *value;
} jibe_option;

/* What a target's hook is told of a kernel that is about to be compiled for it. */
typedef struct jibe_kernel_info {
    jibe_op *op;
    const char *name;           /* of the `def` */
    const char *argument_types; /* such as "f64[::1], int" */
    const char *file;
    int line;
    bool fastmath, boundscheck, parallel;
} jibe_kernel_info;

/* A field left zero is inherited. Strings and options are copied. */
typedef struct jibe_target_spec {
    const char *name;
    const char *parent;   /* NULL means "cpu" */
    const char *cpu;      /* such as "znver4"; naming one drops the inherited features */
    const char *features; /* such as "+fma,-avx512f", applied after the inherited ones */
    int vector_bits;      /* 128, 256 or 512, or JIBE_NO_VECTORS; at most what the CPU has */
    const jibe_option *options;
    size_t option_count;
    const char *passes;      /* in LLVM's pipeline syntax */
    const char *version;     /* change it when the target's code would change */
    uint32_t refused_dtypes; /* bit `1 << dtype` for each element type that arguments cannot have */

    /* Returns an error to refuse a kernel, which is only lent. It runs on a compiling thread. The
     * hooks of the target's ancestors run too. */
    jibe_error *(*check_kernel)(void *context, const jibe_kernel_info *kernel);
    void *context;
    void (*release)(void *context); /* as in registry.h */
} jibe_target_spec;

enum { JIBE_NO_VECTORS = -1 };

/* Pass NULL for `registration` to register for good. Once it is released the name is free again,
 * and calls on the old handle, or on a descendant of it, are errors. */
JIBE_API jibe_error *jibe_register_target(const jibe_target_spec *spec,
                                          jibe_registration **registration);

/* A target's attributes, with inheritance applied. The target owns the strings and options. */
typedef struct jibe_target_info {
    const char *name;
    jibe_target *parent; /* NULL for `generic` */
    const char *cpu, *features;
    const char *passes; /* NULL for Jibe's own list */
    const char *version;
    int vector_bits; /* 0 when loops stay scalar */
    uint32_t dtypes; /* bit `1 << dtype` for each element type that it takes */
    const jibe_option *options;
    size_t option_count;
    bool runs_here; /* false for `generic`, and where this machine lacks a feature */
} jibe_target_info;

/* The target owns what these give. Each gives NULL for a NULL target, and the last also for an
 * option that the target lacks. */
JIBE_API const jibe_target_info *jibe_target_get_info(const jibe_target *target);
JIBE_API const char *jibe_target_name(const jibe_target *target);
JIBE_API const char *jibe_target_option(const jibe_target *target, const char *name);

JIBE_END_DECLS

#endif

/* Modules: kernels loaded from a file, a string or a builder. Nothing compiles until it is called.
 * Everything here is safe across threads.
 *
 * A module named `demo` registers each `def` as `demo::name`. An unnamed one makes no entries in
 * the registry; its kernels are reached through jibe_module_find. Free each module with
 * jibe_module_free. */
#ifndef JIBE_MODULE_H
#define JIBE_MODULE_H

#include <jibe/registry.h>

JIBE_BEGIN_DECLS

typedef struct jibe_module jibe_module;
struct jibe_builder;

/* A constant or a native that the module's source uses as a global. */
typedef struct jibe_named_constant {
    const char *name;
    jibe_value value; /* copied as by jibe_value_copy */
} jibe_named_constant;

typedef struct jibe_named_native {
    const char *name; /* several with one name are overloads */
    jibe_native native;
} jibe_named_native;

/* What `look_up` may answer. */
typedef enum jibe_symbol_kind {
    JIBE_SYMBOL_MISSING,     /* Python's built-ins are tried next */
    JIBE_SYMBOL_VALUE,       /* a constant, an array or an operator */
    JIBE_SYMBOL_LIBRARY,     /* a string: a path that Jibe knows, such as "numpy" or "math.exp" */
    JIBE_SYMBOL_NAMESPACE,   /* a module of the host's: Jibe asks again with `.attribute` added */
    JIBE_SYMBOL_INTEGER,     /* a string: the decimal digits, maybe signed, of a big integer */
    JIBE_SYMBOL_TUPLE_CLASS, /* a pair: a named tuple of Nones, and its last fields' defaults */
    /* A namespace that can be raised: its name and its built-in base's. The names of other bases
     * that `except` should catch it as may follow that, each on a new line. A third item, if
     * there is one, is the operator that describes the class's members. */
    JIBE_SYMBOL_EXCEPTION,
} jibe_symbol_kind;

/* It starts as missing. `value` is an owned value, which Jibe keeps for as long as code uses it. */
typedef struct jibe_symbol {
    jibe_symbol_kind kind;
    jibe_value value;
} jibe_symbol;

/* Zero is the default for each field. Strings and arrays are copied. */
typedef struct jibe_module_options {
    const char *name; /* NULL for an unnamed module */
    bool replace;     /* take over the name from a module that has it, which is left empty */
    const char *file; /* for a string: the file that diagnostics name */
    int first_line;   /* for a string: the line of that file on which it starts */

    /* Lets a string turn bounds checks off, and call or overload any operator. Files and builders
     * always may. Without it, a string can call only the standard operators, its own, and what
     * these options hand it. */
    bool trusted;

    /* Directories, separated by colons, in which imports are looked for, after a file's own. A
     * string reads no file unless this is set. */
    const char *import_path;

    int64_t memory_limit; /* bytes that one call of the module's kernels may hold; 0 for any */
    int thread_limit;     /* threads that one call may use; 0 for all */

    const jibe_named_constant *constants;
    size_t constant_count;
    const jibe_named_native *natives;
    size_t native_count;

    /* Asked first about each import, on any thread and with the registry locked. Writes
     * the module's source as an owned string, or leaves `source` as None if it has none. */
    jibe_error *(*resolve_import)(void *context, const char *module, jibe_value *source);

    /* Asked, on a compiling thread, about a global or a dotted name that starts with one, when
     * nothing above or in the source binds it; with `look_up_first`, before the source is. */
    jibe_error *(*look_up)(void *context, const char *name, jibe_symbol *symbol);
    bool look_up_first;

    /* If loading succeeds, `release` runs once, on any thread, when no callback can run again. */
    void *context;
    void (*release)(void *context);

    /* Namespaces, separated by colons, that source may use though it is not trusted: by importing
     * the module of that name, or through `jibe.ops`. Names that start with `_` stay closed. */
    const char *namespaces;

    bool may_print; /* lets source call `print` though it is not trusted */
} jibe_module_options;

/* Loads UTF-8 source under `name`, which may be NULL, with the default options. */
JIBE_API jibe_error *jibe_module_from_source(const char *name, const char *source,
                                             jibe_module **module);

/* In these three, `options` may be NULL. `length` counts bytes, and the text needs no final NUL. */
JIBE_API jibe_error *jibe_module_from_text(const char *source, size_t length,
                                           const jibe_module_options *options,
                                           jibe_module **module);
JIBE_API jibe_error *jibe_module_from_file(const char *path, const jibe_module_options *options,
                                           jibe_module **module);

/* Frees the builder, whether or not it succeeds. */
JIBE_API jibe_error *jibe_module_from_builder(struct jibe_builder *builder,
                                              const jibe_module_options *options,
                                              jibe_module **module);

/* Loads `a/b.py` for the name `a.b`, from the directories of `path` (which may be NULL) and then of
 * JIBE_PLUGIN_PATH, and registers it under that name. If the name is loaded already, that module is
 * shared. Free each handle, or pass NULL for `module` to keep it for good. */
JIBE_API jibe_error *jibe_import_module(const char *name, const char *path, jibe_module **module);

/* Undoes the module's registrations and frees its code, without waiting for running calls. While
 * another module imports it, that is put off. NULL is allowed. */
JIBE_API void jibe_module_free(jibe_module *module);

/* The operator that a top-level name stands for: a `def`, an imported one, or an alias. An unnamed
 * module's operators must not be used once it is freed. Others are handles, as from jibe_op_find.
 */
JIBE_API jibe_error *jibe_module_find(jibe_module *module, const char *name, jibe_op **op);

/* Gives an owned tuple of the names of the module's `def`s, in source order. */
JIBE_API jibe_error *jibe_module_list(jibe_module *module, jibe_value *names);

/* Says that `look_up` would now answer differently. All code that used the module's globals,
 * callers in other modules included, is recompiled at its next call. Runs no callback. */
JIBE_API void jibe_module_invalidate(jibe_module *module);

JIBE_END_DECLS

#endif

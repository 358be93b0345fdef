/* A library that is being built ahead of time. Everything here throws on the library's arena. */
#ifndef SRC_EXPORT_EXPORT_H
#define SRC_EXPORT_EXPORT_H

#include "jit/ir/typed.h"
#include "src/registry/code.h"
#include "targets/machine.h"

#include <jibe/ahead_of_time.h>

/* Until the last step of linking, the library's own names are these, which no user's can clash
 * with. An object's symbols start with OBJECT_PREFIX, given the object's index. */
#define EXPORT_PREFIX "jibe_export_"
#define OBJECT_PREFIX "object%zu."

#define TABLES_FILE "tables.bin"
#define HEADER_MARK "/* Made by Jibe. Changes are lost when the library is built again. */\n"

/* One function, compiled for one target. */
typedef struct exported_object {
    compiled_object compiled;
    const jibe_target *target;
    code *inputs; /* keeps the arrays that it refers to alive */
} exported_object;

typedef struct exported_function {
    const char *name;
    type_list parameters;
    const type *result;
    jibe_value description; /* from jibe_op_describe */
} exported_function;

/* All the functions, for one target. */
typedef struct variant {
    const char *name;
    machine needs;
    size_t first_object;
} variant;

typedef struct library {
    arena memory;
    const jibe_context *context;
    const jibe_library_spec *spec;
    const char *prefix;
    exported_function *functions; /* as many as the spec has */
    variant *variants;            /* the best first */
    size_t variant_count;
    exported_object *objects;
    size_t object_count;
    const char *build_folder; /* a temporary folder, once it exists */
    text draft;               /* the file that is being written */
} library;

/* Fills in the variants, the objects and the functions' types (variants.c). */
void compile_variants(library *built);

/* These append to the draft (interface.c). */
void write_header(library *built);
void write_glue(library *built);
void write_renamings(library *built);

/* Whether the library's run-time support takes this name after the prefix. */
bool is_support_name(const char *name);

/* The first gives the arrays' bytes, and the second the C that places them (tables.c). */
void write_table_bytes(library *built);
void write_table_symbols(library *built);

/* Files and programs in the temporary folder (build_folder.c). */
void build_folder_open(library *built);
void build_folder_save(library *built, const char *name, text *content); /* and frees the content */
void build_folder_run(library *built, const char *const *command);
void build_folder_deliver(library *built, const char *name, const char *path);
void build_folder_close(library *built); /* does not throw */

/* The public headers that a library's own needs, as one text. The build makes it. */
extern const char runtime_headers[];

#endif

/* Building a library ahead of time: checking what is asked for, and the steps of linking. */
#include "src/export/export.h"

#include "src/core/check.h"
#include "src/modules/plugin.h"

#include <jibe/inspect.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RUNTIME_ARCHIVE "libjibe_runtime.a"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

#define REFUSE(built, ...) \
    arena_throw(&(built)->memory, jibe_error_new(JIBE_ERROR_VALUE, __VA_ARGS__))
#define RUN(built, ...) build_folder_run(built, (const char *const[]){__VA_ARGS__, NULL})

static bool is_word(const char *name) {
    return *name && !name[strspn(name, WORD_CHARACTERS)];
}

static void choose_prefix(library *built, const char *extension) {
    const char *stem = basename(built->spec->path);
    stem += strncmp(stem, "lib", strlen("lib")) == 0 ? strlen("lib") : 0;
    char *derived = arena_copy_text(&built->memory, stem, (size_t)(extension - stem));
    for (char *mark = derived; (mark = strpbrk(mark, "-+. "));) {
        *mark = '_';
    }
    const char *prefix = built->spec->prefix ? built->spec->prefix : derived;
    if (!is_word(prefix) || strchr("0123456789", *prefix) || strcmp(prefix, "jibe") == 0) {
        REFUSE(built, "the library's C names cannot start with '%s'; choose another prefix",
               prefix);
    }
    built->prefix = prefix;
}

static void read_function(library *built, size_t index) {
    const jibe_library_function *asked = &built->spec->functions[index];
    if (!asked->op || !asked->parameters) {
        REFUSE(built, "function %zu of the library has a NULL operator or parameters", index);
    }
    const char *whole = jibe_op_name(asked->op), *colon = strrchr(whole, ':');
    const char *name = asked->name ? asked->name : colon ? colon + 1 : whole;
    if (!is_word(name)) {
        REFUSE(built, "'%s' is not an ASCII C name; give the function another", name);
    }
    bool is_taken = is_support_name(name);
    for (size_t i = 0; i < index; i++) {
        is_taken |= strcmp(built->functions[i].name, name) == 0;
    }
    if (is_taken) {
        REFUSE(built, "the library has two functions called %s_%s; give one another name",
               built->prefix, name);
    }
    exported_function *function = &built->functions[index];
    function->name = name;
    function->parameters = type_parse_list(&built->memory, asked->parameters);
    THROW_IF(&built->memory, jibe_op_describe(asked->op, &function->description));
}

/* `blur.h` may well be the user's own. */
static void check_header_is_ours(library *built, const char *path) {
    char start[sizeof HEADER_MARK] = "";
    FILE *header = fopen(path, "re");
    if (header) {
        (void)!fread(start, 1, sizeof start - 1, header);
        (void)fclose(header);
    }
    if (access(path, F_OK) == 0 && strcmp(start, HEADER_MARK) != 0) {
        REFUSE(built, "%s was not made by Jibe, and the library's header would replace it", path);
    }
}

static const char *find_runtime(library *built) {
    const char *folder = plugin_own_directory(&built->memory);
    const char *path = arena_format(&built->memory, "%s/" RUNTIME_ARCHIVE, folder ? folder : "");
    if (!folder || access(path, R_OK) != 0) {
        arena_throw(&built->memory,
                    jibe_error_new(JIBE_ERROR_IO, "building a library needs " RUNTIME_ARCHIVE
                                                  " beside Jibe's own, and it is not there"));
    }
    return path;
}

static void save(library *built, const char *name, void (*write)(library *)) {
    write(built);
    build_folder_save(built, name, &built->draft);
}

/* Every object has the same names for its entry and its arrays, so each gets a prefix. */
static void save_objects(library *built) {
    for (size_t i = 0; i < built->object_count; i++) {
        compiled_object *object = &built->objects[i].compiled;
        const char *file = arena_format(&built->memory, "object%zu.o", i);
        build_folder_save(built, file, &object->bytes);
        text_printf(&built->draft, ENTRY_NAME " " OBJECT_PREFIX ENTRY_NAME "\n", i);
        for (size_t j = 0; j < object->typed->externals.count; j++) {
            const char *name = object->typed->externals.items[j].name;
            text_printf(&built->draft, "%s " OBJECT_PREFIX "%s\n", name, i, name);
        }
        build_folder_save(built, "names", &built->draft);
        RUN(built, "objcopy", "--redefine-syms=names", file);
    }
    for (size_t i = 0; i < built->object_count; i++) {
        text_printf(&built->draft, "object%zu.o\n", i);
    }
    build_folder_save(built, "objects", &built->draft);
}

/* Only the prefixed names stay global, so any number of libraries, and libjibe, share a process. */
static void link_object(library *built, const char *runtime) {
    save(built, "library.h", write_header);
    save(built, "glue.c", write_glue);
    save(built, TABLES_FILE, write_table_bytes);
    save_objects(built);
    RUN(built, "cc", "-O2", "-fPIC", "-r", "-nostdlib", "-o", "library.o", "glue.c", "@objects",
        runtime);
    RUN(built, "objcopy", "--wildcard", ("--keep-global-symbol=" EXPORT_PREFIX "*"), "library.o");
    save(built, "names", write_renamings);
    RUN(built, "objcopy", "--redefine-syms=names", "library.o");
}

static void build(void *context) {
    library *built = context;
    arena *memory = &built->memory;
    const jibe_library_spec *spec = built->spec;
    const char *extension = strrchr(basename(spec->path), '.');
    bool is_shared = extension && strcmp(extension, ".so") == 0;
    if (!is_shared && (!extension || strcmp(extension, ".o") != 0)) {
        REFUSE(built, "a library's name ends in .so or .o, and %s does not", spec->path);
    }
    choose_prefix(built, extension);
    const char *header = arena_format(memory, "%.*s.h", (int)(extension - spec->path), spec->path);
    check_header_is_ours(built, header);
    const char *runtime = find_runtime(built);

    built->functions = ARENA_ARRAY(memory, exported_function, spec->function_count);
    for (size_t i = 0; i < spec->function_count; i++) {
        read_function(built, i);
    }
    compile_variants(built);

    build_folder_open(built);
    link_object(built, runtime);
    if (is_shared) {
        /* It stays mapped, as its threads and the errors that it gave may outlive a dlclose. */
        RUN(built, "cc", "-shared", "-o", "library.so", "library.o", "-Wl,-z,nodelete,--as-needed",
            "-Xlinker", arena_format(memory, "-soname=%s", basename(spec->path)), "-lm");
    }
    build_folder_deliver(built, is_shared ? "library.so" : "library.o", spec->path);
    build_folder_deliver(built, "library.h", header);
}

jibe_error *jibe_build_library(const jibe_context *context, const jibe_library_spec *spec) {
    REQUIRE(spec);
    REQUIRE(spec->path);
    REQUIRE(spec->functions);
    for (size_t i = 0; i < spec->target_count; i++) {
        REQUIRE(spec->targets);
        REQUIRE(spec->targets[i]);
    }
    if (!spec->function_count) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a library needs at least one function");
    }
    library built = {.context = context, .spec = spec};
    jibe_error *error = arena_try(&built.memory, build, &built);
    build_folder_close(&built);
    for (size_t i = 0; i < built.object_count; i++) {
        compiled_object_free(&built.objects[i].compiled);
        if (built.objects[i].inputs) {
            shared_release(&built.objects[i].inputs->shared);
        }
    }
    for (size_t i = 0; built.functions && i < spec->function_count; i++) {
        jibe_value_release(&built.functions[i].description);
    }
    text_free(&built.draft);
    arena_free(&built.memory);
    return error;
}

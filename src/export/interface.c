/* The C side of a library: its header, and the glue that joins that to the compiled objects. */
#include "jit/runtime/values/kind.h"
#include "jit/support/memory.h"
#include "src/export/export.h"

#include <string.h>

/* What the library offers of Jibe's API, under its own prefix. */
static const struct {
    const char *result, *name, *parameters, *arguments;
} support[] = {
    {"void ", "error_free", "jibe_error *error", "error"},
    {"jibe_error_kind ", "error_get_kind", "const jibe_error *error", "error"},
    {"const char *", "error_kind_name", "jibe_error_kind kind", "kind"},
    {"const char *", "error_name", "const jibe_error *error", "error"},
    {"const char *", "error_builtin_name", "const jibe_error *error", "error"},
    {"const char *", "error_message", "const jibe_error *error", "error"},
    {"const char *", "error_cause", "const jibe_error *error", "error"},
    {"const jibe_frame *", "error_frame", "const jibe_error *error, size_t index", "error, index"},
    {"jibe_error *", "array_init",
     "jibe_array *array, void *data, jibe_dtype dtype, int rank,\n"
     "    const int64_t *shape, const int64_t *strides, unsigned flags",
     "array, data, dtype, rank, shape, strides, flags"},
    {"jibe_error *", "array_new",
     "jibe_dtype dtype, int rank, const int64_t *shape, jibe_array **array",
     "dtype, rank, shape, array"},
    {"void ", "array_release", "jibe_array *array", "array"},
    {"int64_t ", "array_size", "const jibe_array *array", "array"},
    {"void ", "value_release", "jibe_value *value", "value"},
    {"jibe_error *", "set_num_threads", "int count", "count"},
};

#define TARGET_FUNCTION "chosen_target"

bool is_support_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(support); i++) {
        if (strcmp(name, support[i].name) == 0) {
            return true;
        }
    }
    return strcmp(name, TARGET_FUNCTION) == 0;
}

/* NULL for all but the scalars. Of a complex number, the type of each part. */
static const char *scalar_type(jibe_kind kind) {
    static const char *const names[JIBE_DTYPE_COUNT] = {
        [JIBE_BOOL] = "bool",    [JIBE_I8] = "int8_t",    [JIBE_I16] = "int16_t",
        [JIBE_I32] = "int32_t",  [JIBE_I64] = "int64_t",  [JIBE_U8] = "uint8_t",
        [JIBE_U16] = "uint16_t", [JIBE_U32] = "uint32_t", [JIBE_U64] = "uint64_t",
        [JIBE_F32] = "float",    [JIBE_F64] = "double",   [JIBE_C64] = "float",
        [JIBE_C128] = "double"};
    return kind_is_scalar(kind) ? names[kind_strong(kind)] : NULL;
}

static bool is_boxed(jibe_kind kind) {
    return kind != JIBE_ARRAY && (!kind_is_scalar(kind) || kind_letter(kind) == 'c');
}

static bool has_result(const exported_function *function) {
    return function->result->kind != JIBE_NONE;
}

static void write_result(text *out, jibe_kind kind) {
    if (kind_is_scalar(kind)) {
        text_printf(out, kind_letter(kind) == 'c' ? "%s result[2]" : "%s *result",
                    scalar_type(kind));
    } else {
        text_puts(out, kind == JIBE_ARRAY ? "jibe_array **result" : "jibe_value *result");
    }
}

/* The kernel's own names for its parameters could be C's keywords, or macros of the includer's. */
static void write_parameters(text *out, const exported_function *function, bool with_result) {
    size_t count = function->parameters.count;
    text_puts(out, count || with_result ? "(" : "(void");
    for (size_t i = 0; i < count; i++) {
        jibe_kind kind = function->parameters.items[i]->kind;
        if (kind == JIBE_ARRAY || is_boxed(kind)) {
            text_puts(out, kind == JIBE_ARRAY ? "const jibe_array *" : "const jibe_value *");
        } else {
            text_printf(out, "%s ", scalar_type(kind));
        }
        text_printf(out, "argument%zu%s", i + 1, i + 1 < count || with_result ? ", " : "");
    }
    if (with_result) {
        write_result(out, function->result->kind);
    }
    text_puts(out, ")");
}

/* No pair of the text's characters can end the comment, open another or start a trigraph. */
static void write_comment(text *out, const char *comment) {
    text_puts(out, "\n/* ");
    for (const char *next = comment; *next; next++) {
        if (*next == '\n') {
            text_puts(out, "\n * ");
            next += strspn(next + 1, " \t");
            continue;
        }
        text_append(out, next, 1);
        if (!strncmp(next, "*/", 2) || !strncmp(next, "/*", 2) || !strncmp(next, "??", 2)) {
            text_puts(out, " ");
        }
    }
    text_puts(out, " */\n");
}

static const char *describe(library *built, size_t index) {
    const exported_function *function = &built->functions[index];
    const jibe_value *about = function->description.as.tuple.items;
    text out = {0};
    text_printf(&out, "%s%s for (", jibe_op_name(built->spec->functions[index].op),
                about[0].kind == JIBE_STRING ? about[0].as.string : "");
    for (size_t i = 0; i < function->parameters.count; i++) {
        text_puts(&out, i ? ", " : "");
        type_print(&out, function->parameters.items[i]);
    }
    text_puts(&out, ") -> ");
    type_print(&out, function->result);
    if (about[1].kind == JIBE_STRING) {
        text_printf(&out, "\n%s", about[1].as.string);
    }
    const char *description = arena_take_text(&built->memory, &out);
    text_lines(&out, description);
    return arena_take_text(&built->memory, &out);
}

void write_header(library *built) {
    text *out = &built->draft;
    const char *prefix = built->prefix;
    text_printf(out,
                HEADER_MARK "#ifndef JIBE_LIBRARY_%s_H\n#define JIBE_LIBRARY_%s_H\n\n"
                            "/* Jibe's types come first. The library's functions are at the end. "
                            "*/\n\n%s\nJIBE_BEGIN_DECLS\n\n"
                            "/* Use these in place of the jibe_ functions above, which the library "
                            "does not export. */\n",
                prefix, prefix, runtime_headers);
    for (size_t i = 0; i < COUNT_OF(support); i++) {
        text_printf(out, "JIBE_API %s%s_%s(%s);\n", support[i].result, prefix, support[i].name,
                    support[i].parameters);
    }
    write_comment(out, "The target in use, or NULL if this machine can run none of the library's.");
    text_printf(out, "JIBE_API const char *%s_" TARGET_FUNCTION "(void);\n", prefix);
    for (size_t i = 0; i < built->spec->function_count; i++) {
        const exported_function *function = &built->functions[i];
        write_comment(out, describe(built, i));
        text_printf(out, "JIBE_API jibe_error *%s_%s", prefix, function->name);
        write_parameters(out, function, has_result(function));
        text_puts(out, ";\n");
    }
    text_puts(out, "\nJIBE_END_DECLS\n\n#endif\n");
}

/* The early priority serves the constructors of a program that links the object file. */
static void write_choice(library *built) {
    text *out = &built->draft;
    text_printf(out,
                "%sstatic int jibe_variant = -1;\nstatic const char *jibe_variant_name;\n"
                "__attribute__((constructor(101))) static void jibe_choose(void) {\n",
                machine_test_prelude);
    for (size_t i = 0; i < built->variant_count; i++) {
        text_puts(out, "if (");
        machine_write_test(out, &built->variants[i].needs);
        text_printf(out, ") { jibe_variant = %zu; jibe_variant_name = \"%s\"; return; }\n", i,
                    built->variants[i].name);
    }
    text_printf(out,
                "}\nconst char *" EXPORT_PREFIX TARGET_FUNCTION
                "(void) { return jibe_variant_name; }\n"
                "static jibe_error *jibe_no_variant(void) {\nreturn jibe_error_new("
                "JIBE_ERROR_TARGET, \"this machine lacks CPU features of every target of %s:",
                built->prefix);
    for (size_t i = 0; i < built->variant_count; i++) {
        text_printf(out, "%s %s", i ? "," : "", built->variants[i].name);
    }
    text_puts(out, "\");\n}\n");
}

static void write_null_check(library *built, const char *function, const char *pointer) {
    text_printf(&built->draft,
                "if (!%s) return jibe_error_new(JIBE_ERROR_VALUE, \"%s_%s: %s is NULL\");\n",
                pointer, built->prefix, function, pointer);
}

static void write_function(library *built, size_t index) {
    text *out = &built->draft;
    const exported_function *function = &built->functions[index];
    for (size_t i = 0; i < built->variant_count; i++) {
        size_t object = built->variants[i].first_object + index;
        text_printf(out, "jibe_error *jibe_entry%zu", object);
        write_parameters(out, function, true);
        text_printf(out, " __asm__(\"" OBJECT_PREFIX ENTRY_NAME "\");\n", object);
    }
    text_printf(out, "jibe_error *" EXPORT_PREFIX "%s", function->name);
    write_parameters(out, function, has_result(function));
    text_puts(out, " {\n");
    const char *arguments = "";
    for (size_t i = 0; i < function->parameters.count; i++) {
        const char *argument = arena_format(&built->memory, "argument%zu", i + 1);
        if (is_boxed(function->parameters.items[i]->kind)) {
            write_null_check(built, function->name, argument);
        }
        arguments = arena_format(&built->memory, "%s%s, ", arguments, argument);
    }
    if (has_result(function)) {
        write_null_check(built, function->name, "result");
    }
    for (size_t i = 0; i < built->variant_count; i++) {
        text_printf(out, "if (jibe_variant == %zu) return jibe_entry%zu(%s%s);\n", i,
                    built->variants[i].first_object + index, arguments,
                    has_result(function) ? "result" : "NULL");
    }
    text_puts(out, "return jibe_no_variant();\n}\n");
}

void write_glue(library *built) {
    text *out = &built->draft;
    text_puts(out, "#include \"library.h\"\n");
    for (size_t i = 0; i < COUNT_OF(support); i++) {
        text_printf(out, "%s" EXPORT_PREFIX "%s(%s) { %sjibe_%s(%s); }\n", support[i].result,
                    support[i].name, support[i].parameters,
                    strcmp(support[i].result, "void ") == 0 ? "" : "return ", support[i].name,
                    support[i].arguments);
    }
    write_table_symbols(built);
    write_choice(built);
    for (size_t i = 0; i < built->spec->function_count; i++) {
        write_function(built, i);
    }
}

static void write_renaming(library *built, const char *name) {
    text_printf(&built->draft, EXPORT_PREFIX "%s %s_%s\n", name, built->prefix, name);
}

void write_renamings(library *built) {
    write_renaming(built, TARGET_FUNCTION);
    for (size_t i = 0; i < COUNT_OF(support); i++) {
        write_renaming(built, support[i].name);
    }
    for (size_t i = 0; i < built->spec->function_count; i++) {
        write_renaming(built, built->functions[i].name);
    }
}

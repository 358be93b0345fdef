/* The top level of a file. Nothing is run, so a statement that would have to be is an error. */
#include "jit/kernel/draft.h"
#include "jit/syntax/reader.h"

static _Noreturn void refuse_at_top_level(const reader *in, location where) {
    lexer_fail(&in->source, where,
               "the top level of a kernel file holds only imports, constants and `def`s; "
               "move this into a kernel, or under `if __name__ == \"__main__\":`");
}

/* path = name {"." name} */
static const char *read_path(reader *in) {
    location where = in->current.where;
    const char *path = reader_name(in);
    while (reader_take(in, ".")) {
        path = arena_format(&in->memory, "%s.%s", path, reader_name(in));
        if (strlen(path) > JIBE_MAX_NAME_BYTES) {
            lexer_fail(&in->source, where, LONG_NAME_FORMAT, JIBE_MAX_NAME_BYTES);
        }
    }
    return path;
}

/* import = "import" path ["as" name] {"," path ["as" name]} */
static void read_import(reader *in) {
    do {
        location where = in->current.where;
        const char *path = read_path(in);
        const char *name = reader_take(in, "as") ? reader_name(in) : NULL;
        if (!name) {
            path = name = arena_copy_text(&in->memory, path, strcspn(path, "."));
        }
        jibe_build_import(reader_builder_at(in, where), path, name);
    } while (reader_take(in, ","));
}

/* from = "from" path "import" (members | "(" members [","] ")")
 * members = name ["as" name] {"," name ["as" name]} */
static void read_from(reader *in) {
    if (reader_at(in, ".") || reader_at(in, "...")) {
        lexer_fail(&in->source, in->current.where,
                   "relative imports are not supported; name the module in full");
    }
    const char *module = read_path(in);
    reader_expect(in, "import");
    if (reader_at(in, "*")) {
        lexer_fail(&in->source, in->current.where,
                   "`import *` is not supported; list the names to import");
    }
    bool parenthesised = reader_take(in, "(");
    do {
        location where = in->current.where;
        const char *member = reader_name(in);
        const char *name = reader_take(in, "as") ? reader_name(in) : member;
        if (strcmp(module, "__future__") != 0) {
            const char *path = arena_format(&in->memory, "%s.%s", module, member);
            jibe_build_import(reader_builder_at(in, where), path, name);
            reader_checked(in, NULL);
        }
    } while (reader_take(in, ",") && !(parenthesised && reader_at(in, ")")));
    if (parenthesised) {
        reader_expect(in, ")");
    }
}

/* simple = import | from | "pass" | assignment | docstring */
static void read_simple(reader *in, void *context) {
    bool *is_first = context;
    location where = in->current.where;
    bool starts_with_string = in->current.kind == TOKEN_STRING;
    if (reader_take(in, "import")) {
        read_import(in);
    } else if (reader_take(in, "from")) {
        read_from(in);
    } else if (reader_at(in, "assert") || reader_at(in, "del") || reader_at(in, "raise") ||
               reader_at(in, "global")) {
        refuse_at_top_level(in, where);
    } else if (!reader_take(in, "pass")) {
        assignment read = read_assignment(in);
        if (read.targets.count > 0) {
            define_constants(in, &read);
        } else if (read.value->kind == EXPR_STRING && *is_first) {
            jibe_build_docstring(in->builder, read.value->text);
        } else if (read.value->kind != EXPR_STRING && read.value->kind != EXPR_ELLIPSIS &&
                   !(read.value->kind == EXPR_REFUSED && starts_with_string)) {
            refuse_at_top_level(in, where);
        }
    }
    *is_first = false;
}

typedef struct written_parameter {
    location where;
    const char *name;
    jibe_parameter_kind kind;
    jibe_expr *annotation, *default_value;
} written_parameter;

typedef struct parameter_list {
    written_parameter *items;
    size_t count;
} parameter_list;

/* parameter = name [":" ["*"] expression] ["=" expression] */
static written_parameter read_parameter(reader *in, jibe_parameter_kind kind) {
    written_parameter read = {.where = in->current.where, .kind = kind};
    read.name = reader_name(in);
    if (reader_take(in, ":")) {
        bool unpacked = kind == JIBE_REST && reader_take(in, "*");
        jibe_expr *annotation = read_expression(in);
        read.annotation = unpacked ? NULL : annotation;
    }
    read.default_value = reader_take(in, "=") ? read_expression(in) : NULL;
    return read;
}

static void end_positional_only(reader *in, parameter_list list, jibe_parameter_kind kind) {
    if (list.count == 0 || kind != JIBE_POSITIONAL_OR_KEYWORD || list.items[0].kind != kind) {
        lexer_fail(&in->source, in->current.where,
                   "`/` comes once, after a parameter and before any `*`");
    }
    for (size_t i = 0; i < list.count; i++) {
        list.items[i].kind = JIBE_POSITIONAL_ONLY;
    }
    reader_advance(in);
}

/* parameters = "(" {(parameter | "/" | "*" [parameter] | "**" parameter) ","} ")" */
static void read_parameters(reader *in) {
    parameter_list list = {0};
    jibe_parameter_kind kind = JIBE_POSITIONAL_OR_KEYWORD;
    reader_expect(in, "(");
    while (!reader_at(in, ")") && list.count <= JIBE_MAX_PARAMETERS) {
        location where = in->current.where;
        if (reader_at(in, "/")) {
            end_positional_only(in, list, kind);
        } else if (reader_take(in, "**")) {
            read_parameter(in, kind);
            reader_refuse_kernel(in, where, "`**` parameters are not supported; name each keyword");
        } else if (kind != JIBE_KEYWORD_ONLY && reader_take(in, "*")) {
            kind = JIBE_KEYWORD_ONLY;
            if (!reader_at(in, ",") || reader_next_is(in, ")")) {
                ARENA_PUSH(&in->memory, list, read_parameter(in, JIBE_REST));
            }
        } else {
            ARENA_PUSH(&in->memory, list, read_parameter(in, kind));
        }
        if (!reader_take(in, ",")) {
            break;
        }
    }
    for (size_t i = 0; i < list.count; i++) {
        const written_parameter *read = &list.items[i];
        jibe_build_parameter_with(reader_builder_at(in, read->where), read->name, read->kind,
                                  read->annotation, read->default_value);
    }
    reader_expect(in, ")");
}

/* def = ["async"] "def" name ["[" type_parameters "]"] parameters ["->" expression] block */
static void read_def(reader *in, item_list decorators) {
    location where = in->current.where;
    bool is_async = reader_take(in, "async");
    reader_expect(in, "def");
    jibe_build_def(reader_builder_at(in, where), reader_name(in));
    in->in_kernel = true;
    for (size_t i = 0; i < decorators.count; i++) {
        jibe_build_decorator(in->builder, decorators.items[i]);
    }
    if (is_async) {
        reader_refuse_kernel(in, where, "`async` is not supported; write a plain `def`");
    }
    if (reader_take(in, "[")) {
        reader_skip_to_closing(in);
        reader_expect(in, "]");
    }
    read_parameters(in);
    if (reader_take(in, "->")) {
        read_expression(in);
    }
    if (is_async) {
        reader_skip_clause(in);
    } else {
        read_kernel_body(in);
    }
    jibe_build_end(in->builder);
    in->in_kernel = false;
}

static bool has_text(const expr *node, expr_kind kind, const char *wanted) {
    return node->kind == kind && strcmp(node->text, wanted) == 0;
}

static bool tests_for_main(const expr *condition) {
    if (condition->kind != EXPR_COMPARE || condition->items.count != 2 ||
        condition->comparisons[0] != JIBE_EQUAL) {
        return false;
    }
    size_t name = condition->items.items[1]->kind == EXPR_NAME;
    return has_text(condition->items.items[name], EXPR_NAME, "__name__") &&
           has_text(condition->items.items[1 - name], EXPR_STRING, "__main__");
}

static void skip_main_block(reader *in, location where) {
    if (!tests_for_main(read_named_expression(in)) || !reader_at(in, ":")) {
        refuse_at_top_level(in, where);
    }
    reader_skip_clause(in);
}

/* compound = {"@" expression NEWLINE} (def | class) | "if" "__name__" "==" "'__main__'" block */
static bool read_compound(reader *in, void *context) {
    item_list decorators = {0};
    while (reader_take(in, "@")) {
        in->in_decorator = true;
        ARENA_PUSH(&in->memory, decorators, read_named_expression(in));
        in->in_decorator = false;
        reader_expect_kind(in, TOKEN_NEWLINE, "the end of the decorator");
    }
    location where = in->current.where;
    if (reader_at(in, "class")) {
        read_class(in, decorators.count > 0);
    } else if (decorators.count > 0 || reader_at(in, "def") || reader_at(in, "async")) {
        read_def(in, decorators);
    } else if (reader_take(in, "if")) {
        skip_main_block(in, where);
    } else if (reader_at(in, "for") || reader_at(in, "while") || reader_at(in, "try") ||
               reader_at(in, "with") || reader_at(in, "else") || reader_at(in, "elif")) {
        refuse_at_top_level(in, where);
    } else {
        return false;
    }
    *(bool *)context = false;
    return true;
}

/* module = {statement} END */
void read_module(reader *in) {
    bool is_first = true;
    while (in->current.kind != TOKEN_END) {
        read_statement(in, &(statement_grammar){read_compound, read_simple, &is_first});
    }
}

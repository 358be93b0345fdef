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
                   !(may_stand_for_docstring(read.value) && starts_with_string)) {
            refuse_at_top_level(in, where);
        }
    }
    *is_first = false;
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
    item_list decorators = read_decorators(in);
    location where = in->current.where;
    if (reader_at(in, "class")) {
        read_class(in, decorators);
    } else if (decorators.count > 0 || reader_at(in, "def") || reader_at(in, "async")) {
        read_def(in, decorators, NULL);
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

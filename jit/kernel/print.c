/* The kernel IR as Python source, which parses back to the same IR. */
#include "jit/kernel/grammar.h"
#include "jit/kernel/kernel.h"
#include "jit/support/memory.h"

#include <string.h>

static void indent(text *out, int depth) {
    text_printf(out, "%*s", 4 * depth, "");
}

static void print_block(text *out, stmt_list block, int depth);
static void print_def(text *out, const kernel *printed, int depth);

static void print_compound(text *out, const stmt *statement, int depth) {
    expr_print(out, statement->value);
    text_puts(out, ":\n");
    print_block(out, statement->body, depth + 1);
    stmt_list otherwise = statement->otherwise;
    if (otherwise.count == 0) {
        return;
    }
    indent(out, depth);
    if (statement->kind == STMT_IF && otherwise.count == 1 && otherwise.items[0]->kind == STMT_IF) {
        text_puts(out, "elif ");
        print_compound(out, otherwise.items[0], depth);
    } else {
        text_puts(out, "else:\n");
        print_block(out, otherwise, depth + 1);
    }
}

/* The rest of a `try`, or of one of its clauses. */
static void print_try(text *out, const stmt *statement, int depth) {
    if (statement->value) {
        text_puts(out, " ");
        expr_print(out, statement->value);
    }
    if (statement->targets.count > 0) {
        text_printf(out, " as %s", statement->targets.items[0]->text);
    }
    text_puts(out, ":\n");
    print_block(out, statement->body, depth + 1);
    if (statement->kind == STMT_FINALLY) {
        indent(out, depth);
        text_puts(out, "finally:\n");
        print_block(out, statement->otherwise, depth + 1);
    }
    if (statement->kind != STMT_TRY) {
        return;
    }
    print_block(out, (stmt_list){statement->otherwise.items, try_clause_count(statement)}, depth);
    if (try_else(statement).count > 0) {
        indent(out, depth);
        text_puts(out, "else:\n");
        print_block(out, try_else(statement), depth + 1);
    }
}

static void print_stmt(text *out, const stmt *statement, int depth) {
    static const char *const openings[] = {
        [STMT_EXPRESSION] = "",    [STMT_ASSIGN] = "",
        [STMT_AUGMENT] = "",       [STMT_IF] = "if ",
        [STMT_WHILE] = "while ",   [STMT_FOR] = "for ",
        [STMT_BREAK] = "break",    [STMT_RETURN] = "return ",
        [STMT_ASSERT] = "assert ", [STMT_CONTINUE] = "continue",
        [STMT_RAISE] = "raise ",   [STMT_RERAISE] = "raise",
        [STMT_TRY] = "try",        [STMT_EXCEPT] = "except",
        [STMT_FINALLY] = "try",    [STMT_DELETE] = "del ",
        [STMT_YIELD] = "yield ",
    };
    indent(out, depth);
    const kernel *defined = statement->value ? statement->value->function : NULL;
    if (defined && !defined->is_lambda && !defined->is_comprehension) {
        print_def(out, defined, depth);
        return;
    }
    text_puts(out, openings[statement->kind]);
    if (statement->kind >= STMT_TRY && statement->kind <= STMT_FINALLY) {
        print_try(out, statement, depth);
        return;
    }
    for (size_t i = 0; i < statement->targets.count; i++) {
        expr_print(out, statement->targets.items[i]);
        if (statement->kind == STMT_AUGMENT) {
            text_printf(out, " %s= ", grammar_spelling(statement->operation));
        } else if (statement->kind != STMT_DELETE) {
            text_puts(out, statement->kind == STMT_FOR ? " in " : " = ");
        }
    }
    if (statement->kind == STMT_IF || statement->kind == STMT_WHILE ||
        statement->kind == STMT_FOR) {
        print_compound(out, statement, depth);
        return;
    }
    if (statement->value) {
        expr_print(out, statement->value);
    }
    if (statement->message) {
        text_puts(out, ", ");
        expr_print(out, statement->message);
    }
    text_puts(out, "\n");
}

static void print_block(text *out, stmt_list block, int depth) {
    for (size_t i = 0; i < block.count; i++) {
        print_stmt(out, block.items[i], depth);
    }
    if (block.count == 0) {
        indent(out, depth);
        text_puts(out, "pass\n");
    }
}

/* Appends a spelling as a string literal, and frees it. */
static void print_spelling(text *out, text *spelling) {
    out->failed |= spelling->failed;
    text_quoted(out, spelling->failed ? "" : spelling->bytes);
    text_free(spelling);
}

static void print_signature(text *out, const signature *printed) {
    text spelling = {0};
    if (printed->result) {
        type_print(&spelling, printed->result);
    }
    text_puts(&spelling, "(");
    for (size_t i = 0; i < printed->parameters.count; i++) {
        text_puts(&spelling, i > 0 ? ", " : "");
        type_print(&spelling, printed->parameters.items[i]);
    }
    text_puts(&spelling, ")");
    print_spelling(out, &spelling);
}

static void print_pattern(text *out, pattern printed) {
    text spelling = {0};
    pattern_print(&spelling, &printed);
    print_spelling(out, &spelling);
}

typedef struct decorator_line {
    text *out;
    const char *name;
    bool open;
} decorator_line;

static void add_argument(decorator_line *line, const char *opening) {
    if (line->open) {
        text_printf(line->out, ", %s", opening);
    } else {
        text_printf(line->out, "@jibe.%s(%s", line->name, opening);
    }
    line->open = true;
}

static void add_target(decorator_line *line, const char *target) {
    if (target) {
        add_argument(line, "target=");
        text_quoted(line->out, target);
    }
}

static void add_signatures(decorator_line *line, const kernel_options *options) {
    add_argument(line, "[");
    for (size_t i = 0; i < options->signatures.count; i++) {
        text_puts(line->out, i > 0 ? ", " : "");
        print_signature(line->out, &options->signatures.items[i]);
    }
    text_puts(line->out, "]");
}

static void add_local_types(decorator_line *line, const kernel *printed) {
    add_argument(line, "locals=dict(");
    const char *separator = "";
    for (size_t i = 0; i < printed->locals.count; i++) {
        if (printed->options.local_types[i]) {
            text_printf(line->out, "%s%s=", separator, printed->locals.items[i]);
            print_pattern(line->out, pattern_of_type(printed->options.local_types[i]));
            separator = ", ";
        }
    }
    text_puts(line->out, ")");
}

static void print_options(text *out, const kernel *printed) {
    const kernel_options *options = &printed->options;
    bool could_inherit = kernel_could_inherit(options);
    const char *const flags[] = {
        options->fastmath ? "fastmath=True" : NULL,
        options->unchecked_bounds ? "boundscheck=False" : NULL,
        options->parallel ? "parallel=True" : NULL,
        options->cache ? "cache=True" : NULL,
        options->nogil ? "nogil=True" : NULL,
        options->numpy_errors ? "error_model='numpy'" : NULL,
        could_inherit && !options->inherits_fastmath && !options->fastmath ? "fastmath=False"
                                                                           : NULL,
        could_inherit && !options->inherits_error_model && !options->numpy_errors
            ? "error_model='python'"
            : NULL,
        options->rules == RULES_NUMBA ? "rules='numba'" : NULL,
    };
    decorator_line line = {out, "jit", false};
    if (options->signatures.count > 0) {
        add_signatures(&line, options);
    }
    add_target(&line, options->fixed_target);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i]) {
            add_argument(&line, flags[i]);
        }
    }
    if (options->local_types) {
        add_local_types(&line, printed);
    }
    text_puts(out, line.open ? ")\n" : "");
    text_puts(out, options->vectorize ? "@jibe.vectorize\n" : "");
}

void kernel_print_parameters(text *out, const kernel *printed) {
    const parameter *parameters = printed->parameters.items;
    size_t count = printed->parameters.count;
    for (size_t i = 0; i < count; i++) {
        jibe_parameter_kind kind = parameters[i].kind;
        text_puts(out, i > 0 ? ", " : "");
        if (kind >= JIBE_REST && (i == 0 || parameters[i - 1].kind < JIBE_REST)) {
            text_puts(out, kind == JIBE_REST ? "*" : "*, ");
        }
        text_puts(out, parameters[i].name);
        if (parameters[i].accepts.kind != PATTERN_ANY) {
            text_puts(out, ": ");
            print_pattern(out, parameters[i].accepts);
        }
        if (parameters[i].default_value) {
            text_puts(out, "=");
            expr_print(out, parameters[i].default_value);
        }
        if (kind == JIBE_POSITIONAL_ONLY && (i + 1 == count || parameters[i + 1].kind != kind)) {
            text_puts(out, ", /");
        }
    }
}

static void print_docstring(text *out, const char *docstring, int depth) {
    if (docstring) {
        indent(out, depth);
        text_quoted(out, docstring);
        text_puts(out, "\n");
    }
}

static void print_def(text *out, const kernel *printed, int depth) {
    text_printf(out, "def %s(", printed->name);
    kernel_print_parameters(out, printed);
    text_puts(out, "):\n");
    print_docstring(out, printed->docstring, depth + 1);
    for (size_t i = 0; i < printed->nonlocals.count; i++) {
        indent(out, depth + 1);
        text_printf(out, "nonlocal %s\n", printed->nonlocals.items[i]->text);
    }
    print_block(out, printed->body, depth + 1);
}

void kernel_print(text *out, const kernel *printed) {
    if (printed->overload_of) {
        decorator_line line = {out, "overload", false};
        add_argument(&line, "");
        expr_print(out, printed->overload_of);
        add_target(&line, printed->overload_target);
        text_puts(out, ")\n");
    }
    print_options(out, printed);
    print_def(out, printed, 0);
}

static void print_import(text *out, const binding *import) {
    const char *dot = strrchr(import->path, '.');
    const char *member = dot ? dot + 1 : import->path;
    if (dot) {
        text_printf(out, "from %.*s ", (int)(dot - import->path), import->path);
    }
    text_printf(out, "import %s", member);
    if (strcmp(member, import->name) != 0) {
        text_printf(out, " as %s", import->name);
    }
    text_puts(out, "\n");
}

void unit_print(text *out, const unit *printed) {
    print_docstring(out, printed->docstring, 0);
    for (size_t i = 0; i < printed->bindings.count; i++) {
        const binding *named = printed->bindings.items[i];
        if (i > 0 && (named->kind == BINDING_KERNEL ||
                      printed->bindings.items[i - 1]->kind == BINDING_KERNEL)) {
            text_puts(out, "\n");
        }
        switch (named->kind) {
        case BINDING_IMPORT: print_import(out, named); break;
        case BINDING_KERNEL: kernel_print(out, named->kernel); break;
        case BINDING_CONSTANT:
            text_printf(out, "%s = ", named->name);
            expr_print(out, named->value);
            text_puts(out, "\n");
            break;
        }
    }
}

/* Blocks, and the statements of a kernel. */
#include "jit/kernel/draft.h"
#include "jit/support/memory.h"
#include "jit/syntax/reader.h"

/* simple_statements = simple {";" simple} [";"] NEWLINE */
static void read_simple_statements(reader *in, const statement_grammar *grammar) {
    do {
        grammar->simple(in, grammar->context);
        reader_checked(in, NULL);
    } while (reader_take(in, ";") && in->current.kind != TOKEN_NEWLINE);
    reader_expect_kind(in, TOKEN_NEWLINE, "the end of the statement");
}

/* statement = compound | simple_statements */
void read_statement(reader *in, const statement_grammar *grammar) {
    if (!grammar->compound(in, grammar->context)) {
        read_simple_statements(in, grammar);
    }
    reader_checked(in, NULL);
}

/* block = ":" (simple_statements | NEWLINE INDENT statement {statement} DEDENT) */
void read_block(reader *in, const statement_grammar *grammar) {
    reader_checked(in, NULL);
    reader_expect(in, ":");
    if (in->current.kind != TOKEN_NEWLINE) {
        read_simple_statements(in, grammar);
        return;
    }
    reader_advance(in);
    reader_expect_kind(in, TOKEN_INDENT, "an indented block");
    while (in->current.kind != TOKEN_DEDENT) {
        read_statement(in, grammar);
    }
    reader_advance(in);
}

/* assignment = list {"=" list} | list ":" expression ["=" list] | list augmentation list */
assignment read_assignment(reader *in) {
    assignment read = {.where = in->current.where};
    read.value = read_expression_list(in);
    read.augmented = read_augmentation(in, &read.operation);
    if (read.augmented) {
        ARENA_PUSH(&in->memory, read.targets, read.value);
        read.value = read_expression_list(in);
        return read;
    }
    if (reader_take(in, ":")) {
        read_expression(in);
        if (!reader_at(in, "=")) {
            ARENA_PUSH(&in->memory, read.targets, read.value);
            read.value = NULL;
        }
    }
    while (reader_take(in, "=")) {
        ARENA_PUSH(&in->memory, read.targets, read.value);
        read.value = read_expression_list(in);
    }
    return read;
}

static void add_assignment(reader *in, bool may_be_docstring) {
    assignment read = read_assignment(in);
    jibe_builder *builder = reader_builder_at(in, read.where);
    if (!read.value) {
        return;
    }
    if (read.augmented) {
        jibe_build_augment(builder, read.targets.items[0], read.operation, read.value);
    } else if (read.targets.count > 0) {
        jibe_build_assign_each(builder, read.targets.items, read.targets.count, read.value);
    } else if (may_be_docstring && read.value->kind == EXPR_STRING) {
        jibe_build_docstring(builder, read.value->text);
    } else if (!may_be_docstring || !may_stand_for_docstring(read.value)) {
        jibe_build_expression(builder, read.value);
    }
}

static void refuse_statement(reader *in, location where, const char *message) {
    jibe_build_expression(in->builder, reader_refusal(in, where, message));
}

/* raise = "raise" [expression ["from" expression]] */
static void read_raise(reader *in, location where) {
    if (reader_at_statement_end(in)) {
        jibe_build_reraise(reader_builder_at(in, where));
        return;
    }
    jibe_expr *exception = read_expression(in);
    if (reader_take(in, "from")) { /* An error keeps no cause, so that is only evaluated. */
        jibe_build_expression(in->builder, read_expression(in));
    }
    jibe_build_raise(reader_builder_at(in, where), exception);
}

typedef struct refusal {
    const char *keyword, *message;
} refusal;

static const refusal *find_refusal(const reader *in, const refusal *refusals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (reader_at(in, refusals[i].keyword)) {
            return &refusals[i];
        }
    }
    return NULL;
}

static bool skip_refused_simple(reader *in) {
    static const refusal refusals[] = {
        {"import", "import at the top of the file, not inside a kernel"},
        {"from", "import at the top of the file, not inside a kernel"},
        {"global", "`global` is not supported"},
    };
    const refusal *found = find_refusal(in, refusals, COUNT_OF(refusals));
    if (found) {
        refuse_statement(in, in->current.where, found->message);
        while (!reader_at_statement_end(in)) {
            reader_skip_token(in);
        }
    }
    return found != NULL;
}

/* yield = "yield" ([list] | "from" expression) */
static void read_yield(reader *in, location where) {
    bool delegates = reader_take(in, "from");
    jibe_expr *value = !delegates && reader_at_statement_end(in) ? NULL : read_expression_list(in);
    (delegates ? jibe_build_yield_from : jibe_build_yield)(reader_builder_at(in, where), value);
}

/* simple = "pass" | "break" | "continue" | "return" [list] | raise | yield | "del" list
 *        | "assert" expression ["," expression] | "nonlocal" name {"," name} | assignment */
static void read_simple(reader *in, void *context) {
    bool *is_first = context;
    bool may_be_docstring = *is_first && in->current.kind == TOKEN_STRING;
    *is_first = false;
    location where = in->current.where;
    if (reader_take(in, "break")) {
        jibe_build_break(reader_builder_at(in, where));
    } else if (reader_take(in, "continue")) {
        jibe_build_continue(reader_builder_at(in, where));
    } else if (reader_take(in, "return")) {
        jibe_expr *value = reader_at_statement_end(in) ? NULL : read_expression_list(in);
        jibe_build_return(reader_builder_at(in, where), value);
    } else if (reader_take(in, "raise")) {
        read_raise(in, where);
    } else if (reader_take(in, "yield")) {
        read_yield(in, where);
    } else if (reader_take(in, "del")) {
        jibe_expr *targets = read_target_list(in);
        jibe_build_delete(reader_builder_at(in, where), targets);
    } else if (reader_take(in, "assert")) {
        jibe_expr *condition = read_expression(in);
        jibe_expr *message = reader_take(in, ",") ? read_expression(in) : NULL;
        jibe_build_assert(reader_builder_at(in, where), condition, message);
    } else if (reader_take(in, "nonlocal")) {
        do {
            jibe_build_nonlocal(reader_builder_at(in, where), reader_name(in));
        } while (reader_take(in, ","));
    } else if (!reader_take(in, "pass") && !skip_refused_simple(in)) {
        add_assignment(in, may_be_docstring);
    }
}

static bool at_later_clause(const reader *in) {
    return reader_at(in, "except") || reader_at(in, "else") || reader_at(in, "finally");
}

static bool skip_refused_compound(reader *in) {
    static const refusal definitions[] = {
        {"class", "a class cannot be defined inside a kernel; move it to the top level"},
        {"async", "`async` is not supported; write a plain top-level `def`"},
    };
    static const refusal blocks[] = {
        {"with", "`with` is not supported; put it around the call of the kernel"},
    };

    const refusal *definition = find_refusal(in, definitions, COUNT_OF(definitions));
    const refusal *found = definition ? definition : find_refusal(in, blocks, COUNT_OF(blocks));
    if (!found) {
        return false;
    }
    refuse_statement(in, in->current.where, found->message);
    bool has_clauses = reader_at(in, "async");
    in->in_kernel = !definition;
    do {
        reader_skip_clause(in);
    } while (has_clauses && at_later_clause(in));
    in->in_kernel = true;
    return true;
}

static bool read_compound(reader *in, void *context);

void read_body(reader *in) {
    read_block(in, &(statement_grammar){read_compound, read_simple, &(bool){false}});
}

/* definition = decorators def. A decorated class is left to be refused. */
static bool read_definition(reader *in) {
    item_list decorators = read_decorators(in);
    if (reader_at(in, "def")) {
        read_def(in, decorators, NULL);
        return true;
    }
    if (decorators.count > 0 && !reader_at(in, "class") && !reader_at(in, "async")) {
        reader_unexpected(in, "'def'");
    }
    return false;
}

static void read_branch(reader *in, void (*open)(jibe_builder *, jibe_expr *)) {
    location where = in->current.where;
    reader_advance(in);
    jibe_expr *condition = read_named_expression(in);
    open(reader_builder_at(in, where), condition);
    read_body(in);
}

/* Refuses the whole of the open `try`, from the middle of one of its clauses. */
static void refuse_try(reader *in, const char *message) {
    draft_refuse_block(in->builder, reader_refusal(in, in->current.where, message));
    do {
        reader_skip_clause(in);
    } while (at_later_clause(in));
}

/* try = "try" block {"except" [expression ["as" name]] block} ["else" block] ["finally" block] */
static bool read_try(reader *in) {
    location where = in->current.where;
    if (!reader_take(in, "try")) {
        return false;
    }
    jibe_build_try(reader_builder_at(in, where));
    read_body(in);
    if (!reader_at(in, "except") && !reader_at(in, "finally")) {
        reader_unexpected(in, "'except'");
    }
    for (where = in->current.where; reader_take(in, "except"); where = in->current.where) {
        if (reader_at(in, "*")) {
            refuse_try(in, "`except*` is not supported; write `except`");
            return true;
        }
        jibe_expr *classes = reader_at(in, ":") ? NULL : read_expression(in);
        if (reader_take(in, "as")) {
            jibe_build_except_as(reader_builder_at(in, where), classes, reader_name(in));
        } else {
            jibe_build_except(reader_builder_at(in, where), classes);
        }
        read_body(in);
    }
    if (reader_take(in, "else")) {
        jibe_build_else(in->builder);
        read_body(in);
    }
    if (reader_take(in, "finally")) {
        jibe_build_finally(in->builder);
        read_body(in);
    }
    jibe_build_end(in->builder);
    return true;
}

/* compound = ("if" expression block {"elif" expression block} | "while" expression block
 *          | "for" targets "in" list block) ["else" block] | try | match | definition */
static bool read_compound(reader *in, void *context) {
    location where = in->current.where;
    if (reader_at(in, "if")) {
        read_branch(in, jibe_build_if);
        while (reader_at(in, "elif")) {
            read_branch(in, jibe_build_elif);
        }
    } else if (reader_at(in, "while")) {
        read_branch(in, jibe_build_while);
    } else if (reader_take(in, "for")) {
        jibe_expr *target = read_target_list(in);
        reader_expect(in, "in");
        jibe_expr *iterable = read_expression_list(in);
        jibe_build_for(reader_builder_at(in, where), target, iterable);
        read_body(in);
    } else {
        bool found =
            read_try(in) || read_match(in) || read_definition(in) || skip_refused_compound(in);
        *(bool *)context &= !found;
        return found;
    }
    if (reader_take(in, "else")) {
        jibe_build_else(in->builder);
        read_body(in);
    }
    jibe_build_end(in->builder);
    *(bool *)context = false;
    return true;
}

void read_kernel_body(reader *in) {
    read_block(in, &(statement_grammar){read_compound, read_simple, &(bool){true}});
}

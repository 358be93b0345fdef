/* What the parts of the parser share. It runs under arena_try, and any function here may throw. */
#ifndef JIT_SYNTAX_READER_H
#define JIT_SYNTAX_READER_H

#include "jit/kernel/grammar.h"
#include "jit/syntax/lexer.h"

typedef struct reader {
    arena memory;
    jibe_builder *builder;
    lexer source;
    token current;
    int depth;         /* of expressions being read */
    bool in_kernel;    /* or in a function nested in it, but not in one that is skipped */
    bool in_decorator; /* a dict or set is an option's value */
} reader;

/* Parsed items, on their way to the builder. */
typedef struct item_list {
    jibe_expr **items;
    size_t count;
} item_list;

/* reader.c: the stream of tokens. */

void reader_advance(reader *in);

static inline bool reader_at(const reader *in, const char *symbol) {
    return in->current.kind == TOKEN_SYMBOL && token_spells(&in->current, symbol);
}

static inline bool reader_take(reader *in, const char *symbol) {
    bool found = reader_at(in, symbol);
    if (found) {
        reader_advance(in);
    }
    return found;
}

bool reader_next_is(const reader *in, const char *symbol);
bool reader_at_statement_end(const reader *in);
void reader_expect(reader *in, const char *symbol);
void reader_expect_kind(reader *in, token_kind kind, const char *wanted);
const char *reader_name(reader *in);
_Noreturn void reader_unexpected(const reader *in, const char *wanted);

/* The builder, set to a location. */
jibe_builder *reader_builder_at(reader *in, location where);

/* Throws if the builder has failed, so `made` is not NULL afterwards. */
jibe_expr *reader_checked(reader *in, jibe_expr *made);

jibe_expr *reader_refusal(reader *in, location where, const char *message);

/* Refuses the whole kernel, for what changes a function's meaning even where it is not reached. */
void reader_refuse_kernel(reader *in, location where, const char *message);

/* These pass over Python that a kernel never runs, checking only its tokens: one token; up to the
 * bracket that closes the innermost open one; the rest of a line, with the block that it opens. */
void reader_skip_token(reader *in);
void reader_skip_to_closing(reader *in);
void reader_skip_clause(reader *in);

/* expression.c */
jibe_expr *read_expression(reader *in);
jibe_expr *read_named_expression(reader *in);
jibe_expr *read_expression_list(reader *in);
jibe_expr *read_target_list(reader *in);
jibe_expr *read_subject(reader *in);
jibe_expr *read_operation(reader *in, precedence least);

/* Takes the `+=` or the like that is at hand, if one is. */
bool read_augmentation(reader *in, jibe_operator *operation);

/* string.c */
jibe_expr *read_strings(reader *in);

/* Whether it may be a docstring with characters that a kernel's string cannot hold. */
bool may_stand_for_docstring(const expr *node);

/* statement.c */

/* Reads the statements after a `:`, each through one of the two functions. `compound` returns
 * false if a simple statement is at hand. */
typedef struct statement_grammar {
    bool (*compound)(reader *in, void *context);
    void (*simple)(reader *in, void *context);
    void *context;
} statement_grammar;

void read_statement(reader *in, const statement_grammar *grammar);
void read_block(reader *in, const statement_grammar *grammar);

/* An expression statement has no targets, and a bare annotation no value. */
typedef struct assignment {
    location where;
    item_list targets;
    jibe_expr *value;
    bool augmented;
    jibe_operator operation;
} assignment;

assignment read_assignment(reader *in);
void read_kernel_body(reader *in);

void read_body(reader *in);

/* match.c: reads a `match` statement, if one is at hand. */
bool read_match(reader *in);

/* function.c */

/* Reads up to `closing`, which is ")" for a `def` and ":" for a lambda, and takes that too. */
void read_parameters(reader *in, const char *closing);
item_list read_decorators(reader *in);

/* With `name`, the function is bound to that in place of its own. */
void read_def(reader *in, item_list decorators, const char *name);

/* module.c */
void read_module(reader *in);

/* constant.c */
void define_constants(reader *in, const assignment *statement);

/* class.c */
void read_class(reader *in, item_list decorators);

#endif

/* Definitions of functions, at the top level or nested, and the parameters of lambdas. */
#include "jit/syntax/reader.h"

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
static written_parameter read_parameter(reader *in, jibe_parameter_kind kind, bool in_def) {
    written_parameter read = {.where = in->current.where, .kind = kind};
    read.name = reader_name(in);
    if (in_def && reader_take(in, ":")) {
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

/* parameters = {(parameter | "/" | "*" [parameter] | "**" parameter) ","} closing */
void read_parameters(reader *in, const char *closing) {
    bool in_def = closing[0] == ')';
    parameter_list list = {0};
    jibe_parameter_kind kind = JIBE_POSITIONAL_OR_KEYWORD;
    while (!reader_at(in, closing) && list.count <= JIBE_MAX_PARAMETERS) {
        location where = in->current.where;
        if (reader_at(in, "/")) {
            end_positional_only(in, list, kind);
        } else if (reader_take(in, "**")) {
            read_parameter(in, kind, in_def);
            reader_refuse_kernel(in, where, "`**` parameters are not supported; name each keyword");
        } else if (kind != JIBE_KEYWORD_ONLY && reader_take(in, "*")) {
            kind = JIBE_KEYWORD_ONLY;
            if (!reader_at(in, ",") || reader_next_is(in, closing)) {
                ARENA_PUSH(&in->memory, list, read_parameter(in, JIBE_REST, in_def));
            }
        } else {
            ARENA_PUSH(&in->memory, list, read_parameter(in, kind, in_def));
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
    reader_expect(in, closing);
}

/* def = ["async"] "def" name ["[" type_parameters "]"] "(" parameters ["->" expression] block */
void read_def(reader *in, item_list decorators, const char *name) {
    location where = in->current.where;
    bool is_async = reader_take(in, "async");
    reader_expect(in, "def");
    const char *written = reader_name(in);
    jibe_build_def(reader_builder_at(in, where), name ? name : written);
    bool in_kernel = in->in_kernel;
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
    reader_expect(in, "(");
    read_parameters(in, ")");
    if (reader_take(in, "->")) {
        read_expression(in);
    }
    if (is_async) {
        reader_skip_clause(in);
    } else {
        read_kernel_body(in);
    }
    jibe_build_end(in->builder);
    in->in_kernel = in_kernel;
}

/* decorators = {"@" expression NEWLINE} */
item_list read_decorators(reader *in) {
    item_list decorators = {0};
    while (reader_take(in, "@")) {
        in->in_decorator = true;
        ARENA_PUSH(&in->memory, decorators, read_named_expression(in));
        in->in_decorator = false;
        reader_expect_kind(in, TOKEN_NEWLINE, "the end of the decorator");
    }
    return decorators;
}

#include "jit/syntax/parser.h"

#include "jit/kernel/draft.h"
#include "jit/syntax/reader.h"

typedef struct parse_job {
    reader in;
    const char *source;
    size_t length;
    int first_line;
    bool one_expression;
    jibe_expr *expression;
} parse_job;

static void read_source(void *context) {
    parse_job *job = context;
    reader *in = &job->in;
    lexer_start(&in->source, &in->memory, in->builder, job->source, job->length, job->first_line);
    in->source.one_expression = job->one_expression;
    reader_advance(in);
    if (job->one_expression) {
        jibe_expr *expression = read_expression_list(in);
        reader_expect_kind(in, TOKEN_END, "the end of the expression");
        job->expression = expression;
    } else {
        read_module(in);
    }
}

static void check_source(jibe_builder *builder, void *argument) {
    const parse_job *job = argument;
    draft_check_source(builder, job->source, job->length, job->first_line);
}

/* A failure becomes the builder's, unless the builder failed first. */
static void run(jibe_builder *builder, parse_job *job) {
    if (!builder || !draft_run(builder, check_source, job)) {
        return;
    }
    location where = builder->where;
    job->in.builder = builder;
    jibe_error *error = arena_try(&job->in.memory, read_source, job);
    arena_free(&job->in.memory);
    builder->where = where;
    if (builder->error) {
        jibe_error_free(error);
    } else {
        builder->error = error;
    }
}

jibe_error *parse_source(jibe_builder *builder, const char *source, size_t length, int first_line) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t mark = sizeof byte_order_mark - 1;
    if (source && length >= mark && memcmp(source, byte_order_mark, mark) == 0) {
        source += mark;
        length -= mark;
    }
    jibe_builder_quote(builder, source, length, first_line);
    run(builder, &(parse_job){.source = source, .length = length, .first_line = first_line});

    jibe_error *error = builder->error;
    if (error) {
        builder->error = jibe_error_new(JIBE_ERROR_SYNTAX, "the source did not parse");
    }
    return error;
}

jibe_expr *jibe_expr_parse(jibe_builder *builder, const char *source) {
    parse_job job = {
        .source = source,
        .length = source ? strlen(source) : 0,
        .first_line = builder && builder->where.line > 0 ? builder->where.line : 1,
        .one_expression = true,
    };
    run(builder, &job);
    return job.expression;
}

/* The trace mode: a line for each call, indented by how deeply it is nested. */
#include "jit/support/error.h"
#include "jit/support/memory.h"
#include "src/dispatch/describe.h"
#include "src/modes/shipped.h"
#include "src/modes/span.h"

#include <stdio.h>

/* So that runaway recursion writes lines of bounded length. */
enum { MAX_INDENT = 40 };

typedef struct trace {
    shipped_mode shipped;
    void (*write)(void *context, const char *line);
    void *context;
} trace;

static jibe_error *write_line(const trace *tracing, const jibe_invocation *call,
                              const jibe_frame *where, int depth) {
    text line = {0};
    text_printf(&line, "%*s%s(", 2 * (depth < MAX_INDENT ? depth : MAX_INDENT), "",
                jibe_op_name(call->op));
    for (size_t i = 0; i < call->count; i++) {
        text_puts(&line, i ? ", " : "");
        if (call->keywords && call->keywords[i]) {
            text_printf(&line, "%s=", call->keywords[i]);
        }
        describe_value(&line, &call->args[i]);
    }
    text_puts(&line, ")");
    if (where) {
        text_printf(&line, " at %s:%d", where->file, where->line);
    }
    text escaped = {.failed = line.failed};
    text_name(&escaped, line.failed ? "" : line.bytes);
    text_free(&line);
    char *finished;
    TRY(text_finish(&escaped, &finished));
    tracing->write(tracing->context, finished);
    memory_free(finished);
    return NULL;
}

static jibe_error *enter(void *state, const jibe_invocation *call, const jibe_frame *where) {
    span *opened;
    TRY(span_open(state, &opened));
    jibe_error *error = write_line(state, call, where, opened->depth);
    if (error) {
        span_close(state);
    }
    return error;
}

static void leave(void *state) {
    span_close(state);
}

static void write_to_standard_error(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

jibe_error *jibe_trace_mode_new(void (*write)(void *context, const char *line), void *context,
                                jibe_mode **mode) {
    static const jibe_class of_class = {.name = "trace"};
    TRY(shipped_mode_new(&(jibe_mode){&of_class, shipped_mode_observe, NULL, enter, leave},
                         sizeof(trace), mode));
    trace *made = (*mode)->state;
    made->write = write ? write : write_to_standard_error;
    made->context = context;
    return NULL;
}

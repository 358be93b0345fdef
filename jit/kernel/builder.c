/* A builder's life: its sticky error, and the strings and source that it takes in. */
#include "jit/kernel/draft.h"
#include "jit/kernel/names.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <limits.h>
#include <string.h>

typedef struct step_call {
    jibe_builder *builder;
    void (*step)(jibe_builder *, void *);
    void *argument;
} step_call;

static void call_step(void *context) {
    step_call *call = context;
    call->step(call->builder, call->argument);
}

bool draft_run(jibe_builder *builder, void (*step)(jibe_builder *, void *), void *argument) {
    if (!builder || builder->error) {
        return false;
    }
    builder->error = arena_try(builder->memory, call_step, &(step_call){builder, step, argument});
    return !builder->error;
}

static location known_part(int line, int column) {
    return line > 0 ? (location){line, column > 0 ? column : 0} : (location){0, 0};
}

jibe_error *draft_verror(const jibe_builder *builder, jibe_error_kind kind, location where,
                         const char *format, va_list arguments) {
    const char *function = builder->open ? builder->open->made->name : "";
    jibe_frame frame = unit_frame(builder->made, function, known_part(where.line, where.column));
    return error_add_frame(error_vnew(kind, format, arguments), &frame);
}

void draft_fail(jibe_builder *builder, jibe_error_kind kind, location where, const char *format,
                ...) {
    va_list arguments;
    va_start(arguments, format);
    jibe_error *error = draft_verror(builder, kind, where, format, arguments);
    va_end(arguments);
    arena_throw(builder->memory, error);
}

void draft_misuse(jibe_builder *builder, const char *problem) {
    draft_fail(builder, JIBE_ERROR_VALUE, builder->where, "%s", problem);
}

void draft_count_nodes(jibe_builder *builder, size_t *total, size_t more) {
    if (more > JIBE_MAX_NODES - *total) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, builder->where,
                   "more than %d expressions and statements; pass large tables as arrays",
                   JIBE_MAX_NODES);
    }
    *total += more;
}

void draft_use_nodes(jibe_builder *builder, size_t more) {
    draft_count_nodes(builder, &builder->nodes_used, more);
}

static size_t checked_length(jibe_builder *builder, const char *utf8) {
    if (!utf8) {
        draft_misuse(builder, "a name or string is NULL");
    }
    size_t length = strlen(utf8);
    if (utf8_prefix_length(utf8, length) != length) {
        draft_misuse(builder, "a name or string is not UTF-8");
    }
    return length;
}

const char *draft_text(jibe_builder *builder, const char *utf8) {
    return arena_copy_text(builder->memory, utf8, checked_length(builder, utf8));
}

static size_t checked_name_length(jibe_builder *builder, const char *name) {
    size_t length = checked_length(builder, name);
    if (length > JIBE_MAX_NAME_BYTES) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, builder->where, LONG_NAME_FORMAT,
                   JIBE_MAX_NAME_BYTES);
    }
    return length;
}

static const char *normalized(jibe_builder *builder, const char *start, size_t length) {
    const char *name = identifier_normalize(builder->memory, start, length);
    if (!name) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, builder->where, "'%.*s' is not a valid name",
                   (int)length, start);
    }
    return name;
}

const char *draft_name(jibe_builder *builder, const char *name) {
    return normalized(builder, name, checked_name_length(builder, name));
}

const char *draft_path(jibe_builder *builder, const char *path) {
    checked_name_length(builder, path);
    size_t length = strcspn(path, ".");
    const char *joined = normalized(builder, path, length);
    while (path[length] == '.') {
        path += length + 1;
        length = strcspn(path, ".");
        joined = arena_format(builder->memory, "%s.%s", joined, normalized(builder, path, length));
    }
    return joined;
}

static void set_file(jibe_builder *builder, void *argument) {
    const char *file = argument;
    builder->made->file = arena_copy_text(builder->memory, file, strlen(file));
}

jibe_error *jibe_builder_new(const char *file, jibe_builder **builder) {
    if (builder) {
        *builder = NULL;
    }
    if (!file || !builder) {
        return jibe_error_new(JIBE_ERROR_VALUE, "jibe_builder_new: an argument is NULL");
    }
    jibe_builder *fresh = memory_zeroed(sizeof *fresh);
    unit *made = memory_zeroed(sizeof *made);
    if (fresh && made) {
        fresh->made = made;
        fresh->memory = &made->memory;
        if (draft_run(fresh, set_file, (void *)file)) {
            *builder = fresh;
            return NULL;
        }
        jibe_error_free(fresh->error);
    }
    unit_free(made);
    memory_free(fresh);
    return error_out_of_memory();
}

void jibe_builder_free(jibe_builder *builder) {
    if (builder) {
        jibe_error_free(builder->error);
        unit_free(builder->made);
        memory_free(builder);
    }
}

const jibe_error *jibe_builder_error(const jibe_builder *builder) {
    return builder ? builder->error : NULL;
}

void jibe_builder_at(jibe_builder *builder, int line, int column) {
    if (builder) {
        builder->where = known_part(line, column);
    }
}

typedef struct quotation {
    const char *source;
    size_t length;
    int first_line;
} quotation;

void draft_check_source(jibe_builder *builder, const char *source, size_t length, int first_line) {
    if (!source) {
        draft_misuse(builder, "the source is NULL");
    }
    if (length > JIBE_MAX_SOURCE_BYTES) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, builder->where, "the source is longer than %d MiB",
                   JIBE_MAX_SOURCE_BYTES >> 20);
    }
    if (first_line < -JIBE_MAX_SOURCE_BYTES || first_line > INT_MAX - JIBE_MAX_SOURCE_BYTES - 2) {
        draft_misuse(builder, "the source's first line is out of range");
    }
}

static void split_lines(jibe_builder *builder, void *argument) {
    const quotation *quoted = argument;
    draft_check_source(builder, quoted->source, quoted->length, quoted->first_line);
    unit *made = builder->made;
    made->lines.items = NULL;
    made->lines.count = 0;
    made->lines.first = quoted->first_line;

    size_t valid = utf8_prefix_length(quoted->source, quoted->length);
    char *line = arena_copy_text(builder->memory, quoted->source, valid);
    for (bool more = true; more;) {
        ARENA_PUSH(builder->memory, made->lines, line);
        char *end = line + strcspn(line, "\r\n");
        more = *end != '\0';
        line = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
        *end = '\0';
    }
}

void jibe_builder_quote(jibe_builder *builder, const char *source, size_t length, int first_line) {
    draft_run(builder, split_lines, &(quotation){source, length, first_line});
}

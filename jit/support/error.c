#include "jit/support/error.h"

#include "jit/support/exception.h"
#include "jit/support/memory.h"
#include "jit/support/text.h"

#include <stdatomic.h>
#include <string.h>

enum {
    KEPT_FRAMES = 32,
    EXCERPT_REACH = 120, /* characters shown on each side of the caret */
};

struct jibe_error {
    jibe_error_kind kind;
    const char *builtin_name; /* NULL for that of its kind */
    char *own_name;           /* of a user's class */
    char *lineage;            /* that name with its ids, as exception.h has it */
    bool passes_handlers, lists_arguments;
    char *cause;
    char *state;                     /* see jibe_error_state */
    jibe_frame *frames[KEPT_FRAMES]; /* each is one block with its strings */
    size_t frame_count, dropped_frames;
    _Atomic(char *) message; /* made when first asked for, since many errors are never shown */
    void *payload;
    void (*release_payload)(void *);
};

static jibe_error out_of_memory = {.kind = JIBE_ERROR_MEMORY, .cause = "out of memory"};

static const char *const kind_names[] = {
#define KIND_NAME(kind, name) [kind] = (name),
    JIBE_ERROR_KINDS(KIND_NAME)
#undef KIND_NAME
};

static jibe_error_kind known_kind(jibe_error_kind kind) {
    return (size_t)kind < COUNT_OF(kind_names) ? kind : JIBE_ERROR_INTERNAL;
}

static const char *or_empty(const char *string) {
    return string ? string : "";
}

jibe_error *error_out_of_memory(void) {
    return &out_of_memory;
}

jibe_error *error_vnew(jibe_error_kind kind, const char *format, va_list arguments) {
    jibe_error *error = memory_zeroed(sizeof *error);
    if (!error) {
        return &out_of_memory;
    }
    error->kind = known_kind(kind);
    text cause = {0};
    text_vprintf(&cause, or_empty(format), arguments);
    if (text_finish(&cause, &error->cause)) {
        memory_free(error);
        return &out_of_memory;
    }
    return error;
}

jibe_error *jibe_error_new(jibe_error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    jibe_error *error = error_vnew(kind, format, arguments);
    va_end(arguments);
    return error;
}

void jibe_error_free(jibe_error *error) {
    if (!error || error == &out_of_memory) {
        return;
    }
    jibe_error_set_payload(error, NULL, NULL);
    for (size_t i = 0; i < error->frame_count; i++) {
        memory_free(error->frames[i]);
    }
    memory_free(error->own_name);
    memory_free(error->message);
    memory_free(error->cause);
    memory_free(error->state);
    memory_free(error);
}

static jibe_frame *copy_frame(const jibe_frame *frame) {
    const char *file = or_empty(frame->file);
    const char *function = or_empty(frame->function);
    const char *line = or_empty(frame->text);
    jibe_frame *copy =
        memory_allocate(sizeof *copy + strlen(file) + strlen(function) + strlen(line) + 3);
    if (copy) {
        *copy = *frame;
        char *next = (char *)(copy + 1);
        copy->file = next;
        next = stpcpy(next, file) + 1;
        copy->function = next;
        next = stpcpy(next, function) + 1;
        copy->text = next;
        (void)stpcpy(next, line);
    }
    return copy;
}

/* After a change to what the message is made from. */
static void forget_message(jibe_error *error) {
    memory_free(atomic_exchange(&error->message, NULL));
}

jibe_error *error_add_frame(jibe_error *error, const jibe_frame *frame) {
    if (!error || error == &out_of_memory) {
        return error;
    }
    bool has_room = error->frame_count < KEPT_FRAMES && !error->dropped_frames;
    jibe_frame *copy = has_room ? copy_frame(frame) : NULL;
    if (copy) {
        error->frames[error->frame_count++] = copy;
    } else {
        error->dropped_frames++;
    }
    forget_message(error);
    return error;
}

void error_drop_frames_in(jibe_error *error, const char *file) {
    while (error && error->frame_count &&
           strcmp(error->frames[error->frame_count - 1]->file, file) == 0) {
        memory_free(error->frames[--error->frame_count]);
        forget_message(error);
    }
}

jibe_error *error_prefix_cause(jibe_error *error, const char *format, ...) {
    if (!error || error == &out_of_memory) {
        return error;
    }
    text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    text_puts(&cause, error->cause);
    char *prefixed;
    if (!text_finish(&cause, &prefixed)) {
        memory_free(error->cause);
        error->cause = prefixed;
        forget_message(error);
    }
    return error;
}

jibe_error *error_change_kind(jibe_error *error, jibe_error_kind kind) {
    if (error && error != &out_of_memory) {
        error->kind = kind;
        error->builtin_name = NULL;
        memory_free(error->own_name);
        error->own_name = error->lineage = NULL;
        forget_message(error);
    }
    return error;
}

jibe_error *error_set_class(jibe_error *error, const char *builtin_name, const char *own_name,
                            size_t length) {
    if (error == &out_of_memory) {
        return error;
    }
    error->builtin_name = builtin_name;
    if (length > 0) {
        error->own_name = memory_zeroed(2 * (length + 1));
        if (!error->own_name) {
            jibe_error_free(error);
            return &out_of_memory;
        }
        error->lineage = memcpy(error->own_name + length + 1, own_name, length);
        memcpy(error->own_name, own_name, strcspn(error->lineage, "\n"));
    }
    return error;
}

jibe_error *error_set_state(jibe_error *error, const char *state, size_t length) {
    if (error == &out_of_memory || length == 0) {
        return error;
    }
    error->state = memory_zeroed(length + 1);
    if (!error->state) {
        jibe_error_free(error);
        return &out_of_memory;
    }
    memcpy(error->state, state, length);
    return error;
}

const char *jibe_error_state(const jibe_error *error) {
    return error ? or_empty(error->state) : "";
}

void error_list_arguments(jibe_error *error) {
    if (error != &out_of_memory) {
        error->lists_arguments = true;
    }
}

bool jibe_error_lists_arguments(const jibe_error *error) {
    return error && error->lists_arguments;
}

void error_pass_handlers(jibe_error *error) {
    if (error != &out_of_memory) {
        error->passes_handlers = true;
    }
}

bool error_is_catchable(const jibe_error *error) {
    return error->kind >= JIBE_ERROR_INDEX && error->kind <= JIBE_ERROR_IO &&
           error->kind != JIBE_ERROR_MEMORY && !error->passes_handlers;
}

bool error_matches(const jibe_error *error, const char *class_id) {
    return exception_matches(
        (exception_class){jibe_error_builtin_name(error), error->kind, error->lineage}, class_id);
}

jibe_error *error_copy(jibe_error *original) {
    jibe_error *copy = error_set_class(jibe_error_new(original->kind, "%s", original->cause),
                                       original->builtin_name, original->lineage,
                                       strlen(or_empty(original->lineage)));
    copy = error_set_state(copy, original->state, strlen(or_empty(original->state)));
    if (copy == &out_of_memory) {
        return copy;
    }
    for (size_t i = 0; i < original->frame_count; i++) {
        error_add_frame(copy, original->frames[i]);
    }
    copy->lists_arguments = original->lists_arguments;
    copy->dropped_frames += original->dropped_frames;
    if (original->payload) {
        jibe_error_set_payload(copy, original->payload, original->release_payload);
        original->payload = NULL;
        original->release_payload = NULL;
    }
    return copy;
}

static void append_location(text *out, const jibe_frame *frame) {
    text_name(out, frame->file);
    if (frame->line > 0) {
        text_printf(out, ":%d", frame->line);
        if (frame->column > 0) {
            text_printf(out, ":%d", frame->column);
        }
    }
}

/* The source line, cut down if it is very long, over a caret. */
static void append_excerpt(text *out, const jibe_frame *frame) {
    text padding = {0};
    long column = 0;
    text_puts(out, "\n    ");
    for (const char *cursor = frame->text;
         *cursor && *cursor != '\n' && ++column - frame->column <= EXCERPT_REACH;) {
        const char *start = cursor;
        bool is_tab = *start == '\t', is_shown = text_take_printable(&cursor) || is_tab;
        if (frame->column - column > EXCERPT_REACH) {
            continue;
        }
        /* An escape would push the rest of the line away from the caret. */
        text_append(out, is_shown ? start : " ", is_shown ? (size_t)(cursor - start) : 1);
        if (column < frame->column) {
            text_puts(&padding, is_tab ? "\t" : " ");
        }
    }
    if (frame->column > 0) {
        text_printf(out, "\n    %s^", or_empty(padding.bytes));
    }
    out->failed |= padding.failed;
    text_free(&padding);
}

static void append_diagnostic(text *out, const jibe_error *error) {
    if (!error->frame_count) {
        text_lines(out, error->cause);
        return;
    }
    const jibe_frame *origin = error->frames[0];
    append_location(out, origin);
    text_puts(out, ": error: ");
    text_name(out, jibe_error_name(error));
    text_puts(out, ": ");
    text_lines(out, error->cause);
    if (*origin->text) {
        append_excerpt(out, origin);
    }
    if (*origin->function) {
        text_printf(out, "\n  in %s", origin->function);
    }
    for (size_t i = 1; i < error->frame_count; i++) {
        const jibe_frame *caller = error->frames[i];
        text_printf(out, "\n  %s%s at ", *caller->function ? "called from " : "reached",
                    caller->function);
        append_location(out, caller);
    }
    if (error->dropped_frames) {
        text_printf(out, "\n  and %zu more calls", error->dropped_frames);
    }
}

const char *jibe_error_message(const jibe_error *error) {
    if (!error || error == &out_of_memory) {
        return jibe_error_cause(error);
    }
    _Atomic(char *) *cache = &((jibe_error *)error)->message;
    char *known = atomic_load(cache);
    if (known) {
        return known;
    }
    text diagnostic = {0};
    append_diagnostic(&diagnostic, error);
    char *made;
    if (text_finish(&diagnostic, &made)) {
        return error->cause;
    }
    if (atomic_compare_exchange_strong(cache, &known, made)) {
        return made;
    }
    memory_free(made);
    return known;
}

const char *jibe_error_cause(const jibe_error *error) {
    return error ? error->cause : "";
}

jibe_error_kind jibe_error_get_kind(const jibe_error *error) {
    return error ? error->kind : JIBE_ERROR_INTERNAL;
}

const char *jibe_error_name(const jibe_error *error) {
    return error && error->own_name ? error->own_name : jibe_error_builtin_name(error);
}

const char *jibe_error_builtin_name(const jibe_error *error) {
    return error && error->builtin_name ? error->builtin_name
                                        : kind_names[jibe_error_get_kind(error)];
}

const char *jibe_error_kind_name(jibe_error_kind kind) {
    return kind_names[known_kind(kind)];
}

const jibe_frame *jibe_error_frame(const jibe_error *error, size_t index) {
    return error && index < error->frame_count ? error->frames[index] : NULL;
}

void jibe_error_set_payload(jibe_error *error, void *payload, void (*release)(void *)) {
    if (!error || error == &out_of_memory) {
        if (release) {
            release(payload);
        }
        return;
    }
    if (error->release_payload) {
        error->release_payload(error->payload);
    }
    error->payload = payload;
    error->release_payload = release;
}

void *jibe_error_payload(const jibe_error *error, void (*release)(void *)) {
    return error && error->release_payload == release ? error->payload : NULL;
}

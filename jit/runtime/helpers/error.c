/* Turning the sites in compiled code into errors and reports. */
#include "jit/support/error.h"
#include "jit/runtime/helpers/helpers.h"
#include "jit/runtime/values/buffer.h"
#include "jit/support/exception.h"
#include "jit/support/text.h"

#include <inttypes.h>
#include <string.h>

static const char *after(const char *string) {
    return string + strlen(string) + 1;
}

/* Returns where the next frame starts, or NULL if there was none to read. */
static const char *read_frame(const char *bytes, jibe_frame *frame) {
    memcpy(&frame->line, bytes, sizeof(int32_t));
    if (frame->line < 0) {
        return NULL;
    }
    memcpy(&frame->column, bytes + sizeof(int32_t), sizeof(int32_t));
    frame->file = bytes + 2 * sizeof(int32_t);
    frame->function = after(frame->file);
    frame->text = after(frame->function);
    return after(frame->text);
}

jibe_error *jibe_rt_trace(jibe_error *error, const char *site) {
    jibe_frame frame;
    for (const char *next = after(site + 1); (next = read_frame(next, &frame));) {
        error = error_add_frame(error, &frame);
    }
    return error;
}

/* What follows the names of the classes. */
static const char *message_of(const char *site) {
    const char *message = site + 1;
    return *message == *SITE_CLASS ? strrchr(message, *SITE_CLASS) + 1 : message;
}

/* Takes the cause over. */
static jibe_error *error_at(const char *site, text *cause) {
    jibe_error *error = cause->failed
                            ? error_out_of_memory()
                            : jibe_error_new((jibe_error_kind)(site[0] & (SITE_LIMIT - 1)), "%s",
                                             cause->bytes ? cause->bytes : "");
    text_free(cause);
    if (site[1] == *SITE_CLASS) {
        exception_class raised = {0};
        size_t length = strcspn(site + 2, SITE_CLASS);
        (void)exception_find(site + 2, length, &raised);
        const char *own_name = site + length + 3;
        error = error_set_class(error, raised.name, own_name, strcspn(own_name, SITE_CLASS));
    }
    if (site[0] & SITE_ARGUMENTS) {
        error_list_arguments(error);
    }
    if (site[0] & SITE_LIMIT) {
        error_pass_handlers(error);
    }
    return jibe_rt_trace(error, site);
}

jibe_error *jibe_rt_raise(const char *site, int64_t first, int64_t second, int64_t third) {
    const int64_t numbers[SITE_MAX_NUMBERS] = {first, second, third};
    size_t used = 0;
    text cause = {0};
    for (const char *next = message_of(site); *next; next++) {
        if (*next > *SITE_FLOAT || *next < 0 || used == SITE_MAX_NUMBERS) {
            text_append(&cause, next, 1);
        } else if (*next == *SITE_FLOAT) {
            double real;
            memcpy(&real, &numbers[used++], sizeof real);
            text_float(&cause, real, false);
        } else {
            text_printf(&cause, *next == *SITE_INT ? "%" PRId64 : "%" PRIu64, numbers[used++]);
        }
    }
    return error_at(site, &cause);
}

/* The error's state may come first, and ends with a byte that UTF-8 never has. */
jibe_error *jibe_rt_raise_text(const char *site, const char *utf8, int64_t length) {
    const char *state_end = length ? memchr(utf8, 0xff, (size_t)length) : NULL;
    size_t skipped = state_end ? (size_t)(state_end - utf8) + 1 : 0;
    text cause = {0};
    text_append(&cause, length ? utf8 + skipped : "", (size_t)length - skipped);
    jibe_error *error = error_at(site, &cause);
    return state_end ? error_set_state(error, utf8, skipped - 1) : error;
}

static void free_held(void *error) {
    jibe_error_free(error);
}

jibe_error *jibe_rt_hold_error(jibe_error *error, held_error *held) {
    if (!error_is_catchable(error)) {
        return error;
    }
    const char *cause = jibe_error_cause(error);
    *held = (held_error){buffer_adopt(free_held, error), cause, (int64_t)strlen(cause)};
    if (!held->owner) {
        jibe_error_free(error);
        return error_out_of_memory();
    }
    return NULL;
}

int64_t jibe_rt_error_is(const jibe_buffer *owner, const char *class_id) {
    return error_matches(owner->context, class_id);
}

int64_t jibe_rt_error_name_byte(const jibe_buffer *owner, int64_t position) {
    const char *name = jibe_error_name(owner->context), *dot = strrchr(name, '.');
    name = dot ? dot + 1 : name;
    return (uint64_t)position < strlen(name) ? (unsigned char)name[position] : 0;
}

jibe_error *jibe_rt_raise_again(const jibe_buffer *owner) {
    return error_copy(owner->context);
}

jibe_error *jibe_rt_observe_enter(run_state *state, jibe_op *op, const jibe_value *args,
                                  size_t count, const char *site) {
    jibe_frame where;
    if (!state->observer || !read_frame(after(site + 1), &where)) {
        return NULL;
    }
    return state->observer->enter(state->observer, op, args, count, &where);
}

void jibe_rt_observe_leave(run_state *state) {
    if (state->observer) {
        state->observer->leave(state->observer);
    }
}

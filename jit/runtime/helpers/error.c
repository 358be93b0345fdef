/* Turning the sites in compiled code into errors and reports. */
#include "jit/support/error.h"
#include "jit/runtime/helpers/helpers.h"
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

jibe_error *jibe_rt_raise(const char *site, int64_t first, int64_t second, int64_t third) {
    const int64_t numbers[SITE_MAX_NUMBERS] = {first, second, third};
    size_t used = 0;
    text cause = {0};
    const char *message = site + 1;
    exception_class raised = {.own_name = ""};
    size_t own_length = 0;
    if (*message == *SITE_CLASS) {
        size_t length = strcspn(message + 1, SITE_CLASS);
        (void)exception_find(message + 1, length, &raised);
        raised.own_name = message + length + 2;
        own_length = strcspn(raised.own_name, SITE_CLASS);
        message = raised.own_name + own_length + 1;
    }
    for (const char *next = message; *next; next++) {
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
    jibe_error *error = cause.failed ? error_out_of_memory()
                                     : jibe_error_new((jibe_error_kind)site[0], "%s",
                                                      cause.bytes ? cause.bytes : "");
    text_free(&cause);
    return jibe_rt_trace(error_set_class(error, raised.name, raised.own_name, own_length), site);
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

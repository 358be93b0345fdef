/* The profile mode: counts and times for each operator, and a timeline of the calls. */
#include "jit/support/clock.h"
#include "jit/support/fork.h"
#include "jit/support/hash.h"
#include "jit/support/text.h"
#include "src/core/check.h"
#include "src/modes/shipped.h"
#include "src/modes/span.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

/* The timeline keeps this many nested calls, and as many of the host's. The table counts all. */
enum { MAX_EVENTS = 1 << 19 };

typedef struct profile_row {
    uint64_t calls;
    int64_t total, self; /* nanoseconds */
    UT_hash_handle hh;
    char name[];
} profile_row;

typedef struct timeline_event {
    const profile_row *row;
    int64_t start, duration;
    pid_t thread;
} timeline_event;

typedef struct profile {
    shipped_mode shipped;
    pthread_mutex_t mutex;
    int64_t epoch;
    profile_row *rows;
    timeline_event *events;
    size_t event_count, event_capacity, nested_event_count;
    uint64_t dropped_events;
} profile;

static const jibe_class profile_class = {.name = "profile"};

static profile_row *find_row(profile *profiled, const char *name) {
    profile_row *row;
    HASH_FIND_STR(profiled->rows, name, row);
    if (row) {
        return row;
    }
    size_t size = strlen(name) + 1;
    row = memory_zeroed(sizeof *row + size);
    if (row) {
        memcpy(row->name, name, size);
        HASH_ADD_STR(profiled->rows, name, row);
        if (!row->hh.tbl) {
            memory_free(row);
            return NULL;
        }
    }
    return row;
}

static jibe_error *enter(void *state, const jibe_invocation *call, const jibe_frame *where) {
    (void)where;
    profile *profiled = state;
    fork_safe_lock(&profiled->mutex);
    profile_row *row = find_row(profiled, jibe_op_name(call->op));
    fork_safe_unlock(&profiled->mutex);
    if (!row) {
        return error_out_of_memory();
    }
    span *opened;
    TRY(span_open(state, &opened));
    opened->row = row;
    opened->start = clock_nanoseconds();
    return NULL;
}

static bool make_room_for_event(profile *profiled, bool is_nested) {
    size_t nested = profiled->nested_event_count;
    if ((is_nested ? nested : profiled->event_count - nested) == MAX_EVENTS) {
        return false;
    }
    if (profiled->event_count == profiled->event_capacity) {
        size_t capacity = profiled->event_capacity ? 2 * profiled->event_capacity : 64;
        timeline_event *events = memory_resize(profiled->events, capacity * sizeof *events);
        if (!events) {
            return false;
        }
        profiled->events = events;
        profiled->event_capacity = capacity;
    }
    return true;
}

/* The time of a recursive call is already part of an outer call's total. */
static bool is_recursive(const span *inner) {
    const span *outer = inner->outer;
    while (outer && outer->row != inner->row) {
        outer = outer->outer;
    }
    return outer != NULL;
}

static void leave(void *state) {
    profile *profiled = state;
    const span *ending = span_innermost(state);
    int64_t duration = clock_nanoseconds() - ending->start;
    fork_safe_lock(&profiled->mutex);
    ending->row->calls++;
    ending->row->total += is_recursive(ending) ? 0 : duration;
    ending->row->self += duration - ending->in_callees;
    if (make_room_for_event(profiled, ending->depth > 0)) {
        profiled->events[profiled->event_count++] =
            (timeline_event){ending->row, ending->start - profiled->epoch, duration, gettid()};
        profiled->nested_event_count += ending->depth > 0;
    } else {
        profiled->dropped_events++;
    }
    fork_safe_unlock(&profiled->mutex);
    span_close(state);
    span *caller = span_innermost(state);
    if (caller) {
        caller->in_callees += duration;
    }
}

static void clear(shipped_mode *cleared) {
    profile *profiled = (profile *)cleared;
    profile_row *row = profiled->rows;
    HASH_CLEAR(hh, profiled->rows);
    while (row) {
        profile_row *following = row->hh.next;
        memory_free(row);
        row = following;
    }
    memory_free(profiled->events);
    pthread_mutex_destroy(&profiled->mutex);
}

jibe_error *jibe_profile_mode_new(jibe_mode **mode) {
    TRY(shipped_mode_new(&(jibe_mode){&profile_class, shipped_mode_observe, NULL, enter, leave},
                         sizeof(profile), mode));
    profile *made = (*mode)->state;
    made->shipped.clear = clear;
    made->epoch = clock_nanoseconds();
    pthread_mutex_init(&made->mutex, NULL);
    return NULL;
}

/* By hand, since printf's decimal point follows the locale. */
static void print_microseconds(text *out, int width, int64_t nanoseconds) {
    text_printf(out, "%*" PRId64 ".%03d", width, nanoseconds / 1000, (int)(nanoseconds % 1000));
}

static int by_total_descending(const profile_row *left, const profile_row *right) {
    return (left->total < right->total) - (left->total > right->total);
}

static void print_table(text *out, profile *profiled) {
    HASH_SORT(profiled->rows, by_total_descending);
    text_printf(out, "%10s %14s %14s  %s\n", "calls", "total (us)", "self (us)", "operator");
    for (const profile_row *row = profiled->rows; row; row = row->hh.next) {
        text_printf(out, "%10" PRIu64, row->calls);
        print_microseconds(out, 11, row->total);
        print_microseconds(out, 11, row->self);
        text_puts(out, "  ");
        text_name(out, row->name);
        text_puts(out, "\n");
    }
}

static void print_json_string(text *out, const char *string) {
    text_puts(out, "\"");
    while (*string) {
        utf8proc_int32_t character;
        utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)string, -1, &character);
        if (length < 0) {
            text_puts(out, "\\ufffd");
        } else if (character < ' ' || character == '"' || character == '\\') {
            text_printf(out, "\\u%04x", (unsigned)character);
        } else {
            text_append(out, string, length);
        }
        string += length < 0 ? 1 : length;
    }
    text_puts(out, "\"");
}

static void print_json(text *out, profile *profiled) {
    int process = getpid();
    text_puts(out, "{\"traceEvents\":[");
    for (size_t i = 0; i < profiled->event_count; i++) {
        const timeline_event *each = &profiled->events[i];
        text_puts(out, i ? ",\n{\"name\":" : "\n{\"name\":");
        print_json_string(out, each->row->name);
        text_printf(out, ",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":", process, each->thread);
        print_microseconds(out, 0, each->start);
        text_puts(out, ",\"dur\":");
        print_microseconds(out, 0, each->duration);
        text_puts(out, "}");
    }
    text_printf(out, "\n],\"droppedEvents\":%" PRIu64 "}\n", profiled->dropped_events);
}

static jibe_error *report(const jibe_mode *mode, void (*print)(text *, profile *), char **written) {
    if (!mode || mode->of_class != &profile_class || !written) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "a report needs a profile mode and a place for the text");
    }
    profile *profiled = mode->state;
    text out = {0};
    fork_safe_lock(&profiled->mutex);
    print(&out, profiled);
    fork_safe_unlock(&profiled->mutex);
    return text_finish(&out, written);
}

jibe_error *jibe_profile_table(const jibe_mode *profile, char **text) {
    return report(profile, print_table, text);
}

jibe_error *jibe_profile_json(const jibe_mode *profile, char **text) {
    return report(profile, print_json, text);
}

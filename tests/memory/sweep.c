#include "tests/memory/sweep.h"

#include "jit/support/arena.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <limits.h>
#include <string.h>

/* The blocks of the current run that are not yet freed, oldest first. */
static struct {
    void *block;
    long position;
} held[1 << 20];
static size_t held_count;
static long allocations;

static void *note(void *block) {
    if (block && held_count < COUNT_OF(held)) {
        held[held_count].block = block;
        held[held_count++].position = allocations;
    }
    allocations++;
    return block;
}

static void forget(const void *block) {
    for (size_t i = block ? held_count : 0; i-- > 0;) {
        if (held[i].block == block) {
            memmove(&held[i], &held[i + 1], (--held_count - i) * sizeof *held);
            return;
        }
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage): the linker's names */
#define WRAP(result, name, ...)        \
    result __real_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

WRAP(void *, memory_allocate, size_t size) {
    return note(__real_memory_allocate(size));
}

WRAP(void *, memory_zeroed, size_t size) {
    return note(__real_memory_zeroed(size));
}

WRAP(char *, memory_copy_string, const char *string) {
    return note(__real_memory_copy_string(string));
}

WRAP(void *, memory_resize, void *block, size_t size) {
    void *moved = __real_memory_resize(block, size);
    forget(moved ? block : NULL);
    return note(moved);
}

WRAP(void, memory_free, void *block) {
    forget(block);
    __real_memory_free(block);
}

/* An ahead-of-time build looks there for the run-time library. */
WRAP(const char *, plugin_own_directory, arena *memory) {
    (void)memory;
    return BUILD_DIR;
}
/* NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage) */

/* Under AddressSanitizer each object of an arena is a block, and there are too many to fail all. */
static long next_after(long position) {
#ifdef __SANITIZE_ADDRESS__
    position += position / 16;
#endif
    return position + 1;
}

/* Tells whether the scenario got as far as that allocation. */
static bool run_failing(jibe_error *(*scenario)(void *context), void *context, long position) {
    held_count = allocations = 0;
    memory_fail_after(position);
    jibe_error *error = scenario(context);
    bool failed = memory_stop_failing();
    if (error) {
        ck_assert_msg(failed && jibe_error_get_kind(error) == JIBE_ERROR_MEMORY,
                      "at allocation %ld: %s", position, jibe_error_message(error));
        jibe_error_free(error);
    }
    return failed;
}

long sweep_strictly(jibe_error *(*scenario)(void *context), void *context, long most) {
    for (long position = 0;; position++) {
        bool failed = run_failing(scenario, context, position < most ? position : LONG_MAX / 2);
        ck_assert_msg(!held_count, "allocation %ld leaks when %ld fails", held[0].position,
                      position);
        if (!failed) {
            return position;
        }
    }
}

/* Jibe keeps some things for good, such as a standard file once it is parsed. The next run skips
 * their allocations, so the sweep goes back to where they were. A leak never lets it pass. */
long sweep(jibe_error *(*scenario)(void *context), void *context) {
    enum { MOST_SETBACKS = 1000, LEAD_IN = 32 };
    long failures = 0;
    for (long position = 0, setbacks = 0, first_new = 0;;) {
        bool failed = run_failing(scenario, context, position);
        failures += failed && position >= first_new;
        if (held_count) {
            ck_assert_msg(++setbacks < MOST_SETBACKS, "allocation %ld leaks when %ld fails",
                          held[0].position, position);
            first_new = held[0].position;
            position = first_new > LEAD_IN ? first_new - LEAD_IN : 0;
        } else if (failed) {
            position = next_after(position);
        } else {
            return failures;
        }
    }
}

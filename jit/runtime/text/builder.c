/* A short string fits in its builder. A longer one moves to a block that ends with the buffer. */
#include "jit/runtime/text/text.h"
#include "jit/runtime/values/buffer.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* No string reaches past `fill`, so one that ends there can grow without any other changing. Only
 * the thread that made the block does that, which saves a lock. */
typedef struct text_block {
    uint8_t *fill; /* NULL unless it is the result of `+` */
    int64_t bytes;
    pthread_t maker;
    uint8_t units[];
} text_block;

enum { LEAST_SHARED_ROOM = 32, MOST_SHARED_BYTES = 2048 };

static void free_block(void *block) {
    memory_free(block);
}

static text_block *block_of(const jibe_buffer *owner) {
    return owner && owner->release == free_block ? owner->context : NULL;
}

static void charge(const string_builder *out, int64_t bytes) {
    if (out->limit) {
        out->owner->charged += bytes;
        out->state->charged_bytes += bytes;
    }
}

/* How many of the buffer's bytes the builder and its strings have taken. */
static int64_t used_bytes(const jibe_buffer *owner) {
    const string_builder *last = (const string_builder *)owner->data;
    int64_t used = last->units + (last->length << last->shift) - (const uint8_t *)last;
    return (used + 3) & ~3;
}

/* While the strings that a slot makes are kept, as in a list, each goes after the one before, in
 * buffers that grow. So they share the cost of allocating. */
jibe_error *jibe_rt_text_begin(run_state *state, buffer_slot *slot, int64_t bytes, int64_t zeroed,
                               int64_t limit, buffer_slot *slots, int64_t count) {
    jibe_buffer *owner = slot->held;
    int64_t start = offsetof(string_builder, own_units);
    bool is_kept = owner && !buffer_is_unshared(owner), has_block = block_of(owner);
    if (is_kept && !has_block && owner->capacity - used_bytes(owner) >= LEAST_SHARED_ROOM) {
        start = used_bytes(owner);
    } else if (!owner || is_kept) {
        bytes = is_kept && !has_block ? 2 * owner->capacity : bytes;
        TRY(jibe_rt_allocate(state, slot, bytes < MOST_SHARED_BYTES ? bytes : MOST_SHARED_BYTES,
                             zeroed, limit, slots, count));
        owner = slot->held;
    }
    string_builder *out = (string_builder *)owner->data;
    out->units = (uint8_t *)out + start;
    out->length = 0;
    out->room = owner->capacity - start;
    out->shift = 0;
    out->problem = PROBLEM_NONE;
    out->owner = owner;
    out->state = state;
    out->limit = limit;
    text_block *stale = block_of(owner); /* of a string that is gone */
    if (stale) {
        charge(out, -stale->bytes);
        memory_free(stale);
        owner->release = NULL;
    }
    return NULL;
}

/* Gets `wanted` bytes, or little more than `needed` if the memory limit is near. */
static bool resize(string_builder *out, int64_t needed, int64_t wanted) {
    text_block *old = block_of(out->owner);
    int64_t held = old ? old->bytes : 0;
    int64_t allowed = out->limit ? out->limit - out->state->charged_bytes + held : INT64_MAX;
    int64_t sparing = needed + (needed < allowed ? (allowed - needed) / 8 : 0);
    int64_t bytes = wanted < sparing ? wanted : sparing;
    text_block *block = bytes <= allowed ? memory_resize(old, sizeof *block + (size_t)bytes) : NULL;
    if (!block) {
        builder_fail(out, PROBLEM_MEMORY);
        return false;
    }
    *block = (text_block){.bytes = bytes, .maker = pthread_self()};
    if (!old) {
        memcpy(block->units, out->units, (size_t)out->length << out->shift);
    }
    out->owner->release = free_block;
    out->owner->context = block;
    out->units = block->units;
    out->room = bytes >> out->shift;
    charge(out, bytes - held);
    return true;
}

static bool grow_with_slack(string_builder *out, int64_t extra, int shift, int64_t slack) {
    if (out->problem || extra > JIBE_MAX_EXTENT / 4 - out->length) {
        builder_fail(out, PROBLEM_MEMORY);
        return false;
    }
    /* NOLINTBEGIN(clang-analyzer-core.BitwiseShift): a shift is 0, 1 or 2 */
    shift = shift > out->shift ? shift : out->shift;
    int64_t needed = (out->length + extra) << shift;
    if (needed > out->room << out->shift && !resize(out, needed, needed + (slack << shift))) {
        return false;
    }
    for (int64_t i = out->length; shift > out->shift && i-- > 0;) {
        uint32_t character = unit_read(out->units, out->shift, i);
        memcpy(out->units + (i << shift), &character, (size_t)1 << shift); /* little-endian */
    }
    out->room >>= shift - out->shift;
    /* NOLINTEND(clang-analyzer-core.BitwiseShift) */
    out->shift = shift;
    return true;
}

bool builder_grow(string_builder *out, int64_t extra, int shift) {
    return grow_with_slack(out, extra, shift, out->length);
}

static void copy_units(uint8_t *to, int shift, const string_view *from) {
    if (shift == from->shift && from->length > 1) {
        memcpy(to, from->units, (size_t)from->length << shift);
        return;
    }
    for (int64_t i = 0; i < from->length; i++) {
        unit_write(to, shift, i, string_at(from, i));
    }
}

void builder_put_string(string_builder *out, const string_view *string) {
    int shift = string->shift > out->shift ? string_least_shift(string) : 0;
    if (builder_reserve(out, string->length, shift)) {
        copy_units(out->units + (out->length << out->shift), out->shift, string);
        out->length += string->length;
    }
}

void jibe_rt_text_put(string_builder *out, const string_view *string) {
    builder_put_string(out, string);
}

void jibe_rt_text_put_sum(string_builder *out, const string_view *left, const string_view *right) {
    int64_t length = left->length + right->length;
    if (length > BUILDER_OWN_BYTES && left->length > right->length) { /* it may well grow again */
        int shift = left->shift > right->shift ? left->shift : string_least_shift(right);
        out->room = 0;
        (void)grow_with_slack(out, length, shift, length / 2);
    }
    (void)builder_reserve(out, length, 0);
    builder_put_string(out, left);
    builder_put_string(out, right);
    text_block *block = block_of(out->owner);
    if (block && !out->problem) {
        block->fill = out->units + (out->length << out->shift);
    }
}

void jibe_rt_text_extend(int64_t *is_done, const owned_string *left, const string_view *right) {
    const string_view *start = &left->string;
    text_block *block = block_of(left->owner);
    int64_t bytes = right->length << start->shift;
    *is_done = block && pthread_equal(block->maker, pthread_self()) &&
               block->fill == start->units + (start->length << start->shift) &&
               bytes <= block->units + block->bytes - block->fill &&
               (right->shift <= start->shift || string_least_shift(right) <= start->shift);
    if (*is_done) {
        copy_units(block->fill, start->shift, right);
        block->fill += bytes;
    }
}

void builder_put_slice(string_builder *out, const string_view *string, int64_t start,
                       int64_t stop) {
    string_view slice = string_slice(string, start, stop);
    builder_put_string(out, &slice);
}

void builder_put_ascii(string_builder *out, const char *letters, int64_t count) {
    builder_put_string(out, &(string_view){.units = (const uint8_t *)letters, .length = count});
}

void builder_puts(string_builder *out, const char *letters) {
    builder_put_ascii(out, letters, (int64_t)strlen(letters));
}

static void put_formatted(string_builder *out, const char *format, va_list arguments) {
    char letters[256];
    (void)vsnprintf(letters, sizeof letters, format, arguments);
    builder_puts(out, letters);
}

void builder_printf(string_builder *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(out, format, arguments);
    va_end(arguments);
}

void builder_insert(string_builder *out, int64_t position, uint32_t character, int64_t count) {
    if (count <= 0 || !builder_reserve(out, count, shift_for(character))) {
        return;
    }
    uint8_t *gap = out->units + (position << out->shift);
    memmove(gap + (count << out->shift), gap, (size_t)(out->length - position) << out->shift);
    if (out->shift == 0) {
        memset(gap, (int)character, (size_t)count);
    }
    for (int64_t i = 0; out->shift > 0 && i < count; i++) {
        unit_write(gap, out->shift, i, character);
    }
    out->length += count;
}

void builder_truncate(string_builder *out, int64_t length) {
    if (!out->problem && length < out->length) {
        out->length = length;
    }
}

void builder_fail(string_builder *out, text_problem problem) {
    if (!out->problem) {
        out->problem = problem;
        out->room = -1;
    }
}

void builder_failf(string_builder *out, text_problem problem, const char *format, ...) {
    builder_truncate(out, 0);
    va_list arguments;
    va_start(arguments, format);
    put_formatted(out, format, arguments);
    va_end(arguments);
    builder_fail(out, problem);
}

/* Comparing what an operator's fake implementation says with what the real one does. */
#include "jit/runtime/values/kind.h"
#include "jit/runtime/values/value.h"
#include "src/core/check.h"
#include "src/core/thread.h"
#include "src/dispatch/describe.h"
#include "src/dispatch/intercept.h"

#include <string.h>

typedef struct comparison {
    arena memory;
    jibe_invocation call;
    jibe_value fake, real;
    struct {
        jibe_value *items;
        size_t count;
    } differences;
    jibe_value *report;
} comparison;

static jibe_value *fakes_of(arena *memory, const jibe_value *values, size_t count) {
    jibe_value *fakes = ARENA_ARRAY(memory, jibe_value, count);
    for (size_t i = 0; i < count; i++) {
        fakes[i] = values[i];
        if (values[i].kind == JIBE_TUPLE) {
            fakes[i].as.tuple.items = fakes_of(memory, values[i].as.tuple.items, values[i].count);
        } else if (values[i].kind == JIBE_ARRAY) {
            const jibe_array *real = values[i].as.array;
            fakes[i].as.array = ARENA_NEW(memory, jibe_array);
            THROW_IF(memory,
                     jibe_array_init(fakes[i].as.array, NULL, real->dtype, real->rank, real->shape,
                                     real->strides,
                                     JIBE_ARRAY_FAKE | (real->flags & JIBE_ARRAY_READONLY)));
        }
    }
    return fakes;
}

static void add_difference(comparison *work, const char *place, const char *what, const char *fake,
                           const char *real) {
    ARENA_PUSH(&work->memory, work->differences,
               jibe_string(arena_format(&work->memory, "%s: the fake's %s %s, the real one's %s",
                                        place, what, fake, real)));
}

static const char *spell_value(comparison *work, const jibe_value *value) {
    text out = {0};
    describe_value(&out, value);
    return arena_take_text(&work->memory, &out);
}

static const char *spell_numbers(comparison *work, const int64_t *numbers, int count) {
    text out = {0};
    describe_numbers(&out, numbers, count);
    return arena_take_text(&work->memory, &out);
}

static void compare_arrays(comparison *work, const char *place, const jibe_array *fake,
                           const jibe_array *real) {
    if (fake->dtype != real->dtype) {
        add_difference(work, place, "element type is", kind_spelling(fake->dtype),
                       kind_spelling(real->dtype));
    }
    if (fake->rank != real->rank ||
        memcmp(fake->shape, real->shape, real->rank * sizeof *real->shape) != 0) {
        add_difference(work, place, "shape is", spell_numbers(work, fake->shape, fake->rank),
                       spell_numbers(work, real->shape, real->rank));
    }
    /* A stride that is never stepped along means nothing. */
    bool strides_differ = false;
    for (int i = 0; fake->rank == real->rank && i < real->rank; i++) {
        strides_differ |= real->shape[i] > 1 && fake->strides[i] != real->strides[i];
    }
    if (strides_differ && jibe_array_size(real)) {
        add_difference(work, place, "strides are", spell_numbers(work, fake->strides, fake->rank),
                       spell_numbers(work, real->strides, real->rank));
    }
}

static void compare(comparison *work, const char *place, const jibe_value *fake,
                    const jibe_value *real) {
    /* A number that depends on elements is unknown, and a fake array of rank 0 stands for it. */
    if (fake->kind == JIBE_ARRAY && fake->as.array->rank == 0 &&
        fake->as.array->dtype == kind_strong(real->kind)) {
        return;
    }
    if (fake->kind != real->kind || (real->kind == JIBE_TUPLE && fake->count != real->count)) {
        add_difference(work, place, "type is", spell_value(work, fake), spell_value(work, real));
    } else if (real->kind == JIBE_ARRAY) {
        compare_arrays(work, place, fake->as.array, real->as.array);
    } else if (real->kind == JIBE_TUPLE) {
        for (uint32_t i = 0; i < real->count; i++) {
            compare(work, arena_format(&work->memory, "%s[%u]", place, i), &fake->as.tuple.items[i],
                    &real->as.tuple.items[i]);
        }
    }
}

static void run_both(void *context) {
    comparison *work = context;
    arena *memory = &work->memory;
    const jibe_invocation *call = &work->call;
    jibe_context plain = {.blocking = this_thread.context.blocking,
                          .retarget = this_thread.context.retarget},
                 on_shapes = plain;
    on_shapes.shapes_only = true;
    THROW_IF(memory, jibe_call_in(&on_shapes, call->op, fakes_of(memory, call->args, call->count),
                                  call->count, call->keywords, &work->fake));
    THROW_IF(memory,
             jibe_call_in(&plain, call->op, call->args, call->count, call->keywords, &work->real));
    THROW_IF(memory, value_check(&work->fake));
    THROW_IF(memory, value_check(&work->real));
    compare(work, "result", &work->fake, &work->real);
    jibe_value report = jibe_tuple(work->differences.items, work->differences.count);
    THROW_IF(memory, jibe_value_copy(&report, work->report));
}

jibe_error *jibe_check_fake(jibe_op *op, const jibe_value *args, size_t count,
                            const char *const *keywords, jibe_value *differences) {
    REQUIRE(differences);
    comparison work = {
        .call = {.op = op, .args = args, .count = count, .keywords = keywords},
        .fake = jibe_none(),
        .real = jibe_none(),
        .report = differences,
    };
    TRY(intercept_check(&work.call));
    jibe_error *error = arena_try(&work.memory, run_both, &work);
    jibe_value_release(&work.fake);
    jibe_value_release(&work.real);
    arena_free(&work.memory);
    return error;
}

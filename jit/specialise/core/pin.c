/* Specialising on the value of an argument, when a type depends on it. */
#include "jit/specialise/core/core.h"

static void find_arguments(const inst *needed, bool *seen, uint64_t *found, int depth) {
    if (seen[needed->id] || depth == 0) {
        return;
    }
    seen[needed->id] = true;
    *found |= needed->argument > 0 ? UINT64_C(1) << (needed->argument - 1) : 0;
    for (size_t i = 0; ir_is_floating(needed) && i < needed->count; i++) {
        find_arguments(needed->args[i], seen, found, depth - 1);
    }
}

static uint64_t arguments_behind(const value *needed, bool *seen) {
    enum { MAX_DEPTH = 64 };
    uint64_t found = 0;
    if (needed->real) {
        find_arguments(needed->real, seen, &found, MAX_DEPTH);
    }
    for (size_t i = 0; needed->items && i < needed->count; i++) {
        found |= arguments_behind(needed->items[i], seen);
    }
    return found;
}

const value *require_constant(typer *self, const value *needed, const char *role) {
    if (value_is_constant(needed)) {
        return needed;
    }
    uint64_t behind =
        arguments_behind(needed, ARENA_ARRAY(self->memory, bool, self->code->inst_count + 1));
    if (behind && !self->callable && self->job->request->values) {
        self->restart_state->pinned_arguments |= behind;
        restart(self);
    }
    if (self->hides_constants && !self->restart_state->inlines_on_constants && !behind) {
        self->restart_state->inlines_on_constants = true;
        restart(self);
    }
    if (self->callable) {
        self->callable->constants.required |= behind;
    }
    refuse(self, "%s decides a type, so it must be a constant%s", role,
           behind && !self->callable ? ", and here only the argument's type is known" : "");
}

static bool can_be_pinned(const value *given) {
    if (given->kind == VALUE_OBJECT) {
        return is_object_of(given, "str");
    }
    for (size_t i = 0; given->items && i < given->count; i++) {
        if (!can_be_pinned(given->items[i])) {
            return false;
        }
    }
    return given->kind != VALUE_ARRAY && given->kind != VALUE_BUFFER &&
           (given->kind != VALUE_SCALAR || value_is_integer(given));
}

static void mark_numbers(const value *given, size_t position) {
    if (given->real) {
        given->real->argument = (int)position + 1;
    }
    for (size_t i = 0; i < given->count; i++) {
        mark_numbers(given->items[i], position);
    }
}

void offer_for_pinning(const value *argument, size_t position) {
    if (can_be_pinned(argument)) {
        mark_numbers(argument, position);
    }
}

/* Failing: refusals at compile time, and checks that raise at run time. */
#include "jit/runtime/values/value.h"
#include "jit/specialise/core/catch.h"
#include "jit/support/error.h"

#include <string.h>

/* Far above any real kernel, and still a second or two of work. */
enum { MAX_INSTRUCTIONS = 2000000, MAX_WORKING_BYTES = 1 << 30, MAX_NESTED_ITEMS = 1 << 18 };

/* Only its address matters: it is thrown to say that control cannot go on. */
static max_align_t dead_end_mark;

/* The origins in a function that is not inlined stop at its entry, but its activations go on. */
static _Noreturn void throw_located(typer *self, jibe_error *error) {
    error = origin_trace(error, &self->activation->origin);
    for (const activation *inner = self->activation; inner->caller; inner = inner->caller) {
        if (!inner->origin.caller) {
            error = origin_trace(error, &inner->caller->origin);
        }
    }
    arena_throw(self->memory, error);
}

void must(typer *self, jibe_error *error) {
    if (error) {
        throw_located(self, error);
    }
}

void refuse(typer *self, const char *format, ...) {
    va_list numbers;
    va_start(numbers, format);
    jibe_error *error = error_vnew(JIBE_ERROR_TYPING, format, numbers);
    va_end(numbers);
    throw_located(self, error);
}

const site *site_here(typer *self, jibe_error_kind kind, const char *message) {
    site *made = ARENA_NEW(self->memory, site);
    *made = (site){.origin = self->activation->origin, .kind = kind, .message = message};
    return made;
}

failure failure_of(typer *self, exception_class raised, const char *message, size_t count,
                   inst *const *numbers) {
    if (raised.name &&
        (raised.own_name || strcmp(raised.name, jibe_error_kind_name(raised.kind)) != 0)) {
        message =
            arena_format(self->memory, SITE_CLASS "%s" SITE_CLASS "%s" SITE_CLASS "%s", raised.name,
                         raised.own_name ? plain_text(self, raised.own_name) : "", message);
    }
    inst **bits = ARENA_ARRAY(self->memory, inst *, SITE_MAX_NUMBERS);
    for (size_t i = 0; i < count; i++) {
        bool is_float = kind_is_float(numbers[i]->type);
        inst *widened = ir_convert(self->code, numbers[i], is_float ? JIBE_F64 : JIBE_I64);
        bits[i] = ir_bitcast(self->code, widened, JIBE_I64);
    }
    site *place = (site *)site_here(self, raised.kind, message);
    place->passes_handlers = !raised.name;
    return (failure){raised.name, raised.own_name, place, count, .numbers = bits};
}

static void fail_as(typer *self, inst *condition, exception_class raised, const char *message,
                    size_t count, inst *const *numbers) {
    emit_failure(self, condition, failure_of(self, raised, message, count, numbers));
}

/* No handler takes a class with no name, such as that of running out of memory. */
static exception_class class_of_kind(jibe_error_kind kind) {
    bool is_catchable =
        kind >= JIBE_ERROR_INDEX && kind <= JIBE_ERROR_IO && kind != JIBE_ERROR_MEMORY;
    return (exception_class){is_catchable ? jibe_error_kind_name(kind) : NULL, kind, NULL};
}

void fail_with(typer *self, inst *condition, jibe_error_kind kind, const char *message,
               size_t count, inst *const *numbers) {
    if (!ir_is(condition, 0)) {
        fail_as(self, condition, class_of_kind(kind), message, count, numbers);
    }
}

void fail_past_handlers(typer *self, inst *condition, jibe_error_kind kind, const char *message,
                        size_t count, inst *const *numbers) {
    if (!ir_is(condition, 0)) {
        fail_as(self, condition, (exception_class){.kind = kind}, message, count, numbers);
    }
}

void fail_if(typer *self, inst *condition, jibe_error_kind kind, const char *message) {
    fail_with(self, condition, kind, message, 0, NULL);
}

void raise_class(typer *self, exception_class raised, const char *message, size_t count,
                 inst *const *numbers) {
    fail_as(self, NULL, raised, message, count, numbers);
}

void dead_end(typer *self) {
    arena_throw(self->memory, (jibe_error *)&dead_end_mark);
}

void raise_here(typer *self, jibe_error_kind kind, const char *message) {
    fail_as(self, NULL, class_of_kind(kind), message, 0, NULL);
    dead_end(self);
}

typedef struct attempt {
    typer *self;
    void (*work)(typer *self, void *context);
    void *context;
} attempt;

static void run_attempt(void *context) {
    attempt *running = context;
    running->work(running->self, running->context);
}

jibe_error *try_work(typer *self, void (*work)(typer *self, void *context), void *context,
                     bool *has_reached_end) {
    activation *current = self->activation;
    jibe_error *thrown = arena_try(self->memory, run_attempt, &(attempt){self, work, context});
    *has_reached_end = !thrown;
    if (thrown && thrown != (jibe_error *)&dead_end_mark) {
        return thrown;
    }
    self->activation = current;
    return NULL;
}

bool reaches_end(typer *self, void (*work)(typer *self, void *context), void *context) {
    bool has_reached_end;
    jibe_error *thrown = try_work(self, work, context, &has_reached_end);
    if (thrown) {
        arena_throw(self->memory, thrown);
    }
    return has_reached_end;
}

void refuse_limit(typer *self, const char *message) {
    self->job->graph->is_exhausted = true;
    refuse(self, "%s", message);
}

void check_limits(typer *self) {
    if ((uintptr_t)__builtin_frame_address(0) < self->own_stack_floor) {
        refuse_limit(self, "calls and expressions nest too deeply here for this thread's stack");
    }
    if (self->code->inst_count > MAX_INSTRUCTIONS) {
        refuse_limit(self, "the kernel is too large: with its calls inlined and its tuples "
                           "unrolled, the limit is 2 million operations");
    }
    if (self->memory->bytes + self->job->graph->pending_bytes > MAX_WORKING_BYTES) {
        refuse_limit(self, "the kernel is too large: working out its types takes over 1 GiB");
    }
}

static void count_items(typer *self, const value *compound, int depth, size_t *count) {
    if (!compound->items) {
        return;
    }
    *count += compound->count;
    if (depth == VALUE_MAX_DEPTH || *count > MAX_NESTED_ITEMS) {
        refuse(self, "tuples nest at most %d deep, with %d items in all; use an array",
               VALUE_MAX_DEPTH, MAX_NESTED_ITEMS);
    }
    for (size_t i = 0; i < compound->count; i++) {
        count_items(self, compound->items[i], depth + 1, count);
    }
}

const value *check_size(typer *self, const value *made) {
    count_items(self, made, 0, &(size_t){0});
    return made;
}

const char *number_mark(jibe_kind type) {
    if (kind_is_float(type)) {
        return SITE_FLOAT;
    }
    return type == JIBE_U64 ? SITE_UNSIGNED : SITE_INT;
}

const char *plain_text(typer *self, const char *string) {
    char *copy = arena_copy_text(self->memory, string, strlen(string));
    for (char *mark = copy; (mark = strpbrk(mark, SITE_INT SITE_UNSIGNED SITE_FLOAT SITE_CLASS));) {
        *mark = '?';
    }
    return copy;
}

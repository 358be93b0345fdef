/* Generators, by internal iteration: a loop over one inlines the generator's body, and runs its own
 * body at each `yield`. The variables that this assigns are cells of the generator, whose branches
 * and loops merge them, so the code is that of the two loops written as one. */
#include "jit/specialise/evaluation/functions.h"

#include <string.h>

const value *generator_new(typer *self, const kernel *called, const value **parameters) {
    if (!unit_is_standard(called->unit) && is_running(self, called, parameters)) {
        refuse(self, "the generator `%s` cannot be recursive; keep a list of what is left to visit",
               called->name);
    }
    container_type *state =
        container_type_here(self, arena_format(self->memory, "generator %s", called->name),
                            (size_t)called->yield_count);
    bool is_resumable = state->is_in_memory;
    const value *fields[] = {
        value_new(self, (value){.kind = VALUE_FUNCTION, .function = called}),
        value_compound(self, VALUE_TUPLE, parameter_count(called), parameters),
        is_resumable ? container_of_one(self, state) : NULL,
    };
    static const char *const names[] = {"code", "arguments", "state"};
    value made = *value_object(self, "generator", &(arguments){fields, 2 + is_resumable, names});
    made.use = is_resumable ? NULL : iterator_use_new(self, state);
    return value_new(self, made);
}

typedef struct generator_call {
    const value *generator;
    const consumer *taker;
} generator_call;

static void run_body(typer *self, void *context) {
    const generator_call *call = context;
    run_inline(self, object_field(call->generator, "code")->function,
               object_field(call->generator, "arguments")->items, NULL, false, call->taker);
}

bool generator_run(typer *self, const value *generator, consumer *taker) {
    activation *current = taker->activation = self->activation;
    const consumer *next = taker->loop->first_yield ? current->consumer : NULL;
    taker->trying = self->trying;
    taker->is_users = !current->is_library || (next && next->is_users);
    taker->spreads =
        next ? next->spreads
             : current->is_library && strcmp(current->kernel->name, SPREADING_HELPER) == 0;
    return reaches_end(self, run_body, &(generator_call){generator, taker});
}

bool run_yield(typer *self, const stmt *statement) {
    if (is_resuming(self)) {
        return run_suspension(self, statement);
    }
    activation *current = self->activation;
    const consumer *taker = current->consumer;
    const value *item = evaluate_optional(self, statement->value);
    const struct try_scope *trying = self->trying;
    struct settled_loop *settled = self->settled;
    bool has_others = current->kernel->yield_count > 1; /* whose items may have other types */
    self->settled = has_others ? NULL : settled;
    self->trying = taker->trying;
    self->activation = taker->activation;
    bool goes_on = taker->take(self, item, taker->context);
    self->activation = current;
    self->trying = trying;
    self->settled = has_others ? settled : self->settled;
    return goes_on;
}

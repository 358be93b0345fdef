/* A module's constants. Most fold. Those that need work at run time, such as arrays, are compiled
 * and run once, all of them and in the file's order, since a later one may change an earlier one's
 * array. */
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/evaluation.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <pthread.h>
#include <unistd.h>

typedef struct constant_run {
    const expr *node;
    const value *result;
} constant_run;

static void run_constant(typer *self, void *context) {
    constant_run *run = context;
    run->result = evaluate(self, run->node);
}

const value *constant_value(typer *self, const unit *source, size_t before, const expr *node) {
    activation *outer = self->activation, *top = ARENA_NEW(self->memory, activation);
    origin *user = ARENA_NEW(self->memory, origin);
    *user = outer->origin;
    *top = (activation){.origin = {source, "", node->where, user},
                        .before = before,
                        .caller = outer,
                        .depth = outer->depth + 1,
                        .is_library = unit_is_standard(source)};
    cursor saved = self->code->cursor;
    block *scratch = ARENA_NEW(self->memory, block);
    self->code->cursor = (cursor){scratch, NULL};
    self->activation = top;
    constant_run run = {node, NULL};
    (void)reaches_end(self, run_constant, &run);
    self->activation = outer;
    self->code->cursor = saved;
    FOR_EACH_INST (each, scratch) {
        if (each->op != OP_ANCHOR || each->count == 0) {
            return NULL;
        }
    }
    return run.result;
}

/* Held while constants are computed, so that each runs once. Computing one may need another. */
static pthread_mutex_t constants_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* A child has none of the threads that may have held the lock. */
static void reset_lock(void) {
    constants_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(NULL, NULL, reset_lock);
}

static jibe_error *compute(const typer *self, const unit *source, binding *constant) {
    specialise_job job = *self->job;
    job.source = source;
    job.constant = constant;
    jibe_value *fresh = memory_allocate(sizeof *fresh);
    jibe_error *error = fresh ? job.compute(&job, fresh) : error_out_of_memory();
    if (error) {
        memory_free(fresh);
    } else {
        constant->computed = fresh;
    }
    return error;
}

static bool is_computed(const unit *source, const char *name, size_t before) {
    const binding *named = unit_find(source, name, before);
    return named && named->computed;
}

static bool names_computed(const unit *source, const expr *node, size_t before) {
    if (!node) {
        return false;
    }
    bool found = node->kind == EXPR_NAME && is_computed(source, node->text, before);
    for (size_t i = 0; i < node->items.count; i++) {
        found |= names_computed(source, node->items.items[i], before);
    }
    return found || names_computed(source, node->left, before) ||
           names_computed(source, node->right, before) ||
           names_computed(source, node->condition, before);
}

typedef struct settling {
    typer *self;
    const unit *source;
    binding *wanted, *current;
} settling;

static void settle_one(void *context) {
    const settling *run = context;
    binding *constant = run->current;
    if (!constant->computed &&
        !constant_value(run->self, run->source, constant->position, constant->value)) {
        must(run->self, compute(run->self, run->source, constant));
    }
}

/* A constant outside the language matters only if it is wanted, or might have changed an array. */
static jibe_error *settle(settling *run, bool is_nested) {
    typer *self = run->self;
    activation *outer = self->activation;
    cursor saved = self->code->cursor;
    is_nested |= self->job->constant && self->job->source == run->source;
    for (size_t i = 0; i < run->source->bindings.count; i++) {
        binding *each = run->current = run->source->bindings.items[i];
        if (each != run->wanted &&
            (is_nested || each->kind != BINDING_CONSTANT || each->is_settled)) {
            continue;
        }
        jibe_error *error = arena_try(self->memory, settle_one, run);
        self->activation = outer;
        self->code->cursor = saved;
        if (error && (each == run->wanted || jibe_error_get_kind(error) == JIBE_ERROR_MEMORY ||
                      jibe_error_get_kind(error) == JIBE_ERROR_CANCELLED ||
                      is_computed(run->source, each->name, each->position) ||
                      names_computed(run->source, each->value, each->position))) {
            return error;
        }
        jibe_error_free(error);
        each->is_settled = true;
    }
    return NULL;
}

/* A constant that an error, a cancel or a fork cut short may have half changed an earlier one's
 * array. No code can refer to either yet, so all begin again. */
static jibe_error *settle_afresh(settling *run, bool is_nested) {
    unit *source = (unit *)run->source;
    if (source->is_settled || source->settling_in == getpid()) {
        return settle(run, is_nested);
    }
    unit_forget_constants(source);
    source->settling_in = getpid();
    jibe_error *error = settle(run, is_nested);
    source->settling_in = 0;
    source->is_settled = !error;
    return error;
}

const value *binding_value(typer *self, const unit *source, binding *constant) {
    /* Trying a long table again for each kernel would cost as much as computing it did. */
    const value *folded = constant->computed
                              ? NULL
                              : constant_value(self, source, constant->position, constant->value);
    if (folded) {
        return folded;
    }
    (void)pthread_mutex_lock(&constants_lock);
    const unit *outer = self->settling;
    self->settling = source;
    jibe_error *error = settle_afresh(&(settling){self, source, constant, NULL}, outer == source);
    self->settling = outer;
    (void)pthread_mutex_unlock(&constants_lock);
    if (error) {
        arena_throw(self->memory, error);
    }
    return objects_imported(self, host_value(self, constant->computed));
}

#include "jit/tier.h"

#include "jit/support/environment.h"
#include "jit/support/error.h"
#include "jit/support/float_mode.h"
#include "jit/support/memory.h"

#include <stdatomic.h>

enum {
    LEAST_BATCH = 16,

    /* For each instruction, optimising takes about 20 us, and baseline code loses about 2 ns. */
    HOT_WORK = 10000,
};

typedef enum tier_state { TIER_COUNTING, TIER_TRIED, TIER_OPTIMISED } tier_state;

typedef struct tier {
    _Atomic tier_state state;
    _Atomic double work;
    machine_code *code;
    codegen_options options;
    external_list externals;
    const char *name;
    size_t operations;
    cache_key key;
    bool has_key;
} tier;

/* LLVM may reorder these, so their results could depend on the tier. */
static bool has_fast_math(const program *code) {
    for (const inst *each = code->pure_table; each; each = each->hh.next) {
        if (each->flags & INST_FAST_MATH) {
            return true;
        }
    }
    return false;
}

bool tier_prefers_baseline(const program *code, const codegen_options *options, size_t batch) {
    bool is_wanted =
        secure_getenv("JIBE_BASELINE") ? environment_is_on("JIBE_BASELINE") : batch >= LEAST_BATCH;
    return is_wanted && options->backend->optimise && !options->line_tables && !has_fast_math(code);
}

static jibe_error *optimise(tier *self, text *object) {
    machine_code *code = self->code;
    loaded_object loaded;
    TRY(code->backend->optimise(&code->baseline_object, self->operations, &self->options, object));
    TRY(code->backend->load(&(load_request){object, self->externals, self->name}, &loaded));
    code->optimised_handle = loaded.handle;
    atomic_store((void (*_Atomic *)(void))&code->entry, loaded.entry);
    self->state = TIER_OPTIMISED;
    text_free(&code->baseline_object);
    if (self->has_key) {
        cache_store(self->key, object);
    }
    return NULL;
}

/* Baseline code calls this first. If optimising fails, that code gives the same results. */
static int32_t is_hot(tier *self, double work) {
    tier_state seen = self->state;
    if (seen != TIER_COUNTING) {
        return seen == TIER_OPTIMISED;
    }
    /* Threads may lose each other's counts, which only puts the moment off. */
    work += atomic_load_explicit(&self->work, memory_order_relaxed);
    atomic_store_explicit(&self->work, work, memory_order_relaxed);
    if (work < HOT_WORK || !atomic_compare_exchange_strong(&self->state, &seen, TIER_TRIED)) {
        return false;
    }
    femode_t outer = float_mode_use_default();
    text object = {0};
    jibe_error_free(optimise(self, &object));
    text_free(&object);
    (void)fesetmode(&outer);
    return self->state == TIER_OPTIMISED;
}

typedef struct keeping {
    tier model;
    tier *kept;
} keeping;

/* The code may outlast its target, and so the options' strings. */
static void keep(void *context) {
    keeping *run = context;
    arena *memory = &run->model.code->memory;
    tier *kept = run->kept = ARENA_NEW(memory, tier);
    *kept = run->model;
    const char **strings[] = {&kept->name, &kept->options.triple, &kept->options.cpu,
                              &kept->options.features, &kept->options.passes};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        *strings[i] = arena_copy_string(memory, *strings[i]);
    }
    kept->externals = (external_list){0};
    for (size_t i = 0; i < run->model.externals.count; i++) {
        external each = run->model.externals.items[i];
        each.name = arena_copy_string(memory, each.name);
        ARENA_PUSH(memory, kept->externals, each);
    }
}

void tier_prepare(machine_code *loaded, program *code, const codegen_options *options,
                  const char *name, const cache_key *key) {
    keeping run = {.model = {.code = loaded,
                             .options = {.triple = options->triple,
                                         .cpu = options->cpu,
                                         .features = options->features,
                                         .passes = options->passes,
                                         .instruction_alignment = options->instruction_alignment},
                             .externals = code->externals,
                             .name = name,
                             .operations = code->live_count,
                             .key = key ? *key : (cache_key){0},
                             .has_key = key != NULL}};
    jibe_error *error = arena_try(&loaded->memory, keep, &run);
    if (error) {
        arena_throw(code->memory, error);
    }
    ARENA_PUSH(code->memory, code->externals, (external){TIER_NAME, run.kept});
    ARENA_PUSH(code->memory, code->externals, (external){IS_HOT_NAME, (const void *)is_hot});
    ARENA_PUSH(code->memory, code->externals,
               (external){CURRENT_ENTRY_NAME, (const void *)&loaded->entry});
    code->is_baseline = true;
}

#include "jit/finish.h"

#include "jit/cache/cache.h"
#include "jit/ir/backend.h"
#include "jit/ir/site.h"
#include "jit/support/error.h"
#include "jit/tier.h"

/* ---- One program ---- */

typedef struct finishing {
    const specialise_job *job;
    program *code;
    const char *name;
    machine_code *loaded;
    int64_t *brief_extent;
    size_t batch; /* for a callee that may start in the baseline tier: how many are finished
                     together */
    cache_key key;
    bool has_key;
} finishing;

void run_job_passes(const specialise_job *job, program *entry, pass_phase last, text *dump) {
    run_passes((pass_run){entry, &job->request->options, job_is_fake(job), dump}, last);
}

static void prepare(void *context) {
    finishing *run = context;
    const compile_request *request = run->job->request;
    run_job_passes(run->job, run->code, PHASE_SIMPLIFIED, NULL);
    if (run->brief_extent) {
        *run->brief_extent = brief_extent(run->code);
    }
    sites_gather(run->code, &run->loaded->sites);
    const plain_entry *plain = &request->options.plain;
    if (plain->on_error && !run->code->is_callee) {
        arena *memory = run->code->memory;
        ARENA_PUSH(memory, run->code->externals,
                   (external){ON_ERROR_NAME, (const void *)plain->on_error});
        ARENA_PUSH(memory, run->code->externals, (external){ERROR_CONTEXT_NAME, plain->context});
    }
    run->has_key = request->uses_cache && !run->code->next &&
                   cache_key_of(run->code, &request->options, &run->key);
}

static void prepare_baseline(void *context) {
    const finishing *run = context;
    tier_prepare(run->loaded, run->code, &run->job->request->options, run->name,
                 run->has_key ? &run->key : NULL);
}

static cache_key key_of_tier(const finishing *run) {
    return run->code->is_baseline ? cache_key_extend(run->key, TIER_NAME, sizeof TIER_NAME)
                                  : run->key;
}

static void optimise(void *context) {
    const finishing *run = context;
    run_job_passes(run->job, run->code, PHASE_LOWERED, NULL);
}

static jibe_error *load_object(const finishing *run, text *object) {
    const backend *loader = run->job->request->options.backend;
    loaded_object loaded;
    TRY(loader->load(&(load_request){object, run->code->externals, run->name}, &loaded));
    run->loaded->backend = loader;
    run->loaded->handle = loaded.handle;
    run->loaded->entry = loaded.entry;
    if (run->code->is_baseline) {
        run->loaded->baseline_object = *object;
        *object = (text){0};
    }
    return NULL;
}

/* An entry that does not link is as good as none. */
static bool load_from_cache(const finishing *run, text *object) {
    bool is_loaded = run->has_key && cache_load(key_of_tier(run), object);
    if (is_loaded) {
        jibe_error *error = load_object(run, object);
        is_loaded = !error;
        jibe_error_free(error);
    }
    text_free(object);
    return is_loaded;
}

static jibe_error *make_code(finishing *run, text *object) {
    const codegen_options *options = &run->job->request->options;
    TRY(arena_try(run->code->memory, prepare, run));
    bool is_cached = load_from_cache(run, object);
    if (!is_cached && run->batch && tier_prefers_baseline(run->code, options, run->batch)) {
        TRY(arena_try(run->code->memory, prepare_baseline, run));
        is_cached = load_from_cache(run, object);
    }
    if (run->has_key) {
        cache_count(is_cached);
    }
    if (is_cached) {
        return NULL;
    }
    TRY(arena_try(run->code->memory, optimise, run));
    TRY(options->backend->emit(run->code, options, OUTPUT_OBJECT, object));
    if (run->has_key) {
        cache_store(key_of_tier(run), object);
    }
    return load_object(run, object);
}

static jibe_error *finish(finishing run) {
    text object = {0};
    jibe_error *error = make_code(&run, &object);
    text_free(&object);
    return error;
}

jibe_error *finish_entry(const specialise_job *job, program *code, const char *name,
                         machine_code *loaded, int64_t *brief_extent) {
    return finish((finishing){job, code, name, loaded, .brief_extent = brief_extent});
}

/* ---- The call graph ---- */

static void reach_within(arena *memory, const block *body, callable_work_list *found) {
    FOR_EACH_INST (each, body) {
        callable_work *work = each->kernel_call ? each->kernel_call->callee->work : NULL;
        if (work && !work->is_reached && work->typed) {
            work->is_reached = true;
            ARENA_PUSH(memory, *found, work);
        }
        reach_within(memory, &each->body, found);
        reach_within(memory, &each->otherwise, found);
    }
}

/* All that the entry calls, however indirectly, and that still lacks machine code. */
static callable_work_list reachable_from(const program *entry) {
    callable_work_list found = {0};
    reach_within(entry->memory, &entry->functions.items[0]->body, &found);
    for (size_t i = 0; i < found.count; i++) {
        reach_within(entry->memory, &found.items[i]->typed->code.functions.items[0]->body, &found);
    }
    return found;
}

callable_work_list gather_callees(program *entry) {
    arena *memory = entry->memory;
    callable_work_list found = reachable_from(entry);
    program *last = entry;
    for (size_t i = 0; i < found.count; i++) {
        last = last->next = &found.items[i]->typed->code;
        last->memory = memory;
        for (size_t j = 0; j < last->externals.count; j++) {
            external used = last->externals.items[j];
            used.name = arena_copy_string(memory, used.name);
            ARENA_PUSH(memory, entry->externals, used);
        }
        for (size_t j = 0; j < last->arrays.count; j++) {
            ARENA_PUSH(memory, entry->arrays, last->arrays.items[j]);
        }
    }
    return found;
}

static jibe_error *finish_each(const specialise_job *job, callable_work_list batch) {
    for (size_t i = 0; i < batch.count; i++) {
        callable_work *work = batch.items[i];
        callable *subject = work->subject;
        /* Baseline code has larger frames, so it could not recurse as deeply. */
        jibe_error *error =
            finish((finishing){job, &work->typed->code, subject->kernel->name, &subject->code,
                               .batch = subject->is_recursive ? 0 : batch.count});
        callable_drop_ir(job->graph, work);
        TRY(error);
    }
    return NULL;
}

typedef struct selection {
    const specialise_job *job;
    const program *entry;
    callable_work_list batch;
} selection;

static void select_reachable(void *context) {
    selection *chosen = context;
    chosen->batch = reachable_from(chosen->entry);
}

jibe_error *finish_callees(const specialise_job *job, program *entry) {
    selection chosen = {.job = job, .entry = entry};
    TRY(arena_try(entry->memory, select_reachable, &chosen));
    TRY(finish_each(job, chosen.batch));
    const compile_host *host = &job->request->host;
    for (size_t i = 0; i < job->graph->all.count; i++) {
        callable_work *work = job->graph->all.items[i];
        if (work->is_own && work->state == CALLABLE_TYPED && !work->cycle_head) {
            callable *made = work->subject;
            made->work = NULL;
            TRY(host->publish(host->context, made->record, made->key.bytes, made->key.length));
        }
    }
    return NULL;
}

static void select_wanted(void *context) {
    selection *chosen = context;
    call_graph *graph = chosen->job->graph;
    for (size_t i = 0; i < graph->all.count; i++) {
        callable_work *work = graph->all.items[i];
        if (work->typed && work->is_wanted && work->state == CALLABLE_TYPED) {
            ARENA_PUSH(&graph->memory, chosen->batch, work);
        }
    }
}

jibe_error *finish_pending(const specialise_job *job, const callable_work *spared) {
    call_graph *graph = job->graph;
    selection chosen = {.job = job};
    if (graph->is_shared) {
        TRY(arena_try(&graph->memory, select_wanted, &chosen));
    }
    for (size_t i = 0; i < graph->all.count; i++) {
        callable_work *work = graph->all.items[i];
        if (!work->is_wanted && work->state == CALLABLE_TYPED && work != spared) {
            callable_drop_ir(graph, work);
        }
    }
    TRY(finish_each(job, chosen.batch));
    graph->flushed_bytes = graph->pending_bytes;
    return NULL;
}

void call_graph_free(call_graph *graph) {
    for (size_t i = 0; i < graph->all.count; i++) {
        callable_work *work = graph->all.items[i];
        arena_free(&work->memory);
        if (work->is_own && !graph->is_shared) {
            callable_free(work->subject);
        }
    }
    arena_free(&graph->memory);
}

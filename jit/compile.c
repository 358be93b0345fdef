/* The pipeline, from a call's types to loaded machine code. It runs in the default floating-point
 * mode, as the constants that it folds are kept for callers in any mode. */
#include "jit/compile.h"

#include "jit/cache/cache.h"
#include "jit/ir/backend.h"
#include "jit/passes/passes.h"
#include "jit/specialise/specialise.h"
#include "jit/support/error.h"
#include "jit/support/float_mode.h"
#include "jit/support/memory.h"

typedef struct pipeline {
    arena memory;
    specialise_job job;
    specialisation *typed;
    compiled *code;
    cache_key key;
    bool has_key;
} pipeline;

static void make_typed_ir(void *context) {
    pipeline *run = context;
    const compile_request *request = run->job.request;
    run->typed = specialise_call(&run->memory, &run->job);
    program *code = &run->typed->code;
    if (request->form == ENTRY_SHAPES_ONLY && !run->job.constant) {
        prune_to_shapes(code);
    }
    place_releases(code);
    lower_ownership(code, &request->options);
    prune(code);
    jibe_error *broken = program_verify(code);
    if (broken) {
        arena_throw(&run->memory, broken);
    }
    run->has_key =
        run->code && request->uses_cache && cache_key_of(code, &request->options, &run->key);
    plan_loops(code, &request->options);
    if (!request->options.never_polls) {
        place_polls(code);
    }
}

static void keep_result_type(void *context) {
    pipeline *run = context;
    run->code->result = type_intern(&run->code->memory, run->typed->result);
}

static jibe_error *emit(const pipeline *run, backend_output wanted, text *out) {
    const codegen_options *options = &run->job.request->options;
    return options->backend->emit(&run->typed->code, options, wanted, out);
}

static jibe_error *load_object(pipeline *run, const text *object) {
    const compile_request *request = run->job.request;
    const compile_host *host = &request->host;
    const char *name = run->job.constant ? run->job.constant->name
                                         : host->operator_name(host->context, request->call.op);
    loaded_object loaded;
    TRY(request->options.backend->load(&(load_request){object, &run->typed->code, name}, &loaded));
    run->code->backend = request->options.backend;
    run->code->handle = loaded.handle;
    run->code->entry = loaded.entry;
    return NULL;
}

/* An entry that does not link is as good as none. */
static bool load_from_cache(pipeline *run, text *object) {
    bool is_loaded = cache_load(run->key, object);
    if (is_loaded) {
        jibe_error *error = load_object(run, object);
        is_loaded = !error;
        jibe_error_free(error);
    }
    cache_count(is_loaded);
    text_free(object);
    return is_loaded;
}

static jibe_error *make_code(pipeline *run, text *object) {
    TRY(arena_try(&run->memory, make_typed_ir, run));
    program *typed = &run->typed->code;
    compiled *code = run->code;
    code->pinned_arguments = run->typed->pinned_arguments;
    code->brief_extent = brief_extent(typed);
    TRY(arena_try(&code->memory, keep_result_type, run));
    if (run->has_key && load_from_cache(run, object)) {
        return NULL;
    }
    TRY(emit(run, OUTPUT_OBJECT, object));
    if (run->has_key) {
        cache_store(run->key, object);
    }
    return load_object(run, object);
}

static jibe_error *run_pipeline(const specialise_job *job, compiled **code) {
    pipeline run = {.job = *job, .code = memory_zeroed(sizeof *run.code)};
    text object = {0};
    jibe_error *error = run.code ? make_code(&run, &object) : error_out_of_memory();
    text_free(&object);
    arena_free(&run.memory);
    if (error) {
        compiled_free(run.code);
    }
    *code = error ? NULL : run.code;
    return error;
}

/* The target may be one that cannot run here, so a constant is computed by code for the host. */
static jibe_error *compute_constant(const specialise_job *job, jibe_value *result) {
    compile_request request = *job->request;
    const codegen_options *host = request.options.host;
    request.options = (codegen_options){.backend = host->backend,
                                        .host = host,
                                        .triple = host->triple,
                                        .cpu = host->cpu,
                                        .features = host->features,
                                        .instruction_alignment = host->instruction_alignment,
                                        .vector_bits = 128,
                                        .memory_limit = request.options.memory_limit};
    specialise_job own = *job;
    own.request = &request;
    compiled *code;
    TRY(run_pipeline(&own, &code));
    jibe_error *error =
        request.host.keep_operators(request.host.context, job->source, code->result);
    if (!error) {
        error = ((boxed_entry)code->entry)(&(run_state){0}, NULL, result);
    }
    compiled_free(code);
    return error;
}

jibe_error *compile(const compile_request *request, compiled **code) {
    femode_t outer = float_mode_use_default();
    jibe_error *error =
        run_pipeline(&(specialise_job){.request = request, .compute = compute_constant}, code);
    (void)fesetmode(&outer);
    return error;
}

void compiled_free(compiled *code) {
    if (code) {
        if (code->handle) {
            code->backend->unload(code->handle);
        }
        arena_free(&code->memory);
        memory_free(code);
    }
}

jibe_error *compile_object(const compile_request *request, compiled_object *object) {
    pipeline run = {.job = {.request = request, .compute = compute_constant}};
    femode_t outer = float_mode_use_default();
    jibe_error *error = arena_try(&run.memory, make_typed_ir, &run);
    if (!error) {
        *object = (compiled_object){.result = run.typed->result, .typed = &run.typed->code};
        error = emit(&run, OUTPUT_OBJECT, &object->bytes);
    }
    (void)fesetmode(&outer);
    object->memory = run.memory;
    return error;
}

void compiled_object_free(compiled_object *object) {
    text_free(&object->bytes);
    arena_free(&object->memory);
    *object = (compiled_object){0};
}

typedef struct showing {
    pipeline run;
    compile_stage stage;
    text *out;
} showing;

static void show_typed(void *context) {
    showing *show = context;
    make_typed_ir(&show->run);
    specialisation *typed = show->run.typed;
    if (show->stage == STAGE_RESULT_TYPE) {
        type_print(show->out, typed->result);
    } else if (show->stage == STAGE_TYPED) {
        program_print(show->out, &typed->code);
    } else if (show->stage == STAGE_EXPLAIN) {
        for (size_t i = 0; i < typed->notes.count; i++) {
            text_name(show->out, typed->notes.items[i]);
            text_puts(show->out, "\n");
        }
        explain_loops(show->out, &typed->code);
    }
}

jibe_error *compile_show(const compile_request *request, compile_stage stage, text *out) {
    showing show = {.run.job = {.request = request,
                                .explain = stage == STAGE_EXPLAIN,
                                .compute = compute_constant},
                    .stage = stage,
                    .out = out};
    femode_t outer = float_mode_use_default();
    jibe_error *error = arena_try(&show.run.memory, show_typed, &show);
    if (!error && stage >= STAGE_LLVM) {
        error = emit(&show.run, stage == STAGE_LLVM ? OUTPUT_LLVM_IR : OUTPUT_ASSEMBLY, out);
    }
    (void)fesetmode(&outer);
    arena_free(&show.run.memory);
    return error;
}

/* The pipeline, from a call's types to loaded machine code. It runs in the default floating-point
 * mode, as the constants that it folds are kept for callers in any mode. */
#include "jit/compile.h"

#include "jit/finish.h"
#include "jit/ir/backend.h"
#include "jit/passes/passes.h"
#include "jit/specialise/boundary/handles.h"
#include "jit/specialise/specialise.h"
#include "jit/support/error.h"
#include "jit/support/float_mode.h"
#include "jit/support/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct pipeline {
    arena memory;
    specialise_job job;
    call_graph graph;
    femode_t outer_mode;
    specialisation *typed;
    callable_work_list callees; /* when they all go into one object */
} pipeline;

static jibe_error *compute_constant(const specialise_job *job, jibe_value *result);

static void pipeline_open(pipeline *run, const specialise_job *job, bool shares_callees) {
    const char *inlines = secure_getenv("JIBE_INLINE");
    *run = (pipeline){.job = *job,
                      .graph = {.is_shared = shares_callees,
                                .never_inlines = inlines && strcmp(inlines, "0") == 0},
                      .outer_mode = float_mode_use_default()};
    run->job.graph = &run->graph;
    run->job.compute = compute_constant;
    run->job.flush = finish_pending;
}

static void pipeline_close(pipeline *run) {
    call_graph_free(&run->graph);
    arena_free(&run->memory);
    (void)fesetmode(&run->outer_mode);
}

static void make_typed_ir(void *context) {
    pipeline *run = context;
    run->typed = specialise_call(&run->memory, &run->job);
    if (!run->graph.is_shared) {
        run->callees = gather_callees(&run->typed->code);
    }
}

static void make_final_ir(void *context) {
    pipeline *run = context;
    make_typed_ir(run);
    run_job_passes(&run->job, &run->typed->code, PHASE_LOWERED, NULL);
}

static jibe_error *emit(const pipeline *run, backend_output wanted, text *out) {
    const codegen_options *options = &run->job.request->options;
    return options->backend->emit(&run->typed->code, options, wanted, out);
}

typedef struct keeping {
    const specialisation *typed;
    compiled *code;
} keeping;

static void keep_types(void *context) {
    const specialisation *typed = ((keeping *)context)->typed;
    compiled *code = ((keeping *)context)->code;
    code->result = type_intern(&code->memory, typed->result);
    code->containers = container_uses_of(&code->memory, typed);
    code->meets_containers = code->containers.count || typed->returns_containers;
}

static jibe_error *make_code(pipeline *run, compiled *code) {
    const specialise_job *job = &run->job;
    const compile_host *host = &job->request->host;
    TRY(arena_try(&run->memory, make_typed_ir, run));
    code->pins = (pin_set){run->typed->pinned_arguments, run->typed->pinned_strings};
    TRY(arena_try(&code->memory, keep_types, &(keeping){run->typed, code}));
    TRY(run->graph.is_shared ? finish_callees(job, &run->typed->code) : NULL);
    const char *name = job->constant ? job->constant->name
                                     : host->operator_name(host->context, job->request->call.op);
    TRY(finish_entry(job, &run->typed->code, name, &code->loaded, &code->brief_extent));
    code->brief_extent = run->typed->has_unsized_argument ? NEVER_BRIEF : code->brief_extent;
    return NULL;
}

static jibe_error *run_pipeline(const specialise_job *job, compiled **code) {
    pipeline run;
    pipeline_open(&run, job, !job->constant);
    compiled *made = memory_zeroed(sizeof *made);
    jibe_error *error = made ? make_code(&run, made) : error_out_of_memory();
    pipeline_close(&run);
    if (error) {
        compiled_free(made);
    }
    *code = error ? NULL : made;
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
        error = ((boxed_entry)code->loaded.entry)(&(run_state){0}, NULL, result);
    }
    compiled_free(code);
    return error;
}

jibe_error *compile(const compile_request *request, compiled **code) {
    return run_pipeline(&(specialise_job){.request = request}, code);
}

void compiled_free(compiled *code) {
    if (code) {
        machine_code_free(&code->loaded);
        arena_free(&code->memory);
        memory_free(code);
    }
}

void compiled_callable_free(callable *freed) {
    callable_free(freed);
}

jibe_error *compile_object(const compile_request *request, compiled_object *object) {
    pipeline run;
    pipeline_open(&run, &(specialise_job){.request = request}, false);
    jibe_error *error = arena_try(&run.memory, make_final_ir, &run);
    if (!error) {
        *object = (compiled_object){.result = run.typed->result, .typed = &run.typed->code};
        error = emit(&run, OUTPUT_OBJECT, &object->bytes);
    }
    object->memory = run.memory;
    run.memory = (arena){0};
    pipeline_close(&run);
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

static void explain_callee(text *out, const callable *callee) {
    const callable_effects *effects = &callee->effects;
    bool writes = effects->writes || effects->writes_anywhere;
    bool reads = effects->reads || effects->reads_anywhere || callee->globals.length;
    const global_effect *globals = (const global_effect *)callee->globals.bytes;
    for (size_t i = 0; i < callee->globals.length / sizeof *globals; i++) {
        writes |= globals[i].writes;
    }
    text_printf(out, "`%s` is not inlined: it %s arrays from outside%s%s\n", callee->kernel->name,
                writes  ? "writes to"
                : reads ? "only reads"
                        : "uses no",
                effects->allocates ? ", allocates" : "", effects->raises ? ", may raise" : "");
}

static void explain(text *out, specialisation *typed) {
    for (size_t i = 0; i < typed->notes.count; i++) {
        text_name(out, typed->notes.items[i]);
        text_puts(out, "\n");
    }
    explain_loops(out, &typed->code);
}

static void show_typed(void *context) {
    showing *show = context;
    pipeline *run = &show->run;
    make_typed_ir(run);
    run_job_passes(&run->job, &run->typed->code,
                   show->stage < STAGE_PASSES ? PHASE_PLANNED : PHASE_LOWERED,
                   show->stage == STAGE_PASSES ? show->out : NULL);
    if (show->stage == STAGE_RESULT_TYPE) {
        type_print(show->out, run->typed->result);
    } else if (show->stage == STAGE_TYPED) {
        for (const program *each = &run->typed->code; each; each = each->next) {
            program_print(show->out, each);
        }
    } else if (show->stage == STAGE_EXPLAIN) {
        explain(show->out, run->typed);
        for (size_t i = 0; i < run->callees.count; i++) {
            explain_callee(show->out, run->callees.items[i]->subject);
            explain(show->out, run->callees.items[i]->typed);
        }
    }
}

jibe_error *compile_show(const compile_request *request, compile_stage stage, text *out) {
    showing show = {.stage = stage, .out = out};
    pipeline_open(&show.run,
                  &(specialise_job){.request = request, .explain = stage == STAGE_EXPLAIN}, false);
    jibe_error *error = arena_try(&show.run.memory, show_typed, &show);
    if (!error && stage >= STAGE_LLVM) {
        error = emit(&show.run, stage == STAGE_LLVM ? OUTPUT_LLVM_IR : OUTPUT_ASSEMBLY, out);
    }
    pipeline_close(&show.run);
    return error;
}

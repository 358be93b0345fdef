#include "jit/kernel/finish.h"

#include "jit/kernel/draft.h"

typedef struct finishing {
    jibe_builder *builder;
    arena scratch;
} finishing;

static void finish_kernels(void *context) {
    finishing *work = context;
    jibe_builder *builder = work->builder;
    for (size_t i = 0; i < builder->kernels.count; i++) {
        builder->open = builder->kernels.items[i];
        draft_resolve_locals(builder, &work->scratch, builder->open->made);
        draft_find_liveness(builder, &work->scratch, builder->open->made);
        draft_read_declarations(builder, builder->open);
    }
    builder->open = NULL;
    for (size_t i = 0; i < builder->made->bindings.count; i++) {
        binding *named = builder->made->bindings.items[i];
        if (named->kind == BINDING_CONSTANT) {
            draft_resolve_top_level(builder, &work->scratch, &named->value);
            draft_read_wrapper(builder, named);
        }
    }
    for (size_t i = 0; i < builder->nested.count; i++) {
        draft_find_liveness(builder, &work->scratch, builder->nested.items[i]);
    }
}

static void finish(jibe_builder *builder, void *argument) {
    if (builder->open) {
        draft_misuse(builder, "a kernel or block is still open: call jibe_build_end");
    }
    finishing *work = argument;
    jibe_error *error = arena_try(&work->scratch, finish_kernels, work);
    if (error) {
        arena_throw(builder->memory, error);
    }
}

jibe_error *builder_finish(jibe_builder *builder, unit **finished) {
    *finished = NULL;
    if (!builder) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the builder is NULL");
    }
    finishing work = {.builder = builder};
    if (draft_run(builder, finish, &work)) {
        *finished = builder->made;
        builder->made = NULL;
    }
    arena_free(&work.scratch);
    jibe_error *error = builder->error;
    builder->error = NULL;
    jibe_builder_free(builder);
    return error;
}

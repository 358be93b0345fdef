#include "jit/specialise/core/callable.h"

#include "jit/support/memory.h"

void callable_drop_ir(call_graph *graph, callable_work *work) {
    graph->pending_bytes -= work->pending_bytes;
    work->pending_bytes = 0;
    work->typed = NULL;
    arena_free(&work->memory);
}

void callable_free(callable *freed) {
    if (freed) {
        machine_code_free(&freed->code);
        text_free(&freed->key);
        text_free(&freed->result);
        text_free(&freed->parameters);
        text_free(&freed->globals);
        memory_free(freed);
    }
}

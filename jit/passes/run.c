/* Going down the list of passes, and printing or verifying the IR on the way. */
#include "jit/passes/list.h"
#include "jit/support/environment.h"
#include "jit/support/memory.h"

static const struct {
    pass_phase phase;
    const char *name;
    void (*apply)(pass_run *run);
} passes[] = {
#define PASS_ROW(phase, name) {phase, #name, name},
    PASSES(PASS_ROW)
#undef PASS_ROW
};

static void dump(const pass_run *run, const char *last_pass) {
    if (run->dump) {
        text_printf(run->dump, "%s# after %s\n", run->dump->length ? "\n" : "", last_pass);
        program_print(run->dump, run->code);
    }
}

static void run_on_program(pass_run *run, pass_phase last) {
    program *code = run->code;
    bool verifies_each = environment_is_on("JIBE_VERIFY");
    if (code->passes_done == 0) {
        dump(run, "specialise");
    }
    while (code->passes_done < COUNT_OF(passes) && passes[code->passes_done].phase <= last) {
        size_t position = code->passes_done++;
        code->cursor = (cursor){0};
        code->origin = NULL;
        passes[position].apply(run);
        dump(run, passes[position].name);

        /* The analyses trust the rules, so what they start from is always checked. */
        bool feeds_analyses = passes[position].apply == prune;
        jibe_error *broken =
            verifies_each || feeds_analyses ? program_verify(code, passes[position].name) : NULL;
        if (broken) {
            arena_throw(code->memory, broken);
        }
    }
}

void run_passes(pass_run run, pass_phase last) {
    for (; run.code; run.code = run.code->next) {
        run_on_program(&run, last);
    }
}

/* Entering scopes, calling inside them, and the retarget cache. */
#include "harness.h"

#include <math.h>

static void run_scopes(const void *context, long repeats) {
    jibe_target *target = *(jibe_target *const *)context;
    for (long i = 0; i < repeats; i++) {
        jibe_scope scope;
        must(jibe_scope_enter(&scope, target));
        must(jibe_scope_exit(&scope));
    }
}

static jibe_error *substitute(void *substitute_op, jibe_op *kernel, jibe_op **replacement) {
    (void)kernel;
    *replacement = substitute_op;
    return NULL;
}

/* The first call under each of many new retargets. */
static double time_miss(call_loop call, jibe_target *target,
                        const jibe_retarget_callback *callback) {
    double best = INFINITY;
    for (int i = 0; i < 50; i++) {
        must(jibe_retarget_new(target, callback, &call.scope));
        double start = now();
        run_call_loop(&call, 1);
        best = fmin(best, now() - start);
        if (jibe_retarget_get_stats(call.scope).misses == 0) {
            fail("a new retarget counted no miss");
        }
        jibe_retarget_free(call.scope);
    }
    return best;
}

void section_scopes(void) {
    jibe_target *custom;
    must(jibe_target_find("custom_cpu", &custom));
    call_loop outside = three_array_call(), inside = outside, replaced = outside;
    inside.scope = jibe_default_retarget(custom);
    jibe_retarget_callback callback = {
        .function = substitute,
        .context = load_kernel("def other(a, b, c):\n    return -len(c)\n", "other", NULL)};
    must(jibe_retarget_new(custom, &callback, &replaced.scope));
    replaced.expected = -outside.expected;

    timing cases[] = {{run_call_loop, .context = &outside},
                      {run_scopes, .context = (const void *)&custom},
                      {run_call_loop, .context = &inside},
                      {run_call_loop, .context = &replaced}};
    time_in_turns(cases, COUNT_OF(cases));
    if (jibe_retarget_get_stats(replaced.scope).hits < (uint64_t)cases[3].repeats) {
        fail("the retarget did not count its hits");
    }
    jibe_retarget_free(replaced.scope);

    double warm = cases[0].seconds;
    report_time("a call outside any scope", warm);
    report_time("entering and leaving a scope", cases[1].seconds);
    report_at_most("  in warm calls", cases[1].seconds / warm, 2, "x");
    report_time("a call inside a scope", cases[2].seconds);
    report_at_most("  inside / outside", cases[2].seconds / warm, 1.2, "x");
    report_time("retarget hit, on a kernel that its callback replaced", cases[3].seconds);
    report_at_most("  inside / outside", cases[3].seconds / warm, 1.2, "x");
    report_time("retarget miss, with code for the target at hand", time_miss(inside, custom, NULL));
    report_time("retarget miss, with a callback, so compiling",
                time_miss(replaced, custom, &callback));
}

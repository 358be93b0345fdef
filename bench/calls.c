/* The warm call, the same under modes, and finding what to call. */
#include "harness.h"

#include <stdio.h>

static const char *const torch_peer[] = {BUILD_DIR "/bench/torch_dispatch", NULL};

typedef struct pointer_loop {
    call_loop call;
    jibe_error *(*function)(jibe_array *, jibe_array *, jibe_array *, int64_t *);
} pointer_loop;

static void run_pointer_loop(const void *context, long repeats) {
    const pointer_loop loop = *(const pointer_loop *)context;
    const jibe_value *args = loop.call.args;
    for (long i = 0; i < repeats; i++) {
        int64_t result;
        must(loop.function(args[0].as.array, args[1].as.array, args[2].as.array, &result));
        if (result != loop.call.expected) {
            fail("the typed pointer gave a wrong result");
        }
    }
}

void section_call(void) {
    pointer_loop loop = {.call = three_array_call()};
    jibe_function *function;
    must(jibe_function_new(NULL, loop.call.op, "f64[::1], f64[::1], f64[::1]", "i64", &function));
    loop.function = (__typeof__(loop.function))jibe_function_get_pointer(function);
    timing cases[] = {{run_call_loop, .context = &loop.call}, {run_pointer_loop, .context = &loop}};
    time_in_turns(cases, COUNT_OF(cases));
    jibe_function_free(function);
    const char *torch = output_of(torch_peer);
    report_time("jibe_call", cases[0].seconds);
    report_time("typed function pointer", cases[1].seconds);
    report_time("PyTorch's dispatcher, statically typed", peer_figure(torch, "typed"));
    report_time("PyTorch's dispatcher, boxed", peer_figure(torch, "boxed"));
    report_at_least("PyTorch statically typed / jibe_call",
                    peer_figure(torch, "typed") / cases[0].seconds, 2, "x");
}

enum { MOST_MODES = 4 };

typedef struct mode_loop {
    const call_loop *call;
    const jibe_mode *modes[MOST_MODES];
    size_t depth;
} mode_loop;

static void run_mode_loop(const void *context, long repeats) {
    const mode_loop *loop = context;
    jibe_mode_scope scopes[MOST_MODES];
    for (size_t i = 0; i < loop->depth; i++) {
        must(jibe_mode_push(NULL, &scopes[i], loop->modes[i]));
    }
    run_call_loop(loop->call, repeats);
    for (size_t i = loop->depth; i > 0; i--) {
        must(jibe_mode_exit(&scopes[i - 1]));
    }
}

static jibe_error *pass_on(void *state, const jibe_invocation *call, jibe_value *result) {
    (void)state;
    return jibe_forward(call, result);
}

void section_modes(void) {
    call_loop call = three_array_call();
    timing before = {run_call_loop, .context = &call};
    time_in_turns(&before, 1);

    jibe_mode *shipped, own[MOST_MODES];
    must(jibe_passthrough_mode_new(&shipped));
    for (size_t i = 0; i < MOST_MODES; i++) {
        own[i] = (jibe_mode){.handler = pass_on};
    }
    const mode_loop loops[] = {{&call, {shipped}, 1},
                               {&call, {own}, 1},
                               {&call, {own, own + 1, own + 2, own + 3}, MOST_MODES}};
    const char *const labels[] = {"the shipped pass-through mode",
                                  "one handler that calls jibe_forward", "four such handlers"};
    timing cases[COUNT_OF(loops) + 1] = {before};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        cases[i + 1] = (timing){run_mode_loop, .context = &loops[i]};
    }
    time_in_turns(cases, COUNT_OF(cases));
    jibe_mode_free(shipped);

    double warm = cases[0].seconds;
    report_time("no mode", warm);
    report_at_most("  after modes were used / before any was", warm / before.seconds, 1.1, "x");
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        report_time(labels[i], cases[i + 1].seconds);
        report_at_most("  warm calls added by each mode",
                       (cases[i + 1].seconds - warm) / warm / (double)loops[i].depth, 2, "x");
    }
}

enum { NAME_COUNT = 100000 };

static struct {
    char name[24];
    jibe_op *op;
} entries[NAME_COUNT];

static void run_lookups(const void *context, long repeats) {
    static size_t next = NAME_COUNT / 2;
    size_t step = *(const size_t *)context;
    for (long i = 0; i < repeats; i++) {
        jibe_op *found;
        must(jibe_op_find(entries[next].name, &found));
        if (found != entries[next].op) {
            fail("%s gave another operator", entries[next].name);
        }
        next += step;
        next -= next < NAME_COUNT ? 0 : NAME_COUNT;
    }
}

void section_lookup(void) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        (void)snprintf(entries[i].name, sizeof entries[i].name, "bench::op_%zu", i);
        must(jibe_op_find(entries[i].name, &entries[i].op));
    }
    const size_t same_name = 0, scattered = 7919;
    timing cases[] = {{run_lookups, .context = &same_name}, {run_lookups, .context = &scattered}};
    time_in_turns(cases, COUNT_OF(cases));
    double torch = peer_figure(output_of(torch_peer), "lookup");
    report_time("one name among 100,000", cases[0].seconds);
    report_time("a different one each time", cases[1].seconds);
    report_time("PyTorch, one name among its own operators", torch);
    report_at_most("one name, Jibe / PyTorch", cases[0].seconds / torch, 1, "x");
}

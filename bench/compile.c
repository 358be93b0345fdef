/* What compiling costs in time and memory, and how it and calling scale over threads. */
#include "harness.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define KERNEL_FILE SOURCE_DIR "/bench/kernels/first_call.py"

/* Each takes a number, a vector of four ones and a 4 x 4 matrix of ones. */
static const struct sample {
    const char *name;
    double expected;
} samples[] = {{"scalar", 7}, {"loop", 12}, {"loop_nest", 64}, {"array_expression", 24}};

static const struct sample *const loop_sample = &samples[1];

static jibe_module *load_samples(void) {
    jibe_module *module;
    must(jibe_module_from_file(KERNEL_FILE, NULL, &module));
    return module;
}

static void call_sample(jibe_module *module, const struct sample *sample) {
    double ones[4 + 16];
    for (size_t i = 0; i < COUNT_OF(ones); i++) {
        ones[i] = 1;
    }
    jibe_array vector, matrix;
    must(jibe_array_init(&vector, ones, JIBE_F64, 1, (int64_t[]){4}, NULL, 0));
    must(jibe_array_init(&matrix, ones + 4, JIBE_F64, 2, (int64_t[]){4, 4}, NULL, 0));
    jibe_value args[] = {jibe_float(2), jibe_array_value(&vector), jibe_array_value(&matrix)};
    jibe_op *op;
    jibe_value result;
    must(jibe_module_find(module, sample->name, &op));
    must(jibe_call(op, args, COUNT_OF(args), &result));
    if (result.as.f64 != sample->expected) {
        fail("%s gave %g, not %g", sample->name, result.as.f64, sample->expected);
    }
}

static void run_compiles(const void *sample, long repeats) {
    for (long i = 0; i < repeats; i++) {
        jibe_module *module = load_samples();
        call_sample(module, sample);
        jibe_module_free(module);
    }
}

void section_compile(void) {
    const char *numba = output_of((const char *[]){
        peer_python(), SOURCE_DIR "/bench/peers/numba_compile.py", KERNEL_FILE, NULL});
    double log_sum = 0;
    size_t count = COUNT_OF(samples);
    for (size_t i = 0; i < count; i++) {
        timing timed = {run_compiles, .context = &samples[i]};
        time_in_turns(&timed, 1);
        double peer = peer_figure(numba, samples[i].name);
        report_time(samples[i].name, timed.seconds);
        report_time("  Numba", peer);
        report_at_least("  Numba / Jibe", peer / timed.seconds, 5, "x");
        log_sum += log(peer / timed.seconds);
    }
    report_at_least("Numba / Jibe, geometric mean", exp(log_sum / (double)count), 10, "x");
}

static void run_with_cache(jibe_cache_use use, const void *sample, long repeats) {
    must(jibe_cache_configure(&(jibe_cache_options){use, BUILD_DIR "/bench/cache", 0}));
    uint64_t misses = jibe_cache_get_stats().misses;
    run_compiles(sample, repeats);
    if (jibe_cache_get_stats().misses > misses + 1) {
        fail("the cache in " BUILD_DIR "/bench/cache does not work");
    }
}

static void run_uncached(const void *sample, long repeats) {
    run_with_cache(JIBE_CACHE_NONE, sample, repeats);
}

static void run_cached(const void *sample, long repeats) {
    run_with_cache(JIBE_CACHE_ALL, sample, repeats);
}

/* Both times run from reading the source file to freeing the module. */
void section_cache(void) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        run_cached(&samples[i], 2);
        timing cases[] = {{run_uncached, .context = &samples[i]},
                          {run_cached, .context = &samples[i]}};
        time_in_turns(cases, COUNT_OF(cases));
        report_time(formatted("%s, compiled", samples[i].name), cases[0].seconds);
        report_time("  from the cache", cases[1].seconds);
        report_at_least("  compiled / from the cache", cases[0].seconds / cases[1].seconds, 3, "x");
    }
    must(jibe_cache_clear());
}

static void *run_timing(void *context) {
    const timing *timed = context;
    timed->run(timed->context, timed->repeats);
    return NULL;
}

static void report_scaling(const char *what, timing timed) {
    void *const contexts[] = {&timed, &timed};
    double one = INFINITY, two = INFINITY;
    for (int turn = 0; turn < 7; turn++) {
        one = fmin(one, time_threads(run_timing, contexts, 1));
        two = fmin(two, time_threads(run_timing, contexts, 2));
    }
    report_time(formatted("%s on one thread", what), one / (double)timed.repeats);
    report_time(formatted("%s on each of two threads", what), two / (double)timed.repeats);
    report_figure("  work done by two / by one", 2 * one / two, "x");
}

void section_threads(void) {
    call_loop call = three_array_call();
    report_scaling("a warm call of one operator",
                   (timing){run_call_loop, &call, .repeats = 10000000});
    report_scaling("compiling a loop", (timing){run_compiles, loop_sample, .repeats = 20});
}

static double resident_kib(void) {
    (void)malloc_trim(0);
    char line[128], *resident;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file)) {
        fail("cannot read /proc/self/statm");
    }
    (void)fclose(file);
    (void)strtol(line, &resident, 10);
    return strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE) / 1024;
}

enum { MODULE_COUNT = 500 };

/* Resident KiB after each step, for one module. */
typedef struct footprint {
    double loaded, compiled, freed;
} footprint;

static footprint load_compile_and_free(void) {
    static jibe_module *modules[MODULE_COUNT];
    footprint grown;
    double before = resident_kib();
    for (size_t i = 0; i < MODULE_COUNT; i++) {
        modules[i] = load_samples();
    }
    grown.loaded = (resident_kib() - before) / MODULE_COUNT;
    for (size_t i = 0; i < MODULE_COUNT; i++) {
        call_sample(modules[i], loop_sample);
    }
    grown.compiled = (resident_kib() - before) / MODULE_COUNT;
    for (size_t i = 0; i < MODULE_COUNT; i++) {
        jibe_module_free(modules[i]);
    }
    jibe_collect();
    grown.freed = (resident_kib() - before) / MODULE_COUNT;
    return grown;
}

void section_memory(void) {
    run_compiles(loop_sample, 20); /* pages LLVM in */
    footprint first = load_compile_and_free(), second = load_compile_and_free();
    report_figure("a module of three kernels, resident, in a batch of 500", first.loaded, "KiB");
    report_at_most("a specialisation of a loop", first.compiled - first.loaded, 32, "KiB");
    report_figure("left of the two once they are freed", first.freed, "KiB");
    report_figure("added to that by a second batch, compiled and freed", second.freed, "KiB");
}

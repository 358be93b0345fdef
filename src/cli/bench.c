/* `jibe bench`. */
#include "cli.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

/* Short calls are timed in batches, so that reading the clock does not count. */
static const double batch_seconds = 1e-3, total_seconds = 0.25;
enum { FEWEST_BATCHES = 3 };

static double now(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static jibe_error *time_calls(const session *loaded, long calls, double *seconds) {
    double start = now();
    for (long i = 0; i < calls; i++) {
        jibe_value result;
        JIBE_TRY(session_call(loaded, &result));
        jibe_value_release(&result);
    }
    *seconds = now() - start;
    return NULL;
}

static void print_duration(double seconds) {
    static const char *const units[] = {"s ", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 1 && unit < 3; unit++) {
        seconds *= 1000;
    }
    printf(" %9.2f %s", seconds, units[unit]);
}

static jibe_error *bench_current_target(session *loaded) {
    double first, fastest = INFINITY;
    JIBE_TRY(time_calls(loaded, 1, &first));
    double deadline = now() + total_seconds;
    long calls = 0, batch = 1;
    for (int batches = 0; batches < FEWEST_BATCHES || now() < deadline; batches++) {
        double seconds;
        JIBE_TRY(time_calls(loaded, batch, &seconds));
        fastest = fmin(fastest, seconds / (double)batch);
        calls += batch;
        batch *= seconds < batch_seconds ? 2 : 1;
    }
    printf("%-16s", jibe_target_name(jibe_current_target(NULL)));
    print_duration(fmax(first - fastest, 0));
    print_duration(fastest);
    printf(" %10ld\n", calls);
    return NULL;
}

jibe_error *command_bench(session *loaded) {
    JIBE_TRY(session_read_arguments(loaded));
    printf("%-16s %12s %12s %10s\n", "target", "compile", "run", "calls");
    return session_for_each_target(loaded, bench_current_target);
}

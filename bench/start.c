/* A whole process that prints one result: Jibe with no cache, Numba with a warm one. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static void run_process(const void *context, long repeats) {
    const char *const *command = (const char *const *)context;
    for (long i = 0; i < repeats; i++) {
        const char *output = output_of(command);
        if (strcmp(output, "12.0\n") != 0) {
            fail("%s printed %s", command[0], output);
        }
    }
}

void section_start(void) {
    const char *kernels = SOURCE_DIR "/bench/kernels/first_call.py", *jibe = BUILD_DIR "/jibe";
    const char *const ours[] = {jibe, "run", kernels, "loop", "2.0", "[1.,1,1,1]", "[[1.]]", NULL};
    const char *const theirs[] = {peer_python(), SOURCE_DIR "/bench/peers/numba_start.py", kernels,
                                  NULL};
    (void)unsetenv("JIBE_CACHE_DIR");
    (void)setenv("NUMBA_CACHE_DIR", BUILD_DIR "/bench/numba_cache", true);
    timing cases[] = {{run_process, .context = (const void *)ours},
                      {run_process, .context = (const void *)theirs}};
    time_in_turns(cases, COUNT_OF(cases));
    report_time("jibe run, compiling a loop", cases[0].seconds);
    report_time("Python and Numba, loading it from the cache", cases[1].seconds);
    report_at_least("Numba / Jibe", cases[1].seconds / cases[0].seconds, 15, "x");
}

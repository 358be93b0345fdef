#include "jit/runtime/numerics/blas.h"

#include "jit/runtime/helpers/room.h"
#include "jit/runtime/numerics/blas_callers.h"
#include "jit/runtime/threads/affinity.h"
#include "jit/support/error.h"
#include "jit/support/float_mode.h"
#include "jit/support/memory.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

blas_routines blas;
lapack_routines lapack;
static const char *(*describe_build)(void);
static bool is_lapack_on_openblas;

typedef struct routine {
    const char *name;
    void **address;
} routine;

typedef struct library {
    const char *file, *package;
    void *handle;
    char failure[256]; /* empty if all went well */
} library;

static library openblas = {"libopenblas.so.0", "libopenblas0", NULL, ""};
static library lapacke = {"liblapacke.so.3", "liblapacke", NULL, ""};

/* The libraries call their own routines by name, so a BLAS that the host has made global, maybe
 * with 64-bit integers, would take those calls. Deep binding prevents that, but it also bypasses a
 * replaced malloc and AddressSanitizer forbids it, so it is used only when needed. */
static int binding_flags(void) {
    bool has_rival = dlsym(RTLD_DEFAULT, "dgemm_") && !dlsym(RTLD_DEFAULT, "__asan_init");
    return RTLD_NOW | RTLD_LOCAL | (has_rival ? RTLD_DEEPBIND : 0);
}

static void load(library *wanted, const routine *routines, size_t count) {
    wanted->handle = dlopen(wanted->file, binding_flags());
    bool found = wanted->handle != NULL;
    for (size_t i = 0; found && i < count; i++) {
        *routines[i].address = dlsym(wanted->handle, routines[i].name);
        found = *routines[i].address != NULL;
    }
    if (!found) {
        const char *reason = dlerror(); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
        (void)snprintf(wanted->failure, sizeof wanted->failure, "%s", reason ? reason : "unknown");
    }
}

/* OpenBLAS has two buffers for each thread that it was built for, and at least 50. Its own workers
 * may take half of them. */
static int most_callers(void) {
    enum { FEWEST = 25 };
    static const char label[] = "MAX_THREADS=";
    const char *stated = strstr(describe_build(), label);
    long threads = stated ? strtol(stated + strlen(label), NULL, 10) : 0;
    return threads > FEWEST ? (int)threads : FEWEST;
}

static long threads_set_by(const char *variable) {
    const char *setting = getenv(variable); /* NOLINT(concurrency-mt-unsafe): Jibe sets none */
    return setting ? strtol(setting, NULL, 10) : 0;
}

int blas_expected_threads(void) {
    affinity allowed = affinity_of_process();
    int cpus = affinity_count(&allowed);
    long wanted = threads_set_by("OPENBLAS_NUM_THREADS");
    wanted = wanted > 0 ? wanted : threads_set_by("OMP_NUM_THREADS");
    return wanted > 0 && wanted < cpus ? (int)wanted : cpus;
}

/* As OpenBLAS loads, it starts a worker for each further CPU of the loading thread, and raises
 * SIGINT if one cannot start. The workers keep that thread's CPUs and floating-point mode. */
static void load_with_workers(const routine *routines, size_t count) {
    affinity own = affinity_of_caller();
    /* One is spare, as a thread that has just been joined may still count against a limit. */
    affinity lent = room_for_threads(blas_expected_threads()) ? affinity_of_process()
                                                              : affinity_of_current_cpu();
    bool moves = memcmp(&own, &lent, sizeof own) != 0;
    if (moves) {
        affinity_apply(&lent, pthread_self());
    }
    femode_t outer = float_mode_use_default();
    load(&openblas, routines, count);
    (void)fesetmode(&outer);
    if (moves) {
        affinity_apply(&own, pthread_self());
    }
}

static void load_openblas(void) {
#define BLAS_ROW(name) {"cblas_" #name, (void **)&blas.name},
    static const routine routines[] = {{"openblas_get_config", (void **)&describe_build},
                                       BLAS_ROUTINES(BLAS_ROW)};
    load_with_workers(routines, COUNT_OF(routines));
    /* An OpenMP runtime may take its locks for a fork first, and then no turn could end. */
    if (!openblas.failure[0] &&
        !blas_turns_start(most_callers(), !strstr(describe_build(), "USE_OPENMP"))) {
        (void)strcpy(openblas.failure, "out of memory");
    }
}

static void load_lapacke(void) {
#define LAPACK_ROW(name) {"LAPACKE_" #name "_work", (void **)&lapack.name},
    static const routine routines[] = {LAPACK_ROUTINES(LAPACK_ROW)};
    load(&lapacke, routines, COUNT_OF(routines));
    is_lapack_on_openblas = lapacke.handle && dlsym(lapacke.handle, "openblas_get_config");
}

bool lapack_uses_openblas(void) {
    return is_lapack_on_openblas;
}

static jibe_error *outcome(const library *wanted) {
    if (!wanted->failure[0]) {
        return NULL;
    }
    return jibe_error_new(JIBE_ERROR_IMPORT, "this needs %s, from the Debian package %s (%s)",
                          wanted->file, wanted->package, wanted->failure);
}

jibe_error *blas_open(blas_library needed) {
    static pthread_once_t openblas_once = PTHREAD_ONCE_INIT, lapacke_once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&openblas_once, load_openblas);
    TRY(outcome(&openblas));
    if (needed == BLAS_ALONE) {
        return NULL;
    }
    (void)pthread_once(&lapacke_once, load_lapacke);
    return outcome(&lapacke);
}

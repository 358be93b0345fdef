#include "jit/runtime/blas.h"

#include "jit/runtime/helpers.h"
#include "jit/runtime/pool.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

blas_routines blas;
lapack_routines lapack;

typedef struct routine {
    const char *name;
    void **address;
} routine;

typedef struct library {
    const char *file, *package;
    char failure[256]; /* empty if all went well */
} library;

static library openblas = {"libopenblas.so.0", "libopenblas0", ""};
static library lapacke = {"liblapacke.so.3", "liblapacke", ""};

/* The libraries call their own routines by name, so a BLAS that the host has made global, maybe
 * with 64-bit integers, would take those calls. Deep binding prevents that, but it also bypasses a
 * replaced malloc and AddressSanitizer forbids it, so it is used only when needed. */
static int binding_flags(void) {
    bool has_rival = dlsym(RTLD_DEFAULT, "dgemm_") && !dlsym(RTLD_DEFAULT, "__asan_init");
    return RTLD_NOW | RTLD_LOCAL | (has_rival ? RTLD_DEEPBIND : 0);
}

static void load(library *wanted, const routine *routines, size_t count) {
    void *handle = dlopen(wanted->file, binding_flags());
    bool found = handle != NULL;
    for (size_t i = 0; found && i < count; i++) {
        *routines[i].address = dlsym(handle, routines[i].name);
        found = *routines[i].address != NULL;
    }
    if (!found) {
        const char *reason = dlerror(); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
        (void)snprintf(wanted->failure, sizeof wanted->failure, "%s", reason ? reason : "unknown");
    }
}

static void load_openblas(void) {
#define BLAS_ROW(name) {"cblas_" #name, (void **)&blas.name},
    static const routine routines[] = {BLAS_ROUTINES(BLAS_ROW)};
    load(&openblas, routines, COUNT_OF(routines));
}

static void load_lapacke(void) {
#define LAPACK_ROW(name) {"LAPACKE_" #name "_work", (void **)&lapack.name},
    static const routine routines[] = {LAPACK_ROUTINES(LAPACK_ROW)};
    load(&lapacke, routines, COUNT_OF(routines));
}

static jibe_error *outcome(const library *wanted) {
    if (!wanted->failure[0]) {
        pool_rest(); /* OpenBLAS is about to start threads of its own */
        return NULL;
    }
    return jibe_error_new(JIBE_ERROR_IMPORT, "this needs %s, from the Debian package %s (%s)",
                          wanted->file, wanted->package, wanted->failure);
}

jibe_error *blas_open(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load_openblas);
    return outcome(&openblas);
}

jibe_error *lapack_open(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load_lapacke);
    return outcome(&lapacke);
}

typedef struct moved_call {
    jibe_error *(*work)(void *context);
    void *context;
} moved_call;

static void *run_moved_call(void *moved) {
    const moved_call *call = moved;
    return call->work(call->context);
}

jibe_error *call_with_stack(size_t bytes, jibe_error *(*work)(void *context), void *context) {
    if (!bytes || (uintptr_t)__builtin_frame_address(0) >= jibe_rt_stack_floor() + bytes) {
        return work(context);
    }
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return error_out_of_memory();
    }
    /* Thread-local storage comes out of the stack too, so it gets twice the greatest need. */
    pthread_t thread;
    moved_call call = {work, context};
    bool started =
        pthread_attr_setstacksize(&attributes, (size_t)2 * THREADED_LU_STACK_BYTES) == 0 &&
        pthread_create(&thread, &attributes, run_moved_call, &call) == 0;
    (void)pthread_attr_destroy(&attributes);
    if (!started) {
        return jibe_error_new(
            JIBE_ERROR_MEMORY,
            "this thread's stack is too small for OpenBLAS, and no other thread could be started");
    }
    void *error = NULL;
    (void)pthread_join(thread, &error);
    return error;
}

/* libLLVM is opened privately, not linked. A plugin's symbols are global, and so are those of all
 * that it needs, which would take in libLLVM through libjibe. Any library loaded later that has its
 * own LLVM inside, such as Triton's, would then bind to ours and crash.
 *
 * Each function of LLVM's that Jibe calls is defined here, as a jump to the real one. The build
 * lists them in llvm_functions.h, from what the other objects leave undefined. */
#include "jit/llvm/library.h"

#include "jit/llvm/destructors.h"
#include "jit/support/fork.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef __x86_64__
#error "the jump below is written for x86-64"
#endif

#define LLVM_FUNCTION(name)                                                                \
    __attribute__((used)) void *address_of_##name; /* NOLINT(misc-use-internal-linkage) */ \
    __asm__(".pushsection .text\n.globl " #name "\n.hidden " #name "\n" #name ":\n"        \
            "jmp *address_of_" #name "(%rip)\n.popsection");
#include "llvm_functions.h"
#undef LLVM_FUNCTION

static const struct {
    const char *name;
    void **address;
} functions[] = {
#define LLVM_FUNCTION(name) {#name, &address_of_##name},
#include "llvm_functions.h" /* NOLINT(readability-duplicate-include) */
#undef LLVM_FUNCTION
};

static char failure[256];
static atomic_bool is_closed;

/* Runs just before the destructors that LLVM registered as it loaded. */
static void close_library(void) {
    is_closed = true;
    fork_wait_for_work();
}

static void open_library(void) {
    void *library = dlopen(LLVM_SONAME, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        library = dlopen(LLVM_LIBDIR "/" LLVM_SONAME, RTLD_LAZY | RTLD_LOCAL);
    }
    for (size_t i = 0; library && i < sizeof functions / sizeof *functions; i++) {
        *functions[i].address = dlsym(library, functions[i].name);
        library = *functions[i].address ? library : NULL;
    }
    if (!library) {
        const char *reason = dlerror(); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
        (void)snprintf(failure, sizeof failure, "%s", reason ? reason : "unknown");
        return;
    }
    destructors_forgo(library);
    (void)atexit(close_library);
}

/* Opened with libjibe, LLVM is still whole when the host's own exit handlers use Jibe. */
__attribute__((constructor)) static void open_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, open_library);
}

jibe_error *llvm_library_check(void) {
    open_once();
    if (is_closed) {
        return jibe_error_new(JIBE_ERROR_RUNTIME, "cannot compile: the process is exiting");
    }
    return failure[0] ? jibe_error_new(JIBE_ERROR_IMPORT,
                                       "Jibe needs %s, from the Debian package libllvm%d (%s)",
                                       LLVM_SONAME, LLVM_MAJOR, failure)
                      : NULL;
}

void llvm_library_make_global(void) {
    (void)dlopen(LLVM_SONAME, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

/* The only code of Jibe's in the provider library. The rest of that library is LLVM. */
#include "jit/llvm/provider/table.h"

#include <string.h>

static void register_architectures(void) {
    (void)LLVMInitializeNativeTarget();
    (void)LLVMInitializeNativeAsmPrinter();
}

const llvm_table *jibe_llvm_table(void) {
#define LLVM_TABLE_VALUE(name) .name = LLVM##name,
    static const llvm_table table = {.version = PROVIDER_VERSION,
                                     .register_architectures = register_architectures,
                                     LLVM_FUNCTIONS(LLVM_TABLE_VALUE)};
    return &table;
}

/* The linker sends LLVM's calls of these functions here; see --wrap in CMakeLists.txt.
 * NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage) */

/* LLVM's static objects are never destroyed, so threads and exit handlers can compile while the
 * process exits. Waiting for them instead would not work: LLVM makes many tables on first use, and
 * `exit` runs the newest handlers first. */
int __wrap___cxa_atexit(void (*destructor)(void *), void *object, void *library);
int __wrap___cxa_atexit(void (*destructor)(void *), void *object, void *library) {
    (void)destructor, (void)object, (void)library;
    return 0;
}

/* Before version 22, LLVM looks among the process's global symbols for its own function that tells
 * a debugger about new code. There it would find none, or that of another LLVM. */
__attribute__((weak, visibility("hidden"))) void llvm_orc_registerJITLoaderGDBWrapper(void);
void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name) {
    return strcmp(name, "llvm_orc_registerJITLoaderGDBWrapper") == 0
               ? (void *)llvm_orc_registerJITLoaderGDBWrapper
               : __real_dlsym(library, name);
}

/* NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage) */

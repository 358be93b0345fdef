/* What the provider library gives libjibe. This file includes nothing of Jibe's, so that a change
 * elsewhere does not link LLVM again. */
#ifndef JIT_LLVM_PROVIDER_TABLE_H
#define JIT_LLVM_PROVIDER_TABLE_H

#include "llvm_functions.h" /* made from functions.txt */

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Error.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/LLJITUtils.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

typedef struct llvm_table {
    const char *version; /* PROVIDER_VERSION; it comes first in every version of this struct */

    /* Registers the code generators that were linked in. Call it once. */
    void (*register_architectures)(void);

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name` */
#define LLVM_TABLE_FIELD(name) __typeof__(LLVM##name) *name;
    LLVM_FUNCTIONS(LLVM_TABLE_FIELD)
#undef LLVM_TABLE_FIELD
} llvm_table;

/* The library's one entry point. */
__attribute__((visibility("default"))) const llvm_table *jibe_llvm_table(void);

#endif

/* The private library that holds LLVM: when it is opened, what it shows, and what if it is wrong.
 */
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <dlfcn.h>

static bool is_open(void) {
    return dlopen(BUILD_DIR "/jibe_llvm.so", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

TEST(it_is_opened_on_first_need_and_privately) {
    ck_assert(!is_open());
    jibe_target *target;
    ASSERT_OK(jibe_target_find("cpu", &target));
    ck_assert(is_open());
    ck_assert_ptr_null(dlsym(RTLD_DEFAULT, "jibe_llvm_table"));
    ck_assert_ptr_null(dlsym(RTLD_DEFAULT, "LLVMContextCreate"));
}

TEST(it_exports_only_its_entry_and_what_debuggers_look_for) {
    ck_assert_str_eq(shell_output("LC_ALL=C nm -D --defined-only -j '" BUILD_DIR "/jibe_llvm.so'"),
                     "__jit_debug_descriptor\n__jit_debug_register_code\njibe_llvm_table\n");
}

#define BUILD_FROM(source) "echo '" source "' | cc -shared -fPIC -x c - -o copy/jibe_llvm.so"

static const struct {
    const char *preparation, *outcome;
} providers[] = {
    {"ln -s '" BUILD_DIR "/jibe_llvm.so' copy", "42\nstatus 0"},
    {"", "ImportError: Jibe cannot load jibe_llvm.so, which belongs beside libjibe ("},
    {"echo text >copy/jibe_llvm.so", "ImportError: Jibe cannot load jibe_llvm.so"},
    {BUILD_FROM("int other;"), "copy/jibe_llvm.so is from something other than Jibe"},
    {BUILD_FROM("const char *old = \"Jibe 0.0\"; void *jibe_llvm_table(void) { return &old; }"),
     "copy/jibe_llvm.so is from Jibe 0.0, but this is Jibe "},
};

TEST_EACH(only_the_right_one_beside_libjibe_is_used, COUNT_OF(providers)) {
    scratch_file("k.py", "def f(): return 42\n");
    const char *output = shell_output("mkdir copy; cp '" BUILD_DIR "/libjibe.so.0' copy\n%s\n"
                                      "LD_LIBRARY_PATH=copy jibe run k.py f; echo status $?",
                                      providers[row].preparation);
    ASSERT_CONTAINS(output, providers[row].outcome);
    ASSERT_CONTAINS(output, row ? "status 1\n" : "status 0\n");
}

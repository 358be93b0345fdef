/* No page is ever writable and executable at once. */
#include "tests/dispatch/helpers.h"
#include "tests/load/usage.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* From here on, Linux kills this process, or any that it starts, for asking for such a page. */
static void forbid_writable_code(void) {
    enum { BOTH = PROT_WRITE | PROT_EXEC };
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_pkey_mprotect, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, BOTH),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, BOTH, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(steps), steps}),
        0);
}

static const char source[] =
    "import numpy as np\n"
    "TABLE = np.arange(4)\n"
    "def f(n):\n"
    "    ones = np.exp(np.zeros(n))\n"
    "    return int(np.linalg.solve(np.eye(20), ones[:20]).sum()) + TABLE[1]\n";

TEST(the_filter_catches_such_a_page) {
    forbid_writable_code();
    pid_t child = fork();
    if (child == 0) {
        (void)prctl(PR_SET_DUMPABLE, 0);
        void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec) */
        _exit(mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC));
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS);
}

TEST(compiling_caching_running_and_freeing_ask_for_none) {
    forbid_writable_code();
    ASSERT_OK(
        jibe_cache_configure(&(jibe_cache_options){JIBE_CACHE_ALL, scratch_path("cache"), 0}));
    for (int round = 0; round < 2; round++) {
        jibe_module *module = load("m", source);
        ck_assert_int_eq(call("m::f", 1000000), 21);
        ck_assert_int_eq(usage_now().writable_and_executable, 0);
        jibe_module_free(module);
    }
    ck_assert_uint_gt(jibe_cache_get_stats().hits, 0);
}

TEST(nor_does_a_whole_process_with_a_debugger_s_hooks) {
    forbid_writable_code();
    scratch_file("k.py", source);
    ck_assert_str_eq(shell_output("JIBE_DEBUG=1 jibe run k.py f 20"), "21\n");
}

/* A library or an object without the mark would make its host's stacks executable. */
TEST(no_library_asks_for_an_executable_stack) {
    scratch_file("k.py", source);
    ck_assert_str_eq(
        shell_output("jibe build k.py 'f(int)' -o k.so && jibe build k.py 'f(int)' -o k.o"
                     " && cc -shared k.o -o own.so && for each in k.so own.so '" BUILD_DIR
                     "/libjibe.so' '" BUILD_DIR "/jibe_llvm.so'; do "
                     "readelf -lW \"$each\" | awk '/GNU_STACK/ {print $7}'; done"),
        "RW\nRW\nRW\nRW\n");
}

/* JIBE_DEBUG and JIBE_PERF_MAP, under the real gdb and perf. */
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void write_kernels(void) {
    scratch_file("lib.py", "import math\n"
                           "def inner(x):\n"
                           "    y = x + 0.5\n"
                           "    return math.lgamma(y)\n");
    scratch_file("k.py", "from jibe import jit, prange\n"
                         "from lib import inner\n"
                         "def outer(n):\n"
                         "    total = 0.0\n"
                         "    for i in range(n):\n"
                         "        total += inner(i)\n"
                         "    return total\n"
                         "def recursive(n):\n"
                         "    if n == 0:\n"
                         "        return inner(n)\n"
                         "    return recursive(n - 1) + 1\n"
                         "@jit(parallel=True)\n"
                         "def threaded(n):\n"
                         "    total = 0.0\n"
                         "    for i in prange(n):\n"
                         "        total += inner(i)\n"
                         "    return total\n"
                         "@jit(parallel=True)\n"
                         "def spin(n):\n"
                         "    total = 0\n"
                         "    for i in prange(8):\n"
                         "        x = i\n"
                         "        for _ in range(n):\n"
                         "            x = (x * x + 1) % 1000003\n"
                         "        total += x\n"
                         "    return total\n");
}

/* Gives each frame as `name file:line`. LeakSanitizer cannot run under a debugger. */
static const char *backtrace_at(const char *settings, const char *place, const char *kernel) {
    return shell_output("%s JIBE_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0 gdb -nx -batch "
                        "-ex 'set breakpoint pending on' -ex 'break %s' -ex run -ex backtrace "
                        "--args jibe run k.py %s 3 2>&1 | "
                        "sed -E 's/^#[0-9]+ +(0x[0-9a-f]+ in )?//; s| \\(\\) at (.*/)?| |'",
                        settings, place, kernel);
}

static const struct {
    const char *place, *kernel, *frames;
} backtraces[] = {
    {"lgamma", "outer", "\ninner lib.py:4\nouter k.py:6\n"},
    {"lib.py:3", "outer", "\ninner lib.py:3\nouter k.py:6\n"},
    {"lgamma", "recursive", "\ninner lib.py:4\nrecursive k.py:10\n"},
    {"lgamma", "threaded", "\ninner lib.py:4\nthreaded k.py:16\n"},
};

TEST_EACH(gdb_shows_kernels_and_lines, COUNT_OF(backtraces)) {
    write_kernels();
    const char *shown = backtrace_at("JIBE_DEBUG=1", backtraces[row].place, backtraces[row].kernel);
    ASSERT_CONTAINS(shown, backtraces[row].frames);
    ASSERT_CONTAINS(shown, "\nmain ");
}

TEST(gdb_reads_lines_from_a_file_of_any_name) {
    scratch_file("\"é\" \\\xff\n.py", "import math\ndef größe(n):\n    return math.lgamma(n)\n");
    const char *shown = shell_output(
        "JIBE_DEBUG=1 ASAN_OPTIONS=detect_leaks=0 gdb -nx -batch -ex 'set breakpoint pending on' "
        "-ex 'break lgamma' -ex run -ex backtrace --args jibe run *.py größe 3");
    ASSERT_CONTAINS(shown, " größe () at \"é\" \\\xff\n.py:3\n");
}

TEST(cached_code_has_lines_only_when_asked) {
    write_kernels();
    const char *plain = backtrace_at("JIBE_CACHE_DIR=cache", "lgamma", "outer");
    ASSERT_CONTAINS(plain, "\n?? ()");
    ck_assert_ptr_null(strstr(plain, "lib.py"));
    ASSERT_CONTAINS(shell_output("export JIBE_DEBUG=1 JIBE_CACHE_DIR=cache\n"
                                 "jibe run k.py outer 3; jibe run k.py outer 3; jibe cache"),
                    "entries    2\n");
    ASSERT_CONTAINS(backtrace_at("JIBE_DEBUG=1 JIBE_CACHE_DIR=cache", "lgamma", "outer"),
                    backtraces[0].frames);
}

TEST(perf_report_shows_kernels) {
    write_kernels();
    const char *report = shell_output(
        "JIBE_PERF_MAP=1 perf record -q -N -B -e cpu-clock:u -o data -- "
        "sh -c 'echo $$ >pid; exec jibe run k.py spin 5000000'\n"
        "perf report -i data --stdio -q --sort symbol | head -n 5; rm /tmp/perf-$(cat pid).map");
    ASSERT_CONTAINS(report, "[.] k::spin");
}

static const char *map_after_calling(const char *module_name) {
    jibe_module *module;
    jibe_op *op;
    jibe_value result;
    ASSERT_OK(jibe_module_from_source(module_name, "def f(): return 1\n", &module));
    ASSERT_OK(jibe_module_find(module, "f", &op));
    ASSERT_OK(jibe_call(op, NULL, 0, &result));
    jibe_module_free(module);
    jibe_collect();
    return shell_output("cat /tmp/perf-%d.map; rm /tmp/perf-%d.map", getpid(), getpid());
}

TEST(the_map_never_gives_one_address_two_names) {
    ck_assert_int_eq(setenv("JIBE_PERF_MAP", "1", 1), 0);
    unsigned long long first = strtoull(map_after_calling("one"), NULL, 16);
    const char *map = map_after_calling("größe\n0 1 \xff");
    ASSERT_CONTAINS(map, " größe\\n0 1 \\udcff::f\n");
    ck_assert_uint_ne(strtoull(map, NULL, 16), first);
}

TEST(there_is_no_map_unless_asked) {
    ck_assert_int_eq(setenv("JIBE_PERF_MAP", "0", 1), 0);
    ck_assert_ptr_null(strstr(map_after_calling("quiet"), "quiet::f"));
}

/* The disk cache. Loading a module afresh makes Jibe compile its kernels again, as a new process
 * would. */
#include "jit/cache/cache.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static enum { DISK_WORKS, DISK_FILLS, WRITER_DIES } disk;

/* NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage): the linker's names */
ssize_t __real_write(int file, const void *bytes, size_t size);
ssize_t __wrap_write(int file, const void *bytes, size_t size);

/* Stops half-way through an object file. */
ssize_t __wrap_write(int file, const void *bytes, size_t size) {
    if (disk == DISK_WORKS || size < 4 || memcmp(bytes, "\177ELF", 4) != 0) {
        return __real_write(file, bytes, size);
    }
    (void)__real_write(file, bytes, size / 2);
    if (disk == WRITER_DIES) {
        (void)raise(SIGKILL);
    }
    errno = ENOSPC;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage) */

static void use_cache(jibe_cache_use use, int64_t max_bytes) {
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    ASSERT_OK(jibe_cache_configure(&(jibe_cache_options){use, "deep/cache", max_bytes}));
}

static jibe_cache_info info_now(void) {
    jibe_cache_info info;
    ASSERT_OK(jibe_cache_get_info(&info));
    return info;
}

typedef enum outcome { UNCACHED, MISS, HIT } outcome;

static outcome outcome_since(jibe_cache_stats before) {
    jibe_cache_stats after = jibe_cache_get_stats();
    if (after.misses > before.misses) {
        return MISS;
    }
    return after.hits > before.hits ? HIT : UNCACHED;
}

/* Calls `name(10)`, and frees the module. */
static outcome call_in(jibe_module *module, const char *name, int64_t expected) {
    jibe_cache_stats before = jibe_cache_get_stats();
    jibe_op *op;
    jibe_value argument = jibe_int(10), result;
    ASSERT_OK(jibe_module_find(module, name, &op));
    ASSERT_OK(jibe_call(op, &argument, 1, &result));
    ck_assert_int_eq(result.as.i64, expected);
    jibe_module_free(module);
    return outcome_since(before);
}

static outcome call_source(const char *source, jibe_module_options options, int64_t expected) {
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(source, strlen(source), &options, &module));
    return call_in(module, "f", expected);
}

static outcome call_file(const char *path, const char *name, int64_t expected) {
    jibe_module *module;
    ASSERT_OK(jibe_module_from_file(path, NULL, &module));
    return call_in(module, name, expected);
}

/* Each `addend` is another kernel, with the same source. */
static outcome add(int64_t addend) {
    jibe_named_constant constant = {"K", jibe_int(addend)};
    return call_source("def f(x): return x + K\n",
                       (jibe_module_options){.constants = &constant, .constant_count = 1},
                       10 + addend);
}

static const char *only_file(const char *pattern) {
    static char path[256];
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    (void)snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static const char *only_entry(void) {
    return only_file("deep/cache/[0-9a-f]*.jibe");
}

static const struct {
    const char *source;
    int64_t expected;
} programs[] = {
    {"def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\n", 55},
    {"import numpy as np\nT = np.arange(20)\ndef f(n): return T[n] + T[-1]\n", 29},
    {"import numpy as np\ndef f(n): return int(np.sum(np.exp(np.zeros((n, n)))[1:] * 2))\n", 180},
    {"from jibe import jit, prange\n@jit(parallel=True)\ndef f(n):\n    s = 0\n"
     "    for i in prange(n * 100000):\n        s += i % 2\n    return s\n",
     500000},
};

TEST_EACH(a_second_compile_is_a_hit, COUNT_OF(programs)) {
    use_cache(JIBE_CACHE_ALL, 0);
    const jibe_module_options options = {0};
    ck_assert_int_eq(call_source(programs[row].source, options, programs[row].expected), MISS);
    ck_assert_int_eq(call_source(programs[row].source, options, programs[row].expected), HIT);
}

TEST(only_the_host_lets_a_string_write_files) {
    const char *marked = "from jibe import jit\n@jit(cache=True)\ndef f(x): return x\n";
    const jibe_module_options trusted = {.trusted = true};
    use_cache(JIBE_CACHE_MARKED, 0);
    ck_assert_int_eq(call_source(marked, (jibe_module_options){0}, 10), UNCACHED);
    ck_assert_int_eq(call_source("def f(x): return x\n", trusted, 10), UNCACHED);
    use_cache(JIBE_CACHE_NONE, 0);
    ck_assert_int_eq(call_source(marked, trusted, 10), UNCACHED);
    ck_assert_int_ne(access("deep", F_OK), 0);
    use_cache(JIBE_CACHE_MARKED, 0);
    ck_assert_int_eq(call_source(marked, trusted, 10), MISS);
    ck_assert_int_eq(call_source(marked, trusted, 10), HIT);
}

TEST(editing_a_callee_recompiles_its_callers_alone) {
    use_cache(JIBE_CACHE_ALL, 0);
    scratch_file("lib.py", "def edited(x): return x * 2\ndef kept(x): return x * 5\n");
    scratch_file("app.py", "from lib import edited, kept\n"
                           "def caller(x): return edited(x) + 1\n"
                           "def other(x): return kept(x) + 1\n");
    ck_assert_int_eq(call_file("app.py", "caller", 21), MISS);
    ck_assert_int_eq(call_file("app.py", "other", 51), MISS);
    scratch_file("lib.py", "def edited(x): return x * 3\ndef kept(x): return x * 5\n");
    ck_assert_int_eq(call_file("app.py", "caller", 31), MISS);
    ck_assert_int_eq(call_file("app.py", "other", 51), HIT);
}

TEST(constants_overloads_and_limits_are_in_the_key) {
    use_cache(JIBE_CACHE_ALL, 0);
    ck_assert_int_eq(add(1), MISS);
    ck_assert_int_eq(add(2), MISS);
    ck_assert_int_eq(add(1), HIT);
#define CALLER "from jibe import overload\ndef g(x): return 1\ndef f(x): return g(x)\n"
    ck_assert_int_eq(call_source(CALLER, (jibe_module_options){0}, 1), MISS);
    ck_assert_int_eq(call_source(CALLER, (jibe_module_options){.thread_limit = 1}, 1), MISS);
    ck_assert_int_eq(call_source(CALLER "@overload(g, target='cpu')\ndef h(x): return 2\n",
                                 (jibe_module_options){0}, 2),
                     MISS);
}

TEST(a_captured_array_is_linked_afresh) {
    use_cache(JIBE_CACHE_ALL, 0);
    for (int64_t round = 0; round < 2; round++) {
        int64_t data[11] = {[10] = 7 + round};
        jibe_array table;
        ASSERT_OK(jibe_array_init(&table, data, JIBE_I64, 1, (int64_t[]){11}, NULL, 0));
        jibe_named_constant constant = {"T", jibe_array_value(&table)};
        jibe_module_options options = {.constants = &constant, .constant_count = 1};
        ck_assert_int_eq(call_source("def f(i): return T[i]\n", options, 7 + round),
                         round ? HIT : MISS);
    }
}

TEST(errors_show_the_source_as_it_is_now) {
    use_cache(JIBE_CACHE_ALL, 0);
    const char *sources[] = {"def f(x): return 1 // x # old\n", "def f(x): return 1 // x # new\n",
                             "def f(x): return 1 // x # old\n"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        jibe_module *module;
        jibe_op *op;
        jibe_value zero = jibe_int(0), result;
        ASSERT_OK(jibe_module_from_source(NULL, sources[i], &module));
        ASSERT_OK(jibe_module_find(module, "f", &op));
        ASSERT_ERROR(jibe_call(op, &zero, 1, &result), JIBE_ERROR_ZERO_DIVISION, sources[i]);
        jibe_module_free(module);
    }
    ck_assert_uint_eq(jibe_cache_get_stats().hits, 2);
}

TEST(the_target_is_in_the_key) {
    use_cache(JIBE_CACHE_ALL, 0);
    const jibe_target_spec specs[] = {
        {"mine", .cpu = "x86-64"},
        {"mine", .cpu = "x86-64-v2"},
        {"mine", .cpu = "x86-64", .features = "+sse3"},
        {"mine", .cpu = "x86-64", .version = "next"},
        {"mine", .cpu = "x86-64", .passes = "mem2reg"},
        {"mine", .cpu = "x86-64", .vector_bits = JIBE_NO_VECTORS},
    };
    for (size_t i = 0; i <= COUNT_OF(specs); i++) {
        jibe_registration *registration;
        jibe_target *target;
        jibe_scope scope;
        ASSERT_OK(jibe_register_target(&specs[i % COUNT_OF(specs)], &registration));
        ASSERT_OK(jibe_target_find("mine", &target));
        ASSERT_OK(jibe_scope_enter(&scope, target));
        ck_assert_int_eq(add(1), i < COUNT_OF(specs) ? MISS : HIT);
        ASSERT_OK(jibe_scope_exit(&scope));
        jibe_registration_release(registration);
    }
}

enum { EMPTY, TRUNCATED, FLIPPED, LENGTHENED, OF_ANOTHER_KERNEL, SHARED, LINK, PIPE, DAMAGE_COUNT };

static void flip_a_bit(const char *path) {
    int file = open(path, O_RDWR);
    char byte = 0;
    ck_assert_int_eq(pread(file, &byte, 1, 200), 1);
    byte ^= 1;
    ck_assert_int_eq(pwrite(file, &byte, 1, 200), 1);
    (void)close(file);
}

TEST_EACH(a_bad_entry_is_replaced, DAMAGE_COUNT) {
    use_cache(JIBE_CACHE_ALL, 0);
    add(2);
    ck_assert_int_eq(rename(only_entry(), "other"), 0);
    add(1);
    const char *entry = only_entry();
    int failed = 0;
    switch (row) {
    case EMPTY: failed = truncate(entry, 0); break;
    case TRUNCATED: failed = truncate(entry, 300); break;
    case FLIPPED: flip_a_bit(entry); break;
    case LENGTHENED: failed = truncate(entry, 100000); break;
    case OF_ANOTHER_KERNEL: failed = rename("other", entry); break;
    case SHARED: failed = chmod(entry, 0666); break;
    case LINK: failed = rename(entry, "deep/moved") || symlink("../moved", entry); break;
    default: failed = unlink(entry) || mkfifo(entry, 0600);
    }
    ck_assert_int_eq(failed, 0);
    ck_assert_int_eq(add(1), MISS);
    ck_assert_int_eq(add(1), HIT);
}

TEST(a_whole_entry_that_does_not_link_is_replaced) {
    use_cache(JIBE_CACHE_ALL, 0);
    add(1);
    char high[17] = "", low[17] = "";
    ck_assert_int_eq(sscanf(only_entry(), "deep/cache/%16c%16c", high, low), 2);
    cache_store((cache_key){strtoull(low, NULL, 16), strtoull(high, NULL, 16)},
                &(text){.bytes = "\177ELF", .length = 4});
    ck_assert_int_eq(info_now().entries, 1);
    ck_assert_int_eq(add(1), MISS);
    ck_assert_int_eq(add(1), HIT);
}

TEST(the_directory_is_private_or_unused) {
    use_cache(JIBE_CACHE_ALL, 0);
    (void)umask(0);
    add(1);
    struct stat status;
    ck_assert_int_eq(stat("deep/cache", &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0700);
    const mode_t modes[] = {0720, 0702, 01777};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        ck_assert_int_eq(chmod("deep/cache", modes[i]), 0);
        ck_assert_int_eq(add(1), MISS);
        ck_assert_int_eq(add(2), MISS);
        ASSERT_ERROR(jibe_cache_get_info(&(jibe_cache_info){0}), JIBE_ERROR_IO, "another user");
    }
    ck_assert_int_eq(chmod("deep/cache", 0700), 0);
    ck_assert_int_eq(info_now().entries, 1);
    ck_assert_int_eq(add(1), HIT);
    if (geteuid() == 0) {
        ck_assert_int_eq(chown("deep/cache", NOBODY, NOBODY), 0);
        ck_assert_int_eq(add(1), MISS);
    }
}

TEST(a_read_only_directory_still_gives_hits) {
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    ASSERT_OK(jibe_cache_configure(&(jibe_cache_options){JIBE_CACHE_ALL, ".", 0}));
    bool is_root = geteuid() == 0; /* whom modes do not stop */
    ck_assert(!is_root || (chown(".", NOBODY, NOBODY) == 0 && seteuid(NOBODY) == 0));
    add(1);
    ck_assert_int_eq(chmod(".", 0500), 0);
    ck_assert_int_eq(add(1), HIT);
    ck_assert_int_eq(add(2), MISS);
    ck_assert_int_eq(add(2), MISS);
    ASSERT_ERROR(jibe_cache_clear(), JIBE_ERROR_IO, "Permission denied");
    ck_assert_int_eq(chmod(".", 0700), 0);
    ck_assert(!is_root || seteuid(0) == 0);
}

TEST(a_full_disk_leaves_nothing_behind) {
    use_cache(JIBE_CACHE_ALL, 0);
    disk = DISK_FILLS;
    ck_assert_int_eq(add(1), MISS);
    ck_assert_int_eq(info_now().bytes, 0);
    disk = DISK_WORKS;
    ck_assert_int_eq(add(1), MISS);
    ck_assert_int_eq(add(1), HIT);
}

TEST(a_limit_on_file_size_does_not_end_the_process) {
    use_cache(JIBE_CACHE_ALL, 0);
    add(1);
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    jibe_module *module;
    jibe_op *op;
    jibe_value argument = jibe_int(10), result;
    ASSERT_OK(jibe_module_from_source(NULL, "def f(x): return -x\n", &module));
    ASSERT_OK(jibe_module_find(module, "f", &op));
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    jibe_error *error = jibe_call(op, &argument, 1, &result);
    (void)setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_OK(error);
    ck_assert_int_eq(info_now().entries, 1);
    jibe_module_free(module);
}

TEST(a_killed_writer_publishes_nothing) {
    use_cache(JIBE_CACHE_ALL, 0);
    pid_t child = fork();
    if (child == 0) {
        disk = WRITER_DIES;
        add(1);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    ck_assert_int_eq(info_now().entries, 0);
    ck_assert_int_gt(info_now().bytes, 0);
    ck_assert_int_eq(add(1), MISS);
    ck_assert_int_eq(add(1), HIT);

    scratch_file("deep/cache/notes.txt", "not Jibe's");
    ASSERT_OK(jibe_cache_clear());
    ck_assert_str_eq(only_file("deep/cache/*"), "deep/cache/notes.txt");
}

TEST_EACH(eight_processes_race, 2) {
    enum { PROCESSES = 8, KERNELS = 6 };
    bool is_crowded = row; /* so that each removes what the others are reading */
    use_cache(JIBE_CACHE_ALL, is_crowded ? 16 << 10 : 0);
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() == 0) {
            for (int call = 0; call < 2 * KERNELS; call++) {
                add(call % KERNELS);
            }
            _exit(0);
        }
    }
    for (int i = 0, status; i < PROCESSES; i++) {
        ck_assert_int_gt(wait(&status), 0);
        ck_assert_int_eq(status, 0);
    }
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        ck_assert(add(kernel) == HIT || is_crowded);
    }
}

TEST(the_least_recently_used_entries_make_room) {
    enum { LIMIT = 64 << 10 };
    use_cache(JIBE_CACHE_ALL, LIMIT);
    add(0);
    for (int kernel = 1; kernel < 40; kernel++) {
        ck_assert_int_eq(add(kernel), MISS);
        ck_assert_int_le(info_now().bytes, LIMIT);
        ck_assert_int_eq(add(0), HIT);
    }
    ck_assert_int_eq(add(39), HIT);
    ck_assert_int_eq(add(1), MISS);
}

TEST(bad_options_are_refused) {
    ASSERT_ERROR(jibe_cache_configure(&(jibe_cache_options){.max_bytes = -1}), JIBE_ERROR_VALUE,
                 "negative");
    ASSERT_ERROR(jibe_cache_configure(&(jibe_cache_options){.directory = ""}), JIBE_ERROR_VALUE,
                 "empty");
    ASSERT_ERROR(jibe_cache_get_info(NULL), JIBE_ERROR_VALUE, "NULL");
}

/* Each command is a new process, at new addresses. */
static const struct {
    const char *script, *printed;
} sessions[] = {
    {"export JIBE_CACHE_DIR=c; jibe run k.py plain 4; jibe run k.py plain 5; jibe cache",
     "6.0\n10.0\ndirectory  c\nentries    1\n"},
    {"jibe run k.py plain 4; jibe run k.py marked 4; ls -d .cache/*; jibe cache | grep entries",
     "6.0\n4\n.cache/jibe\nentries    1\n"},
    {"export XDG_CACHE_HOME=$PWD/x JIBE_CACHE_MAX_MIB=2; jibe run k.py marked 4; ls x;"
     "jibe cache --clear | tail -n 2",
     "4\njibe\nentries    0\nsize       0 KiB of 2048 KiB\n"},
    {"export JIBE_CACHE_MAX_MIB=lots; jibe run k.py marked 4; jibe cache",
     "4\njibe: error: ValueError: JIBE_CACHE_MAX_MIB is not"},
    {"export JIBE_CACHE_DIR=k.py; jibe run k.py marked 4; jibe cache",
     "4\njibe: error: OSError: cannot open the cache in k.py: Not a directory"},
};

TEST_EACH(the_command_line_follows_the_environment, COUNT_OF(sessions)) {
    scratch_file("k.py", "import jibe\nimport numpy as np\n"
                         "def plain(n): return np.sum(np.arange(n) * 1.0)\n"
                         "@jibe.jit(cache=True)\ndef marked(x): return x\n");
    ASSERT_CONTAINS(shell_output("unset JIBE_CACHE_DIR XDG_CACHE_HOME; export HOME=$PWD; %s",
                                 sessions[row].script),
                    sessions[row].printed);
}

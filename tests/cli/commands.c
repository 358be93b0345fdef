/* The real `jibe` program, run as a user runs it. */
#include "jit/support/memory.h"
#include "src/cli/npy.h"
#include "tests/harness.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define RETARGET SOURCE_DIR "/examples/retarget.py"

static const char kernels[] = "from jibe import jit\n"
                              "def same(x): return x\n"
                              "def scale(x, by=2): return x * by\n"
                              "def at(a, i):\n"
                              "    return a[i]\n"
                              "def outer(a, i): return at(a, i) + 1\n"
                              "def nothing(): return\n"
                              "def axpy(a, x, y):\n"
                              "    for i in range(len(x)):\n"
                              "        y[i] += a * x[i]\n"
                              "    return y\n"
                              "@jit(target='cpu')\n"
                              "def fixed(x): return x\n";

typedef struct outcome {
    int status;
    char out[1 << 17], err[1 << 14];
} outcome;

static void read_file(const char *path, char *content, size_t capacity) {
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    content[fread(content, 1, capacity - 1, file)] = '\0';
    (void)fclose(file);
}

/* Runs in the scratch folder, which holds k.py. The outcome lasts until the next run. */
static const outcome *run(const char *const *words) {
    static outcome ran;
    scratch_file("k.py", kernels);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    const char *command[16] = {BUILD_DIR "/jibe"};
    for (size_t i = 0; words[i]; i++) {
        command[i + 1] = words[i];
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int flags = O_WRONLY | O_CREAT | O_TRUNC, status;
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err", flags, 0600);
    pid_t child;
    ck_assert_int_eq(
        posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    read_file("out", ran.out, sizeof ran.out);
    read_file("err", ran.err, sizeof ran.err);
    ck_assert_msg(WIFEXITED(status) && !strstr(ran.err, "Sanitizer"), "%.3000s", ran.err);
    ran.status = WEXITSTATUS(status);
    return &ran;
}

#define JIBE(...) run((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    const char *words[10];
    const char *printed;
} results[] = {
    {{"run", (RETARGET), "foo", "123"}, "31538\n"},
    {{"run", (RETARGET), "foo", "123", "--target", "custom_cpu"}, "62953\n"},
    {{"run", "--target=fast", "k.py", "scale", "-2.5"}, "-5.0\n"},
    {{"run", "k.py", "scale", "--", "3", "by=4"}, "12\n"},
    {{"run", "k.py", "scale", "uint8(200)"}, "144\n"},
    {{"run", "k.py", "same", "(1, [[1,2],[3,4]])"}, "(1, [[1, 2], [3, 4]])\n"},
    {{"run", "k.py", "nothing"}, "None\n"},
    {{"run", "k.py", "axpy", "2", "[1.,2]", "[10.,20]"}, "[12.0, 24.0]\n"},
    {{"run", "--load", (PLUGIN), "loaded::halve", "5.0"}, "2.5\n"},
};

TEST_EACH(run_prints_the_result, COUNT_OF(results)) {
    const outcome *ran = run(results[row].words);
    ck_assert_str_eq(ran->err, "");
    ck_assert_str_eq(ran->out, results[row].printed);
    ck_assert_int_eq(ran->status, 0);
}

/* A success must print the fragment on standard output, and a failure on standard error. */
static const struct {
    const char *words[10];
    int status;
    const char *fragment;
} messages[] = {
    {{"--help"}, 0, "usage: jibe"},
    {{"--version"}, 0, "jibe 0."},
    {{"targets"}, 0, "\n    custom_cpu "},
    {{"ops", (RETARGET)}, 0, "\n    custom_cpu "},
    {{"ops", "--load", (PLUGIN)}, 0, "loaded::halve"},
    {{"run", "numpy.linalg::trace", "[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]"}, 0, "[3, 11]"},
    {{"show", "k.py", "scale", "--stage", "ir"}, 0, "scale"},
    {{"show", "k.py", "at", "f32[:]", "int"}, 0, "f32"},
    {{"show", "k.py", "scale", "f64", "--stage", "passes"}, 0, "# after vectorise_loops\n"},
    {{"show", "k.py", "scale", "f64", "--stage", "llvm"}, 0, "define "},
    {{"show", "k.py", "scale", "f64", "--stage", "asm"}, 0, "ret"},
    {{"explain", (RETARGET), "foo", "int", "--target", "custom_cpu"}, 0, "pick_custom"},
    {{"bench", "k.py", "scale", "1", "--target", "cpu", "--target", "fast"}, 0, "\nfast "},

    {{"run", "k.py", "outer", "[1,2]", "2"}, 1, "k.py:5:"},
    {{"run", "k.py", "outer", "[1,2]", "2"}, 1, "called from outer at k.py:6:"},
    {{"run", "k.py", "fixed", "1", "--target", "custom_cpu"}, 1, "custom_cpu != cpu"},
    {{"run", "k.py", "same", "1", "--target", "gpu"}, 1, "x86-64-v2"},
    {{"run", "k.py", "same"}, 1, "argument"},
    {{"run", "k.py", "absent"}, 1, "absent"},
    {{"run", "absent.py", "same"}, 1, "absent.py"},
    {{"run", "k.py", "same", "absent.npy"}, 1, "absent.npy"},
    {{"run", "k.py", "same", "[1,"}, 1, "Python literal"},
    {{"run", "k.py", "scale", "by=1", "2"}, 1, "follows a keyword"},
    {{"run", "k.py", "nothing", "--out", "x.npy"}, 1, "returned None"},
    {{"run", "k.py", "same", "1", "--load", "absent.so"}, 1, "absent.so"},
    {{"show", "k.py", "same", "f65"}, 1, "f65"},

    {{NULL}, 2, "usage: jibe"},
    {{"walk"}, 2, "unknown command 'walk'"},
    {{"run", "k.py"}, 2, "needs FILE and KERNEL"},
    {{"run", "k.py", "same", "--target"}, 2, "needs a value"},
    {{"run", "k.py", "same", "--trace=yes"}, 2, "takes no value"},
    {{"run", "k.py", "same", "--target=cpu", "--target=fast"}, 2, "only once"},
    {{"run", "k.py", "same", "--stage", "ir"}, 2, "no option --stage"},
    {{"show", "k.py", "same", "--stage", "c"}, 2, "not 'c'"},
    {{"targets", "cpu"}, 2, "unexpected argument"},
};

TEST_EACH(each_command_has_its_message_and_status, COUNT_OF(messages)) {
    const outcome *ran = run(messages[row].words);
    ck_assert_msg(ran->status == messages[row].status, "status %d: %.3000s", ran->status, ran->err);
    ASSERT_CONTAINS(ran->status ? ran->err : ran->out, messages[row].fragment);
}

TEST(a_syntax_error_points_at_its_place) {
    scratch_file("2 bad-name.py", "def f(x):\n    return x +* 2\n");
    const outcome *ran = JIBE("run", "2 bad-name.py", "f", "1");
    ck_assert_int_eq(ran->status, 1);
    ASSERT_CONTAINS(ran->err, "2 bad-name.py:2:15: error: SyntaxError");
    ASSERT_CONTAINS(ran->err, "        return x +* 2\n                  ^\n");
}

TEST_EACH(a_file_may_have_any_name, 4) {
    const char *name = (const char *[]){"2 bad-name.py", "std.py", "math.py", "größe"}[row];
    scratch_file(name, "def f(x):\n    return x + 2\n");
    ck_assert_str_eq(JIBE("run", name, "f", "1")->out, "3\n");
}

TEST(trace_and_profile_see_nested_calls) {
    const outcome *ran = JIBE("run", "k.py", "outer", "[1,2]", "1", "--trace");
    ck_assert_str_eq(ran->out, "3\n");
    ASSERT_CONTAINS(ran->err, "k::at(");
    ran = JIBE("run", "k.py", "outer", "[1,2]", "1", "--profile", "--profile-json", "p.json");
    ck_assert_str_eq(ran->out, "3\n");
    ASSERT_CONTAINS(ran->err, "k::at");
    char json[4096];
    read_file("p.json", json, sizeof json);
    ASSERT_CONTAINS(json, "\"k::at\"");
}

TEST(each_item_of_a_tuple_is_saved) {
    const outcome *ran = JIBE("run", "k.py", "same", "([1,2], 2.5)", "--out=a.npy", "--out=b.npy");
    ck_assert_int_eq(ran->status, 0);
    ck_assert_str_eq(JIBE("run", "k.py", "same", "x=a.npy")->out, "[1, 2]\n");
    ck_assert_str_eq(JIBE("run", "k.py", "same", "b.npy")->out, "2.5\n");
}

TEST(millions_of_elements_go_from_file_to_file) {
    enum { COUNT = 2000003 };
    jibe_array *array;
    ASSERT_OK(jibe_array_new(JIBE_F64, 1, (int64_t[]){COUNT}, &array));
    for (int i = 0; i < COUNT; i++) {
        ((double *)array->data)[i] = i;
    }
    const char *path = scratch_path("x.npy");
    ASSERT_OK(npy_write(path, array, NULL));
    jibe_array_release(array);
    const outcome *ran = JIBE("run", "k.py", "axpy", "0.5", path, path, "--out", path);
    ck_assert_str_eq(ran->err, "");
    ck_assert_str_eq(ran->out, "");
    jibe_value read;
    ASSERT_OK(npy_read(path, &read));
    array = read.as.array;
    ck_assert_int_eq(jibe_array_size(array), COUNT);
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong += ((double *)array->data)[i] != 1.5 * i;
    }
    ck_assert_int_eq(wrong, 0);
    jibe_array_release(array);
}

TEST(the_target_decides_the_instructions) {
#define SHOW_AXPY(target) \
    JIBE("show", "k.py", "axpy", "f64", "f64[::1]", "f64[::1]", "--stage=asm", "--target", target)
    ASSERT_CONTAINS(SHOW_AXPY("x86-64-v4")->out, "zmm");
    ASSERT_CONTAINS(SHOW_AXPY("x86-64-v3")->out, "ymm");
    const char *portable = SHOW_AXPY("x86-64-v2")->out;
    ASSERT_CONTAINS(portable, "\tmulpd");
    ck_assert_ptr_null(strstr(portable, "\tv"));
}

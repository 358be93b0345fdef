#include "jit/runtime/threads/cgroup.h"

#include "tests/harness.h"

#include <limits.h>

#define VERSION_1(top) "3 2 0:3 " top " /cg/cpu,cpuacct rw shared:1 - cgroup none rw,cpu,cpuacct\n"
#define VERSION_2(top) "4 2 0:4 " top " /cg rw - cgroup2 cgroup2 rw,nsdelegate\n"
#define CPUSET "5 2 0:5 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"

/* In a script, `v1 FOLDER QUOTA` and `v2 FOLDER QUOTA` make a group with a period of 100. */
static const struct {
    const char *mounts, *groups, *script;
    long cpus;
} trees[] = {
    {VERSION_2("/"), "0::/\n", "v2 cg 200", 2},
    {VERSION_2("/"), "0::/\n", "v2 cg max", LONG_MAX},
    {VERSION_2("/"), "0::/a/b\n", "v2 cg/a max; v2 cg/a/b 250; v2 cg/other 100", 3},
    {VERSION_2("/"), "0::/a/b/c\n", "v2 cg/a 400; v2 cg/a/b max; v2 cg/a/b/c 800", 4},
    {VERSION_2("/"), "0::/a:b\n", "v2 cg/a:b 1; v2 cg/a 500", 1},
    {VERSION_2("/a\\040b"), "0::/a b/c\n", "v2 cg 600; v2 cg/c 500; v2 . 100", 5},
    {VERSION_2("/a"), "0::/ab\n", "v2 cg 100", LONG_MAX},
    {VERSION_2("/"), "0::/../b\n", "v2 cg max; v2 b 100", LONG_MAX},
    {CPUSET VERSION_1("/"), "5:cpuset:/x\n3:cpu,cpuacct:/a/b\n",
     "v1 cg/cpu,cpuacct/a 300; v1 cg/cpu,cpuacct/a/b -1; v1 cg/cpu,cpuacct/x 100", 3},
    {VERSION_1("/docker/id"), "3:cpu,cpuacct:/docker/id\n", "v1 cg/cpu,cpuacct 150", 2},
    {VERSION_2("/") VERSION_1("/"), "3:cpu,cpuacct:/a\n0::/b\n", "v1 cg/cpu,cpuacct/a 700", 7},
    {"\n - \n1 - cgroup2\n1 2 3 4 5 - cgroup\n" VERSION_2("/"), "\n0\n0:\n0::/\n", "v2 cg 200", 2},
    {"", "", "rm -r proc", LONG_MAX},
};

TEST_EACH(the_tightest_quota_above_the_process_counts, sizeof trees / sizeof *trees) {
    const char *output = shell_output(
        "mkdir -p %d/proc/self && cd %d && "
        "printf '1 0 0:1 / / rw - overlay overlay %%09000d\\n%%s' 0 '%s' >proc/self/mountinfo && "
        "printf %%s '%s' >proc/self/cgroup && "
        "v1() { mkdir -p $1; echo $2 >$1/cpu.cfs_quota_us; echo 100 >$1/cpu.cfs_period_us; } && "
        "v2() { mkdir -p $1; echo $2 100 >$1/cpu.max; } && %s; printf %%s \"$PWD\"",
        row, row, trees[row].mounts, trees[row].groups, trees[row].script);
    ck_assert_int_eq(cgroup_cpu_quota(output), trees[row].cpus);
}

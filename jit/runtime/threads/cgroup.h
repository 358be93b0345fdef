/* The CPU time that the process's control groups allow, which may be less than its CPUs have. */
#ifndef JIT_RUNTIME_THREADS_CGROUP_H
#define JIT_RUNTIME_THREADS_CGROUP_H

/* The tightest quota of the process's group and the groups above it, in version 1 or 2, rounded up
 * to whole CPUs; LONG_MAX if there is none. `root` goes before each path that is read. */
long cgroup_cpu_quota(const char *root);

#endif

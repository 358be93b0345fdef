/* Linux keeps an affinity for each thread and none for the process, so the main thread's stands for
 * it. But an OpenMP runtime that is told to bind its threads pins the main thread too. */
#include "jit/runtime/threads/affinity.h"

#include "jit/support/fork.h"
#include "jit/support/memory.h"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_thread(affinity *all, pid_t thread) {
    affinity own;
    if (sched_getaffinity(thread, sizeof own, own.cpus) == 0) {
        CPU_OR_S(sizeof own, all->cpus, all->cpus, own.cpus);
    }
}

static void add_every_thread(affinity *all) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads) {
        return;
    }
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's own */
    for (const struct dirent *each; (each = readdir(threads));) {
        add_thread(all, (pid_t)strtol(each->d_name, NULL, 10));
    }
    (void)closedir(threads);
}

/* OpenMP's places are sets of CPUs, taken from those that the process started with. */
static void add_places(affinity *all, void *runtime) {
    int (*count_places)(void), (*count_cpus)(int place);
    void (*list_cpus)(int place, int *cpus);
    *(void **)&count_places = dlsym(runtime, "omp_get_num_places");
    *(void **)&count_cpus = dlsym(runtime, "omp_get_place_num_procs");
    *(void **)&list_cpus = dlsym(runtime, "omp_get_place_proc_ids");
    for (int place = count_places && count_cpus && list_cpus ? count_places() : 0; place-- > 0;) {
        int cpus[CPU_SETSIZE], count = count_cpus(place);
        if (count <= CPU_SETSIZE) {
            list_cpus(place, cpus);
            for (int i = 0; i < count; i++) {
                CPU_SET_S((size_t)cpus[i], sizeof *all, all->cpus);
            }
        }
    }
}

enum { PATH_BYTES = 1024 };

/* A wheel brings its own copy, under a name such as libgomp-a34b3233.so.1. The first copy to be
 * loaded is the one that saw the main thread unpinned. */
static int find_libgomp(struct dl_phdr_info *library, size_t size, void *path) {
    (void)size;
    return strstr(library->dlpi_name, "/libgomp") &&
           snprintf(path, PATH_BYTES, "%s", library->dlpi_name) < PATH_BYTES;
}

/* GCC's runtime pins the main thread as it loads, long before it has other threads. LLVM's, which
 * may go by the same name, waits until it is used, and asking it would be such a use. */
static void add_libgomp_places(affinity *all) {
    char path[PATH_BYTES];
    fork_put_off();
    void *runtime =
        dl_iterate_phdr(find_libgomp, path) ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (runtime) {
        if (!dlsym(runtime, "kmp_get_affinity")) {
            add_places(all, runtime);
        }
        (void)dlclose(runtime);
    }
    fork_allow();
}

static bool openmp_may_bind(void) {
    static const char *const variables[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY",
                                            "KMP_AFFINITY"};
    bool is_set = false;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *setting = getenv(variables[i]); /* NOLINT(concurrency-mt-unsafe): none is set */
        is_set |= setting && *setting && strcasecmp(setting, "false") != 0;
    }
    return is_set;
}

affinity affinity_of_caller(void) {
    affinity own = {0};
    add_thread(&own, 0);
    return own;
}

affinity affinity_of_process(void) {
    affinity all = affinity_of_caller();
    add_thread(&all, getpid());
    if (openmp_may_bind()) {
        add_every_thread(&all);
        add_libgomp_places(&all);
    }
    return all;
}

affinity affinity_of_current_cpu(void) {
    affinity one = {0};
    CPU_SET_S((size_t)sched_getcpu(), sizeof one, one.cpus);
    return one;
}

int affinity_count(const affinity *counted) {
    int count = CPU_COUNT_S(sizeof *counted, counted->cpus);
    return count ? count : 1;
}

void affinity_apply(const affinity *applied, pthread_t thread) {
    (void)pthread_setaffinity_np(thread, sizeof *applied, applied->cpus);
}

void affinity_leave_current_cpu(void) {
    affinity own = affinity_of_caller(), others = own;
    if (affinity_count(&own) > 1) {
        CPU_CLR_S((size_t)sched_getcpu(), sizeof others, others.cpus);
        affinity_apply(&others, pthread_self());
        affinity_apply(&own, pthread_self());
    }
}

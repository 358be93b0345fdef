/* How often a call allocates, counted by failing the allocation after those that it may make. */
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <stdio.h>

static const struct {
    const char *body;
    long allocations;
} kernels[] = {
    {"s += np.sum(np.exp(a[1:] - a[:-1]) * i)", 0},
    {"s += a[::-1][None].T[i % 4, 0]", 0},
    {"a[:2] = a[2:] + 1", 0},
    {"a[1:] = a[:-1]", 1},
    {"s += np.cumsum(a + i)[-1]", 1},
    {"a = np.cumsum(a) / 4", 3},
    {"s += sum([x * i for x in a])", 1},
};

TEST_EACH(a_loop_allocates_no_more_for_running_longer, COUNT_OF(kernels)) {
    char source[256];
    (void)snprintf(source, sizeof source,
                   "import numpy as np\ndef f(a, n):\n s = 0.0\n for i in range(n):\n  %s\n"
                   " return s + a[0]\n",
                   kernels[row].body);
    jibe_module *module;
    jibe_op *op;
    jibe_array *array;
    ASSERT_OK(jibe_module_from_source("m", source, &module));
    ASSERT_OK(jibe_op_find("m::f", &op));
    double data[] = {1, 2, 3, 4};
    ASSERT_OK(jibe_array_wrap(data, JIBE_F64, 1, (int64_t[]){4}, NULL, &array));
    jibe_value args[] = {jibe_array_value(array), jibe_int(1000)}, result;
    ASSERT_OK(jibe_call(op, args, 2, &result));

    memory_fail_after(kernels[row].allocations);
    ASSERT_OK(jibe_call(op, args, 2, &result));
    ck_assert(!memory_stop_failing());
    if (kernels[row].allocations) {
        memory_fail_after(kernels[row].allocations - 1);
        ASSERT_ERROR(jibe_call(op, args, 2, &result), JIBE_ERROR_MEMORY, "");
    }
    jibe_array_release(array);
    jibe_module_free(module);
}

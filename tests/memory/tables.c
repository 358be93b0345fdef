/* Dicts, sets and deques when memory runs out, and under a memory limit. */
#include "tests/harness.h"
#include "tests/memory/sweep.h"

#include <jibe/jibe.h>

#include <string.h>

static const char source[] = "from collections import OrderedDict, deque\n"
                             "def fill(n):\n"
                             " d, s, q = OrderedDict(), set(), deque()\n"
                             " for i in range(n):\n"
                             "  d[i] = [i]\n"
                             "  d.move_to_end(i // 2, i % 3)\n"
                             "  s.add(str(i))\n"
                             "  q.append(d[i])\n"
                             " t = s | {'x'}\n"
                             " t -= s\n"
                             " return len(d.copy()) + len(t) + len(q)\n"
                             "def churn(n):\n"
                             " d, total = {}, 0\n"
                             " for i in range(n):\n"
                             "  d[i] = set(range(100))\n"
                             "  total += len(d.pop(i - 3, d[i]))\n"
                             "  d[i].clear()\n"
                             " return total\n"
                             "def grow(n):\n"
                             " return len(set(range(n)))\n";

static jibe_module *load(int64_t memory_limit) {
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(
        source, strlen(source), &(jibe_module_options){.name = "m", .memory_limit = memory_limit},
        &module));
    return module;
}

static jibe_error *call(jibe_module *module, const char *name, int64_t count, int64_t expected) {
    jibe_op *op;
    jibe_value argument = jibe_int(count), result;
    jibe_error *error = jibe_module_find(module, name, &op);
    error = error ? error : jibe_call(op, &argument, 1, &result);
    ck_assert(error || result.as.i64 == expected);
    return error;
}

static jibe_error *fill(void *module) {
    return call(module, "fill", 40, 81);
}

TEST(each_allocation_of_a_table_may_fail) {
    jibe_module *module = load(0);
    ASSERT_OK(fill(module));
    ck_assert_int_gt(sweep(fill, module), 20);
    jibe_module_free(module);
}

TEST(an_index_is_charged_and_credited) {
    jibe_module *module = load(100000);
    ASSERT_OK(call(module, "churn", 5000, 300));
    ASSERT_OK(call(module, "grow", 1200, 1200));
    /* The entries alone would fit. */
    ASSERT_ERROR(call(module, "grow", 5000, 0), JIBE_ERROR_MEMORY, "memory limit");
    jibe_module_free(module);
}

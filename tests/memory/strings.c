/* A kernel that makes strings, with each of its allocations failing in turn. */
#include "tests/harness.h"
#include "tests/memory/sweep.h"

#include <jibe/jibe.h>

static const char source[] =
    "def f(text, n):\n"
    "    kept, joined = [], ''\n"
    "    for i in range(n):\n"
    "        joined += f'{i:>20} €'\n"
    "        kept.append('%s:%.70f' % (i, i / 3) if i % 9 == 0 else str(i))\n"
    "    for word in (text + joined).split():\n"
    "        try:\n"
    "            n += int(word.upper() * 3)\n"
    "        except ValueError:\n"
    "            kept.append(repr(word.encode() * 30))\n"
    "    return ','.join(kept).replace('1', 'one')\n";

static jibe_error *make_strings(void *op) {
    jibe_value result;
    JIBE_TRY(jibe_call(op, (jibe_value[]){jibe_string("é x"), jibe_int(30)}, 2, &result));
    jibe_value_release(&result);
    return NULL;
}

TEST(strings_leak_nothing_when_memory_runs_out) {
    jibe_module *module;
    jibe_op *op;
    ASSERT_OK(jibe_module_from_source(NULL, source, &module));
    ASSERT_OK(jibe_module_find(module, "f", &op));
    ASSERT_OK(make_strings(op));
    ck_assert_int_gt(sweep(make_strings, op), 30);
    jibe_module_free(module);
}

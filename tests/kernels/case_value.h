/* The values in a test case, as README.md lists them. They are built through the public API and
 * never by compiled code. Cases are parsed by Jibe, and read here as its trees. */
#ifndef TESTS_KERNELS_CASE_VALUE_H
#define TESTS_KERNELS_CASE_VALUE_H

#include "jit/kernel/kernel.h"

#include <jibe/module.h>

enum { MAX_CASE_NAMES = 64, MAX_CASE_BLOCKS = 65536 };

/* What the cases of one file share. All that they allocate lasts until case_scope_free. */
typedef struct case_scope {
    jibe_module *module;
    struct {
        const char *name;
        jibe_value value;
    } names[MAX_CASE_NAMES];
    size_t name_count;
    void *blocks[MAX_CASE_BLOCKS];
    size_t block_count;
    jibe_container *containers[MAX_CASE_BLOCKS];
    size_t container_count;
} case_scope;

void case_scope_free(case_scope *scope);

bool case_is_call_of(const expr *node, const char *name);

/* Whether a call spells a value, such as `f32(1)`, and does not call a kernel. */
bool case_is_value(const expr *node);

/* Fails the test if the value is malformed. */
jibe_value case_value(case_scope *scope, const expr *node);

/* The value with a container in the place of each list. */
jibe_value case_argument(case_scope *scope, jibe_value given);

bool case_values_match(const jibe_value *actual, const jibe_value *expected, bool approximately);

#endif

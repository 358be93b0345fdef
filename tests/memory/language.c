/* Compiled code leaks nothing, whichever of its allocations fails and whatever else it raises. The
 * language's own cases are the scenarios. */
#include "jit/support/memory.h"
#include "tests/harness.h"
#include "tests/kernels/cases.h"
#include "tests/memory/sweep.h"

#include <stdio.h>

static const char *const files[] = {
    "catching", "classes",  "closures",   "data_classes",   "enums",
    "deques",   "dicts",    "exceptions", "generators",     "iterators",
    "lists",    "ordering", "sets",       "strings_basics", "strings_formats",
};

typedef struct repeated_call {
    jibe_op *op;
    const jibe_value *args;
    size_t count;
    const char *const *keywords;
} repeated_call;

static jibe_error *call_again(void *context) {
    repeated_call *call = context;
    jibe_value result = jibe_none();
    jibe_error *error =
        jibe_call_in(NULL, call->op, call->args, call->count, call->keywords, &result);
    if (!error) {
        jibe_value_release(&result);
    } else if (jibe_error_get_kind(error) != JIBE_ERROR_MEMORY) {
        jibe_error_free(error);
        error = NULL;
    }
    return error;
}

static long failures;

static jibe_error *call_and_sweep(const jibe_context *context, jibe_op *op, const jibe_value *args,
                                  size_t count, const char *const *keywords, jibe_value *result) {
    enum { MOST_RUNS = 300 }; /* A whole sweep takes the square of the allocations. */
    /* Later cases may look at the arrays, so only one call changes them. */
    jibe_value copies[JIBE_MAX_PARAMETERS];
    jibe_op *copy;
    ASSERT_OK(jibe_op_find("std::copy", &copy));
    for (size_t i = 0; i < count; i++) {
        ASSERT_OK(args[i].kind == JIBE_ARRAY ? jibe_call(copy, &args[i], 1, &copies[i])
                                             : jibe_value_copy(&args[i], &copies[i]));
    }
    repeated_call call = {op, copies, count, keywords};
    jibe_error_free(call_again(&call));
    jibe_error *error = jibe_call_in(context, op, args, count, keywords, result);
    jibe_error_kind kind = error ? jibe_error_get_kind(error) : JIBE_ERROR_VALUE;
    if (kind != JIBE_ERROR_TYPING && kind != JIBE_ERROR_MEMORY && kind != JIBE_ERROR_RECURSION) {
        failures += sweep_strictly(call_again, &call, MOST_RUNS);
    }
    for (size_t i = 0; i < count; i++) {
        jibe_value_release(&copies[i]);
    }
    return error;
}

TEST_EACH(running_kernels_leak_nothing, COUNT_OF(files)) {
    char path[4096];
    (void)snprintf(path, sizeof path, SOURCE_DIR "/tests/kernels/%s.py", files[row]);
    check_cases(path, call_and_sweep);
    ck_assert_int_gt(failures, 0);
}

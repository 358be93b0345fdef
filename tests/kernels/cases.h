#ifndef TESTS_KERNELS_CASES_H
#define TESTS_KERNELS_CASES_H

#include <jibe/jibe.h>

/* jibe_call_in, or something that stands in for it. */
typedef jibe_error *(*case_caller)(const jibe_context *context, jibe_op *op, const jibe_value *args,
                                   size_t count, const char *const *keywords, jibe_value *result);

/* Fails the test unless each case in the file passes. */
void check_cases(const char *path, case_caller call);

#endif

#ifndef TESTS_KERNELS_CASES_H
#define TESTS_KERNELS_CASES_H

#include <jibe/jibe.h>

/* jibe_call_in, or something that stands in for it. */
typedef __typeof__(jibe_call_in) *case_caller;

/* Fails the test unless each case in the file passes. */
void check_cases(const char *path, case_caller call);

#endif

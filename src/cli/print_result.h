#ifndef SRC_CLI_PRINT_RESULT_H
#define SRC_CLI_PRINT_RESULT_H

#include <jibe/value.h>

/* As jibe_value_format writes it, but with float16s as numbers and records field by field. */
jibe_error *print_result(const jibe_value *result);

#endif

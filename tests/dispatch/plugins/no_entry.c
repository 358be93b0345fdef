/* A shared library that is no plugin. */
#include <jibe/export.h>

JIBE_API extern const int test_no_entry_data;
const int test_no_entry_data = 1;

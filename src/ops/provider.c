#include "src/dispatch/provider.h"

#include <stddef.h>

const standard_file standard_files[] = {{NULL, NULL, NULL}};

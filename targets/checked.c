/* Integer overflow, and a NaN or an infinity made from finite values, are errors. */
#include "targets/built_in.h"

#include "jit/support/memory.h"

static const jibe_option options[] = {{"checked", "true"}};

const jibe_target_spec target_checked = {
    .name = "checked",
    .parent = "cpu",
    .options = options,
    .option_count = COUNT_OF(options),
};

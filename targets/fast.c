/* Fast-math and no bounds checks, for the whole call graph. */
#include "targets/built_in.h"

#include "jit/support/memory.h"

static const jibe_option options[] = {{"fastmath", "true"}, {"boundscheck", "false"}};

const jibe_target_spec target_fast = {
    .name = "fast",
    .parent = "cpu",
    .options = options,
    .option_count = COUNT_OF(options),
};

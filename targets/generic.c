/* The abstract root. Its overloads and options reach every target. */
#include "targets/built_in.h"

#include "jit/support/memory.h"

static const jibe_option options[] = {
    {"fastmath", "false"},
    {"boundscheck", "true"},
    {"checked", "false"},
    {"cancellable", "true"},
};

const jibe_target_spec target_generic = {
    .name = "generic",
    .options = options,
    .option_count = COUNT_OF(options),
    .version = "1",
};

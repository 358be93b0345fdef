/* Needs a symbol of the `base` plugin, which it is not linked with. */
#include "base.h"

static jibe_error *start(void) {
    static int64_t answer = 42;
    return test_base_register("dependent::answer", &answer, NULL);
}

JIBE_PLUGIN(start);

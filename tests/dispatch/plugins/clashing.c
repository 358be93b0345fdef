/* Registers a name of its own, and then one that the `base` plugin has. */
#include "base.h"

static jibe_error *start(void) {
    static int64_t answer = -1;
    static jibe_registration *kept;
    jibe_error *error = test_base_register("clashing::own", &answer, &kept);
    return error ? error : test_base_register("base::starts", &answer, NULL);
}

JIBE_PLUGIN(start);

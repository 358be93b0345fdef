/* A target that only JIBE_PLUGIN_PATH leads to, and whose parent is a plugin too. */
#include <jibe/jibe.h>

static jibe_error *start(void) {
    return jibe_register_target(&(jibe_target_spec){.name = "far", .parent = "custom_cpu"}, NULL);
}

JIBE_PLUGIN(start);

/* Built for another version of Jibe. */
#include <jibe/jibe.h>

#include <stdlib.h>

static jibe_error *start(void) {
    abort();
}

const jibe_plugin *jibe_plugin_entry(void) {
    static const jibe_plugin plugin = {JIBE_ABI_VERSION + 1, start};
    return &plugin;
}

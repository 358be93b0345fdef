/* Built for another version of Jibe. */
#include <jibe/jibe.h>

#include <stdlib.h>

static jibe_error *start(void) {
    abort();
}

JIBE_API extern const jibe_plugin jibe_plugin_entry;
const jibe_plugin jibe_plugin_entry = {JIBE_ABI_VERSION + 1, start};

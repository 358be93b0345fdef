/* `jibe cache`: showing the disk cache, and clearing it. */
#include "cli.h"

#include <inttypes.h>
#include <stdio.h>

jibe_error *command_cache(session *loaded) {
    if (loaded->asked->options[OPTION_CLEAR].count) {
        JIBE_TRY(jibe_cache_clear());
    }
    jibe_cache_info info;
    JIBE_TRY(jibe_cache_get_info(&info));
    printf("directory  ");
    print_name(info.directory);
    printf("\nentries    %" PRId64 "\nsize       %" PRId64 " KiB of %" PRId64 " KiB\n",
           info.entries, info.bytes / 1024, info.max_bytes / 1024);
    return NULL;
}

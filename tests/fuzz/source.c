/* Source text, through the parser, the specialiser and code generation. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

/* Whether there is an `=` on a line of the top level that is no decorator. */
static bool may_have_constants(const uint8_t *data, size_t size) {
    char *input = copy_input(data, size);
    size_t top = strspn(input, " \t");
    bool found = false;
    for (char *rest = input; rest && !found;) {
        const char *line = strsep(&rest, "\r\n\f");
        found = strspn(line, " \t") <= top && *line != '@' && strchr(line, '=');
    }
    free(input);
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    jibe_module_options options = options_for(may_have_constants(data, size));
    jibe_module *module;
    if (is_accepted(jibe_module_from_text((const char *)data, size, &options, &module))) {
        compile_requested_calls(module, data, size);
        jibe_module_free(module);
    }
    return 0;
}

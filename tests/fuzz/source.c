/* Source text, through the parser, the specialiser and code generation. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    jibe_module *module;
    if (is_accepted(
            jibe_module_from_text((const char *)data, size, &fuzz_module_options, &module))) {
        compile_requested_calls(module, data, size);
        jibe_module_free(module);
    }
    return 0;
}

/* Lets the library link until jit/compile.c exists, whose definitions then take over. */
#include "jit/compile.h"

#define WEAK __attribute__((weak))

WEAK jibe_error *compile(const compile_request *request, compiled **code) {
    (void)request;
    (void)code;
    return jibe_error_new(JIBE_ERROR_INTERNAL, "this build has no compiler");
}

WEAK void compiled_free(compiled *code) {
    (void)code;
}

WEAK jibe_error *compile_show(const compile_request *request, compile_stage stage, text *out) {
    (void)stage;
    (void)out;
    return compile(request, NULL);
}

WEAK const char *compile_host_cpu(void) {
    return "x86-64";
}

WEAK const char *compile_host_features(void) {
    return "";
}

WEAK jibe_error *compile_check_passes(const char *passes) {
    (void)passes;
    return compile(NULL, NULL);
}

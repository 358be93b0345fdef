/* Where `print` writes. */
#include "jit/runtime/text/text.h"
#include "jit/support/error.h"

#include <jibe/print.h>

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static _Atomic(jibe_printer) printer;

jibe_printer jibe_set_printer(jibe_printer wanted) {
    return atomic_exchange(&printer, wanted);
}

static jibe_error *print_to_stdout(const char *bytes, size_t length, bool flushes) {
    if (fwrite(bytes, 1, length, stdout) != length || (flushes && fflush(stdout) != 0)) {
        return jibe_error_new(JIBE_ERROR_IO, "cannot print: %s", strerror(errno));
    }
    return NULL;
}

jibe_error *jibe_rt_text_print(run_state *state, const string_view *string, int64_t flushes) {
    (void)state;
    text encoded = {0};
    string_append_utf8(&encoded, string);
    jibe_printer chosen = atomic_load(&printer);
    jibe_error *error =
        encoded.failed
            ? error_out_of_memory()
            : (chosen ? chosen : print_to_stdout)(encoded.bytes, encoded.length, flushes);
    text_free(&encoded);
    return error;
}

/* Containers as Python literals. */
#include "jit/runtime/containers/handle.h"
#include "jit/runtime/values/value.h"
#include "jit/support/error.h"

#include <jibe/container.h>

#include <inttypes.h>

typedef struct printing {
    text *out;
    bool has_begun;
} printing;

static jibe_error *print_item(void *context, const jibe_value *key, const jibe_value *item) {
    printing *list = context;
    text_puts(list->out, list->has_begun ? ", " : "");
    list->has_begun = true;
    if (key) {
        TRY(value_print(list->out, key));
        text_puts(list->out, ": ");
    }
    return list->out->failed ? error_out_of_memory() : value_print(list->out, item);
}

jibe_error *container_print(text *out, const jibe_container *printed) {
    static const char *const brackets[][2] = {{"[", "]"}, {"{", "}"}, {"{", "}"}, {"deque([", "]"}};
    jibe_container_class class = jibe_container_get_class(printed);
    int64_t length = 0, bound = jibe_container_get_bound(printed);
    TRY(jibe_container_length(printed, &length));
    if (class == JIBE_CONTAINER_SET && length == 0) {
        text_puts(out, "set()");
        return NULL;
    }
    text_puts(out, brackets[class][0]);
    TRY(jibe_container_visit(printed, print_item, &(printing){out, false}));
    text_puts(out, brackets[class][1]);
    if (class == JIBE_CONTAINER_DEQUE) {
        text_printf(out, bound < 0 ? ")" : ", maxlen=%" PRId64 ")", bound);
    }
    return NULL;
}

/* The compiler's callbacks for functions that are not inlined; jit/ir/host.h says what each does.
 * A record is a `code`, and the context is the session. */
#ifndef SRC_DISPATCH_COMPILING_RECORDS_H
#define SRC_DISPATCH_COMPILING_RECORDS_H

#include "jit/ir/host.h"

jibe_error *records_new(void *context, const kernel *source, struct callable *made, void **record);
void records_switch(void *context, void *record);
jibe_error *records_use(void *context, void *used);
jibe_error *records_publish(void *context, void *record, const void *key, size_t length);
jibe_error *records_find(void *context, const void *key, size_t length, struct callable **found);

#endif

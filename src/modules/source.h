/* From text or a file to a unit. */
#ifndef SRC_MODULES_SOURCE_H
#define SRC_MODULES_SOURCE_H

#include "jit/kernel/kernel.h"

jibe_error *source_parse(const char *file, const char *source, size_t length, int first_line,
                         unit **parsed);
jibe_error *source_read(const char *path, unit **parsed);

#endif

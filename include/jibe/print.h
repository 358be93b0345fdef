/* Where a kernel's `print` writes: to C's `stdout`, unless the host sets a printer. */
#ifndef JIBE_PRINT_H
#define JIBE_PRINT_H

#include <jibe/error.h>

#include <stdbool.h>

JIBE_BEGIN_DECLS

/* Gets all the text of one `print`, in UTF-8, on the thread that called the kernel. The text may
 * hold NULs and lone surrogates. An error ends the kernel. */
typedef jibe_error *(*jibe_printer)(const char *text, size_t length, bool flush);

/* Sets the printer for the whole process, and returns the one before. NULL stands for `stdout`.
 * Safe across threads, though a `print` that has begun may still call the old printer. */
JIBE_API jibe_printer jibe_set_printer(jibe_printer printer);

JIBE_END_DECLS

#endif

/* Numbers as Python writes them, before they are given an element type. */
#ifndef SRC_CLI_NUMBER_H
#define SRC_CLI_NUMBER_H

#include <jibe/value.h>

typedef struct number {
    jibe_kind sort;   /* JIBE_PY_BOOL to JIBE_PY_COMPLEX */
    __int128 integer; /* for a Boolean or an integer, so that both int64 and uint64 fit */
    double real, imaginary;
} number;

/* Reads `True`, `-0x1f`, `1_000`, `2.5e3`, `inf`, `1-2j` and the like, and moves the cursor past
 * it. False, with the cursor unmoved, if there is no number there. */
bool number_read(const char **cursor, number *read);

/* Writes one element. Returns NULL, or says why the number does not fit. */
const char *number_store(const number *stored, jibe_dtype dtype, void *element);

/* NumPy's kind letter for an element type. */
char dtype_letter(jibe_dtype dtype);

#endif

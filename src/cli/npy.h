/* NumPy's .npy files: a magic string, a version, a Python dict as the header, then the elements. */
#ifndef SRC_CLI_NPY_H
#define SRC_CLI_NPY_H

#include <jibe/value.h>

#define NPY_MAGIC "\x93NUMPY"
#define NPY_NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

/* Gives an owned array in the file's order, C or Fortran, and in this machine's byte order. It is
 * JIBE_ENCODED for records, dates, durations and float16s. */
jibe_error *npy_read(const char *path, jibe_value *value);

/* `element` is NULL unless the array is the content of an encoded value. A regular file is replaced
 * only once the new one is whole. */
jibe_error *npy_write(const char *path, const jibe_array *array, const char *element);

#endif

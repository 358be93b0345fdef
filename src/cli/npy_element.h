/* The `descr` of a .npy file, for records, dates, durations and float16. */
#ifndef SRC_CLI_NPY_ELEMENT_H
#define SRC_CLI_NPY_ELEMENT_H

#include <jibe/value.h>

#include <stdio.h>

/* The plain type that `code` names, such as "f8", "d" or "float64". False if there is none. */
bool npy_find_dtype(const char *code, jibe_dtype *dtype);

/* Writes the spelling for a code such as "M8[s]" or "f2", and gives the type that holds it. */
bool npy_spell_code(const char *code, FILE *spelling, jibe_dtype *holder);

/* Reads a list of fields, from after its "[". Writes its spelling, and gives its size. */
jibe_error *npy_spell_record(const char **cursor, FILE *spelling, int64_t *size);

/* The other way. `element` is NULL for a plain type. */
jibe_error *npy_write_descr(FILE *descr, jibe_dtype dtype, const char *element);

#endif

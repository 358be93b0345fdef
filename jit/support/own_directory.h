/* Where libjibe is, for the files that are installed beside it. */
#ifndef JIT_SUPPORT_OWN_DIRECTORY_H
#define JIT_SUPPORT_OWN_DIRECTORY_H

#include <limits.h>
#include <stdbool.h>

/* Writes an absolute path, or returns false if Jibe is part of the program itself. */
bool own_directory(char directory[PATH_MAX]);

#endif

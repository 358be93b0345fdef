/* What the process holds now. */
#ifndef TESTS_LOAD_USAGE_H
#define TESTS_LOAD_USAGE_H

typedef struct usage {
    long heap_bytes; /* in use, by Jibe and LLVM alike */
    long resident_bytes, mapped_bytes;
    long mappings, writable_and_executable;
} usage;

usage usage_now(void);

#endif

/* The examples' way with errors: print the diagnostic and stop. */
#ifndef EXAMPLES_MUST_H
#define EXAMPLES_MUST_H

#include <jibe/jibe.h>

#include <stdio.h>
#include <stdlib.h>

static inline void must(jibe_error *error) {
    if (error) {
        fprintf(stderr, "%s\n", jibe_error_message(error));
        jibe_error_free(error);
        exit(1);
    }
}

#endif

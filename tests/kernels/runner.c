/* Runs the cases in each kernel file of this folder. */
#include "tests/harness.h"
#include "tests/kernels/cases.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

/* KERNEL_FILE narrows the run to the files that match it. */
static const glob_t *kernel_files(void) {
    static glob_t files;
    if (!files.gl_pathv) {
        const char *wanted = getenv("KERNEL_FILE");
        char folder_pattern[4096];
        (void)snprintf(folder_pattern, sizeof folder_pattern, "%s/%s",
                       wanted && wanted[0] == '/' ? "" : SOURCE_DIR "/tests/kernels",
                       wanted ? wanted : "*.py");
        glob(folder_pattern, GLOB_NOCHECK, NULL, &files);
    }
    return &files;
}

TEST_EACH(kernel_file, kernel_files()->gl_pathc) {
    check_cases(kernel_files()->gl_pathv[row], jibe_call_in);
}

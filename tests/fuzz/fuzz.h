/* What the fuzz harnesses share. Each defines the entry point below, and links with libFuzzer or
 * with replay.c. A finding aborts the process. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <jibe/jibe.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* splice.c gives the first two to the driver, which gives the third. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

_Noreturn void finding(const char *format, ...) JIBE_PRINTF(1);

#define EXPECT(condition) \
    ((condition) ? (void)0 : finding("%s:%d: " #condition, __FILE__, __LINE__))

/* Any error is a finding. */
void expect_success(jibe_error *error);

/* Anything but UTF-8 with no control character, bar newlines and tabs, is a finding. */
void expect_text(const char *shown);

/* True if there is no error. Frees a refusal; an internal error is a finding. */
bool is_accepted(jibe_error *error);

/* A terminated copy, to be freed. */
char *copy_input(const uint8_t *data, size_t size);

/* A folder for this process, which is removed when it exits. */
const char *scratch_folder(void);
void write_file(const char *path, const void *bytes, size_t size);

/* The whole file, to be freed. */
uint8_t *read_file(const char *path, size_t *size);

/* A number below `bound`, from a sequence that is the same everywhere. */
size_t random_below(uint64_t *state, size_t bound);

/* kernels.c: what harnesses that make modules use. */

/* Constants are run, so their memory is limited. Other modules' is not, as that rules out threads.
 */
jibe_module_options options_for(bool has_constants);

/* Compiles the calls that lines of the input ask for, as `#> kernel(f64[:], int)`. The input's size
 * chooses the target and the stage. No kernel is run, but a module's constants are. */
void compile_requested_calls(jibe_module *module, const uint8_t *data, size_t size);

#endif

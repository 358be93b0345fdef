/* The .npy reader. What it accepts must come back the same through the writer. */
#include "src/cli/npy.h"
#include "tests/fuzz/fuzz.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static void expect_same(const jibe_array *first, const jibe_array *second, size_t bytes) {
    EXPECT(first->dtype == second->dtype && first->rank == second->rank);
    EXPECT(first->flags == second->flags);
    EXPECT(memcmp(first->shape, second->shape, (size_t)first->rank * sizeof(int64_t)) == 0);
    EXPECT(!bytes || memcmp(first->data, second->data, bytes) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/input.npy", scratch_folder());
    write_file(path, data, size);
    jibe_array *array, *again;
    if (is_accepted(npy_read(path, &array))) {
        size_t bytes = (size_t)jibe_array_size(array) * jibe_dtype_size(array->dtype);
        EXPECT(bytes < size);
        EXPECT(remove(path) == 0);
        expect_success(npy_write(path, array));
        expect_success(npy_read(path, &again));
        expect_same(array, again, bytes);
        jibe_array_release(again);
        jibe_array_release(array);
    }
    return 0;
}

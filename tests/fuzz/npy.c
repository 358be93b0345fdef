/* The .npy reader. What it accepts must come back the same through the writer. */
#include "src/cli/npy.h"
#include "tests/fuzz/fuzz.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static void expect_same(const jibe_array *first, const jibe_array *second, size_t bytes,
                        bool is_record) {
    EXPECT(first->dtype == second->dtype && first->rank == second->rank);
    EXPECT(memcmp(first->shape, second->shape, (size_t)first->rank * sizeof(int64_t)) == 0);
    /* Records in Fortran order are written in C order. */
    EXPECT(is_record || first->flags == second->flags);
    EXPECT(!bytes || first->flags != second->flags ||
           memcmp(first->data, second->data, bytes) == 0);
}

static const jibe_array *array_in(const jibe_value *read) {
    return (read->kind == JIBE_ENCODED ? &read->as.tuple.items[1] : read)->as.array;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/input.npy", scratch_folder());
    write_file(path, data, size);
    jibe_value read, again;
    if (is_accepted(npy_read(path, &read))) {
        const jibe_array *array = array_in(&read);
        const char *element = read.kind == JIBE_ENCODED ? read.as.tuple.items[0].as.string : NULL;
        size_t bytes = (size_t)jibe_array_size(array) * jibe_dtype_size(array->dtype);
        EXPECT(bytes < size);
        EXPECT(remove(path) == 0);
        expect_success(npy_write(path, array, element));
        expect_success(npy_read(path, &again));
        expect_same(array, array_in(&again), bytes, element && array->dtype == JIBE_U8);
        jibe_value_release(&again);
        jibe_value_release(&read);
    }
    return 0;
}

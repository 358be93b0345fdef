#include "src/cli/npy.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define DICT(descr, order, shape) \
    "{'descr': '" descr "', 'fortran_order': " order ", 'shape': " shape ", }\n"
#define BYTES(literal) literal, sizeof(literal) - 1

typedef struct sample {
    int version;
    const char *header, *data;
    size_t size;
    const char *expected;
} sample;

static const char *write_sample(const sample *written) {
    const char *path = scratch_path("sample.npy");
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    unsigned char length[4] = {(unsigned char)strlen(written->header)};
    (void)fprintf(file, "%s%c%c", NPY_MAGIC, written->version, 0);
    (void)fwrite(length, 1, written->version == 1 ? 2 : 4, file);
    (void)fputs(written->header, file);
    (void)fwrite(written->data, 1, written->size, file);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

static void assert_holds(const char *path, const char *literal) {
    jibe_value value;
    ASSERT_OK(npy_read(path, &value));
    ASSERT_VALUE(&value, literal);
    jibe_value_release(&value);
}

static const sample good[] = {
    {1, DICT("|u1", "False", "(2, 3)"), BYTES("\1\2\3\4\5\6"), "[[1, 2, 3], [4, 5, 6]]"},
    {2, DICT("|u1", "True", "(2, 3)"), BYTES("\1\2\3\4\5\6"), "[[1, 3, 5], [2, 4, 6]]"},
    {3, DICT("<i2", "False", "(1,)"), BYTES("\1\2"), "[513]"},
    {1, DICT(">i2", "False", "(1,)"), BYTES("\1\2"), "[258]"},
    {1, DICT(">f8", "False", "()"), BYTES("\x3f\xf8\0\0\0\0\0\0"), "1.5"},
    {1, DICT(">c8", "False", "(1,)"), BYTES("\x3f\x80\0\0\xc0\0\0\0"), "[(1-2j)]"},
    {1, DICT("|b1", "False", "(2L,)"), BYTES("\0\7"), "[False, True]"},
    {1, DICT(">h", "False", "(1,)"), BYTES("\1\2"), "[258]"},
    {1, DICT("uint8", "False", "(1,)"), BYTES("\xff"), "[255]"},
    {1, DICT("<f4", "True", "(2, 0)"), BYTES(""), "[[], []]"},
    {1, "{\"shape\":(1,1),\"fortran_order\":False,\"descr\":\"i1\"}", BYTES("\xff"), "[[-1]]"},
};

TEST_EACH(every_order_and_version_is_read, COUNT_OF(good)) {
    assert_holds(write_sample(&good[row]), good[row].expected);
}

static const sample bad[] = {
    {4, DICT("|u1", "False", "(1,)"), BYTES("x"), "version is 4.0"},
    {1, DICT("<f8", "False", "(2,)"), BYTES("123456789"), "9 of the 16 bytes"},
    {1, DICT("<f8", "False", "(1000000000000,)"), BYTES(""), "truncated"},
    {1, DICT("<f8", "False", "(99999999999999999999, 2)"), BYTES(""), "too large"},
    {1, DICT("<f8", "False", "(-1,)"), BYTES(""), "tuple of lengths"},
    {1, DICT("<f8", "False", "(1 1)"), BYTES(""), "tuple of lengths"},
    {1, DICT("<f8", "False", "(1,1,1,1,1,1,1,1,1)"), BYTES(""), "more than 8"},
    {1, DICT("|u1", "False", "(1)"), BYTES("x"), "not a tuple"},
    {1, "{'descr': ('<f8', (2,))}", BYTES(""), "not the name of an element type"},
    {1, DICT("<f8", "0", "(1,)"), BYTES(""), "fortran_order"},
    {1, DICT("<f3", "False", "(1,)"), BYTES("12"), "'<f3'"},
    {1, DICT("|O", "False", "(1,)"), BYTES("12345678"), "'|O'"},
    {1, "{'descr': [('a', '<f8'), ('a', '<f8')]}", BYTES(""), "two fields are called"},
    {1, "{'descr': [('a', '<f8', (9999999999, 9999999999))]}", BYTES(""), "a field of its descr"},
    {1, "{'descr': [('a', '|O')]}", BYTES(""), "no field of the type '|O'"},
    {1, "{'descr': []}", BYTES(""), "a field of its descr"},
    {1, DICT("<M8[ss]", "False", "(1,)"), BYTES("12345678"), "cannot read the type"},
    {1, "{'descr': '<f8', 'shape': ()}", BYTES("12345678"), "not a dict of"},
};

TEST_EACH(a_malformed_file_says_why, COUNT_OF(bad)) {
    jibe_value array;
    ASSERT_ERROR(npy_read(write_sample(&bad[row]), &array), JIBE_ERROR_VALUE, bad[row].expected);
}

TEST(a_file_cut_anywhere_is_refused) {
    const char *path = write_sample(&good[1]);
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    jibe_value array;
    for (off_t size = status.st_size - 1; size >= 0; size--) {
        ck_assert_int_eq(truncate(path, size), 0);
        ASSERT_ERROR(npy_read(path, &array), JIBE_ERROR_VALUE, "truncated");
    }
    ASSERT_ERROR(npy_read(scratch_file("text.npy", "1,2,3\n4,5,6\n"), &array), JIBE_ERROR_VALUE,
                 "not a .npy file");
    ASSERT_ERROR(npy_read(scratch_path("absent.npy"), &array), JIBE_ERROR_IO, "No such file");
}

TEST_EACH(every_type_and_layout_comes_back, JIBE_DTYPE_COUNT) {
    enum { ROWS = 70, COLUMNS = 80 }; /* more than the writer gathers at once */
    static unsigned char data[ROWS * COLUMNS * 16];
    for (size_t i = 0; i < sizeof data; i++) {
        data[i] = (unsigned char)(i % (row == JIBE_BOOL ? 2 : 61));
    }
    int64_t size = (int64_t)jibe_dtype_size(row);
    const int64_t strides[][2] = {{COLUMNS * size, size}, {size, ROWS * size}, {size, 3 * size}};
    const char *path = scratch_path("saved.npy");
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        jibe_array array;
        ASSERT_OK(jibe_array_init(&array, data, row, 2, (int64_t[]){ROWS, COLUMNS}, strides[i], 0));
        ASSERT_OK(npy_write(path, &array, NULL));
        jibe_value value = jibe_array_value(&array);
        char *literal;
        ASSERT_OK(jibe_value_format(&value, &literal));
        assert_holds(path, literal);
        jibe_text_free(literal);
    }
}

TEST(writing_follows_links_and_reports_failure) {
    jibe_array seven;
    ASSERT_OK(jibe_array_init(&seven, (int8_t[]){7}, JIBE_I8, 0, NULL, NULL, 0));
    const char *file = scratch_file("file.npy", "old"), *link = scratch_path("link.npy");
    ck_assert_int_eq(symlink(file, link), 0);
    ASSERT_OK(npy_write(link, &seven, NULL));
    assert_holds(file, "7");
    ASSERT_ERROR(npy_write(scratch_path("absent/x.npy"), &seven, NULL), JIBE_ERROR_IO,
                 "No such file");
    ASSERT_ERROR(npy_write(scratch_path(""), &seven, NULL), JIBE_ERROR_IO, "directory");
}

#include "errors.h"
#include "npy.h"
#include "number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PREFIX_BYTES = 10, HEADER_ALIGNMENT = 64, GATHER_BYTES = 1 << 16 };

static void write_header(FILE *file, const jibe_array *array, bool fortran_order) {
    char dict[512]; /* eight axes of 15 digits need far less */
    size_t item_bytes = jibe_dtype_size(array->dtype);
    int length = sprintf(dict, "{'descr': '%c%c%zu', 'fortran_order': %s, 'shape': (",
                         item_bytes == 1 ? '|' : NPY_NATIVE_ORDER, dtype_letter(array->dtype),
                         item_bytes, fortran_order ? "True" : "False");
    for (int axis = 0; axis < array->rank; axis++) {
        length += sprintf(dict + length, "%s%" PRId64, axis ? ", " : "", array->shape[axis]);
    }
    length += sprintf(dict + length, "%s), }", array->rank == 1 ? "," : "");
    int padded = length + HEADER_ALIGNMENT - (PREFIX_BYTES + length) % HEADER_ALIGNMENT;
    (void)fprintf(file, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, padded & 0xff, padded >> 8, padded - 1,
                  dict);
}

/* Collects scattered elements, so that they are written in large pieces. */
typedef struct gatherer {
    FILE *file;
    size_t item_bytes, used;
    char bytes[GATHER_BYTES];
} gatherer;

static void flush(gatherer *out) {
    (void)fwrite(out->bytes, 1, out->used, out->file);
    out->used = 0;
}

static void gather(gatherer *out, const jibe_array *array, int axis, const char *data) {
    if (axis == array->rank) {
        memcpy(out->bytes + out->used, data, out->item_bytes);
        out->used += out->item_bytes;
        if (out->used == sizeof out->bytes) {
            flush(out);
        }
        return;
    }
    for (int64_t i = 0; i < array->shape[axis] && !ferror_unlocked(out->file); i++) {
        gather(out, array, axis + 1, data + i * array->strides[axis]);
    }
}

/* Closes the file. False, with errno set, if anything failed. */
static bool write_and_close(FILE *file, const jibe_array *array) {
    unsigned orders = array->flags & (JIBE_ARRAY_C_CONTIGUOUS | JIBE_ARRAY_F_CONTIGUOUS);
    size_t item_bytes = jibe_dtype_size(array->dtype), count = (size_t)jibe_array_size(array);
    write_header(file, array, orders == JIBE_ARRAY_F_CONTIGUOUS);
    if (count && orders) {
        (void)fwrite(array->data, item_bytes, count, file);
    } else if (count) {
        gatherer out = {.file = file, .item_bytes = item_bytes};
        gather(&out, array, 0, array->data);
        flush(&out);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

/* `old` is NULL if there is no file yet. */
static bool replace_file(const char *path, const struct stat *old, const jibe_array *array) {
    char *draft;
    if (asprintf(&draft, "%s.%d.part", path, getpid()) < 0) {
        return false;
    }
    FILE *file = fopen(draft, "wbx");
    if (file && old) {
        (void)fchmod(fileno(file), old->st_mode & ACCESSPERMS);
    }
    bool replaced = file && write_and_close(file, array) && rename(draft, path) == 0;
    int cause = errno;
    if (file && !replaced) {
        (void)unlink(draft);
    }
    free(draft);
    errno = cause;
    return replaced;
}

static bool write_array(const char *path, const jibe_array *array) {
    struct stat old;
    if (stat(path, &old) != 0) {
        return replace_file(path, NULL, array);
    }
    if (!S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "wb");
        return stream && write_and_close(stream, array);
    }
    char *linked = realpath(path, NULL);
    bool written = linked && access(linked, W_OK) == 0 && replace_file(linked, &old, array);
    free(linked);
    return written;
}

jibe_error *npy_write(const char *path, const jibe_array *array) {
    if (array->flags & JIBE_ARRAY_FAKE) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a fake array has no data to save");
    }
    return write_array(path, array) ? NULL : file_error("write", path);
}

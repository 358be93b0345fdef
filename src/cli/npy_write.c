#include "errors.h"
#include "npy.h"
#include "npy_element.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_ALIGNMENT = 64, GATHER_BYTES = 1 << 16 };

typedef struct contents {
    const jibe_array *array;
    bool is_in_order; /* its memory is as the file has it */
    char *header;
    size_t header_length;
} contents;

static jibe_error *write_dict(FILE *dict, const jibe_array *array, const char *element,
                              bool is_record, bool fortran_order) {
    (void)fputs("{'descr': ", dict);
    JIBE_TRY(npy_write_descr(dict, array->dtype, element));
    (void)fprintf(dict, ", 'fortran_order': %s, 'shape': (", fortran_order ? "True" : "False");
    int rank = array->rank - is_record;
    for (int axis = 0; axis < rank; axis++) {
        (void)fprintf(dict, "%s%" PRId64, axis ? ", " : "", array->shape[axis]);
    }
    (void)fprintf(dict, "%s), }", rank == 1 ? "," : "");
    return NULL;
}

/* Version 3 has room for a long header, and for names in UTF-8. */
static void write_header(FILE *file, const contents *saved) {
    bool is_simple = saved->header_length < UINT16_MAX - HEADER_ALIGNMENT;
    for (size_t i = 0; i < saved->header_length; i++) {
        is_simple &= (unsigned char)saved->header[i] < 0x80;
    }
    size_t length_bytes = is_simple ? 2 : 4, used = strlen(NPY_MAGIC) + 2 + length_bytes;
    size_t padded =
        saved->header_length + HEADER_ALIGNMENT - (used + saved->header_length) % HEADER_ALIGNMENT;
    (void)fprintf(file, "%s%c%c", NPY_MAGIC, is_simple ? 1 : 3, 0);
    for (size_t i = 0; i < length_bytes; i++) {
        (void)fputc((int)(padded >> 8 * i & 0xff), file);
    }
    (void)fprintf(file, "%-*s\n", (int)padded - 1, saved->header);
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
static bool write_and_close(FILE *file, const contents *saved) {
    const jibe_array *array = saved->array;
    size_t item_bytes = jibe_dtype_size(array->dtype), count = (size_t)jibe_array_size(array);
    write_header(file, saved);
    if (count && saved->is_in_order) {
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
static bool replace_file(const char *path, const struct stat *old, const contents *saved) {
    char *draft;
    if (asprintf(&draft, "%s.%d.part", path, getpid()) < 0) {
        return false;
    }
    FILE *file = fopen(draft, "wbx");
    if (file && old) {
        (void)fchmod(fileno(file), old->st_mode & ACCESSPERMS);
    }
    bool replaced = file && write_and_close(file, saved) && rename(draft, path) == 0;
    int cause = errno;
    if (file && !replaced) {
        (void)unlink(draft);
    }
    free(draft);
    errno = cause;
    return replaced;
}

static bool write_array(const char *path, const contents *saved) {
    struct stat old;
    if (stat(path, &old) != 0) {
        return replace_file(path, NULL, saved);
    }
    if (!S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "wb");
        return stream && write_and_close(stream, saved);
    }
    char *linked = realpath(path, NULL);
    bool written = linked && access(linked, W_OK) == 0 && replace_file(linked, &old, saved);
    free(linked);
    return written;
}

jibe_error *npy_write(const char *path, const jibe_array *array, const char *element) {
    if (array->flags & JIBE_ARRAY_FAKE) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a fake array has no data to save");
    }
    bool is_record = element && array->dtype == JIBE_U8;
    unsigned orders =
        array->flags & (JIBE_ARRAY_C_CONTIGUOUS | (is_record ? 0 : JIBE_ARRAY_F_CONTIGUOUS));
    contents saved = {.array = array, .is_in_order = orders};
    FILE *dict = open_memstream(&saved.header, &saved.header_length);
    jibe_error *error =
        dict ? write_dict(dict, array, element, is_record, orders == JIBE_ARRAY_F_CONTIGUOUS)
             : NULL;
    bool has_header = dict && fclose(dict) == 0;
    if (!error && !(has_header && write_array(path, &saved))) {
        error = file_error("write", path);
    }
    free(saved.header);
    return error;
}

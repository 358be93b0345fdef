#include "errors.h"
#include "literal.h"
#include "npy.h"
#include "npy_element.h"
#include "number.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define ZIP_MAGIC "PK\3\4"

enum { LONGEST_HEADER = 1 << 16 };
enum { FIELD_DESCR, FIELD_FORTRAN_ORDER, FIELD_SHAPE, FIELD_COUNT };

typedef struct header {
    jibe_dtype dtype;
    bool swapped, fortran_order;
    int rank;
    int64_t shape[JIBE_MAX_RANK + 1];
    char *element;       /* the spelling of an encoded type, or NULL; from malloc */
    int64_t record_size; /* 0 unless that is a record's */
} header;

#define MALFORMED(...) jibe_error_new(JIBE_ERROR_VALUE, __VA_ARGS__)

static jibe_error *truncated(const char *part, size_t present, size_t wanted) {
    return MALFORMED("the file is truncated: it has %zu of the %zu bytes of its %s", present,
                     wanted, part);
}

static jibe_error *read_bytes(FILE *file, void *bytes, size_t count, const char *part) {
    size_t present = fread(bytes, 1, count, file);
    if (ferror(file)) {
        return jibe_error_new(JIBE_ERROR_IO, "%s", strerror(errno));
    }
    return present == count ? NULL : truncated(part, present, count);
}

static jibe_error *read_header_length(FILE *file, size_t *length) {
    unsigned char start[sizeof NPY_MAGIC + 1], size[4] = {0};
    JIBE_TRY(read_bytes(file, start, sizeof start, "signature"));
    if (memcmp(start, ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0) {
        return MALFORMED("it is a .npz archive; write each array with numpy.save");
    }
    if (memcmp(start, NPY_MAGIC, strlen(NPY_MAGIC)) != 0) {
        return MALFORMED("it is not a .npy file; write one with numpy.save");
    }
    int major = start[sizeof start - 2], minor = start[sizeof start - 1];
    if (major < 1 || major > 3 || minor != 0) {
        return MALFORMED("its format version is %d.%d, not 1.0, 2.0 or 3.0", major, minor);
    }
    JIBE_TRY(read_bytes(file, size, major == 1 ? 2 : 4, "header length"));
    *length = size[0] | (size_t)size[1] << 8 | (size_t)size[2] << 16 | (size_t)size[3] << 24;
    return *length > LONGEST_HEADER
               ? MALFORMED("its header has %zu bytes: the limit is %d", *length, LONGEST_HEADER)
               : NULL;
}

static jibe_error *find_element_type(const char *descr, header *parsed, FILE *spelling) {
    const char *code = descr + (*descr && strchr("<>|=", *descr));
    parsed->swapped = (*descr == '<' || *descr == '>') && *descr != NPY_NATIVE_ORDER;
    if (npy_find_dtype(code, &parsed->dtype) || npy_spell_code(code, spelling, &parsed->dtype)) {
        return NULL;
    }
    return MALFORMED("its element type '%.20s' is none of bool, the 8- to 64-bit integers, "
                     "float16 to float64, complex64, complex128, datetime64 and timedelta64; "
                     "convert it with astype",
                     descr);
}

static jibe_error *spell_descr(const char **cursor, header *parsed, FILE *spelling) {
    if (literal_take(cursor, "[")) {
        parsed->dtype = JIBE_U8;
        return npy_spell_record(cursor, spelling, &parsed->record_size);
    }
    jibe_value descr;
    JIBE_TRY(literal_read(cursor, &descr));
    jibe_error *error = descr.kind == JIBE_STRING
                            ? find_element_type(descr.as.string, parsed, spelling)
                            : MALFORMED("its descr is not the name of an element type");
    jibe_value_release(&descr);
    return error;
}

static jibe_error *parse_descr(const char **cursor, header *parsed) {
    free(parsed->element);
    parsed->element = NULL;
    parsed->record_size = 0;
    size_t length = 0;
    FILE *spelling = open_memstream(&parsed->element, &length);
    jibe_error *error = spelling ? spell_descr(cursor, parsed, spelling) : NULL;
    if ((!spelling || fclose(spelling) != 0) && !error) {
        error = jibe_error_new(JIBE_ERROR_MEMORY, "out of memory");
    }
    if (error || !length) {
        free(parsed->element);
        parsed->element = NULL;
        return error;
    }
    jibe_value description;
    JIBE_TRY(jibe_element_describe(parsed->element, &description));
    jibe_value_release(&description);
    return NULL;
}

static jibe_error *parse_fortran_order(const char **cursor, header *parsed) {
    parsed->fortran_order = literal_take(cursor, "True");
    return parsed->fortran_order || literal_take(cursor, "False")
               ? NULL
               : MALFORMED("its fortran_order is neither True nor False");
}

/* Not literal_read, because Python 2 wrote `(3L, 4L)`. */
static jibe_error *parse_shape(const char **cursor, header *parsed) {
    bool more = literal_take(cursor, "("), opened = more;
    for (parsed->rank = 0; !opened || !literal_take(cursor, ")"); parsed->rank++) {
        if (!more || **cursor < '0' || **cursor > '9') {
            return MALFORMED("its shape is not a tuple of lengths");
        }
        if (parsed->rank == JIBE_MAX_RANK) {
            return MALFORMED("its array has more than %d dimensions", JIBE_MAX_RANK);
        }
        char *end;
        parsed->shape[parsed->rank] = strtoll(*cursor, &end, 10);
        *cursor = end + (*end == 'L');
        more = literal_take(cursor, ",");
    }
    return parsed->rank == 1 && !more ? MALFORMED("its shape is a number, not a tuple") : NULL;
}

static const struct {
    const char *key;
    jibe_error *(*parse)(const char **cursor, header *parsed);
} fields[FIELD_COUNT] = {
    [FIELD_DESCR] = {"descr", parse_descr},
    [FIELD_FORTRAN_ORDER] = {"fortran_order", parse_fortran_order},
    [FIELD_SHAPE] = {"shape", parse_shape},
};

/* Gives FIELD_COUNT unless a known key and a colon come next. */
static int parse_key(const char **cursor) {
    const char *quote = literal_take(cursor, "\"") ? "\"" : literal_take(cursor, "'") ? "'" : NULL;
    for (int field = 0; quote && field < FIELD_COUNT; field++) {
        if (literal_take(cursor, fields[field].key)) {
            return literal_take(cursor, quote) && literal_take(cursor, ":") ? field : FIELD_COUNT;
        }
    }
    return FIELD_COUNT;
}

/* header = "{" key ":" value {"," key ":" value} [","] "}" */
static jibe_error *parse_header(const char *cursor, header *parsed) {
    unsigned seen = 0;
    for (bool more = literal_take(&cursor, "{"); more; more = literal_take(&cursor, ",")) {
        int field = parse_key(&cursor);
        if (field == FIELD_COUNT) {
            break;
        }
        JIBE_TRY(fields[field].parse(&cursor, parsed));
        seen |= 1U << field;
    }
    bool whole = seen == (1U << FIELD_COUNT) - 1 && literal_take(&cursor, "}") &&
                 !cursor[strspn(cursor, " \t\r\n")];
    return whole ? NULL : MALFORMED("its header is not a dict of descr, fortran_order and shape");
}

static jibe_error *read_header(FILE *file, header *parsed) {
    size_t length = 0;
    JIBE_TRY(read_header_length(file, &length));
    char text[LONGEST_HEADER + 1];
    JIBE_TRY(read_bytes(file, text, length, "header"));
    text[length] = '\0';
    return strlen(text) == length ? parse_header(text, parsed)
                                  : MALFORMED("its header holds a NUL");
}

/* So that a header cannot make us allocate more than the file holds. */
static jibe_error *check_remaining(FILE *file, size_t wanted) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    size_t present = (size_t)(status.st_size - ftello(file));
    return present < wanted ? truncated("data", present, wanted) : NULL;
}

/* Gives the elements this machine's byte order, and makes each Boolean 0 or 1. */
static void make_native(const header *parsed, void *data, size_t bytes) {
    size_t part = jibe_dtype_size(parsed->dtype) / (dtype_letter(parsed->dtype) == 'c' ? 2 : 1);
    size_t count = bytes / part;
    if (parsed->dtype == JIBE_BOOL) {
        for (uint8_t *item = data; count--; item++) {
            *item = *item != 0;
        }
    } else if (parsed->swapped && part == 2) {
        for (uint16_t *item = data; count--; item++) {
            *item = __builtin_bswap16(*item);
        }
    } else if (parsed->swapped && part == 4) {
        for (uint32_t *item = data; count--; item++) {
            *item = __builtin_bswap32(*item);
        }
    } else if (parsed->swapped && part == 8) {
        for (uint64_t *item = data; count--; item++) {
            *item = __builtin_bswap64(*item);
        }
    }
}

static void release_storage(void *storage) {
    jibe_array_release(storage);
}

/* On success the array owns `storage`. */
static jibe_error *view_in_file_order(const header *parsed, jibe_array *storage,
                                      jibe_array **array) {
    if (!parsed->fortran_order) {
        *array = storage;
        return NULL;
    }
    jibe_array layout = *storage;
    int64_t stride =
        parsed->record_size ? parsed->record_size : (int64_t)jibe_dtype_size(layout.dtype);
    for (int axis = 0; axis < layout.rank - (parsed->record_size > 0); axis++) {
        layout.strides[axis] = stride;
        stride *= layout.shape[axis];
    }
    return jibe_array_adopt(&layout, release_storage, storage, array);
}

static jibe_error *read_array(FILE *file, header *parsed, jibe_array **array) {
    JIBE_TRY(read_header(file, parsed));
    if (parsed->record_size) {
        parsed->shape[parsed->rank++] = parsed->record_size;
    }
    jibe_array layout, *storage;
    JIBE_TRY(jibe_array_init(&layout, NULL, parsed->dtype, parsed->rank, parsed->shape, NULL,
                             JIBE_ARRAY_FAKE));
    size_t bytes = (size_t)jibe_array_size(&layout) * jibe_dtype_size(parsed->dtype);
    JIBE_TRY(check_remaining(file, bytes));
    JIBE_TRY(jibe_array_new(parsed->dtype, parsed->rank, parsed->shape, &storage));
    jibe_error *error = read_bytes(file, storage->data, bytes, "data");
    if (!error) {
        make_native(parsed, storage->data, bytes);
        error = view_in_file_order(parsed, storage, array);
    }
    if (error) {
        jibe_array_release(storage);
    }
    return error;
}

static jibe_error *read_value(FILE *file, jibe_value *value) {
    header parsed = {0};
    jibe_array *array = NULL;
    jibe_error *error = read_array(file, &parsed, &array);
    if (!error) {
        jibe_value parts[2], read = jibe_array_value(array);
        read = parsed.element ? jibe_encoded(parts, parsed.element, read) : read;
        error = jibe_value_copy(&read, value);
        jibe_array_release(array);
    }
    free(parsed.element);
    return error;
}

jibe_error *npy_read(const char *path, jibe_value *value) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return file_error("read", path);
    }
    jibe_error *fault = read_value(file, value);
    (void)fclose(file);
    if (!fault) {
        return NULL;
    }
    jibe_error *error = jibe_error_new(jibe_error_get_kind(fault), "cannot read %s: %s", path,
                                       jibe_error_cause(fault));
    jibe_error_free(fault);
    return error;
}

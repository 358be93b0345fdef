#include "number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 1024 };

char dtype_letter(jibe_dtype dtype) {
    static const char letters[] = {
#define DTYPE_LETTER(kind, spelling, name, letter, size) [kind] = (letter),
        JIBE_DTYPES(DTYPE_LETTER)
#undef DTYPE_LETTER
    };
    return letters[dtype];
}

static int base_of(const char *token) {
    switch (token[0] == '0' ? tolower((unsigned char)token[1]) : 0) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 10;
    }
}

/* Copies an unsigned number without its underscores. Returns its end, or NULL if it is too long. */
static const char *copy_token(const char *next, char token[LONGEST_NUMBER]) {
    bool decimal = base_of(next) == 10;
    size_t length = 0;
    for (; length < LONGEST_NUMBER - 1; next++) {
        bool exponent_sign = decimal && length && (*next == '+' || *next == '-') &&
                             isalpha((unsigned char)next[-1]) && (next[-1] | ' ') == 'e' &&
                             (isdigit((unsigned char)*token) || *token == '.');
        if (isalnum((unsigned char)*next) || *next == '.' || exponent_sign) {
            token[length++] = *next;
        } else if (*next != '_' || !length || !isxdigit((unsigned char)next[1])) {
            token[length] = '\0';
            return next;
        }
    }
    return NULL;
}

static bool parse_integer(const char *token, number *read) {
    static const char digits[] = "0123456789abcdef";
    int base = base_of(token);
    const char *next = base == 10 ? token : token + 2;
    *read = (number){.sort = JIBE_PY_INT};
    for (bool more = *next; more; more = *++next) {
        const char *digit = memchr(digits, tolower((unsigned char)*next), (size_t)base);
        if (!digit) {
            return false;
        }
        /* Once it is too large for any element type, only the float matters. */
        if (read->integer <= UINT64_MAX) {
            read->integer = base * read->integer + (digit - digits);
        }
        read->real = base * read->real + (double)(digit - digits);
    }
    read->real = base == 10 ? strtod(token, NULL) : read->real;
    return next > token + (base == 10 ? 0 : 2);
}

static bool parse_token(const char *token, number *read) {
    bool is_true = strcmp(token, "True") == 0;
    if (is_true || strcmp(token, "False") == 0) {
        *read = (number){.sort = JIBE_PY_BOOL, .integer = is_true, .real = is_true};
        return true;
    }
    if (parse_integer(token, read)) {
        return true;
    }
    char *end;
    double magnitude = strtod(token, &end);
    bool imaginary = *end == 'j' || *end == 'J';
    *read = imaginary ? (number){.sort = JIBE_PY_COMPLEX, .imaginary = magnitude}
                      : (number){.sort = JIBE_PY_FLOAT, .real = magnitude};
    return base_of(token) == 10 && end > token && !end[imaginary];
}

/* term = ["+" | "-"] token */
static bool read_term(const char **cursor, number *read) {
    const char *next = *cursor + strspn(*cursor, " ");
    bool negative = *next == '-', has_sign = negative || *next == '+';
    char token[LONGEST_NUMBER] = "";
    next = copy_token(next + has_sign + strspn(next + has_sign, " "), token);
    if (!next || !parse_token(token, read) || (has_sign && read->sort == JIBE_PY_BOOL)) {
        return false;
    }
    if (negative && read->sort == JIBE_PY_COMPLEX) {
        read->imaginary = -read->imaginary;
    } else if (negative && (read->sort == JIBE_PY_FLOAT || read->integer)) {
        read->integer = -read->integer;
        read->real = -read->real;
    }
    *cursor = next;
    return true;
}

/* number = term [("+" | "-") imaginary] */
bool number_read(const char **cursor, number *read) {
    if (!read_term(cursor, read)) {
        return false;
    }
    const char *next = *cursor + strspn(*cursor, " ");
    number second;
    if ((*next == '+' || *next == '-') && read_term(&next, &second) &&
        second.sort == JIBE_PY_COMPLEX) {
        read->sort = JIBE_PY_COMPLEX;
        read->imaginary += second.imaginary;
        *cursor = next;
    }
    return true;
}

static const char *store_integer(const number *stored, jibe_dtype dtype, jibe_value *value) {
    if (stored->sort > JIBE_PY_INT) {
        return "is no integer";
    }
    int bits = 8 * (int)jibe_dtype_size(dtype);
    bool is_signed = dtype_letter(dtype) == 'i';
    __int128 end = (__int128)1 << (dtype == JIBE_BOOL ? 1 : bits - is_signed);
    if (stored->integer >= end || stored->integer < (is_signed ? -end : 0)) {
        return "is out of range";
    }
    switch (bits) {
    case 8: value->as.u8 = (uint8_t)stored->integer; break;
    case 16: value->as.u16 = (uint16_t)stored->integer; break;
    case 32: value->as.u32 = (uint32_t)stored->integer; break;
    default: value->as.u64 = (uint64_t)stored->integer; break;
    }
    return NULL;
}

const char *number_store(const number *stored, jibe_dtype dtype, void *element) {
    jibe_value value = jibe_complex(stored->real, stored->imaginary);
    const char *fault = NULL;
    if (!strchr("fc", dtype_letter(dtype))) {
        fault = store_integer(stored, dtype, &value);
    } else if (stored->sort == JIBE_PY_COMPLEX && dtype_letter(dtype) == 'f') {
        fault = "is complex";
    } else if (dtype == JIBE_F32 || dtype == JIBE_C64) {
        value.as.c64[0] = (float)stored->real;
        value.as.c64[1] = (float)stored->imaginary;
    }
    memcpy(element, &value.as, jibe_dtype_size(dtype));
    return fault;
}

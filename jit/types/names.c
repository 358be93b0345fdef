/* The words that types are spelled with. */
#include "jit/types/type.h"

#include "jit/runtime/values/kind.h"
#include "jit/support/memory.h"

#include <string.h>

enum { JIBE = 1 << DIALECT_JIBE, NUMBA = 1 << DIALECT_NUMBA, NUMPY = 1 << DIALECT_NUMPY };
enum { BOTH = NUMBA | NUMPY };

/* These come before the names in the kinds' rows, which every dialect has. */
static const struct {
    const char *name;
    jibe_kind kind;
    unsigned dialects;
} aliases[] = {
    {"bool", JIBE_BOOL, NUMBA},   {"bool_", JIBE_BOOL, BOTH},    {"boolean", JIBE_BOOL, BOTH},
    {"b1", JIBE_BOOL, BOTH},      {"?", JIBE_BOOL, NUMPY},       {"i8", JIBE_I8, JIBE},
    {"i1", JIBE_I8, BOTH},        {"char", JIBE_I8, NUMBA},      {"byte", JIBE_I8, NUMPY},
    {"i2", JIBE_I16, BOTH},       {"short", JIBE_I16, BOTH},     {"i4", JIBE_I32, BOTH},
    {"intc", JIBE_I32, BOTH},     {"i8", JIBE_I64, BOTH},        {"intp", JIBE_I64, BOTH},
    {"int_", JIBE_I64, BOTH},     {"long", JIBE_I64, NUMPY},     {"long_", JIBE_I64, NUMBA},
    {"longlong", JIBE_I64, BOTH}, {"u8", JIBE_U8, JIBE},         {"u1", JIBE_U8, BOTH},
    {"byte", JIBE_U8, NUMBA},     {"uchar", JIBE_U8, NUMBA},     {"ubyte", JIBE_U8, NUMPY},
    {"u2", JIBE_U16, BOTH},       {"ushort", JIBE_U16, BOTH},    {"u4", JIBE_U32, BOTH},
    {"uintc", JIBE_U32, BOTH},    {"u8", JIBE_U64, BOTH},        {"uintp", JIBE_U64, BOTH},
    {"uint", JIBE_U64, BOTH},     {"ulong", JIBE_U64, BOTH},     {"ulonglong", JIBE_U64, BOTH},
    {"f4", JIBE_F32, BOTH},       {"single", JIBE_F32, BOTH},    {"f8", JIBE_F64, BOTH},
    {"double", JIBE_F64, BOTH},   {"c8", JIBE_C64, BOTH},        {"csingle", JIBE_C64, NUMPY},
    {"c16", JIBE_C128, BOTH},     {"cdouble", JIBE_C128, NUMPY}, {"void", JIBE_NONE, NUMBA},
    {"none", JIBE_NONE, NUMBA},
};

static bool is_name(const char *known, const char *name, size_t length) {
    return known && known[0] == name[0] && strncmp(known, name, length) == 0 && !known[length];
}

bool kind_named(const char *name, size_t length, dialect spoken, jibe_kind *kind) {
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (aliases[i].dialects >> spoken & 1 && is_name(aliases[i].name, name, length)) {
            *kind = aliases[i].kind;
            return true;
        }
    }
    /* From the end, so that `bool` is Python's. */
    for (int row = JIBE_NONE; row >= 0; row--) {
        if (is_name(kind_rows[row].name, name, length) ||
            is_name(kind_rows[row].numpy_name, name, length)) {
            *kind = (jibe_kind)row;
            return true;
        }
    }
    return false;
}

bool is_result_name(const char *name, size_t length) {
    jibe_kind kind;
    return kind_named(name, length, DIALECT_NUMBA, &kind);
}

static bool is_word_character(unsigned char character) {
    unsigned char lower = character | 0x20;
    return (lower >= 'a' && lower <= 'z') || (character >= '0' && character <= '9') ||
           character == '_' || character >= 0x80;
}

size_t word_length(const char *start, const char *others) {
    const char *end = start;
    while (*end && (is_word_character((unsigned char)*end) || strchr(others, *end))) {
        end++;
    }
    return (size_t)(end - start);
}

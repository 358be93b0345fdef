#include "jit/runtime/values/kind.h"

static const struct {
    const char *spelling, *numpy_name;
    char letter;
} kinds[] = {[JIBE_PY_BOOL] = {"bool", NULL, 'b'},
             [JIBE_PY_INT] = {"int", NULL, 'i'},
             [JIBE_PY_FLOAT] = {"float", NULL, 'f'},
             [JIBE_PY_COMPLEX] = {"complex", NULL, 'c'},
             [JIBE_NONE] = {"None", NULL, 0},
             [JIBE_ARRAY] = {"array", NULL, 0},
             [JIBE_TUPLE] = {"tuple", NULL, 0},
             [JIBE_STRING] = {"str", NULL, 0},
             [JIBE_DTYPE] = {"dtype", NULL, 0},
             [JIBE_OP] = {"operator", NULL, 0},
             [JIBE_OBJECT] = {"object", NULL, 0},
             [JIBE_LIST] = {"list", NULL, 0},
#define DTYPE_ROW(kind, spelling, name, letter, size) [kind] = {spelling, name, letter},
             JIBE_DTYPES(DTYPE_ROW)
#undef DTYPE_ROW
};

size_t jibe_dtype_size(jibe_dtype dtype) {
    return kind_is_dtype(dtype) ? (size_t)dtype_bytes(dtype) : 0;
}

const char *jibe_dtype_name(jibe_dtype dtype) {
    return kind_is_dtype(dtype) ? kinds[dtype].numpy_name : NULL;
}

jibe_kind kind_strong(jibe_kind kind) {
    switch (kind) {
    case JIBE_PY_BOOL: return JIBE_BOOL;
    case JIBE_PY_INT: return JIBE_I64;
    case JIBE_PY_FLOAT: return JIBE_F64;
    case JIBE_PY_COMPLEX: return JIBE_C128;
    default: return kind;
    }
}

jibe_kind kind_weak(jibe_kind kind) {
    switch (kind_letter(kind)) {
    case 'b': return JIBE_PY_BOOL;
    case 'i':
    case 'u': return JIBE_PY_INT;
    case 'f': return JIBE_PY_FLOAT;
    case 'c': return JIBE_PY_COMPLEX;
    default: return kind;
    }
}

char kind_letter(jibe_kind kind) {
    return kinds[kind].letter;
}

const char *kind_spelling(jibe_kind kind) {
    return kinds[kind].spelling;
}

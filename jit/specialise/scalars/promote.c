/* The type in which NumPy 2 and Python compute an operation. */
#include "jit/specialise/scalars/scalars.h"

static jibe_dtype promote_integers(jibe_dtype narrow, jibe_dtype wide) {
    if (kind_is_signed(narrow) == kind_is_signed(wide)) {
        return wide;
    }
    /* The signed types come first, so `wide` is the unsigned one. */
    if (kind_bits(narrow) > kind_bits(wide)) {
        return narrow;
    }
    return wide == JIBE_U64 ? JIBE_F64 : (jibe_dtype)(wide - JIBE_U8 + JIBE_I16);
}

jibe_kind promote(jibe_kind left, jibe_kind right) {
    if (left > right) {
        return promote(right, left);
    }
    if (left == right || kind_is_weak(left)) {
        return right;
    }
    if (kind_is_weak(right)) {
        if (kind_sort(right) <= kind_sort(left)) {
            return left;
        }
        return left == JIBE_F32 ? JIBE_C64 : kind_strong(right);
    }
    if (left == JIBE_BOOL) {
        return right;
    }
    if (kind_is_integer(right)) {
        return promote_integers(left, right);
    }
    bool needs_double = kind_is_integer(left) ? kind_bits(left) > 16 : left == JIBE_F64;
    if (!needs_double) {
        return right;
    }
    return kind_sort(right) == SORT_COMPLEX ? JIBE_C128 : JIBE_F64;
}

jibe_kind operand_kind(jibe_operator operation, jibe_kind left, jibe_kind right) {
    jibe_kind kind = promote(left, right);
    if (operation == JIBE_DIVIDE && kind_sort(kind) <= SORT_INTEGER) {
        return kind_is_weak(kind) ? JIBE_PY_FLOAT : JIBE_F64;
    }
    if (kind == JIBE_PY_BOOL && !is_bitwise(operation)) {
        return JIBE_PY_INT;
    }
    return kind == JIBE_BOOL && operation > JIBE_DIVIDE && !is_bitwise(operation) ? JIBE_I8 : kind;
}

/* Python's unbounded integers, which exist at compile time only. */
#include "jit/specialise/scalars/scalars.h"

#include <math.h>
#include <string.h>

enum { MAX_BITS = 1 << 16 };

/* A copy in the arena, which libtommath reads and never frees. */
static const value *adopt(typer *self, const mp_int *number) {
    int bits = mp_count_bits(number);
    if (bits < 64 || (bits == 64 && mp_isneg(number) && mp_cnt_lsb(number) == 63)) {
        return value_int(self, mp_get_i64(number));
    }
    mp_int *copy = ARENA_NEW(self->memory, mp_int);
    *copy = *number;
    copy->alloc = number->used;
    copy->dp = ARENA_ARRAY(self->memory, mp_digit, (size_t)number->used);
    memcpy(copy->dp, number->dp, (size_t)number->used * sizeof(mp_digit));
    return value_new(self, (value){.kind = VALUE_SCALAR, .dtype = JIBE_PY_INT, .big = copy});
}

typedef struct adoption {
    typer *self;
    mp_int number;
    const value *result;
} adoption;

static void run_adoption(void *context) {
    adoption *work = context;
    work->result = adopt(work->self, &work->number);
}

/* Frees the number whether or not it becomes a value. */
static const value *finish(typer *self, mp_int *number, mp_err status) {
    adoption work = {self, *number, NULL};
    bool fits = status == MP_OKAY && mp_count_bits(number) <= MAX_BITS;
    jibe_error *error = fits ? arena_try(self->memory, run_adoption, &work) : NULL;
    mp_clear(number);
    must(self, error);
    if (!fits) {
        refuse(self, "this integer constant is too large: the limit is %d bits", MAX_BITS);
    }
    return work.result;
}

const value *bigint_parse(typer *self, const char *digits, int radix) {
    size_t length = strlen(digits);
    if (length < 16) {
        return value_int(self, strtoll(digits, NULL, radix));
    }
    mp_int number = {0};
    mp_err status = length > MAX_BITS ? MP_VAL : mp_init(&number);
    return finish(self, &number, status ? status : mp_read_radix(&number, digits, radix));
}

static const mp_int *number_of(typer *self, const value *integer) {
    if (integer->big) {
        return integer->big;
    }
    enum { DIGITS = 64 / MP_DIGIT_BIT + 1 };
    mp_int *number = ARENA_NEW(self->memory, mp_int);
    number->alloc = DIGITS;
    number->dp = ARENA_ARRAY(self->memory, mp_digit, DIGITS);
    mp_set_i64(number, integer->real->integer);
    return number;
}

static mp_err floor_divide(const mp_int *left, const mp_int *right, mp_int *result) {
    mp_err status = mp_mod(left, right, result);
    status = status ? status : mp_sub(left, result, result);
    return status ? status : mp_div(result, right, result, NULL);
}

static mp_err compute(jibe_operator operation, const mp_int *left, const mp_int *right,
                      mp_int *result) {
    int small = mp_count_bits(right) < 31 ? mp_get_i32(right) : INT32_MAX;
    switch (operation) {
    case JIBE_ADD: return mp_add(left, right, result);
    case JIBE_SUBTRACT: return mp_sub(left, right, result);
    case JIBE_MULTIPLY: return mp_mul(left, right, result);
    case JIBE_FLOOR_DIVIDE: return floor_divide(left, right, result);
    case JIBE_REMAINDER: return mp_mod(left, right, result);
    case JIBE_BIT_AND: return mp_and(left, right, result);
    case JIBE_BIT_OR: return mp_or(left, right, result);
    case JIBE_BIT_XOR: return mp_xor(left, right, result);
    case JIBE_SHIFT_LEFT: return small > MAX_BITS ? MP_VAL : mp_mul_2d(left, small, result);
    case JIBE_SHIFT_RIGHT: return mp_signed_rsh(left, small > MAX_BITS ? MAX_BITS : small, result);
    default:
        return small == INT32_MAX || (int64_t)small * (mp_count_bits(left) - 1) > MAX_BITS
                   ? MP_VAL
                   : mp_expt_u32(left, (uint32_t)small, result);
    }
}

static const value *shifted(typer *self, const value *integer, int bits) {
    return bigint_fold(self, JIBE_SHIFT_LEFT, integer, value_int(self, bits > 0 ? bits : 0));
}

static const value *magnitude(typer *self, const value *integer) {
    return mp_isneg(number_of(self, integer))
               ? bigint_fold(self, JIBE_SUBTRACT, value_int(self, 0), integer)
               : integer;
}

/* Rounded once: the quotient is scaled to 62 bits, and its lowest bit records a remainder. */
static double true_divide(typer *self, const value *left, const value *right) {
    const mp_int *top = number_of(self, left), *bottom = number_of(self, right);
    int scale = 62 - (mp_count_bits(top) - mp_count_bits(bottom));
    left = shifted(self, magnitude(self, left), scale);
    right = shifted(self, magnitude(self, right), -scale);
    int64_t quotient = bigint_fold(self, JIBE_FLOOR_DIVIDE, left, right)->real->integer;
    quotient |= !mp_iszero(number_of(self, bigint_fold(self, JIBE_REMAINDER, left, right)));
    double size = ldexp((double)quotient, -scale);
    if (isinf(size)) {
        raise_here(self, JIBE_ERROR_OVERFLOW, "int too large to convert to float");
    }
    return mp_isneg(top) != mp_isneg(bottom) ? -size : size;
}

const value *bigint_fold(typer *self, jibe_operator operation, const value *left,
                         const value *right) {
    if (promote(left->dtype, right->dtype) != JIBE_PY_INT || !value_is_constant(left) ||
        !value_is_constant(right)) {
        return NULL;
    }
    const mp_int *first = number_of(self, left), *second = number_of(self, right);
    if (operation >= JIBE_DIVIDE && operation <= JIBE_REMAINDER && mp_iszero(second)) {
        return NULL;
    }
    if (operation >= JIBE_POWER && operation <= JIBE_SHIFT_RIGHT && mp_isneg(second)) {
        return NULL;
    }
    if (operation == JIBE_DIVIDE) {
        return value_float(self, true_divide(self, left, right));
    }
    mp_int result = {0};
    mp_err status = mp_init(&result);
    return finish(self, &result, status ? status : compute(operation, first, second, &result));
}

const char *bigint_spell(typer *self, const value *big) {
    enum { MAX_SPELLED_BITS = 256 };
    char digits[MAX_SPELLED_BITS / 3];
    if (mp_count_bits(big->big) > MAX_SPELLED_BITS ||
        mp_to_radix(big->big, digits, sizeof digits, NULL, 10) != MP_OKAY) {
        return arena_format(self->memory, "of %d bits", mp_count_bits(big->big));
    }
    return arena_format(self->memory, "%s", digits);
}

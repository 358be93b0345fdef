#include "jit/runtime/containers/hash.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* A number's hash is its value modulo this prime, so equal numbers of any types hash alike. */
enum { MODULUS_BITS = 61 };
#define MODULUS ((UINT64_C(1) << MODULUS_BITS) - 1)

static int64_t allowed(uint64_t hash) {
    return hash == UINT64_MAX ? -2 : (int64_t)hash;
}

int64_t hash_integer(uint64_t magnitude, bool is_negative) {
    uint64_t residue = magnitude % MODULUS;
    return allowed(is_negative ? 0 - residue : residue);
}

int64_t jibe_rt_hash_integer(uint64_t bits, int64_t is_signed) {
    bool is_negative = is_signed && (int64_t)bits < 0;
    return hash_integer(is_negative ? 0 - bits : bits, is_negative);
}

static int64_t hash_real(double number, bool is_key) {
    enum { FRACTION_BITS = 52, EXPONENT_MASK = 0x7FF, BIAS = 1075, HASH_OF_INFINITY = 314159 };
    static atomic_uint_fast64_t nans;
    if (isnan(number)) {
        uint64_t serial = is_key ? atomic_fetch_add_explicit(&nans, 1, memory_order_relaxed) : 0;
        return hash_tuple_finish(hash_tuple_add(0, (int64_t)serial), 0) * is_key;
    }
    if (isinf(number)) {
        return number < 0 ? -HASH_OF_INFINITY : HASH_OF_INFINITY;
    }
    uint64_t bits, hidden_bit = UINT64_C(1) << FRACTION_BITS;
    memcpy(&bits, &number, sizeof bits);
    int biased = (int)(bits >> FRACTION_BITS) & EXPONENT_MASK;
    uint64_t whole = (bits & (hidden_bit - 1)) | (biased ? hidden_bit : 0);
    /* As 2**61 is 1 here, scaling by a power of two rotates the bits. */
    int turn = (((biased ? biased : 1) - BIAS) % MODULUS_BITS + MODULUS_BITS) % MODULUS_BITS;
    uint64_t residue = (whole << turn & MODULUS) | whole >> (MODULUS_BITS - turn);
    return allowed(number < 0 ? 0 - residue : residue);
}

int64_t jibe_rt_hash_number(double real, double imaginary, int64_t is_key) {
    enum { IMAGINARY_WEIGHT = 1000003 };
    uint64_t rest = imaginary == 0 ? 0 : (uint64_t)hash_real(imaginary, is_key);
    return allowed((uint64_t)hash_real(real, is_key) + IMAGINARY_WEIGHT * rest);
}

uint64_t hash_tuple_add(uint64_t so_far, int64_t item_hash) {
    so_far += (uint64_t)item_hash * UINT64_C(14029467366897019727);
    return (so_far << 31 | so_far >> 33) * UINT64_C(11400714785074694791);
}

int64_t hash_tuple_finish(uint64_t so_far, uint64_t count) {
    so_far += count ^ HASH_TUPLE_START ^ 3527539;
    return so_far == UINT64_MAX ? 1546275796 : (int64_t)so_far;
}

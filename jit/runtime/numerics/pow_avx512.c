/* `pow` on whole vectors, at twice the speed of libmvec's. This file has the constants, and
 * pow_lanes.h the method, once for both precisions. */
#include "jit/runtime/numerics/pow_avx512.h"

#include <immintrin.h>
#include <tgmath.h>

/* Each number is the sum of a head and a tail. A logarithm's head is a multiple of 2^-40, so that
 * adding any exponent's worth of ln 2 to it is exact. */
/* clang-format off */
#define LN_2(X) X(0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43)

/* ln(1 + j/16) */
#define LOGARITHMS(X) \
    X(0, 0) X(0x1.f0a30c0120p-5, -0x1.3ab33d066d1d2p-42) \
    X(0x1.e27076e2b0p-4, -0x1.a342c2af0003cp-45) X(0x1.5ff3070a78p-3, 0x1.3d3c873e20a07p-43) \
    X(0x1.c8ff7c79a8p-3, 0x1.a21ac25d81ef3p-43) X(0x1.1675cababcp-2, -0x1.9f1fc63382a8fp-42) \
    X(0x1.4618bc21c4p-2, 0x1.ec27d0b7b37b3p-42) X(0x1.739d7f6bbcp-2, 0x1.0069ce24c53fbp-42) \
    X(0x1.9f323ecbf8p-2, 0x1.84bf2b68d766fp-42) X(0x1.c8ff7c79a8p-2, 0x1.a21ac25d81ef3p-42) \
    X(0x1.f128f5faf0p-2, 0x1.bb2cd720ec44cp-44) X(0x1.0be72e4252p-1, 0x1.5056d312f7668p-42) \
    X(0x1.1e85f5e704p-1, 0x1.a07bd8b34be7cp-46) X(0x1.307d7334f2p-1, -0x1.e83c094debc15p-42) \
    X(0x1.41d8fe8468p-1, -0x1.aa33736867a17p-42) X(0x1.52a2d265bcp-1, 0x1.6abb9df22bc57p-43)

/* 2^(j/16) */
#define POWERS(X) \
    X(0x1.0000000000p+0, 0) X(0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54) \
    X(0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55) X(0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54) \
    X(0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55) X(0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55) \
    X(0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56) X(0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54) \
    X(0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54) X(0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55) \
    X(0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54) X(0x1.9c49182a3f090p+0, 0x1.c7c46b071f2bep-56) \
    X(0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54) X(0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55) \
    X(0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55) X(0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54)
/* clang-format on */

#define HEAD_OF(head, tail) (head),
#define TAIL_OF(head, tail) (tail),

#define POW jibe_rt_pow_512
#define REAL double
#define VECTOR __m512d
#define ON_REALS(name) _mm512_##name##_pd
#define COMPARE _mm512_cmp_pd_mask
#define LOOK_UP(table, index) \
    _mm512_permutex2var_pd(_mm512_loadu_pd(table), index, _mm512_loadu_pd((table) + 8))
#define SHIFT_RIGHT _mm512_srli_epi64
#define FRACTION_BITS 52
#define LOG_DEGREE 12
#define EXP_DEGREE 7
#define LOG_HEAD HEAD_OF
#define LOG_TAIL TAIL_OF
#define POWER_HEAD HEAD_OF
#define POWER_TAIL TAIL_OF
#include "jit/runtime/numerics/pow_lanes.h"

/* The same numbers, split again for a float's fewer bits. */
#define TO_15_BITS(number) ((number) + 0x1.8p37 - 0x1.8p37)

#define POW jibe_rt_powf_512
#define REAL float
#define VECTOR __m512
#define ON_REALS(name) _mm512_##name##_ps
#define COMPARE _mm512_cmp_ps_mask
#define LOOK_UP(table, index) _mm512_permutexvar_ps(index, _mm512_loadu_ps(table))
#define SHIFT_RIGHT _mm512_srli_epi32
#define FRACTION_BITS 23
#define LOG_DEGREE 7
#define EXP_DEGREE 4
#define LOG_HEAD(head, tail) (float)TO_15_BITS(head),
#define LOG_TAIL(head, tail) (float)((head) - TO_15_BITS(head) + (tail)),
#define POWER_HEAD(head, tail) (float)(head),
#define POWER_TAIL(head, tail) (float)((head) - (float)(head)),
#include "jit/runtime/numerics/pow_lanes.h" /* NOLINT(readability-duplicate-include) */

/* exp(y ln x), for the precision that pow_avx512.c has set up. The product magnifies the error of
 * the logarithm, so that is kept as a head and a tail until it has been reduced again. */

#define ALL(number) ON_REALS(set1)((REAL)(number))
#define FMA ON_REALS(fmadd)

VECTOR POW(VECTOR x, VECTOR y) {
    static const REAL ln_2[] = {LN_2(LOG_HEAD) LN_2(LOG_TAIL)};
    static const REAL log_heads[] = {LOGARITHMS(LOG_HEAD)}, log_tails[] = {LOGARITHMS(LOG_TAIL)};
    static const REAL power_heads[] = {POWERS(POWER_HEAD)}, power_tails[] = {POWERS(POWER_TAIL)};

    /* x = 2^k (1 + r) / (1 + j/16). The reciprocal has so few bits that r is exact. */
    VECTOR mantissa = ON_REALS(getmant)(x, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);
    VECTOR reciprocal = ON_REALS(roundscale)(ON_REALS(rcp14)(mantissa), 5 << 4);
    VECTOR k = ON_REALS(getexp)(x) - ON_REALS(getexp)(reciprocal);
    VECTOR r = FMA(mantissa, reciprocal, ALL(-1));
    __m512i j = SHIFT_RIGHT((__m512i)reciprocal, FRACTION_BITS - 4);

    /* The series of ln(1 + r). What its first two terms lose to rounding goes into the tail. */
    VECTOR whole = FMA(k, ALL(ln_2[0]), -LOOK_UP(log_heads, j));
    VECTOR half = r * ALL(-0.5), second = half * r, first_sum = whole + r, sum = first_sum + second;
    VECTOR lost = (whole - first_sum + r) + (first_sum - sum + second) + FMA(half, r, -second);
    VECTOR series = ALL((LOG_DEGREE % 2 ? 1.0 : -1.0) / LOG_DEGREE);
#pragma GCC unroll 16
    for (int term = LOG_DEGREE - 1; term >= 3; term--) {
        series = FMA(series, r, ALL((term % 2 ? 1.0 : -1.0) / term));
    }
    VECTOR tail = FMA(series, r * r * r, lost + FMA(k, ALL(ln_2[1]), -LOOK_UP(log_tails, j)));
    VECTOR head = sum + tail;
    VECTOR product = y * head;
    VECTOR product_tail = FMA(y, sum - head + tail, FMA(y, head, -product));

    /* The product is n ln 2 + t, with n in sixteenths, which the sum leaves in its lowest bits. */
    VECTOR offset = ALL(3LL << (FRACTION_BITS - 5));
    VECTOR shifted = FMA(product, ALL(M_LOG2E), offset), n = shifted - offset;
    VECTOR t = FMA(n, ALL(-ln_2[0]), product) + FMA(n, ALL(-ln_2[1]), product_tail);
    static const double factorials[] = {1, 1, 2, 6, 24, 120, 720, 5040};
    series = ALL(1 / factorials[EXP_DEGREE]);
#pragma GCC unroll 16
    for (int term = EXP_DEGREE - 1; term >= 2; term--) {
        series = FMA(series, t, ALL(1 / factorials[term]));
    }
    VECTOR power = LOOK_UP(power_heads, (__m512i)shifted);
    power += FMA(power, FMA(series, t * t, t), LOOK_UP(power_tails, (__m512i)shifted));
    power = ON_REALS(scalef)(power, n);

    /* A base that is not positive, a NaN, an infinity or a huge product is left to the C library.
     */
    unsigned unusual =
        COMPARE(x, ALL(0), _CMP_NGT_UQ) | COMPARE(ON_REALS(abs)(product), ALL(2000), _CMP_NLT_UQ);
    for (; __builtin_expect(unusual, 0); unusual &= unusual - 1) {
        int lane = __builtin_ctz(unusual);
        power[lane] = pow(x[lane], y[lane]);
    }
    return power;
}

#undef ALL
#undef FMA
#undef POW
#undef REAL
#undef VECTOR
#undef ON_REALS
#undef COMPARE
#undef LOOK_UP
#undef SHIFT_RIGHT
#undef FRACTION_BITS
#undef LOG_DEGREE
#undef EXP_DEGREE
#undef LOG_HEAD
#undef LOG_TAIL
#undef POWER_HEAD
#undef POWER_TAIL

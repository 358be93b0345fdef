/* The C library's scalar functions, for operators whose results must match it to the last bit. */
#include "jit/runtime/numerics/numerics.h"

#include <math.h>

double jibe_rt_libm_acos(double number) {
    return acos(number);
}

double jibe_rt_libm_cos(double number) {
    return cos(number);
}

double jibe_rt_libm_exp(double number) {
    return exp(number);
}

double jibe_rt_libm_expm1(double number) {
    return expm1(number);
}

double jibe_rt_libm_log(double number) {
    return log(number);
}

double jibe_rt_libm_log1p(double number) {
    return log1p(number);
}

double jibe_rt_libm_pow(double base, double exponent) {
    return pow(base, exponent);
}

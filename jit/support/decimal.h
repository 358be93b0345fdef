/* Between floats and their decimal digits, correctly rounded and in any locale. */
#ifndef JIT_SUPPORT_DECIMAL_H
#define JIT_SUPPORT_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* A double has at most 767 digits, and so has the midpoint of two, but for one. */
enum { DECIMAL_MAX_DIGITS = 780, DECIMAL_WORD_DIGITS = 19 };

/* 0.DIGITS times 10 to the power `point`. Zero has no digits, and its point is 1. */
typedef struct decimal {
    int count, point;
    char digits[DECIMAL_MAX_DIGITS]; /* not terminated */
} decimal;

/* These take a finite number that is not negative, and leave no zeros at the end. The first gives
 * the fewest digits that read back the same. */
void decimal_shortest(double magnitude, bool is_float32, decimal *result);
void decimal_to_places(double magnitude, int places, decimal *result);
void decimal_to_digits(double magnitude, int count, decimal *result);

double decimal_to_double(const decimal *number);

/* `digits` divided by 10 to the power `places`, which is at most DECIMAL_WORD_DIGITS. */
double decimal_quotient(uint64_t digits, int places);

#endif

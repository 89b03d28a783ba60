#include "pairing/fractions.h"
#include <math.h>

enum { EXACT_BITS = 12, SAFETY_BITS = 7 };

/* The convergents of the continued fraction are the only fractions that can be so near. */
bool simple_fraction(long double value, Fraction *fraction) {
    if (!(value > 0x1p-40L && value < 0x1p40L))
        return false;
    long double leading = ldexpl(value, EXACT_BITS - 1 - ilogbl(value));
    if (leading == truncl(leading) || value == truncl(value))
        return false;
    int precision = value == (float)value ? 24 : 53;
    long double simplest = ldexpl(1, precision - SAFETY_BITS), tolerance = ldexpl(value, 2 - precision);
    long double numerator[2] = {0, 1}, denominator[2] = {1, 0};
    for (long double rest = value;;) {
        long double whole = truncl(rest);
        long double p = whole * numerator[1] + numerator[0], q = whole * denominator[1] + denominator[0];
        if (!(p * q <= simplest && q <= simplest))
            return false;
        *fraction = (Fraction){(uint64_t)p, (uint64_t)q};
        if (fabsl(p / q - value) <= tolerance)
            return true;
        numerator[0] = numerator[1];
        denominator[0] = denominator[1];
        numerator[1] = p;
        denominator[1] = q;
        rest = 1 / (rest - whole);
    }
}

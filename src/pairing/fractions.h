/* fractions.h: finds the simple fraction that a constant was rounded from. */
#pragma once
#include "base/base.h"

typedef struct {
    uint64_t numerator, denominator;
} Fraction;

/* Returns false unless the positive `value` is within two roundings of a fraction too simple to be so near by chance.
 * Values of a few bits are exact, and have none. The value alone decides, not the type that holds it. */
bool simple_fraction(long double value, Fraction *fraction);

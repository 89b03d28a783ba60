/* exact.c: what can be done with an exact value. */
#include "exact/exact.h"
#include <math.h>
#include <mpfr.h>

double exact_relative_error(const Exact *exact, long double value) {
    if (!isfinite(exact->value) || !isfinite(value))
        return value == exact->value || (isnan(value) && isnan(exact->value)) ? 0 : INFINITY;
    long double error = fabsl(value - exact->value - exact->rest);
    return (double)(exact->value == 0 ? error : error / fabsl(exact->value));
}

char *exact_format(const Exact *exact, Type type) {
    enum { EXTRA_DIGITS = 3 };
    MPFR_DECL_INIT(sum, 128);
    MPFR_DECL_INIT(rest, 64);
    mpfr_set_ld(sum, exact->value, MPFR_RNDN);
    mpfr_set_ld(rest, exact->rest, MPFR_RNDN);
    if (exact->rest != 0) /* Adding +0 would lose the sign of -0. */
        mpfr_add(sum, sum, rest, MPFR_RNDN);
    char text[64];
    mpfr_snprintf(text, sizeof text, "%.*Rg", (int)mpfr_get_str_ndigits(10, type_precision(type)) + EXTRA_DIGITS, sum);
    return g_strdup(text);
}

/* calls.c: the mathematical functions on Numbers. */
#include "exact/number.h"
#include <float.h>
#include <math.h>

enum { CHEAP = 4, ELEMENTARY = 60, SPECIAL = 1000 };

static int log_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t direction) {
    int sign = 0;
    return mpfr_lgamma(result, &sign, x, direction);
}

/* The exact functions have only a cost: see number_call. */
static const struct {
    int cost;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} implementations[FUNCTION_COUNT] = {
    [FUNCTION_SIN] = {ELEMENTARY, .unary = mpfr_sin},
    [FUNCTION_COS] = {ELEMENTARY, .unary = mpfr_cos},
    [FUNCTION_TAN] = {ELEMENTARY, .unary = mpfr_tan},
    [FUNCTION_ASIN] = {4 * ELEMENTARY, .unary = mpfr_asin},
    [FUNCTION_ACOS] = {4 * ELEMENTARY, .unary = mpfr_acos},
    [FUNCTION_ATAN] = {4 * ELEMENTARY, .unary = mpfr_atan},
    [FUNCTION_ATAN2] = {4 * ELEMENTARY, .binary = mpfr_atan2},
    [FUNCTION_SINH] = {ELEMENTARY, .unary = mpfr_sinh},
    [FUNCTION_COSH] = {ELEMENTARY, .unary = mpfr_cosh},
    [FUNCTION_TANH] = {ELEMENTARY, .unary = mpfr_tanh},
    [FUNCTION_ASINH] = {2 * ELEMENTARY, .unary = mpfr_asinh},
    [FUNCTION_ACOSH] = {2 * ELEMENTARY, .unary = mpfr_acosh},
    [FUNCTION_ATANH] = {2 * ELEMENTARY, .unary = mpfr_atanh},
    [FUNCTION_EXP] = {ELEMENTARY, .unary = mpfr_exp},
    [FUNCTION_EXP2] = {ELEMENTARY, .unary = mpfr_exp2},
    [FUNCTION_EXP10] = {2 * ELEMENTARY, .unary = mpfr_exp10},
    [FUNCTION_EXPM1] = {ELEMENTARY, .unary = mpfr_expm1},
    [FUNCTION_LOG] = {ELEMENTARY, .unary = mpfr_log},
    [FUNCTION_LOG2] = {ELEMENTARY, .unary = mpfr_log2},
    [FUNCTION_LOG10] = {2 * ELEMENTARY, .unary = mpfr_log10},
    [FUNCTION_LOG1P] = {ELEMENTARY, .unary = mpfr_log1p},
    [FUNCTION_POW] = {2 * ELEMENTARY, .binary = mpfr_pow},
    [FUNCTION_CBRT] = {ELEMENTARY, .unary = mpfr_cbrt},
    [FUNCTION_HYPOT] = {2 * CHEAP, .binary = mpfr_hypot},
    [FUNCTION_ERF] = {SPECIAL, .unary = mpfr_erf},
    [FUNCTION_ERFC] = {SPECIAL, .unary = mpfr_erfc},
    [FUNCTION_TGAMMA] = {SPECIAL, .unary = mpfr_gamma},
    [FUNCTION_LGAMMA] = {SPECIAL, .unary = log_gamma},
    [FUNCTION_J0] = {SPECIAL, .unary = mpfr_j0},
    [FUNCTION_J1] = {SPECIAL, .unary = mpfr_j1},
    [FUNCTION_Y0] = {2 * SPECIAL, .unary = mpfr_y0},
    [FUNCTION_Y1] = {2 * SPECIAL, .unary = mpfr_y1},
    [FUNCTION_FLOOR] = {CHEAP},
    [FUNCTION_CEIL] = {CHEAP},
    [FUNCTION_TRUNC] = {CHEAP},
    [FUNCTION_ROUND] = {CHEAP},
    [FUNCTION_RINT] = {CHEAP},
    [FUNCTION_FMOD] = {2 * CHEAP},
    [FUNCTION_REMAINDER] = {2 * CHEAP},
    [FUNCTION_COPYSIGN] = {1},
};

int number_call_cost(Function function) {
    return implementations[function].cost;
}

/* How much a relative error in one argument grows, by a central difference. */
static double condition(Function function, const Number *result, const Number *const *arguments, int which) {
    const long double step = 0x1p-32L;
    long double at[2] = {mpfr_get_ld(arguments[0]->value, MPFR_RNDN), mpfr_get_ld(arguments[1]->value, MPFR_RNDN)};
    long double middle = at[which];
    at[which] = middle * (1 + step);
    long double above = function_estimate(function, at[0], at[1]);
    at[which] = middle * (1 - step);
    long double below = function_estimate(function, at[0], at[1]);
    double growth = (double)((above - below) / (2 * step * mpfr_get_ld(result->value, MPFR_RNDN)));
    return isfinite(growth) ? growth : 1; /* at the edge of a domain, or beyond long double */
}

/* Reducing such an argument would take MPFR minutes. */
static bool is_enormous(const Number *a) {
    return mpfr_regular_p(a->value) && mpfr_get_exp(a->value) > LDBL_MAX_EXP;
}

static void call_smooth(Number *result, Function function, const Number *a, const Number *b) {
    const Number *arguments[] = {a, b};
    if (isnan(a->error) || isnan(b->error) || is_enormous(a) || is_enormous(b)) {
        number_set_unknown(result);
        return;
    }
    int ternary = implementations[function].unary
                      ? implementations[function].unary(result->value, a->value, MPFR_RNDN)
                      : implementations[function].binary(result->value, a->value, b->value, MPFR_RNDN);
    result->error = 0;
    for (int i = 0; i < 1 + !implementations[function].unary; i++)
        if (arguments[i]->error != 0)
            result->error += arguments[i]->error * condition(function, result, arguments, i);
    if (number_is_trusted(a) && number_is_trusted(b) && number_is_noise(result))
        number_set(result, 0); /* sin(acos(-1)), log(3 * (1 / 3)) */
    number_add_rounding(result, ternary);
}

static void call_remainder(Number *result, const Number *a, const Number *b, mpfr_rnd_t direction) {
    if ((a->error == 0 && b->error == 0) || !mpfr_regular_p(a->value) || !mpfr_regular_p(b->value)) {
        (direction == MPFR_RNDZ ? mpfr_fmod : mpfr_remainder)(result->value, a->value, b->value, MPFR_RNDN);
        result->error = number_is_trusted(b) ? a->error : NAN;
        return;
    }
    NUMBER_LOCAL(part, a);
    NUMBER_LOCAL(quotient, a);
    number_divide(&part, a, b);
    number_round(&quotient, &part, direction);
    number_multiply(&part, &quotient, b);
    number_subtract(result, a, &part);
    if (mpfr_zero_p(result->value))
        mpfr_copysign(result->value, result->value, a->value, MPFR_RNDN);
    if (!(fabs(number_ratio(a, b) * (a->error - b->error)) < 0x1p-64))
        number_set_unknown(result); /* The quotient has too many digits to be sure of its last. */
}

void number_call(Number *result, Function function, const Number *a, const Number *b, mpfr_rnd_t direction) {
    switch (function) {
    case FUNCTION_FLOOR:
        number_round(result, a, MPFR_RNDD);
        break;
    case FUNCTION_CEIL:
        number_round(result, a, MPFR_RNDU);
        break;
    case FUNCTION_TRUNC:
        number_round(result, a, MPFR_RNDZ);
        break;
    case FUNCTION_ROUND:
        number_round(result, a, MPFR_RNDNA);
        break;
    case FUNCTION_RINT:
        number_round(result, a, direction);
        break;
    case FUNCTION_FMOD:
    case FUNCTION_REMAINDER:
        call_remainder(result, a, b, function == FUNCTION_FMOD ? MPFR_RNDZ : MPFR_RNDN);
        break;
    case FUNCTION_COPYSIGN:
        mpfr_copysign(result->value, a->value, b->value, MPFR_RNDN);
        result->error = number_is_trusted(b) ? a->error : NAN;
        break;
    default:
        call_smooth(result, function, a, function_arity(function) == 2 ? b : a);
    }
}

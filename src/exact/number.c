#include "exact/number.h"
#include <math.h>

/* Errors are only estimated, so a value is noise already when its error is this large a part of it. */
#define NOISE 0x1p-24
#define TRUSTED 0x1p-64

void number_init(Number *number, mpfr_prec_t precision, mp_limb_t *limbs) {
    (mpfr_custom_init_set)(number->value, MPFR_ZERO_KIND, 0, precision, limbs);
    number->error = 0;
}

bool number_is_trusted(const Number *number) {
    return fabs(number->error) < TRUSTED;
}

bool number_is_noise(const Number *number) {
    return fabs(number->error) > NOISE;
}

void number_set_unknown(Number *result) {
    mpfr_set_nan(result->value);
    result->error = NAN;
}

void number_set(Number *result, long double value) {
    if ((double)value == value)
        mpfr_set_d(result->value, (double)value, MPFR_RNDN); /* much the faster */
    else
        mpfr_set_ld(result->value, value, MPFR_RNDN);
    result->error = 0;
}

void number_copy(Number *result, const Number *a) {
    mpfr_set(result->value, a->value, MPFR_RNDN);
    result->error = a->error;
}

/* Saturates at the ends of the normal doubles. It runs several times a node, where ldexp would be felt. */
static double power_of_two(mpfr_exp_t exponent) {
    union {
        uint64_t bits;
        double value;
    } power = {.bits = (uint64_t)(CLAMP(exponent, -1022, 1023) + 1023) << 52};
    return power.value;
}

static const mp_limb_t *limbs_of(const Number *number) {
    return mpfr_custom_get_significand(number->value);
}

void number_add_rounding(Number *result, int ternary) {
    if (ternary == 0 || !mpfr_regular_p(result->value))
        return;
    /* The size is drawn from the last bits, so that unrelated errors do not cancel while identical ones do. */
    uint64_t scrambled = limbs_of(result)[0] * UINT64_C(0x9e3779b97f4a7c15);
    double size = (1 + (double)(int64_t)(scrambled >> 11) * 0x1p-53) * power_of_two(-mpfr_get_prec(result->value) - 1);
    result->error += (ternary > 0) == !mpfr_signbit(result->value) ? size : -size;
}

static double leading_bits(const Number *number) {
    mp_limb_t top = limbs_of(number)[(mpfr_get_prec(number->value) - 1) / GMP_NUMB_BITS];
    double size = (double)(int64_t)(top >> 1);
    return mpfr_signbit(number->value) ? -size : size;
}

double number_ratio(const Number *a, const Number *b) {
    if (!mpfr_regular_p(a->value) || !mpfr_regular_p(b->value))
        return 0;
    mpfr_exp_t shift = mpfr_get_exp(a->value) - mpfr_get_exp(b->value);
    return leading_bits(a) / leading_bits(b) * power_of_two(MIN(shift, 1000));
}

static double error_passed_on(const Number *term, const Number *sum) {
    return term->error == 0 ? 0 : term->error * number_ratio(term, sum);
}

static void finish_sum(Number *sum, const Number *a, const Number *b, double sign, int ternary) {
    sum->error = error_passed_on(a, sum) + sign * error_passed_on(b, sum);
    if (mpfr_zero_p(sum->value) || number_is_noise(sum)) {
        /* Only a sudden loss is cancellation: under chaos the terms themselves are poor by now. */
        bool cancelled = number_is_trusted(a) && number_is_trusted(b);
        if (cancelled && !mpfr_zero_p(sum->value))
            mpfr_set_zero(sum->value, 1);
        if (mpfr_zero_p(sum->value))
            sum->error = cancelled ? 0 : NAN;
    }
    number_add_rounding(sum, ternary);
}

void number_add(Number *result, const Number *a, const Number *b) {
    finish_sum(result, a, b, 1, mpfr_add(result->value, a->value, b->value, MPFR_RNDN));
}

void number_subtract(Number *result, const Number *a, const Number *b) {
    finish_sum(result, a, b, -1, mpfr_sub(result->value, a->value, b->value, MPFR_RNDN));
}

void number_multiply(Number *result, const Number *a, const Number *b) {
    result->error = a->error + b->error;
    number_add_rounding(result, mpfr_mul(result->value, a->value, b->value, MPFR_RNDN));
}

void number_divide(Number *result, const Number *a, const Number *b) {
    result->error = a->error - b->error;
    number_add_rounding(result, mpfr_div(result->value, a->value, b->value, MPFR_RNDN));
}

void number_sqrt(Number *result, const Number *a) {
    result->error = a->error / 2;
    number_add_rounding(result, mpfr_sqrt(result->value, a->value, MPFR_RNDN));
}

/* Every rounding steps at multiples of 1/2, and (1 / 3) * 3 must not fall just short of one. */
static void snap_to_half(Number *result, const Number *a) {
    NUMBER_LOCAL(gap, a);
    mpfr_mul_2ui(result->value, a->value, 1, MPFR_RNDN);
    mpfr_rint(result->value, result->value, MPFR_RNDN);
    mpfr_div_2ui(result->value, result->value, 1, MPFR_RNDN);
    mpfr_sub(gap.value, a->value, result->value, MPFR_RNDN);
    if (fabs(number_ratio(&gap, a)) * NOISE >= fabs(a->error))
        mpfr_set(result->value, a->value, MPFR_RNDN);
}

void number_round(Number *result, const Number *a, mpfr_rnd_t direction) {
    number_copy(result, a);
    if (a->error != 0)
        snap_to_half(result, a);
    if (direction == MPFR_RNDNA)
        mpfr_round(result->value, result->value);
    else
        mpfr_rint(result->value, result->value, direction);
    result->error = number_is_trusted(a) ? 0 : NAN;
}

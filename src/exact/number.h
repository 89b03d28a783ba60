/* number.h: wide floats that know roughly how wrong they are.
 * Each carries a signed, first-order estimate of its rounding error. Unlike an interval it does not blow up in a
 * stable computation, yet it tells noise from a small result, and shows when chaos has used up the precision.
 * Results must not share storage with arguments. */
#pragma once
#include "graph/graph.h"
#include <mpfr.h>

typedef struct {
    mpfr_t value;
    double error; /* relative; 0 if the value is exact, NaN if it is unknown */
} Number;

/* The widest precision whose errors a double can still hold. */
enum { NUMBER_MOST_BITS = 959, NUMBER_MOST_LIMBS = (NUMBER_MOST_BITS + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS };

/* Makes a zero that lives in `limbs` and needs no freeing. */
void number_init(Number *number, mpfr_prec_t precision, mp_limb_t *limbs);
/* Declares a Number on the stack, as wide as `like`. */
#define NUMBER_LOCAL(name, like)                                                                                       \
    mp_limb_t name##_limbs[NUMBER_MOST_LIMBS];                                                                         \
    Number name;                                                                                                       \
    number_init(&(name), mpfr_get_prec((like)->value), name##_limbs)

/* True if it is right to at least the precision of long double. */
bool number_is_trusted(const Number *number);
/* True if its error may well be all there is to it. */
bool number_is_noise(const Number *number);
void number_set_unknown(Number *result);
void number_set(Number *result, long double value);
void number_copy(Number *result, const Number *a);
/* Accounts for the rounding that made `result`, given MPFR's ternary value. */
void number_add_rounding(Number *result, int ternary);
/* a / b, to a few digits; 0 unless both are finite and non-zero. */
double number_ratio(const Number *a, const Number *b);

/* A sum that cancels down to its own rounding error is exactly 0. */
void number_add(Number *result, const Number *a, const Number *b);
void number_subtract(Number *result, const Number *a, const Number *b);
void number_multiply(Number *result, const Number *a, const Number *b);
void number_divide(Number *result, const Number *a, const Number *b);
void number_sqrt(Number *result, const Number *a);
/* To an integer; MPFR_RNDNA sends ties away from zero. A value within its own error of a step counts as on it. */
void number_round(Number *result, const Number *a, mpfr_rnd_t direction);

/* `b` is ignored by functions of one argument, and `direction` by all but rint. */
void number_call(Number *result, Function function, const Number *a, const Number *b, mpfr_rnd_t direction);
/* Roughly, in additions. */
int number_call_cost(Function function);

#include "reference.h"
#include <math.h>
#include <mpfr.h>

/* The exponents of the least normal number and of the first that overflows, as frexp gives them. */
static int least_exponent(Type type) {
    return type == TYPE_F16 ? -13 : type == TYPE_F32 ? FLT_MIN_EXP : type == TYPE_F64 ? DBL_MIN_EXP : LDBL_MIN_EXP;
}

static int greatest_exponent(Type type) {
    return 3 - least_exponent(type);
}

static mpfr_rnd_t rounding_of(unsigned mode) {
    static const mpfr_rnd_t roundings[] = {MPFR_RNDN, MPFR_RNDD, MPFR_RNDU, MPFR_RNDZ};
    return roundings[mode & MODE_ROUNDING];
}

static void flush(mpfr_t x, Type type) {
    if (mpfr_regular_p(x) && mpfr_get_exp(x) < least_exponent(type))
        mpfr_set_zero(x, mpfr_sgn(x));
}

static void load_input(mpfr_t x, const Node *input, unsigned mode) {
    if (input->type == TYPE_INT && input->exponent)
        mpfr_set_ui(x, input->bits, MPFR_RNDN);
    else
        mpfr_set_ld(x, node_value(input), MPFR_RNDN);
    mpfr_setsign(x, x, input->type == TYPE_INT ? mpfr_signbit(x) : signbit(node_value(input)), MPFR_RNDN);
    if (mode & MODE_FLUSH_INPUTS && input->type != TYPE_INT)
        flush(x, input->type);
}

static int call_exactly(mpfr_t result, Function function, mpfr_t *in, mpfr_rnd_t rounding) {
    switch (function) {
    case FUNCTION_FMOD:
        return mpfr_fmod(result, in[0], in[1], rounding);
    case FUNCTION_REMAINDER:
        return mpfr_remainder(result, in[0], in[1], rounding);
    case FUNCTION_COPYSIGN:
        return mpfr_copysign(result, in[0], in[1], rounding);
    case FUNCTION_ROUND:
        return mpfr_round(result, in[0]), 0;
    default:
        mpfr_rint(result, in[0],
                  function == FUNCTION_FLOOR   ? MPFR_RNDD
                  : function == FUNCTION_CEIL  ? MPFR_RNDU
                  : function == FUNCTION_TRUNC ? MPFR_RNDZ
                                               : rounding);
        return 0;
    }
}

static int operate(mpfr_t result, const Node *node, mpfr_t *in) {
    mpfr_rnd_t rounding = rounding_of(node->mode);
    if (node->op == OP_FNMA || node->op == OP_FNMS || node->op == OP_NEG)
        mpfr_neg(in[0], in[0], MPFR_RNDN);
    switch (node->op) {
    case OP_ADD:
        return mpfr_add(result, in[0], in[1], rounding);
    case OP_SUB:
        return mpfr_sub(result, in[0], in[1], rounding);
    case OP_MUL:
        return mpfr_mul(result, in[0], in[1], rounding);
    case OP_DIV:
        return mpfr_div(result, in[0], in[1], rounding);
    case OP_SQRT:
        return mpfr_sqrt(result, in[0], rounding);
    case OP_FMA:
    case OP_FNMA:
        return mpfr_fma(result, in[0], in[1], in[2], rounding);
    case OP_FMS:
    case OP_FNMS:
        return mpfr_fms(result, in[0], in[1], in[2], rounding);
    case OP_ABS:
        return mpfr_abs(result, in[0], rounding);
    case OP_SCALE:
        return mpfr_mul_2si(result, in[0], (int32_t)node->detail, rounding);
    case OP_CALL:
        return call_exactly(result, node->detail, in, rounding);
    default:
        return mpfr_set(result, in[0], rounding);
    }
}

/* x86 tells whether a result is tiny after it has rounded it. */
static long double rounded_result(const Node *node, mpfr_t *in) {
    mpfr_t result;
    mpfr_init2(result, type_precision(node->type));
    int direction = operate(result, node, in);
    if (node->mode & MODE_FLUSH_RESULTS)
        flush(result, node->type);
    mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
    mpfr_set_emin(least_exponent(node->type) - type_precision(node->type) + 1);
    mpfr_set_emax(greatest_exponent(node->type));
    mpfr_subnormalize(result, mpfr_check_range(result, direction, rounding_of(node->mode)), rounding_of(node->mode));
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    long double value = mpfr_get_ld(result, MPFR_RNDN);
    mpfr_clear(result);
    return value;
}

static bool is_same(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* Near the ends of the range estimates flush, and the x87 reduces large angles by a short pi. */
static bool is_near(const Node *node, long double x, long double y) {
    bool is_estimate = node->op != OP_CALL;
    long double expected = !is_estimate                  ? function_estimate(node->detail, x, y)
                           : node->op == OP_RCP_ESTIMATE ? 1 / x
                                                         : 1 / sqrtl(x);
    if (!(fabsl(x) > 1e-30 && fabsl(x) < (is_estimate ? 1e30 : 1e3)) || isnan(expected))
        return true;
    long double tolerance = is_estimate ? 0x1p-11 : node->type == TYPE_F32 ? 1e-6 : 1e-14;
    return fabsl(node_value(node) - expected) <= tolerance * (fabsl(expected) + (is_estimate ? 0 : 1e-2));
}

static bool integer_agrees(const Node *node, mpfr_t input) {
    mpfr_rint(input, input, node->detail & TO_INT_TRUNCATES ? MPFR_RNDZ : rounding_of(node->mode));
    long double integer = mpfr_get_ld(input, MPFR_RNDN);
    bool is_equal = integer == (node->detail & TO_INT_UNSIGNED ? (long double)node->bits : node_value(node));
    return is_equal == !(node->detail & TO_INT_INVALID);
}

static bool agrees(const Node *node, mpfr_t *in) {
    if (node->op == OP_COMPARE)
        return node->bits == (mpfr_unordered_p(in[0], in[1]) ? RELATION_UNORDERED
                              : mpfr_less_p(in[0], in[1])    ? RELATION_LESS
                              : mpfr_equal_p(in[0], in[1])   ? RELATION_EQUAL
                                                             : RELATION_GREATER);
    if (node->op == OP_TO_INT)
        return integer_agrees(node, in[0]);
    if (node->op == OP_RCP_ESTIMATE || node->op == OP_RSQRT_ESTIMATE ||
        (node->op == OP_CALL && !function_is_exact(node->detail)))
        return is_near(node, mpfr_get_ld(in[0], MPFR_RNDN), mpfr_get_ld(in[1], MPFR_RNDN));
    return is_same(node_value(node), rounded_result(node, in));
}

bool reference_agrees(const Graph *graph, NodeId id) {
    const Node *node = &graph->nodes[id];
    if (node->op == OP_INPUT || node->op == OP_INTEGER || node->op == OP_FROM_BITS || node->op == OP_OPAQUE)
        return true;
    const Node *first = &graph->nodes[node->in[0]];
    bool is_valued_integer = node->in[0] && first->op == OP_INPUT && first->detail != SOURCE_CLOCK;
    if (node->op == OP_FROM_INT && !is_valued_integer)
        return true;
    mpfr_t in[3];
    for (int i = 0; i < 3; i++) {
        mpfr_init2(in[i], 64);
        load_input(in[i], &graph->nodes[i < op_arity(node->op) ? node->in[i] : 0], node->mode);
    }
    bool result = agrees(node, in);
    for (int i = 0; i < 3; i++)
        mpfr_clear(in[i]);
    return result;
}

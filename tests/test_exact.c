/* Exact values, against GMP's rationals, published constants, identities and the host's long double functions. */
#include "exact/exact.h"
#include "support/harness.h"
#include <gmp.h>
#include <math.h>

static Graph *new_graph(void) {
    return graph_new(1 << 22, NULL);
}

static NodeId recorded(Graph *graph, Node node, long double value) {
    node_set_value(&node, value);
    return graph_add(graph, node);
}

static NodeId input(Graph *graph, double value) {
    return recorded(graph, (Node){.op = OP_INPUT, .type = TYPE_F64}, value);
}

/* The recorded value is nonsense, so that using it shows. */
static NodeId apply(Graph *graph, Op op, NodeId a, NodeId b, uint32_t third_or_detail) {
    Type type = op == OP_TO_INT || op == OP_INTEGER || op == OP_COMPARE ? TYPE_INT : TYPE_F64;
    return recorded(graph, (Node){.op = op, .type = type, .in = {a, b, third_or_detail}}, 12345);
}

static NodeId fraction(Graph *graph, double numerator, double denominator) {
    return apply(graph, OP_DIV, input(graph, numerator), input(graph, denominator), 0);
}

static Exact exact_of(const Graph *graph, NodeId node) {
    Exact exact;
    exact_evaluate(graph, &node, 1, NULL, NULL, &exact);
    return exact;
}

/* Drags a long chain into the evaluation, which then runs at the usual precision instead of the highest. */
static Exact exact_in_large_run(Graph *graph, NodeId node) {
    NodeId nodes[] = {node, input(graph, 1)};
    for (int i = 0; i < 110000; i++)
        nodes[1] = apply(graph, OP_NEG, nodes[1], 0, 0);
    Exact results[2];
    exact_evaluate(graph, nodes, 2, NULL, NULL, results);
    return results[0];
}

static void assert_is(Exact exact, long double wanted) {
    assert_true(exact.known);
    bool same = isnan(wanted) ? isnan(exact.value) : exact.value == wanted && !signbit(exact.value) == !signbit(wanted);
    if (!same || exact.rest != 0)
        fail_msg("got %La + %La, wanted %La", exact.value, exact.rest, wanted);
}

static void assert_prints(Exact exact, Type type, const char *wanted) {
    g_autofree char *text = exact_format(&exact, type);
    assert_string_equal(text, wanted);
}

static void subtract_long_double(mpq_t from, long double value) {
    mpq_t part;
    mpq_init(part);
    for (int i = 0; i < 2; i++) {
        mpq_set_d(part, (double)value);
        mpq_sub(from, from, part);
        value -= (double)value;
    }
    mpq_clear(part);
}

static void assert_near_rational(Exact exact, mpq_t truth) {
    assert_true(exact.known);
    mpq_t error;
    mpq_init(error);
    mpq_set(error, truth);
    subtract_long_double(error, exact.value);
    subtract_long_double(error, exact.rest);
    assert_true(fabs(mpq_get_d(error)) <= fabs(mpq_get_d(truth)) * 0x1p-120);
    mpq_clear(error);
}

static void apply_to_rationals(Op op, mpq_t result, mpq_t a, mpq_t b, mpq_t c) {
    void (*const plain[OP_COUNT])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {
        [OP_ADD] = mpq_add, [OP_SUB] = mpq_sub, [OP_MUL] = mpq_mul, [OP_DIV] = mpq_div};
    void (*const unary[OP_COUNT])(mpq_ptr, mpq_srcptr) = {[OP_NEG] = mpq_neg,
                                                          [OP_ABS] = mpq_abs,
                                                          [OP_NARROW] = mpq_set,
                                                          [OP_WIDEN] = mpq_set,
                                                          [OP_RCP_ESTIMATE] = mpq_inv};
    if (plain[op]) {
        plain[op](result, a, b);
    } else if (unary[op]) {
        unary[op](result, a);
    } else {
        mpq_mul(result, a, b);
        if (op == OP_FNMA || op == OP_FNMS)
            mpq_neg(result, result);
        (op == OP_FMA || op == OP_FNMA ? mpq_add : mpq_sub)(result, result, c);
    }
}

static void check_random_graph(guint32 seed) {
    enum { INPUTS = 6, NODES = 30 };
    static const Op ops[] = {OP_ADD,  OP_SUB, OP_MUL, OP_DIV,    OP_FMA,   OP_FMS,         OP_FNMA,
                             OP_FNMS, OP_NEG, OP_ABS, OP_NARROW, OP_WIDEN, OP_RCP_ESTIMATE};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Graph) graph = new_graph();
    mpq_t truth[NODES];
    for (int id = 1; id < NODES; id++) {
        mpq_init(truth[id]);
        if (id <= INPUTS) {
            input(graph, g_rand_double_range(random, -4, 4));
            mpq_set_d(truth[id], (double)node_value(&graph->nodes[id]));
            continue;
        }
        Op op = ops[g_rand_int_range(random, 0, G_N_ELEMENTS(ops))];
        NodeId in[3];
        for (int i = 0; i < 3; i++)
            in[i] = g_rand_int_range(random, 1, id);
        if (mpq_sgn(truth[in[0]]) == 0 || mpq_sgn(truth[in[1]]) == 0)
            op = OP_ADD;
        apply(graph, op, in[0], in[1], in[2]);
        apply_to_rationals(op, truth[id], truth[in[0]], truth[in[1]], truth[in[2]]);
    }
    NodeId asked[] = {NODES - 1, NODES - 2, INPUTS + 3, NODES - 1, 1};
    Exact results[G_N_ELEMENTS(asked)];
    exact_evaluate(graph, asked, G_N_ELEMENTS(asked), NULL, NULL, results);
    for (size_t i = 0; i < G_N_ELEMENTS(asked); i++)
        assert_near_rational(results[i], truth[asked[i]]);
    if (seed % 50 == 0)
        assert_near_rational(exact_in_large_run(graph, NODES - 1), truth[NODES - 1]);
    for (int id = 1; id < NODES; id++)
        mpq_clear(truth[id]);
}

static void arithmetic_matches_rationals(void **state G_GNUC_UNUSED) {
    for (guint32 seed = 0; seed < 300; seed++)
        check_random_graph(seed);
}

static void long_sum_with_many_live_values(void **state G_GNUC_UNUSED) {
    enum { TERMS = 50000 };
    g_autoptr(Graph) graph = new_graph();
    g_autofree NodeId *terms = g_new(NodeId, TERMS);
    for (int k = 1; k <= TERMS; k++)
        terms[k - 1] = fraction(graph, 1, k * (k + 1.0));
    NodeId sum = input(graph, 0);
    for (int k = 0; k < TERMS; k++)
        sum = apply(graph, OP_ADD, sum, terms[k], 0);
    mpq_t truth;
    mpq_init(truth);
    mpq_set_ui(truth, TERMS, TERMS + 1); /* The sum telescopes. */
    assert_near_rational(exact_of(graph, sum), truth);
    mpq_clear(truth);
}

static void constants_have_their_published_digits(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    NodeId one = input(graph, 1), two = input(graph, 2);
    NodeId pi = apply(graph, OP_SCALE, apply(graph, OP_CALL, one, 0, FUNCTION_ATAN), 0, 2);
    assert_prints(exact_of(graph, pi), TYPE_F80, "3.14159265358979323846264");
    assert_prints(exact_of(graph, apply(graph, OP_CALL, one, 0, FUNCTION_EXP)), TYPE_F64, "2.7182818284590452354");
    assert_prints(exact_of(graph, apply(graph, OP_SQRT, two, 0, 0)), TYPE_F32, "1.41421356237");
    assert_prints(exact_of(graph, apply(graph, OP_RSQRT_ESTIMATE, two, 0, 0)), TYPE_F32, "0.707106781187");
    assert_prints(exact_of(graph, apply(graph, OP_SCALE, one, 0, (uint32_t)-3)), TYPE_F64, "0.125");
    assert_prints(exact_of(graph, input(graph, -0.0)), TYPE_F64, "-0");
}

static void assert_near_host(Graph *graph, Function function, double x, double y) {
    NodeId second = function_arity(function) == 2 ? input(graph, y) : 0;
    Exact exact = exact_of(graph, apply(graph, OP_CALL, input(graph, x), second, function));
    long double host = function_estimate(function, x, y);
    if (!isfinite(host) || host == 0)
        assert_is(exact, host);
    else if (!exact.known || !(exact_relative_error(&exact, host) < 1e-16))
        fail_msg("%s(%a, %a) is %La, not %La", function_name(function), x, y, exact.value, host);
}

static void every_function_matches_the_host(void **state G_GNUC_UNUSED) {
    static const double points[] = {0.3, -0.7, 1, 2.5, -3.5, 11.25, 0.0, -0.0, INFINITY, -INFINITY};
    g_autoptr(Graph) graph = new_graph();
    for (Function function = 0; function < FUNCTION_COUNT; function++)
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
            for (size_t j = 0; j < (function_arity(function) == 2 ? G_N_ELEMENTS(points) : 1); j++)
                if (!(function == FUNCTION_J1 && points[i] == -INFINITY)) /* No standard gives this zero's sign. */
                    assert_near_host(graph, function, points[i], points[j]);
}

static void special_values_follow_the_processor(void **state G_GNUC_UNUSED) {
    static const double points[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN};
    g_autoptr(Graph) graph = new_graph();
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(points); j++) {
            double x = points[i], y = points[j];
            NodeId a = input(graph, x), b = input(graph, y);
            assert_is(exact_of(graph, apply(graph, OP_ADD, a, b, 0)), x + y);
            assert_is(exact_of(graph, apply(graph, OP_SUB, a, b, 0)), x - y);
            assert_is(exact_of(graph, apply(graph, OP_MUL, a, b, 0)), x * y);
            assert_is(exact_of(graph, apply(graph, OP_DIV, a, b, 0)), x / y);
            assert_is(exact_of(graph, apply(graph, OP_FNMS, a, b, b)), fma(-x, y, -y));
            assert_is(exact_of(graph, apply(graph, OP_RSQRT_ESTIMATE, a, 0, 0)), 1 / sqrt(x));
            Relation order = x < y ? RELATION_LESS : RELATION_GREATER;
            Relation relation = x == y ? RELATION_EQUAL : order;
            assert_is(exact_of(graph, apply(graph, OP_COMPARE, a, b, 0)),
                      isunordered(x, y) ? RELATION_UNORDERED : relation);
        }
    }
}

static void noise_is_not_a_result(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    for (int n = 3; n < 60; n++) {
        NodeId part = fraction(graph, 1, n), one = input(graph, 1), sum = part;
        for (int i = 1; i < n; i++)
            sum = apply(graph, OP_ADD, sum, part, 0);
        assert_is(exact_of(graph, sum), 1);
        assert_is(exact_of(graph, apply(graph, OP_SUB, sum, one, 0)), 0);
        assert_is(exact_of(graph, apply(graph, OP_COMPARE, sum, one, 0)), RELATION_EQUAL);
        assert_is(exact_of(graph, apply(graph, OP_TO_INT, sum, 0, TO_INT_TRUNCATES)), 1);
        assert_is(exact_of(graph, apply(graph, OP_CALL, sum, 0, FUNCTION_CEIL)), 1);
        assert_is(exact_of(graph, apply(graph, OP_CALL, sum, 0, FUNCTION_LOG)), 0);
        assert_is(exact_of(graph, apply(graph, OP_CALL, one, part, FUNCTION_FMOD)), 0);
        if (n % 10 == 1)
            assert_is(exact_in_large_run(graph, apply(graph, OP_SUB, sum, one, 0)), 0);
    }
    NodeId pi = apply(graph, OP_CALL, input(graph, -1), 0, FUNCTION_ACOS);
    assert_is(exact_of(graph, apply(graph, OP_CALL, pi, 0, FUNCTION_SIN)), 0);
}

static void small_results_survive_cancellation(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    NodeId huge = fraction(graph, 1e200, 3);
    NodeId sum = apply(graph, OP_ADD, huge, input(graph, 1.5), 0);
    assert_is(exact_of(graph, apply(graph, OP_SUB, sum, huge, 0)), 1.5);
}

static NodeId logistic_map(Graph *graph, double start, int steps) {
    NodeId x = input(graph, start), one = input(graph, 1);
    for (int i = 0; i < steps; i++)
        x = apply(graph, OP_SCALE, apply(graph, OP_MUL, x, apply(graph, OP_SUB, one, x, 0), 0), 0, 2);
    return x;
}

static void chaos_is_exact_until_it_is_unknown(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    /* After n steps the map gives sin(2^n asin(sqrt(x)))^2. */
    NodeId angle = apply(graph, OP_CALL, apply(graph, OP_SQRT, input(graph, 0.3), 0, 0), 0, FUNCTION_ASIN);
    NodeId sine = apply(graph, OP_CALL, apply(graph, OP_SCALE, angle, 0, 500), 0, FUNCTION_SIN);
    Exact closed = exact_of(graph, apply(graph, OP_MUL, sine, sine, 0));
    Exact iterated = exact_of(graph, logistic_map(graph, 0.3, 500));
    assert_true(closed.known && iterated.known && closed.value == iterated.value);
    assert_false(exact_of(graph, logistic_map(graph, 0.3, 1000)).known);
    assert_false(exact_of(graph, logistic_map(graph, 0.3, 5000)).known);
    assert_false(exact_in_large_run(graph, logistic_map(graph, 0.3, 200)).known);
}

/* Interval arithmetic would lose half a bit a step here. */
static void long_stable_rotation_stays_known(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    NodeId x = input(graph, 1), y = input(graph, 0), cosine = fraction(graph, 3, 5), sine = fraction(graph, 4, 5);
    for (int i = 0; i < 50000; i++) {
        NodeId next = apply(graph, OP_FMS, x, cosine, apply(graph, OP_MUL, y, sine, 0));
        y = apply(graph, OP_FMA, x, sine, apply(graph, OP_MUL, y, cosine, 0));
        x = next;
    }
    assert_is(exact_of(graph, apply(graph, OP_CALL, x, y, FUNCTION_HYPOT)), 1);
}

static void integers_are_converted_exactly(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    NodeId under_three = apply(graph, OP_MUL, input(graph, 0.3), input(graph, 10), 0); /* 3.0 when rounded */
    NodeId truncated = apply(graph, OP_TO_INT, under_three, 0, TO_INT_TRUNCATES);
    assert_is(exact_of(graph, apply(graph, OP_FROM_INT, truncated, 0, 3)), 2);
    assert_is(exact_of(graph, apply(graph, OP_TO_INT, under_three, 0, 0)), 3);
    assert_is(exact_of(graph, apply(graph, OP_TO_INT, input(graph, -0.5), 0, 0)), 0);
    assert_is(exact_of(graph, graph_add(graph, (Node){.op = OP_TO_INT, .in = {under_three}, .mode = MODE_DOWN})), 2);
    NodeId large = input(graph, 3e9);
    assert_false(exact_of(graph, apply(graph, OP_TO_INT, large, 0, 0)).known);
    assert_is(exact_of(graph, apply(graph, OP_TO_INT, large, 0, TO_INT_UNSIGNED)), 3e9);
    assert_false(exact_of(graph, apply(graph, OP_TO_INT, input(graph, NAN), 0, TO_INT_64)).known);

    static const int64_t integers[] = {0, -7, 16777217, -2147483647, 4294967295, 1099511627777, -9007199254740993};
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++) {
        Node node = {.op = OP_FROM_INT, .type = TYPE_F32, .in = {0, 0, (uint32_t)integers[i]}};
        assert_is(exact_of(graph, recorded(graph, node, integers[i])), integers[i]);
    }
}

static bool is_listed(NodeId node, void *data) {
    return node == *(NodeId *)data;
}

static Exact exact_given(const Graph *graph, NodeId node, NodeId given) {
    Exact exact;
    exact_evaluate(graph, &node, 1, is_listed, &given, &exact);
    return exact;
}

static void code_without_meaning_is_unknown_unless_given(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    NodeId third = fraction(graph, 1, 3);
    NodeId integer = apply(graph, OP_INTEGER, apply(graph, OP_TO_INT, third, 0, 0), 0, 0);
    NodeId makers[] = {apply(graph, OP_OPAQUE, third, 0, 0), apply(graph, OP_FROM_BITS, 0, third, 0),
                       apply(graph, OP_FROM_INT, integer, 0, 12345)};
    for (size_t i = 0; i < G_N_ELEMENTS(makers); i++) {
        NodeId negated = apply(graph, OP_NEG, makers[i], 0, 0);
        assert_false(exact_of(graph, negated).known);
        assert_is(exact_given(graph, negated, makers[i]), -12345);
    }
    assert_false(exact_of(graph, integer).known);
    assert_false(exact_of(graph, 0).known);
    assert_is(exact_given(graph, apply(graph, OP_ABS, third, 0, 0), third), 12345);
    NodeId count = apply(graph, OP_INTEGER, recorded(graph, (Node){.op = OP_INPUT, .type = TYPE_INT}, 5), 0, 0);
    assert_is(exact_of(graph, apply(graph, OP_FROM_INT, count, 0, 12345)), 12345);
}

static void costly_calls_are_rationed(void **state G_GNUC_UNUSED) {
    g_autoptr(Graph) graph = new_graph();
    NodeId zero = input(graph, 0), nodes[] = {apply(graph, OP_CALL, zero, 0, FUNCTION_ERF), zero};
    for (int i = 0; i < 100000; i++)
        nodes[1] = apply(graph, OP_CALL, nodes[1], 0, FUNCTION_ERF);
    Exact results[2];
    exact_evaluate(graph, nodes, 2, NULL, NULL, results);
    assert_is(results[0], 0);
    assert_false(results[1].known);
    NodeId enormous = apply(graph, OP_SCALE, input(graph, 1), 0, 1000000000);
    assert_false(exact_of(graph, apply(graph, OP_CALL, enormous, 0, FUNCTION_SIN)).known);
}

static void relative_errors(void **state G_GNUC_UNUSED) {
    assert_true(exact_relative_error(&(Exact){true, -4, 0}, -5) == 0.25);
    assert_true(exact_relative_error(&(Exact){true, 1, 0x1p-80L}, 1) == 0x1p-80);
    assert_true(exact_relative_error(&(Exact){true, 0, 0}, -3) == 3);
    assert_true(exact_relative_error(&(Exact){true, NAN, 0}, NAN) == 0);
    assert_true(isinf(exact_relative_error(&(Exact){true, 1, 0}, NAN)));
    assert_true(isinf(exact_relative_error(&(Exact){true, INFINITY, 0}, -INFINITY)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_matches_rationals),
        cmocka_unit_test(long_sum_with_many_live_values),
        cmocka_unit_test(constants_have_their_published_digits),
        cmocka_unit_test(every_function_matches_the_host),
        cmocka_unit_test(special_values_follow_the_processor),
        cmocka_unit_test(noise_is_not_a_result),
        cmocka_unit_test(small_results_survive_cancellation),
        cmocka_unit_test(chaos_is_exact_until_it_is_unknown),
        cmocka_unit_test(long_stable_rotation_stays_known),
        cmocka_unit_test(integers_are_converted_exactly),
        cmocka_unit_test(code_without_meaning_is_unknown_unless_given),
        cmocka_unit_test(costly_calls_are_rationed),
        cmocka_unit_test(relative_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "pairing/fingerprint.h"
#include "graph/arithmetic.h"
#include "graph/idioms.h"
#include "pairing/fractions.h"

enum { POWER_STEP = 256, POWER_BIAS = 1 << 15, CACHED_INVERSES = 1024, REFINEMENT_DEPTH = 4, MOST_CONSTANTS = 4096 };

typedef struct {
    Graph *graph;
    GHashTable *constants; /* from the fingerprint of a constant of either side to that of its fraction */
    uint32_t fine[POWER_STEP], coarse[2 * POWER_BIAS / POWER_STEP]; /* 2^e is the product of one of each */
    struct {
        uint32_t of, inverse;
    } inverses[CACHED_INVERSES];
    NodeId last_root_estimate;
} Field;

static uint32_t add(uint32_t x, uint32_t y) {
    return ((uint64_t)x + y) % FINGERPRINT_PRIME;
}

static uint32_t multiply(uint32_t x, uint32_t y) {
    return (uint64_t)x * y % FINGERPRINT_PRIME;
}

static uint32_t power(uint32_t base, uint32_t exponent) {
    uint32_t result = 1;
    for (; exponent; exponent /= 2, base = multiply(base, base))
        if (exponent & 1)
            result = multiply(result, base);
    return result;
}

static uint32_t inverse(Field *field, uint32_t x) {
    size_t slot = x % CACHED_INVERSES;
    if (field->inverses[slot].of != x) {
        field->inverses[slot].of = x;
        field->inverses[slot].inverse = power(x, FINGERPRINT_PRIME - 2);
    }
    return field->inverses[slot].inverse;
}

static void tabulate_powers(Field *field) {
    field->fine[0] = 1;
    for (size_t i = 1; i < G_N_ELEMENTS(field->fine); i++)
        field->fine[i] = multiply(field->fine[i - 1], 2);
    field->coarse[0] = inverse(field, power(2, POWER_BIAS));
    uint32_t step = power(2, POWER_STEP);
    for (size_t i = 1; i < G_N_ELEMENTS(field->coarse); i++)
        field->coarse[i] = multiply(field->coarse[i - 1], step);
}

static uint32_t scaled(const Field *field, uint32_t x, int exponent) {
    unsigned biased = CLAMP(exponent, -POWER_BIAS, POWER_BIAS - 1) + POWER_BIAS;
    return multiply(x, multiply(field->fine[biased % POWER_STEP], field->coarse[biased / POWER_STEP]));
}

static uint32_t with_sign(uint32_t x, bool negative) {
    return negative ? fingerprint_negated(x) : x;
}

static uint32_t hashed(uint32_t function, uint32_t x, uint32_t y) {
    return hash_mix(hash_mix((uint64_t)(function + 1) << 32 | x) + y) % FINGERPRINT_PRIME;
}

static uint32_t of_value(const Field *field, long double value) {
    if (isnan(value))
        return hashed(OP_INPUT, 0, 0);
    if (isinf(value))
        return with_sign(hashed(OP_INPUT, 1, 0), value < 0);
    Node wide = {.type = TYPE_F80};
    node_set_value(&wide, value);
    int exponent = MAX(wide.exponent & 0x7fff, 1) - 16383 - 63;
    return with_sign(scaled(field, wide.bits % FINGERPRINT_PRIME, exponent), wide.exponent >> 15);
}

/* A compiler turns x/7.11 into x*0.1406..., and x*0.1*3 into x*0.3. Taking each constant for the fraction that it was
 * rounded from keeps such rewrites equal. The other side may hold the same number in a variable. */
static uint32_t of_input(const Field *field, const Node *node) {
    long double value = node_value(node);
    uint32_t exact = of_value(field, fabsl(value));
    uint32_t fraction = GPOINTER_TO_UINT(g_hash_table_lookup(field->constants, GUINT_TO_POINTER(exact)));
    return with_sign(fraction ? fraction : exact, value < 0);
}

static void *collect_constants(void *data) {
    Field *field = data;
    graph_fold_idioms(field->graph);
    tabulate_powers(field);
    for (const Node *node = field->graph->nodes + 1; node < field->graph->nodes + field->graph->count; node++) {
        if (!node_is_constant(node) || g_hash_table_size(field->constants) >= MOST_CONSTANTS)
            continue;
        long double size = fabsl(node_value(node));
        gpointer exact = GUINT_TO_POINTER(of_value(field, size));
        if (g_hash_table_contains(field->constants, exact))
            continue;
        Fraction fraction;
        uint32_t meant = simple_fraction(size, &fraction)
                             ? multiply(fraction.numerator % FINGERPRINT_PRIME,
                                        inverse(field, fraction.denominator % FINGERPRINT_PRIME))
                             : 0;
        g_hash_table_insert(field->constants, exact, GUINT_TO_POINTER(meant));
    }
    return NULL;
}

/* The roots of 0 and 1 are often folded away on one side. */
static uint32_t of_root(uint32_t x) {
    return x <= 1 ? x : hashed(OP_SQRT, x, 0);
}

static bool is_close(long double x, long double y) {
    return fabsl(x - y) < 0x1p-10L * fabsl(y);
}

/* A hashed root does not square to its argument, so Newton's steps on an estimate must be recognised by value. */
static bool refines_estimate(Field *field, const Node *user, const Node *node, int depth, uint32_t *fingerprint) {
    const Node *nodes = field->graph->nodes;
    if (node->op == OP_RSQRT_ESTIMATE) {
        long double value = node_value(user), estimate = node_value(node);
        bool is_reciprocal = is_close(value, estimate);
        *fingerprint = is_reciprocal ? node->fingerprint : of_root(nodes[node->in[0]].fingerprint);
        return is_reciprocal || is_close(value, 1 / estimate);
    }
    if (depth == 0 || (node->op != OP_MUL && !op_is_sum(node->op) && !op_is_fused(node->op)))
        return false;
    for (int i = 0; i < op_arity(node->op); i++)
        if (refines_estimate(field, user, &nodes[node->in[i]], depth - 1, fingerprint))
            return true;
    return false;
}

/* Masks that only set or copy a sign keep the size of what they were given. */
static uint32_t of_bits(const Field *field, const Node *node) {
    const Node *nodes = field->graph->nodes;
    long double value = node_value(node);
    for (int i = 0; i < op_arity(node->op); i++) {
        const Node *input = &nodes[node->in[i]];
        if (input->op == OP_INTEGER)
            input = &nodes[input->in[0]];
        if (input->type != TYPE_INT && fabsl(node_value(input)) == fabsl(value))
            return with_sign(input->fingerprint, node_value(input) != value);
    }
    return of_value(field, value);
}

static uint32_t of_call(const Field *field, const Node *node, uint32_t x, uint32_t y) {
    const Node *nodes = field->graph->nodes;
    long double value = node_value(node);
    if (node->detail == FUNCTION_COPYSIGN)
        return with_sign(x, value != node_value(&nodes[node->in[0]]));
    if (function_is_exact(node->detail) && function_arity(node->detail) == 1)
        return of_value(field, value);
    if (node->detail == FUNCTION_POW) {
        long double exponent = node_value(&nodes[node->in[1]]), halves = 2 * fabsl(exponent);
        if (halves <= 64 && halves == truncl(halves)) {
            uint32_t size = multiply(power(x, (uint32_t)halves / 2), (uint32_t)halves & 1 ? of_root(x) : 1);
            return exponent < 0 ? power(size, FINGERPRINT_PRIME - 2) : size;
        }
    }
    return hashed(OP_COUNT + node->detail, x, y);
}

static uint32_t of_node(Field *field, const Node *node) {
    const Node *nodes = field->graph->nodes;
    if (node->op == OP_INPUT)
        return of_input(field, node);
    uint32_t x = nodes[node->in[0]].fingerprint, y = op_arity(node->op) > 1 ? nodes[node->in[1]].fingerprint : 0;
    switch (node->op) {
    case OP_ADD:
    case OP_SUB:
        return add(x, with_sign(y, node->op == OP_SUB));
    case OP_MUL:
        return multiply(x, y);
    case OP_DIV:
        return y ? multiply(x, inverse(field, y)) : hashed(OP_DIV, x, 0);
    case OP_FMA:
    case OP_FMS:
    case OP_FNMA:
    case OP_FNMS:
        return add(with_sign(multiply(x, y), node->op == OP_FNMA || node->op == OP_FNMS),
                   with_sign(nodes[node->in[2]].fingerprint, node->op == OP_FMS || node->op == OP_FNMS));
    case OP_SQRT:
        return of_root(x);
    case OP_NEG:
        return fingerprint_negated(x);
    case OP_ABS:
        return with_sign(x, signbit(node_value(&nodes[node->in[0]])));
    case OP_WIDEN:
    case OP_NARROW:
        return x;
    case OP_SCALE:
        return scaled(field, x, (int32_t)node->detail);
    case OP_RCP_ESTIMATE:
        return inverse(field, x);
    case OP_RSQRT_ESTIMATE:
        return inverse(field, of_root(x));
    case OP_CALL:
        return of_call(field, node, x, y);
    case OP_COMPARE:
        return hashed(OP_COMPARE, fingerprint_unsigned(x) ^ fingerprint_unsigned(y),
                      fingerprint_unsigned(x) + fingerprint_unsigned(y));
    case OP_INTEGER:
        return hashed(OP_INTEGER, x, y);
    case OP_FROM_BITS:
    case OP_OPAQUE:
        return of_bits(field, node);
    default:
        return of_value(field, node_value(node));
    }
}

static void *fingerprint_graph(void *data) {
    Field *field = data;
    enum { REFINEMENT_REACH = 512 }; /* nodes from an estimate to its last refinement, with all lanes interleaved */
    for (NodeId id = 1; id < field->graph->count; id++) {
        Node *node = &field->graph->nodes[id];
        if (node->op == OP_RSQRT_ESTIMATE)
            field->last_root_estimate = id;
        bool may_refine = field->last_root_estimate && id - field->last_root_estimate < REFINEMENT_REACH &&
                          (node->op == OP_MUL || op_is_fused(node->op));
        if (!may_refine || !refines_estimate(field, node, node, REFINEMENT_DEPTH, &node->fingerprint))
            node->fingerprint = of_node(field, node);
    }
    return NULL;
}

static void on_both(GThreadFunc work, Field field[SIDES]) {
    GThread *other = g_thread_new("fingerprint", work, &field[SIDE_B]);
    work(&field[SIDE_A]);
    g_thread_join(other);
}

static void copy_entry(gpointer key, gpointer value, gpointer table) {
    g_hash_table_insert(table, key, value);
}

void fingerprint_graphs(Graph *const graph[SIDES]) {
    g_autoptr(GHashTable) of_a = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) of_b = g_hash_table_new(NULL, NULL);
    Field field[SIDES] = {{.graph = graph[SIDE_A], .constants = of_a}, {.graph = graph[SIDE_B], .constants = of_b}};
    on_both(collect_constants, field);
    g_hash_table_foreach(of_b, copy_entry, of_a);
    field[SIDE_B].constants = of_a;
    on_both(fingerprint_graph, field);
}

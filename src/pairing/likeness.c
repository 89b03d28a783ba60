#include "pairing/likeness.h"
#include <float.h>

double relative_distance(long double x, long double y) {
    double size = MAX(fabs((double)x), fabs((double)y)), gap = fabs((double)(x - y));
    if (gap > 0 && size < DBL_MAX / 2)
        return gap / size;
    if (values_agree(x, y))
        return 0;
    if (values_differ_in_kind(x, y))
        return 1;
    return (double)(fabsl(x - y) / MAX(fabsl(x), fabsl(y)));
}

double pair_epsilon(const Graphs *graphs, Pair pair) {
    return MAX(type_epsilon(graphs_node(graphs, SIDE_A, pair.node[SIDE_A])->type),
               type_epsilon(graphs_node(graphs, SIDE_B, pair.node[SIDE_B])->type));
}

double pair_tolerance(const Graphs *graphs, Pair pair) {
    long double value[SIDES];
    pair_values(graphs, pair, value);
    /* At least a float's rounding, since a double may have been computed from floats. */
    double least = MAX(256 * pair_epsilon(graphs, pair), 2 * type_epsilon(TYPE_F32));
    double scaled = 64 * relative_distance(value[SIDE_A], value[SIDE_B]);
    return MAX(least, MIN(scaled, 1e-3));
}

static Op op_kind(const Node *node) {
    return op_is_sum(node->op) || op_is_fused(node->op) ? OP_ADD : node->op;
}

Likeness pair_likeness_of_origin(const Graphs *graphs, Pair pair) {
    const Node *node[SIDES];
    for (int side = 0; side < SIDES; side++) {
        node[side] = graphs_node(graphs, side, pair.node[side]);
        if (node[side]->op == OP_NARROW)
            node[side] = graphs_node(graphs, side, node[side]->in[0]);
    }
    if (op_kind(node[SIDE_A]) != op_kind(node[SIDE_B]))
        return LIKE_NOTHING;
    return graphs_line(graphs, SIDE_A, pair.node[SIDE_A]) == graphs_line(graphs, SIDE_B, pair.node[SIDE_B])
               ? LIKE_STATEMENT
               : LIKE_OP;
}

Likeness pair_likeness(const Graphs *graphs, Pair *pair, double tolerance) {
    const Node *a = graphs_node(graphs, SIDE_A, pair->node[SIDE_A]),
               *b = graphs_node(graphs, SIDE_B, pair->node[SIDE_B]);
    pair->negated = false;
    if (!node_has_value(a) || !node_has_value(b))
        return pair_likeness_of_origin(graphs, *pair);
    long double x = node_value(a), y = node_value(b);
    if (fingerprint_unsigned(a->fingerprint) == fingerprint_unsigned(b->fingerprint)) {
        /* The size of a value near zero may take either sign on the two sides. */
        bool are_sizes = a->op == OP_ABS && b->op == OP_ABS;
        pair->negated = a->fingerprint && !are_sizes ? a->fingerprint != b->fingerprint : x == -y && x != 0;
        return values_agree(x, pair->negated ? -y : y) ? LIKE_IDENTICAL : LIKE_REAL;
    }
    double distance = relative_distance(fabsl(x), fabsl(y));
    if (distance > tolerance)
        return pair_likeness_of_origin(graphs, *pair);
    pair->negated = x != 0 && !signbit(x) != !signbit(y);
    return distance == 0 ? LIKE_EQUAL : LIKE_NEAR;
}

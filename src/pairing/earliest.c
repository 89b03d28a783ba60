#include "pairing/earliest.h"

enum { MOST_CANDIDATES = 2048, FILTER_BITS_PER_NODE = 16 };

/* A set of values that may wrongly hold a few more, which only costs us some candidates. */
typedef struct {
    uint8_t *bits;
    uint64_t mask;
} Filter;

static uint64_t filter_bit(const Filter *filter, const Node *node) {
    return hash_of_size(node_value(node)) & filter->mask;
}

static GArray *first_unmatched(const Slice *own, const Slice *other) {
    Filter filter = {.mask = (UINT64_C(1) << g_bit_storage((gulong)other->graph->count * FILTER_BITS_PER_NODE)) - 1};
    g_autofree uint8_t *bits = filter.bits = g_malloc0(filter.mask / 8 + 1);
    for (NodeId id = 0; (id = slice_next(other, id));) {
        uint64_t bit = filter_bit(&filter, &other->graph->nodes[id]);
        bits[bit / 8] |= 1 << bit % 8;
    }
    GArray *found = g_array_new(false, false, sizeof(NodeId));
    for (NodeId id = 0; found->len < MOST_CANDIDATES && (id = slice_next(own, id));) {
        const Node *node = &own->graph->nodes[id];
        uint64_t bit = filter_bit(&filter, node);
        if (node->type != TYPE_INT && !node_is_leaf(node) && !(bits[bit / 8] >> bit % 8 & 1))
            g_array_append_val(found, id);
    }
    return found;
}

GArray *earliest_near_pairs(const Graphs *graphs, Slice *const slice[SIDES]) {
    g_autoptr(GArray) in_a = first_unmatched(slice[SIDE_A], slice[SIDE_B]);
    g_autoptr(GArray) in_b = first_unmatched(slice[SIDE_B], slice[SIDE_A]);
    GArray *pairs = g_array_new(false, false, sizeof(Pair));
    for (guint i = 0; i < in_a->len; i++) {
        Pair best = {0};
        double best_distance = INFINITY;
        for (guint j = 0; j < in_b->len; j++) {
            Pair pair = {.node = {g_array_index(in_a, NodeId, i), g_array_index(in_b, NodeId, j)}};
            long double value[SIDES];
            pair_values(graphs, pair, value);
            double distance = (double)fabsl((value[SIDE_A] - value[SIDE_B]) / value[SIDE_A]);
            if (distance < best_distance && distance <= 16 * pair_epsilon(graphs, pair)) {
                best = pair;
                best_distance = distance;
            }
        }
        if (best.node[SIDE_A])
            g_array_append_val(pairs, best);
    }
    return pairs;
}

#include "pairing/decisions.h"
#include "pairing/lockstep.h"

bool decision_operands(const Graphs *graphs, Pair compares, Pair operands[2]) {
    double best = -INFINITY;
    bool best_is_swapped = false;
    for (int swapped = 0; swapped < 2; swapped++) {
        Pair tried[2];
        double score = 0;
        for (int i = 0; i < 2; i++) {
            for (int side = 0; side < SIDES; side++) {
                NodeId input = graphs_node(graphs, side, compares.node[side])->in[side == SIDE_B ? i ^ swapped : i];
                tried[i].node[side] = skip_widening(graphs->graph[side], input);
            }
            score += pair_likeness(graphs, &tried[i], 1e-3);
            /* Where the operands are equal over the reals, only their origins tell them apart. */
            score += 0.5 * (node_is_leaf(graphs_node(graphs, SIDE_A, tried[i].node[SIDE_A])) ==
                            node_is_leaf(graphs_node(graphs, SIDE_B, tried[i].node[SIDE_B])));
        }
        if (score > best) {
            best = score;
            best_is_swapped = swapped;
            operands[0] = tried[0];
            operands[1] = tried[1];
        }
    }
    return best_is_swapped;
}

static Relation mirrored(Relation relation) {
    return relation == RELATION_LESS ? RELATION_GREATER : relation == RELATION_GREATER ? RELATION_LESS : relation;
}

static bool acts_alike(const Node *compare, Relation one, Relation other) {
    return (compare->detail >> 2 * one & 3) == (compare->detail >> 2 * other & 3);
}

bool decision_is_alike(const Node *compare, Relation relation) {
    return acts_alike(compare, compare->bits, relation);
}

static bool has_unordered(const Graphs *graphs, Pair compares) {
    return graphs_node(graphs, SIDE_A, compares.node[SIDE_A])->bits == RELATION_UNORDERED &&
           graphs_node(graphs, SIDE_B, compares.node[SIDE_B])->bits == RELATION_UNORDERED;
}

bool decision_differs(const Graphs *graphs, Pair compares) {
    const Node *a = graphs_node(graphs, SIDE_A, compares.node[SIDE_A]),
               *b = graphs_node(graphs, SIDE_B, compares.node[SIDE_B]);
    if (a->op != b->op)
        return false;
    if (a->op == OP_TO_INT)
        return a->bits != b->bits;
    Pair operands[2];
    bool is_mirrored = decision_operands(graphs, compares, operands);
    bool keeps_sign = false;
    for (int i = 0; i < 2; i++)
        keeps_sign |= !operands[i].negated && graphs_value(graphs, SIDE_A, operands[i].node[SIDE_A]) != 0;
    is_mirrored ^= !keeps_sign && (operands[0].negated || operands[1].negated);
    if (has_unordered(graphs, compares)) {
        /* Both met a NaN, but each may treat it like another of the ordered outcomes. */
        for (Relation like = 0; like < RELATION_UNORDERED; like++)
            if (decision_is_alike(a, like) && !decision_is_alike(b, is_mirrored ? mirrored(like) : like))
                for (Relation other = 0; other < RELATION_UNORDERED; other++)
                    if (decision_is_alike(b, other))
                        return true;
        return false;
    }
    return !decision_is_alike(a, is_mirrored ? mirrored(b->bits) : b->bits) &&
           !decision_is_alike(b, is_mirrored ? mirrored(a->bits) : a->bits);
}

typedef enum { KEY_NONE = 0, KEY_FINGERPRINT = 1, KEY_LINE = 2 } KeyParts;

/* B's comparisons that share a key wait in a queue, in the order in which they ran. */
typedef struct {
    uint64_t key;
    uint32_t first; /* index + 1 into the side's comparisons; 0 if the queue is empty */
    bool is_used, is_shared, has_parted;
} Queue;

typedef struct {
    const Graphs *graphs;
    GArray *compares[SIDES]; /* of NodeId; 0 once paired */
    GArray *parted;
} Matcher;

static uint64_t key_of(const Graphs *graphs, int side, NodeId id, KeyParts parts) {
    uint64_t line = parts & KEY_LINE ? graphs_line(graphs, side, id) : 0;
    return line << 33 | (uint64_t)(graphs_node(graphs, side, id)->op == OP_TO_INT) << 32 |
           (parts & KEY_FINGERPRINT ? decision_fingerprint(graphs->graph[side], id) : 0);
}

static Queue *find_queue(Queue *queues, size_t mask, uint64_t key) {
    size_t slot = hash_mix(key);
    while (queues[slot &= mask].is_used && queues[slot].key != key)
        slot++;
    return &queues[slot];
}

/* Among millions of values, some share a fingerprint by chance. True counterparts are near, on the scale of what they
 * were computed from, or else their inputs are counterparts too. */
static bool is_same_for_sure(const Graphs *graphs, Pair pair) {
    if (pair_likeness(graphs, &pair, 0) < LIKE_REAL)
        return false;
    long double value[SIDES];
    pair_values(graphs, pair, value);
    long double scale = fabsl(value[SIDE_A]);
    const Node *node = graphs_node(graphs, SIDE_A, pair.node[SIDE_A]);
    while (node->op == OP_ABS || node->op == OP_NEG || node->op == OP_NARROW || node->op == OP_WIDEN)
        node = graphs_node(graphs, SIDE_A, node->in[0]);
    for (int i = 0; i < op_arity(node->op) && (op_is_sum(node->op) || op_is_fused(node->op)); i++)
        scale = MAX(scale, fabsl(graphs_value(graphs, SIDE_A, node->in[i])));
    if (!(fabsl(value[SIDE_A] - value[SIDE_B]) > 1e-3 * scale) || !node->fingerprint)
        return true;
    Lockstep below = lockstep_judge(graphs, pair, 0);
    return !below.fits || below.worst >= LIKE_REAL || values_differ_in_kind(value[SIDE_A], value[SIDE_B]);
}

bool decision_is_about_the_same(const Graphs *graphs, Pair decisions) {
    Pair operands[2] = {0};
    if (graphs_node(graphs, SIDE_A, decisions.node[SIDE_A])->op == OP_TO_INT) {
        for (int side = 0; side < SIDES; side++)
            operands[0].node[side] = graphs_node(graphs, side, decisions.node[side])->in[0];
        return is_same_for_sure(graphs, operands[0]);
    }
    decision_operands(graphs, decisions, operands);
    return is_same_for_sure(graphs, operands[0]) && is_same_for_sure(graphs, operands[1]);
}

static void pair_by_key(Matcher *matcher, KeyParts parts) {
    const Graphs *graphs = matcher->graphs;
    GArray *in_a = matcher->compares[SIDE_A], *in_b = matcher->compares[SIDE_B];
    size_t mask = ((size_t)1 << g_bit_storage(in_b->len + in_b->len / 2)) - 1;
    g_autofree Queue *queues = g_new0(Queue, mask + 1);
    g_autofree uint32_t *next = g_new(uint32_t, in_b->len);
    for (uint32_t i = in_b->len; i-- > 0;) {
        NodeId id = g_array_index(in_b, NodeId, i);
        if (!id)
            continue;
        uint64_t key = key_of(graphs, SIDE_B, id, parts);
        Queue *queue = find_queue(queues, mask, key);
        next[i] = queue->first;
        *queue = (Queue){.key = key, .first = i + 1, .is_used = true};
    }
    for (uint32_t i = 0; i < in_a->len; i++) {
        NodeId *a = &g_array_index(in_a, NodeId, i);
        Queue *queue = *a ? find_queue(queues, mask, key_of(graphs, SIDE_A, *a, parts)) : NULL;
        if (!queue || !queue->is_used)
            continue;
        queue->is_shared = true;
        if (!queue->first || queue->has_parted) {
            *a = parts == KEY_LINE ? 0 : *a;
            continue;
        }
        NodeId *b = &g_array_index(in_b, NodeId, queue->first - 1);
        queue->first = next[queue->first - 1];
        Pair pair = {.node = {*a, *b}};
        *a = *b = 0;
        if (!decision_differs(graphs, pair) || (parts & KEY_FINGERPRINT && !decision_is_about_the_same(graphs, pair)))
            continue;
        g_array_append_val(matcher->parted, pair);
        queue->has_parted = !(parts & KEY_FINGERPRINT);
    }
    /* What is left over from a line that both sides have is a consequence, and is not paired again. */
    for (size_t slot = 0; slot <= mask && parts == KEY_LINE; slot++)
        for (uint32_t i = queues[slot].is_shared ? queues[slot].first : 0; i; i = next[i - 1])
            g_array_index(in_b, NodeId, i - 1) = 0;
}

static int compare_times(const void *left, const void *right) {
    NodeId x = ((const Pair *)left)->node[SIDE_A], y = ((const Pair *)right)->node[SIDE_A];
    return (x > y) - (x < y);
}

static GArray *find_parted(const Graphs *graphs, const KeyParts *passes, size_t count) {
    Matcher matcher = {.graphs = graphs, .parted = g_array_new(false, false, sizeof(Pair))};
    for (int side = 0; side < SIDES; side++) {
        matcher.compares[side] = g_array_new(false, false, sizeof(NodeId));
        for (NodeId id = 1; id < graphs->graph[side]->count; id++) {
            const Node *node = graphs_node(graphs, side, id);
            if (node->in[0] && (node->op == OP_TO_INT || (node->op == OP_COMPARE && node->in[1])))
                g_array_append_val(matcher.compares[side], id);
        }
    }
    for (size_t i = 0; i < count; i++)
        pair_by_key(&matcher, passes[i]);
    for (int side = 0; side < SIDES; side++)
        g_array_unref(matcher.compares[side]);
    g_array_sort(matcher.parted, compare_times);
    return matcher.parted;
}

GArray *decisions_by_fingerprint(const Graphs *graphs) {
    /* Compilers do not always give a comparison the same line. */
    return find_parted(graphs, (KeyParts[]){KEY_FINGERPRINT | KEY_LINE, KEY_FINGERPRINT}, 2);
}

GArray *decisions_by_line(const Graphs *graphs) {
    return find_parted(graphs, (KeyParts[]){KEY_LINE, KEY_NONE}, 2);
}

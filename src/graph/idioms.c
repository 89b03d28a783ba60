/* Before AVX-512, x86 converts signed integers only. Compilers add 2^31, 2^32 or 2^64 afterwards, or put the integer's
 * halves into the significands of large powers of two, subtract those, and add the halves. */
#include "graph/idioms.h"
#include "graph/arithmetic.h"

static bool is_one_of(const Node *node, const long double *values, size_t count) {
    for (size_t i = 0; i < count && node->op == OP_INPUT; i++)
        if (fabsl(node_value(node)) == values[i])
            return true;
    return false;
}

static bool is_assembled(const Node *node) {
    return node->op == OP_FROM_BITS || (node->op == OP_INPUT && node->detail != SOURCE_PARSED);
}

/* True if the sum of the two is an integer, or its upper half, being converted. */
static bool converts(const Node *piece, const Node *other, long double sum) {
    static const long double biases[] = {0x1p31L, 0x1p32L, 0x1p64L};
    static const long double carriers[] = {0x1p52L, 0x1p84L, 0x1p84L + 0x1p52L, 0x1p39L + 0x1p23L};
    if (piece->op == OP_FROM_INT && is_one_of(other, biases, G_N_ELEMENTS(biases)))
        return true;
    if (is_assembled(piece) && is_one_of(other, carriers, G_N_ELEMENTS(carriers)))
        return fabsl(sum) <= 2 * fabsl(node_value(other)) && sum == truncl(sum);
    if (piece->op != OP_FROM_INT || !piece->in[1])
        return false;
    long double lower = node_value(other);
    return (other->op == OP_FROM_INT && other->in[1]) ||
           (is_assembled(other) && (floorl(lower / 0x1p32L) == 0x1p20L || floorl(lower / 0x1p16L) == 0x1p7L));
}

static bool may_convert(const Node *node) {
    return node->op == OP_INPUT || node->op == OP_FROM_INT || node->op == OP_FROM_BITS;
}

void graph_fold_idioms(Graph *graph) {
    for (Node *node = graph->nodes + 1; node < graph->nodes + graph->count; node++) {
        if (!op_is_sum(node->op) || !may_convert(&graph->nodes[node->in[0]]) ||
            !may_convert(&graph->nodes[node->in[1]]))
            continue;
        long double sum = node_value(node);
        for (int i = 0; i < 2; i++) {
            const Node *piece = &graph->nodes[node->in[i]];
            if (!converts(piece, &graph->nodes[node->in[!i]], sum))
                continue;
            /* The input that OP_FROM_INT does not use marks a half, which may yet be added to the other. */
            NodeId is_half = piece->op != OP_FROM_INT;
            node->in[0] = piece->op == OP_INPUT ? 0 : piece->in[0];
            node->in[1] = is_half;
            node->op = OP_FROM_INT;
            node->detail = isfinite(sum) ? (uint32_t)(int64_t)fmodl(sum, 0x1p32L) : 0;
            break;
        }
    }
}

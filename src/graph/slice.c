#include "graph/slice.h"

static size_t word_count(const Slice *slice) {
    return slice->graph->count / 64 + 1;
}

Slice *slice_new(const Graph *graph) {
    Slice *slice = g_new0(Slice, 1);
    slice->graph = graph;
    slice->bits = g_new0(uint64_t, word_count(slice));
    return slice;
}

void slice_free(Slice *slice) {
    g_free(slice->bits);
    g_free(slice);
}

void slice_add(Slice *slice, NodeId id) {
    if (!id || slice_has(slice, id))
        return;
    slice->bits[id / 64] |= UINT64_C(1) << id % 64;
    slice->is_closed = false;
}

void slice_close(Slice *slice) {
    uint64_t *bits = slice->bits;
    for (size_t word = word_count(slice); !slice->is_closed && word-- > 0;) {
        for (uint64_t below = UINT64_MAX; bits[word] & below;) {
            int bit = 63 - __builtin_clzll(bits[word] & below);
            below = (UINT64_C(1) << bit) - 1;
            const Node *node = &slice->graph->nodes[word * 64 + bit];
            for (int i = 0; i < op_arity(node->op); i++)
                bits[node->in[i] / 64] |= (uint64_t)(node->in[i] != 0) << node->in[i] % 64;
        }
    }
    slice->is_closed = true;
}

NodeId slice_next(const Slice *slice, NodeId id) {
    size_t word = (id + 1) / 64;
    if (word >= word_count(slice))
        return 0;
    uint64_t bits = slice->bits[word] & UINT64_MAX << (id + 1) % 64;
    while (!bits && ++word < word_count(slice))
        bits = slice->bits[word];
    return bits ? word * 64 + __builtin_ctzll(bits) : 0;
}

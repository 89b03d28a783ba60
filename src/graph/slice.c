#include "graph/slice.h"

static size_t word_count(const Slice *slice) {
    return slice->graph->count / 64 + 1;
}

Slice *slice_new(const Graph *graph) {
    Slice *slice = g_new(Slice, 1);
    slice->graph = graph;
    slice->bits = g_new0(uint64_t, word_count(slice));
    return slice;
}

void slice_free(Slice *slice) {
    g_free(slice->bits);
    g_free(slice);
}

void slice_add(Slice *slice, NodeId id) {
    if (id)
        slice->bits[id / 64] |= UINT64_C(1) << id % 64;
}

void slice_close(Slice *slice) {
    for (size_t word = word_count(slice); word-- > 0;) {
        for (int bit = 63; bit >= 0 && slice->bits[word]; bit--) {
            if (!(slice->bits[word] >> bit & 1))
                continue;
            const Node *node = &slice->graph->nodes[word * 64 + bit];
            for (int i = 0; i < op_arity(node->op); i++)
                slice_add(slice, node->in[i]);
        }
    }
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

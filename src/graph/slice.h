/* slice.h: the set of nodes that some chosen nodes depend on. */
#pragma once
#include "graph/graph.h"

typedef struct {
    const Graph *graph;
    uint64_t *bits;
    bool is_closed;
} Slice;

Slice *slice_new(const Graph *graph);
void slice_free(Slice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slice, slice_free)

/* Chooses a node (0 is ignored); what it depends on joins at the next slice_close. */
void slice_add(Slice *slice, NodeId id);
void slice_close(Slice *slice);

static inline bool slice_has(const Slice *slice, NodeId id) {
    return slice->bits[id / 64] >> id % 64 & 1;
}
/* The first member after `id`, or 0. */
NodeId slice_next(const Slice *slice, NodeId id);

#include "explain/explain.h"
#include "graph/slice.h"

/* Changing a time's unit takes a few multiplications and shifts; a generator seeded from the clock takes many. */
enum { MOST_STEPS_ON_A_TIME = 12 };

bool explain_is_noise(const Recording *recording, const Token *token) {
    const Graph *graph = recording->graph;
    g_autoptr(Slice) slice = slice_new(graph);
    slice_add(slice, recording_find_printed(recording, token).node);
    slice_close(slice);
    bool reads_clock = false;
    for (NodeId id = 0; (id = slice_next(slice, id));) {
        const Node *node = &graph->nodes[id];
        reads_clock |= node->op == OP_INPUT && node->detail == SOURCE_CLOCK;
        if (node->op == OP_INTEGER && node->detail > MOST_STEPS_ON_A_TIME)
            return false;
    }
    return reads_clock;
}

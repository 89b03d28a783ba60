/* decisions.h: pairs the comparisons and conversions to integer of two runs, to find where they took different ways. */
#pragma once
#include "pairing/likeness.h"

/* Pairs the operands of two OP_COMPARE nodes, in whichever order suits them. Returns true if B's are swapped. */
bool decision_operands(const Graphs *graphs, Pair compares, Pair operands[2]);
/* True if the program acted differently on the two outcomes. */
bool decision_differs(const Graphs *graphs, Pair compares);
/* True if both decide about the same real quantities. */
bool decision_is_about_the_same(const Graphs *graphs, Pair decisions);
/* True if `relation`, found in place of the comparison's own, would have been acted on alike. */
bool decision_is_alike(const Node *compare, Relation relation);

/* What a node decides about, over the reals. A conversion's own fingerprint is its result, which is what may differ. */
static inline uint32_t decision_fingerprint(const Graph *graph, NodeId id) {
    const Node *node = &graph->nodes[id];
    return node->op == OP_TO_INT ? graph->nodes[node->in[0]].fingerprint : node->fingerprint;
}

/* Both return the Pairs of comparisons that went different ways, in A's order. */

/* Among comparisons of the same real quantities. */
GArray *decisions_by_fingerprint(const Graphs *graphs);
/* The first on each line, pairing a line's comparisons in the order in which they ran;
 * and the first among the lines that only one side has. */
GArray *decisions_by_line(const Graphs *graphs);

/* integers.h: pairs what two stretches of integer code were given. Their own steps have no values to compare. */
#pragma once
#include "pairing/likeness.h"

/* Appends the nodes, other than integer code, that the integer code at `id` rests on, in order. */
void integer_sources(const Graph *graph, NodeId id, GArray *sources);
/* Appends the Pairs of sources that differ: floats, conversions and comparisons. */
void integers_pair_sources(const Graphs *graphs, Pair pair, GArray *pairs);

/* earliest.h: finds pairs from the start of two runs, for when their ends are too far apart to line up,
 * as in a chaotic system. */
#pragma once
#include "graph/slice.h"
#include "pairing/likeness.h"

/* Returns Pairs of close values, among the first in each slice whose value the other slice lacks. */
GArray *earliest_near_pairs(const Graphs *graphs, Slice *const slice[SIDES]);

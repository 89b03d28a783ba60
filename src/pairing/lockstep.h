/* lockstep.h: pairs the inputs of two nodes that do the same thing, give or take a fused multiplication,
 * a final rounding and the order of operands. */
#pragma once
#include "pairing/region.h"

typedef struct {
    bool fits;              /* the operations are of one kind; if not, the region is untouched */
    Likeness worst, best;   /* among the paired inputs */
    bool is_same_operation; /* equal inputs would have to give equal results */
} Lockstep;

Lockstep lockstep(const Graphs *graphs, Pair root, double tolerance, Region *region);
/* The same judgement, without making the region. */
Lockstep lockstep_judge(const Graphs *graphs, Pair root, double tolerance);

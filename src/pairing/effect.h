/* effect.h: evaluates a region, to split its difference into what is born in it and what comes with its inputs. */
#pragma once
#include "pairing/region.h"

enum { OWN_MODES = -1 };

/* What one side's expression gives on A's inputs, rounded as that side rounds, with the root pair's sign.
 * `mode` stands in for every operation's own, unless it is OWN_MODES. */
long double region_on_inputs_of_a(const Graphs *graphs, Region *region, int side, int mode);

/* True if the two expressions are the same function of their inputs, but for rounding. */
bool region_is_equivalent(const Graphs *graphs, Region *region);

typedef struct {
    double local;         /* the share of the root's difference that is born here, from 0 to 1 */
    double amplification; /* the root's relative difference over the largest among its inputs; 0 if they agree */
} Effect;

/* Also leaves in the `slope` of each of B's inputs its share of the root's difference, from 0 to 1.
 * `may_differ` is false if the expressions are known to be the same. */
Effect region_effect(const Graphs *graphs, Region *region, bool may_differ);

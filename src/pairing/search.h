/* search.h: grows two expressions back from a pair of nodes until they rest on the same inputs,
 * for pairs that lockstep cannot line up: regrouped, vectorised or simplified code. */
#pragma once
#include "pairing/region.h"

typedef struct Search Search;

Search *search_new(const Graphs *graphs);
void search_free(Search *search);

/* Looks at about `limit` nodes a side at most. Always fills `region`, which may then be partial. */
void search_region(Search *search, Pair root, double tolerance, int32_t limit, Region *region);
/* How many nodes the last search looked at. */
int32_t search_cost(const Search *search);

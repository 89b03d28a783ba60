/* signatures.h: recognises known mechanisms in two expressions that are not the same function.
 * Each returns MECHANISM_NONE if it sees none. `users` are the nodes that use the results, or 0. */
#pragma once
#include "explain/mechanism.h"

/* Signs that a wrong pairing would hardly show by chance. */
Diagnosis signature_at_a_glance(const Graphs *graphs, Region *region, Pair users);
/* Signs that count only once no comparison has been found to have sent the runs different ways. */
Diagnosis signature_on_reflection(const Graphs *graphs, Region *region, Pair users);

/* The last resort, which always has an answer. */
Diagnosis signature_unknown(const Graphs *graphs, const Region *region, Pair users);

/* relay.h: follows values through a pipe or a file, which the graph does not, by looking for their equals. */
#pragma once
#include "explain/inquiry.h"

/* For the stops at values that were read in, appends the Pairs of earlier results that they may have been written from.
 */
void relay_sources(const Inquiry *inquiry, GArray *pairs);

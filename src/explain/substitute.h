/* substitute.h: tries a culprit on A's graph: would B's results at just those spots have changed an output? */
#pragma once
#include "explain/inquiry.h"

/* False only if it is certain that they would all have been rounded away. */
bool substitution_may_matter(const Inquiry *inquiry, const Culprit *culprit);

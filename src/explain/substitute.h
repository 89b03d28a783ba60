/* substitute.h: tries a culprit on A's graph: would B's results at just those spots have changed an output? */
#pragma once
#include "explain/inquiry.h"

/* False only if it is certain that they would all have been rounded away. */
bool substitution_may_matter(const Inquiry *inquiry, const Culprit *culprit);
/* True if B computed each of A's values too, on the same line. The walk has then paired mirror images,
 * which are the same over the reals on a symmetric mesh, and not two versions of one value. */
bool substitution_is_of_mirror_images(const Inquiry *inquiry, const Culprit *culprit);

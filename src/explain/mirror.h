/* mirror.h: on a symmetric mesh, mirror images are the same over the reals, and the walk may pair them by mistake. */
#pragma once
#include "explain/inquiry.h"

/* True if B computed each of A's values too, on the same line, so that they were not two versions of one value. */
bool is_mirror_image(const Inquiry *inquiry, const Culprit *culprit);

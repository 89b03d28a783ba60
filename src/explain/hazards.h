/* hazards.h: looks in each run alone for events that are known to make builds differ.
 * These are asked only when the walk has left a difference unexplained. Each returns true if it blamed something. */
#pragma once
#include "explain/inquiry.h"

/* Reads of undefined memory and invalid conversions that feed what was walked from. */
bool hazards_in_slices(Inquiry *inquiry);
/* The same anywhere before the outputs: they may have steered the run. */
bool hazards_anywhere(Inquiry *inquiry);
/* A test for NaN or infinity that met one, and that the other side does not make. */
bool hazards_dropped_test(Inquiry *inquiry);
/* Any comparison with a NaN. */
bool hazards_unordered(Inquiry *inquiry);
/* A printed integer that is not the number that was converted to give it. */
bool hazards_wrapped_conversion(Inquiry *inquiry);
/* An int that overflowed before two integers came to differ as if by wrapping round. */
bool hazards_overflow(Inquiry *inquiry);

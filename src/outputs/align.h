/* align.h: pairs the items (lines, or the tokens of a line) of two sequences, in order, in O(n log n) time.
 * diff's longest common subsequence will not do: here every line may differ and still have its counterpart. */
#pragma once
#include "base/base.h"

/* An item's hashes, from the strictest to the loosest. They are wide, for one false match can shift all the rest. */
enum {
    KEY_EXACT,
    KEY_COARSE, /* numbers count by their first digits */
    KEY_SHAPE,  /* all numbers are alike */
    KEY_LEVELS
};
typedef struct {
    uint64_t hash[KEY_LEVELS];
} Keys;

/* Called once for every item, in order. Where `present` is false the side has no counterpart,
 * and `index` is that of its next item, or its count. */
typedef void AlignVisit(const uint32_t index[SIDES], const bool present[SIDES], void *data);

/* `keys` are arrays of Keys. */
void align(GArray *const keys[SIDES], AlignVisit *visit, void *data);

/* ranges.h: finds which of many address ranges holds an address. Ranges may nest or overlap. */
#pragma once
#include "base/base.h"

typedef struct Ranges Ranges;

Ranges *ranges_new(void);
void ranges_free(Ranges *ranges);
/* `end` is the first address past the range. The item stays the caller's. */
void ranges_add(Ranges *ranges, uint64_t start, uint64_t end, void *item);
/* The item of the last range to start among those that hold `address` (of equals, the first added), or NULL. */
void *ranges_find(Ranges *ranges, uint64_t address);

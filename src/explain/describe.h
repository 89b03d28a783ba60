/* describe.h: puts culprits into the report's words. */
#pragma once
#include "explain/inquiry.h"

/* Appends a finding for each Culprit, and says what they mean together. */
void describe_culprits(const Inquiry *inquiry, const GPtrArray *culprits, Report *report);

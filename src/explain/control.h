/* control.h: explains differences that no chain of values leads to: counts, words, trip counts, crashes. */
#pragma once
#include "explain/inquiry.h"

/* Walks back from comparisons of the same real quantities that went different ways.
 * Both return true if they blamed something. */
bool control_by_fingerprint(Inquiry *inquiry);
/* Walks back from the first comparison on a line that went another way, whatever it compared. */
bool control_by_line(Inquiry *inquiry);

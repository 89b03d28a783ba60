/* closer.h: which side is nearer to exact arithmetic on the same inputs. */
#pragma once
#include "explain/inquiry.h"

/* Fills in the report's `closer`, `exact` and errors, where exactness has a meaning for the leading culprit.
 */
void closer_of_outputs(const Inquiry *inquiry, const GPtrArray *culprits, Report *report);
/* Fills in the finding's `exact` and `closer`, given what both sides make of A's inputs. */
void closer_of_example(const Graphs *graphs, const Culprit *culprit, const long double value[SIDES], Report *report,
                       Finding *finding);

/* control.h: for differences that no chain of values leads to (counts, words, trip counts, crashes),
 * chooses among the decisions that went different ways. */
#pragma once
#include "explain/inquiry.h"

/* Returns Pairs of decisions about the same real quantities: those on the likeliest line for each symptom. */
GArray *control_likeliest_decisions(const Inquiry *inquiry);

/* noise.h: marks the tokens that stem from a clock, a process id or an address, and so say nothing of the results.
 * Where two outputs differ in such a token, it is marked in both. */
#pragma once
#include "outputs/compare.h"
#include "side/sides.h"

/* For two runs of one side. Addresses and timestamps that vary are noise by their text. So is a word, unless the trace
 * shows that it was computed. A number is noise only if the trace says so. Either run may be traced, or neither. */
void noise_mark_within_side(const Run *first, const Run *second, const Rules *rules);
/* The same where no trace can be had: words are noise, and so are numbers in a line that reads like a timer. */
void noise_guess_within_side(const Run *first, const Run *second, const Rules *rules);
/* For one run of each side: a coarse timer may well repeat within a side, and so may an address. */
void noise_mark_between_sides(const Run *a, const Run *b, const Rules *rules);

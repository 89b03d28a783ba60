/* contrast.h: the differences between two outputs, counted, measured and put into words. */
#pragma once
#include "outputs/compare.h"

/* How many differences are kept. All are counted and measured. */
enum { CONTRAST_MOST_KEPT = 200000 };

typedef struct {
    const Output *output[SIDES]; /* borrowed */
    GArray *differences;         /* of Difference: the first ones */
    uint64_t count;
    bool ended_differently;
    int lone_file;   /* the first stream that only one side wrote; 0 if none */
    Distance widest; /* the largest of each measure */
} Contrast;

Contrast *contrast_new(const Output *a, const Output *b, const Rules *rules);
void contrast_free(Contrast *contrast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contrast, contrast_free)

bool contrast_is_empty(const Contrast *contrast);
/* The difference that the headline shows: the first between two numbers, else the first; NULL if there is none. */
const Difference *contrast_leading(const Contrast *contrast);
/* "line 1 is 0.5 in A and 0.25 in B (...)", given what to call the sides. Free it.
 * `type` is that of the leading numbers, or TYPE_INT to go by their digits. */
char *contrast_headline(const Contrast *contrast, const char *const names[SIDES], Type type);
/* What --tolerance would cover every difference, and all that `given` did; NULL if none would. Free it. */
char *contrast_tolerance(const Contrast *contrast, const Tolerance *given);

/* explain.h: from the outputs that differ, back through two recordings, to findings. */
#pragma once
#include "replay/recording.h"
#include "report/report.h"

typedef struct {
    Recording *recording[SIDES];
    const GArray *differences; /* of Difference, between the traced runs, in output order, without noise */
    bool ended_differently;    /* the exit statuses or fatal signals differ */
    bool same_side;            /* both recordings are of one side, which disagrees with itself */
    FILE *dump;                /* where to print the pairing's steps, or NULL */
} Evidence;

/* Fills in `findings`, `closer`, `exact`, the errors, `meaning` and `is_rounding`; or `reason`, if it finds nothing. */
void explain(const Evidence *evidence, Report *report);

/* True if the token is a reading of a clock or a process id, or plain arithmetic on such readings. */
bool explain_is_noise(const Recording *recording, const Token *token);

/* results.h: `abwhy results`, from the two sides to the report. */
#pragma once
#include "outputs/compare.h"
#include "report/report.h"
#include "side/plan.h"

/* The stages that can print their work to standard error. */
typedef enum { DUMP_OUTPUTS = 1, DUMP_TRACE = 2, DUMP_GRAPH = 4, DUMP_PAIRING = 8 } Dump;

/* Returns NULL and sets `error` if the sides cannot be built or run. Trouble with tracing is in the report instead.
 * The report's source files may lie in `scratch`. */
Report *results_answer(const Plan *plan, const Rules *rules, unsigned dumps, const char *scratch, GError **error);

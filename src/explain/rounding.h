/* rounding.h: names the mechanism by which two equivalent expressions round differently. */
#pragma once
#include "explain/mechanism.h"

Diagnosis diagnose_rounding(const Graphs *graphs, Region *region);
/* Completes the diagnosis, and returns true, if just one side is in a routine for careful complex arithmetic. */
bool diagnose_complex_routine(const Graphs *graphs, const Region *region, Diagnosis *diagnosis);
/* A diagnosis that points at the region's main operations, with the mechanism still to be filled in. */
Diagnosis diagnosis_at(const Graphs *graphs, const Region *region);

/* build.h: compiles both sides at once, each in its own workspace, where its .mod files and the like stay. */
#pragma once
#include "side/plan.h"
#include "side/workspace.h"

/* Where build_sides puts a side's program. Free it. */
char *build_program_path(const Workspace *workspace);
/* The compiler's message is in the error. */
bool build_sides(const Plan *plan, Workspace *const workspace[SIDES], GError **error);

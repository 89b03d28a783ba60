/* sides.h: builds the two sides, and runs them, plain or traced, as often as asked.
 * Every run gets the same arguments, standard input and starting files. */
#pragma once
#include "replay/recording.h"
#include "side/plan.h"

/* 5e7 operations and the inputs that they load. */
enum { RECORDING_MOST_NODES = 60000000 };
/* A traced run may take this many times the timeout of a plain one. */
enum { TRACED_TIMEOUT_FACTOR = 10 };

typedef struct Sides Sides;

typedef struct {
    Output *output;
    Recording *recording; /* NULL for a plain run */
} Run;
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

typedef enum { RUN_PLAIN, RUN_TRACED } RunKind;

/* Copies the working folder into `scratch` and builds, if the plan says so. Borrows both arguments. */
Sides *sides_new(const Plan *plan, const char *scratch, GError **error);
void sides_free(Sides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sides, sides_free)

/* Runs both sides, at once unless they share files. Fails if a command cannot start (status 126 or 127), passes a
 * limit, or cannot be recorded to its end; then `run` holds NULLs. */
bool sides_run_both(Sides *sides, RunKind kind, Run *run[SIDES], GError **error);
Run *sides_run_one(Sides *sides, RunKind kind, int side, GError **error);

/* exact.h: what nodes would be in exact arithmetic on the run's own inputs, by MPFR. */
#pragma once
#include "graph/graph.h"

typedef struct {
    bool known; /* false if the value passes through code that has no exact meaning, or would take too long */
    long double value, rest; /* the exact value is their sum; `value` is it rounded to long double */
} Exact;

/* Says of a node that it is to be taken at its recorded value, like an input. */
typedef bool ExactGiven(NodeId node, void *data);

/* Evaluates `count` nodes at once, in time linear in the nodes that they depend on. `given` may be NULL.
 * Estimates stand for the true reciprocal or root. OP_FROM_BITS, OP_OPAQUE and an OP_FROM_INT of integer code are
 * taken at their recorded values if `given` says so, and are otherwise unknown if they depend on a float. */
void exact_evaluate(const Graph *graph, const NodeId *nodes, size_t count, ExactGiven *given, void *data,
                    Exact *results);

/* |value - exact| / |exact|, or |value| if the exact value is 0. Infinite if only one of them is not finite. */
double exact_relative_error(const Exact *exact, long double value);
/* With a few more digits than `type` holds. Free it. */
char *exact_format(const Exact *exact, Type type);

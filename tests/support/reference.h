/* reference.h: judges nodes by IEEE 754, through MPFR, with no help from the processor or the code under test. */
#pragma once
#include "graph/graph.h"

/* True if the node's value is what its operation makes of its inputs, in its type and mode. Estimates and library
 * functions need only be near. Nodes that promise no value are right. An integer input's `exponent` is 1 if it is
 * unsigned. */
bool reference_agrees(const Graph *graph, NodeId id);

/* idioms.h: rewrites the sequences by which compilers convert unsigned integers into the one node that they mean. */
#pragma once
#include "graph/graph.h"

void graph_fold_idioms(Graph *graph);

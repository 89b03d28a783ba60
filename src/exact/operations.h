/* operations.h: the exact meaning of one node. */
#pragma once
#include "exact/number.h"

typedef struct {
    Number number;
    bool from_float; /* exact arithmetic might have given it another value than the recorded one */
} Value;

/* False for an input whose value cannot matter, because the node is unknown whatever it is. */
bool operation_needs(const Graph *graph, const Node *node, NodeId input);
/* An input is NULL where the node has none, or does not need it. */
void operation_apply(Value *result, const Graph *graph, const Node *node, const Value *const *inputs);
void operation_take_recorded(Value *result, const Node *node);

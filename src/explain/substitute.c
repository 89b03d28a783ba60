#include "explain/substitute.h"

enum { MOST_CHANGED = 1 << 16 };

typedef struct {
    const Graph *graph;
    Slice *changed;
    GHashTable *values; /* from node to long double */
} Trial;

static void change(Trial *trial, NodeId id, long double value) {
    slice_add(trial->changed, id);
    g_hash_table_insert(trial->values, GUINT_TO_POINTER(id), g_memdup2(&value, sizeof value));
}

/* Returns false if the node's inputs have changed and there is no telling what it would give. */
static bool recompute(Trial *trial, NodeId id) {
    const Node *node = &trial->graph->nodes[id];
    bool is_affected = false;
    for (int i = 0; i < op_arity(node->op); i++)
        is_affected |= slice_has(trial->changed, node->in[i]);
    if (!is_affected)
        return true;
    if (!op_has_meaning(node->op) || node->op == OP_CALL || op_is_estimate(node->op) || slice_has(trial->changed, id))
        return false;
    long double in[3] = {0};
    for (int i = 0; i < op_arity(node->op); i++) {
        const long double *changed = g_hash_table_lookup(trial->values, GUINT_TO_POINTER(node->in[i]));
        in[i] = changed ? *changed : node_value(&trial->graph->nodes[node->in[i]]);
    }
    long double value = op_apply_rounded(node, node->mode, in);
    if (!values_agree(value, node_value(node)))
        change(trial, id, value);
    return true;
}

bool substitution_may_matter(const Inquiry *inquiry, const Culprit *culprit) {
    if (culprit->substitutes->len != culprit->occurrences)
        return true;
    const Slice *feeding = inquiry->slice[SIDE_A];
    g_autoptr(Slice) changed = slice_new(feeding->graph);
    g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Trial trial = {feeding->graph, changed, values};
    for (guint i = 0; i < culprit->substitutes->len; i++) {
        const Substitute *substitute = &g_array_index(culprit->substitutes, Substitute, i);
        change(&trial, substitute->node, substitute->value);
    }
    for (NodeId id = slice_next(changed, 0); (id = slice_next(feeding, id));)
        if (!recompute(&trial, id) || g_hash_table_size(values) > MOST_CHANGED)
            return true;
    for (guint i = 0; i < inquiry->symptoms->len; i++)
        if (slice_has(changed, g_array_index(inquiry->symptoms, Symptom, i).printed[SIDE_A].node))
            return true;
    return false;
}

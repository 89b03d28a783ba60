#include "explain/substitute.h"

enum { MOST_CHANGED = 1 << 16, SIBLING_REACH = 64 };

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

/* Two causes can cancel in an output, so the outputs that agree count too. They are known by their lines and times. */
static bool changes_an_output(const Inquiry *inquiry, const Slice *changed) {
    const Graphs *graphs = &inquiry->graphs;
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    NodeId first = changed->graph->count;
    for (guint i = 0; i < inquiry->symptoms->len; i++) {
        NodeId id = g_array_index(inquiry->symptoms, Symptom, i).printed[SIDE_A].node;
        if (!id)
            continue;
        id = skip_widening(changed->graph, id);
        first = MIN(first, id);
        g_hash_table_add(lines, GUINT_TO_POINTER(graphs_line(graphs, SIDE_A, id)));
    }
    for (NodeId id = first - MIN(first, SIBLING_REACH); (id = slice_next(changed, id));)
        if (g_hash_table_contains(lines, GUINT_TO_POINTER(graphs_line(graphs, SIDE_A, id))))
            return true;
    return false;
}

bool substitution_may_matter(const Inquiry *inquiry, const Culprit *culprit) {
    if (culprit->substitutes->len != culprit->occurrences)
        return true;
    Slice *feeding = inquiry->slice[SIDE_A];
    slice_close(feeding);
    g_autoptr(Slice) changed = slice_new(feeding->graph);
    g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Trial trial = {feeding->graph, changed, values};
    for (guint i = 0; i < culprit->substitutes->len; i++) {
        const Substitute *substitute = &g_array_index(culprit->substitutes, Substitute, i);
        change(&trial, substitute->node, substitute->value);
    }
    for (NodeId id = slice_next(changed, 0) + 1; id < feeding->graph->count; id++)
        if ((!recompute(&trial, id) && slice_has(feeding, id)) || g_hash_table_size(values) > MOST_CHANGED)
            return true;
    return changes_an_output(inquiry, changed);
}

static gpointer identity(const Node *node) {
    return GSIZE_TO_POINTER(hash_mix(node->bits) + node->fingerprint);
}

bool substitution_is_of_mirror_images(const Inquiry *inquiry, const Culprit *culprit) {
    enum { FILTER = 1 << 16 };
    const Graphs *graphs = &inquiry->graphs;
    g_autoptr(GHashTable) missing = g_hash_table_new(NULL, NULL);
    g_autofree bool *may_be_missing = g_new0(bool, FILTER);
    for (guint i = 0; i < culprit->substitutes->len; i++) {
        NodeId id = g_array_index(culprit->substitutes, Substitute, i).node;
        const Node *node = graphs_node(graphs, SIDE_A, id);
        may_be_missing[node->fingerprint % FILTER] = true;
        g_hash_table_insert(missing, identity(node), GUINT_TO_POINTER(graphs_line(graphs, SIDE_A, id)));
    }
    for (NodeId id = 1; id < graphs->graph[SIDE_B]->count && g_hash_table_size(missing); id++) {
        const Node *node = graphs_node(graphs, SIDE_B, id);
        gpointer line =
            may_be_missing[node->fingerprint % FILTER] ? g_hash_table_lookup(missing, identity(node)) : NULL;
        if (line && GPOINTER_TO_UINT(line) == graphs_line(graphs, SIDE_B, id))
            g_hash_table_remove(missing, identity(node));
    }
    return culprit->substitutes->len && !g_hash_table_size(missing);
}

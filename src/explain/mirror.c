#include "explain/mirror.h"

static gpointer identity(const Node *node) {
    return GSIZE_TO_POINTER(hash_mix(node->bits) + node->fingerprint);
}

bool is_mirror_image(const Inquiry *inquiry, const Culprit *culprit) {
    enum { FILTER = 1 << 16, BEYOND_CHANCE = 8 };
    const Graphs *graphs = &inquiry->graphs;
    g_autoptr(GHashTable) missing = g_hash_table_new(NULL, NULL);
    g_autofree bool *may_be_missing = g_new0(bool, FILTER);
    for (guint i = 0; i < culprit->samples->len; i++) {
        NodeId id = g_array_index(culprit->samples, NodeId, i);
        const Node *node = graphs_node(graphs, SIDE_A, id);
        may_be_missing[node->fingerprint % FILTER] = true;
        g_hash_table_insert(missing, identity(node), GUINT_TO_POINTER(graphs_line(graphs, SIDE_A, id)));
    }
    if (g_hash_table_size(missing) < BEYOND_CHANCE)
        return false; /* a few values recur, as x/p/x does for every x */
    for (NodeId id = 1; id < graphs->graph[SIDE_B]->count && g_hash_table_size(missing); id++) {
        const Node *node = graphs_node(graphs, SIDE_B, id);
        gpointer line =
            may_be_missing[node->fingerprint % FILTER] ? g_hash_table_lookup(missing, identity(node)) : NULL;
        if (line && GPOINTER_TO_UINT(line) == graphs_line(graphs, SIDE_B, id))
            g_hash_table_remove(missing, identity(node));
    }
    return !g_hash_table_size(missing);
}

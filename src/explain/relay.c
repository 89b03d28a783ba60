#include "explain/relay.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_RELAYED = 16, LEAST_DIGITS = 4 };

static bool was_read(const Node *node) {
    return node->op == OP_INPUT && (node->detail == SOURCE_PARSED || node->detail == SOURCE_MEMORY);
}

/* Half a unit in the last place of the shortest decimal that gives the value: how far text may have rounded it. */
static long double slack_of_text(const Node *node) {
    long double value = node_value(node);
    for (int digits = 1; digits < 17 && isfinite(value) && value != 0; digits++) {
        char text[48];
        g_snprintf(text, sizeof text, "%.*Le", digits - 1, value);
        if (type_round(node->type, strtold(text, NULL)) == value)
            return digits < LEAST_DIGITS ? 0 : powl(10, strtol(strchr(text, 'e') + 1, NULL, 10) - digits + 1) / 2;
    }
    return 0;
}

static NodeId find_source(const Graph *graph, NodeId read) {
    const Node *wanted = &graph->nodes[read];
    long double value = node_value(wanted), slack = slack_of_text(wanted);
    NodeId rounded = 0;
    for (NodeId id = read - 1; id > 0; id--) {
        const Node *node = &graph->nodes[id];
        if (node_is_leaf(node) || node->type == TYPE_INT)
            continue;
        if (values_agree(node_value(node), value))
            return id;
        if (!rounded && fabsl(node_value(node) - value) <= slack)
            rounded = id;
    }
    return rounded;
}

void relay_sources(const Inquiry *inquiry, GArray *pairs) {
    const Graphs *graphs = &inquiry->graphs;
    for (guint i = 0; i < MIN(inquiry->stops->len, MOST_RELAYED); i++) {
        Pair read = g_array_index(inquiry->stops, Stop, i).region.root, source = {0};
        long double value[SIDES];
        pair_values(graphs, read, value);
        /* Values far apart would be found by chance, where the runs have merely got out of step. */
        if (relative_distance(value[SIDE_A], value[SIDE_B]) > 1e-3 &&
            !values_differ_in_kind(value[SIDE_A], value[SIDE_B]))
            continue;
        for (int side = 0; side < SIDES && was_read(graphs_node(graphs, side, read.node[side])); side++)
            source.node[side] = find_source(graphs->graph[side], read.node[side]);
        if (source.node[SIDE_A] && source.node[SIDE_B])
            g_array_append_val(pairs, source);
    }
}

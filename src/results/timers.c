/* Dimensional analysis: each node that stems from a clock gets the power of time that is its unit. */
#include "results/timers.h"
#include "graph/slice.h"
#include <math.h>
#include <stdlib.h>

/* A variance is a time squared; an iterated map soon passes that. */
enum { HIGHEST_POWER = 2 };

typedef struct {
    bool is_timed;
    int power;
    bool is_computed; /* by floating-point arithmetic that no clock feeds */
} Quantity;

typedef struct {
    const Graph *graph;
    GHashTable *powers; /* of the nodes that stem from a clock */
} Analysis;

static Quantity quantity_of(const Analysis *analysis, NodeId id) {
    void *power = NULL;
    if (g_hash_table_lookup_extended(analysis->powers, GUINT_TO_POINTER(id), NULL, &power))
        return (Quantity){.is_timed = true, .power = GPOINTER_TO_INT(power)};
    const Node *node = &analysis->graph->nodes[id];
    while ((node->op == OP_WIDEN || node->op == OP_NARROW) && node->in[0])
        node = &analysis->graph->nodes[node->in[0]];
    return (Quantity){.is_computed = id && node->op != OP_INPUT && node->op != OP_FROM_INT && node->type != TYPE_INT};
}

/* Each of these returns a quantity that is both timed and computed where a result and a time are mixed. */

static Quantity sum_of(Quantity a, Quantity b) {
    return (Quantity){a.is_timed || b.is_timed, abs(a.power) > abs(b.power) ? a.power : b.power,
                      a.is_computed || b.is_computed};
}

/* Work divided by a time is a rate, however the work was counted. */
static Quantity product_of(Quantity a, Quantity b) {
    int power = a.power + b.power;
    return (Quantity){a.is_timed || b.is_timed, power, (a.is_computed || b.is_computed) && power >= 0};
}

/* So is a time divided by work. */
static Quantity quotient_of(Quantity a, Quantity b) {
    return (Quantity){a.is_timed || b.is_timed, a.power - b.power, false};
}

static Quantity result_of(const Node *node, const Quantity in[3]) {
    Quantity any = sum_of(sum_of(in[0], in[1]), in[2]);
    if (!any.is_timed)
        return (Quantity){.is_timed = node->op == OP_INPUT && node->detail == SOURCE_CLOCK, .power = 1};
    switch (node->op) {
    case OP_MUL:
        return product_of(in[0], in[1]);
    case OP_DIV:
        return quotient_of(in[0], in[1]);
    case OP_FMA:
    case OP_FMS:
    case OP_FNMA:
    case OP_FNMS:
        return sum_of(product_of(in[0], in[1]), in[2]);
    case OP_SQRT:
        return (Quantity){true, any.power / 2, false};
    case OP_RCP_ESTIMATE:
        return (Quantity){true, -any.power, false};
    case OP_CALL:
        return (Quantity){true, any.power, any.is_computed || !function_is_exact(node->detail)};
    case OP_FROM_BITS: /* Generators such as drand48 make a fraction so; unsigned conversions, a huge number. */
        return (Quantity){true, any.power, fabsl(node_value(node)) < 0x1p23L};
    default:
        return any;
    }
}

bool timer_is_plain(const Recording *recording, const Token *token) {
    g_autoptr(Slice) slice = slice_new(recording->graph);
    slice_add(slice, recording_find_printed(recording, token).node);
    slice_close(slice);
    g_autoptr(GHashTable) powers = g_hash_table_new(NULL, NULL);
    const Analysis analysis = {recording->graph, powers};
    for (NodeId id = 0; (id = slice_next(slice, id));) {
        const Node *node = &recording->graph->nodes[id];
        Quantity in[3] = {{0}};
        for (int i = 0; i < op_arity(node->op); i++)
            in[i] = quantity_of(&analysis, node->in[i]);
        Quantity result = result_of(node, in);
        if (!result.is_timed)
            continue;
        if (result.is_computed || abs(result.power) > HIGHEST_POWER)
            return false;
        g_hash_table_insert(powers, GUINT_TO_POINTER(id), GINT_TO_POINTER(result.power));
    }
    return true;
}

#include "pairing/region.h"
#include <string.h>

void region_start(Region *region, Pair root) {
    region->root = root;
    region->is_partial = false;
    for (int side = 0; side < SIDES; side++)
        region->side[side].count = 0;
}

static void reserve(Expression *expression, int32_t count) {
    if (count <= expression->capacity)
        return;
    expression->capacity = 2 * count;
    expression->terms = g_renew(Term, expression->terms, expression->capacity);
}

void region_copy(Region *to, const Region *from) {
    to->root = from->root;
    to->is_partial = from->is_partial;
    for (int side = 0; side < SIDES; side++) {
        int32_t count = to->side[side].count = from->side[side].count;
        reserve(&to->side[side], count);
        if (count)
            memcpy(to->side[side].terms, from->side[side].terms, count * sizeof(Term));
    }
}

void region_clear(Region *region) {
    for (int side = 0; side < SIDES; side++)
        g_free(region->side[side].terms);
    *region = (Region){0};
}

int32_t expression_add_input(Expression *expression, NodeId node, NodeId partner, bool negated) {
    reserve(expression, expression->count + 1);
    expression->terms[expression->count] =
        (Term){.node = node, .in = {NO_TERM, NO_TERM, NO_TERM}, .partner = partner, .negated = negated};
    return expression->count++;
}

int32_t expression_add_operation(Expression *expression, NodeId node, const int32_t in[3]) {
    reserve(expression, expression->count + 1);
    expression->terms[expression->count] = (Term){.node = node, .is_operation = true, .in = {in[0], in[1], in[2]}};
    return expression->count++;
}

bool expression_has_partner(const Expression *expression) {
    for (const Term *term = expression->terms; term < expression->terms + expression->count; term++)
        if (term->partner)
            return true;
    return false;
}

bool region_inputs_agree(const Graphs *graphs, const Region *region) {
    const Expression *b = &region->side[SIDE_B];
    for (const Term *term = b->terms; term < b->terms + b->count; term++)
        if (term->partner && !pair_agrees(graphs, term_pair(term, SIDE_B)))
            return false;
    return true;
}

void region_dump(const Graphs *graphs, const Region *region, FILE *out) {
    enum { MOST_TERMS_SHOWN = 24 };
    for (int side = 0; side < SIDES; side++) {
        const Expression *expression = &region->side[side];
        for (int32_t i = MAX(0, expression->count - MOST_TERMS_SHOWN); i < expression->count; i++) {
            const Term *term = &expression->terms[i];
            fprintf(out, "  %c ", "AB"[side]);
            if (!term->is_operation)
                fprintf(out, "(input, partner %s%u) ", term->negated ? "-" : "", term->partner);
            graph_dump_node(graphs->graph[side], term->node, out);
        }
    }
}

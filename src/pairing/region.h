/* region.h: two small expressions, one of each side, that lead from paired inputs to a paired result. */
#pragma once
#include "pairing/likeness.h"

enum { NO_TERM = -1 };

typedef struct {
    NodeId node;
    bool is_operation; /* otherwise it is an input of the region */
    int32_t in[3];     /* of an operation: earlier terms, or NO_TERM */
    NodeId partner;    /* of an input: its counterpart on the other side, or 0 if it has none */
    bool negated;
    double slope;      /* scratch: the result's derivative by this term */
    uint64_t shape;    /* scratch: a hash of the expression */
    long double value; /* scratch: the latest evaluation */
} Term;

/* Inputs come before their users, and the last term is the result. */
typedef struct {
    Term *terms;
    int32_t count, capacity;
} Expression;

typedef struct {
    Pair root;
    Expression side[SIDES];
    bool is_partial; /* too large to follow to its end, so some inputs without partners are not constants */
} Region;

void region_start(Region *region, Pair root);
void region_copy(Region *to, const Region *from);
void region_clear(Region *region);

/* These return the new term's index. */
int32_t expression_add_input(Expression *expression, NodeId node, NodeId partner, bool negated);
int32_t expression_add_operation(Expression *expression, NodeId node, const int32_t in[3]);

bool expression_has_partner(const Expression *expression);

static inline Term *expression_result(const Expression *expression) {
    return &expression->terms[expression->count - 1];
}

/* True if one side's result is an input of the other's. */
static inline bool region_is_one_sided(const Region *region) {
    return expression_result(&region->side[SIDE_A])->partner || expression_result(&region->side[SIDE_B])->partner;
}

/* An input of one side with its partner. */
static inline Pair term_pair(const Term *term, int side) {
    Pair pair = {.negated = term->negated};
    pair.node[side] = term->node;
    pair.node[!side] = term->partner;
    return pair;
}

/* True if all paired inputs have equal values, so that the difference is born here. */
bool region_inputs_agree(const Graphs *graphs, const Region *region);
void region_dump(const Graphs *graphs, const Region *region, FILE *out);

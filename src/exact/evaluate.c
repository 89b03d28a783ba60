/* evaluate.c: one pass down the graph counts each node's uses; one pass up computes, and recycles dead values. */
#include "exact/exact.h"
#include "exact/operations.h"
#include <math.h>

enum {
    USUAL_BITS = 191,     /* MPFR has fast paths below three full limbs */
    SMALL_WORK = 100000,  /* up to this many additions' worth, NUMBER_MOST_BITS cost little */
    CALL_WORK = 40000000, /* about two seconds; later calls are unknown */
    PAGE_NODES = 4096,
    BLOCK_SLOTS = 256,
};
#define GIVEN 0x80000000u

typedef struct {
    Value value;
    uint32_t uses; /* those still to come; in a free slot, the number of the next one, or 0 */
    mp_limb_t limbs[];
} Slot;

typedef struct {
    const Graph *graph;
    /* A word per node, in pages made on demand: 0 if it is not needed; else its uses and GIVEN, then its slot. */
    uint32_t **pages;
    size_t page_count;
    GPtrArray *blocks; /* of slots, which are numbered from 1 and never move */
    size_t slot_size;
    uint32_t slot_count, first_free;
    mpfr_prec_t precision;
    int64_t call_work;
} Evaluation;

static uint32_t *word_of(Evaluation *evaluation, NodeId id) {
    uint32_t **page = &evaluation->pages[id / PAGE_NODES];
    if (!*page)
        *page = g_new0(uint32_t, PAGE_NODES);
    return *page + id % PAGE_NODES;
}

static NodeId needed_input(const Graph *graph, const Node *node, int index) {
    NodeId input = node->in[index];
    return input && operation_needs(graph, node, input) ? input : 0;
}

/* Returns the work that the node will take. */
static int count_inputs(Evaluation *evaluation, NodeId id, uint32_t *word, ExactGiven *given, void *data) {
    const Node *node = &evaluation->graph->nodes[id];
    if (node->op == OP_INPUT || (given && given(id, data))) {
        *word |= GIVEN;
        return 1;
    }
    for (int i = 0; i < op_arity(node->op); i++) {
        NodeId input = needed_input(evaluation->graph, node, i);
        if (input)
            ++*word_of(evaluation, input);
    }
    return node->op == OP_CALL ? number_call_cost(node->detail) : 1;
}

static int64_t count_uses(Evaluation *evaluation, ExactGiven *given, void *data) {
    int64_t work = 0;
    for (size_t page = evaluation->page_count; page-- > 0;) {
        uint32_t *words = evaluation->pages[page];
        for (size_t i = PAGE_NODES; words && i-- > 0;)
            if (words[i])
                work += count_inputs(evaluation, page * PAGE_NODES + i, &words[i], given, data);
    }
    return work;
}

static Slot *slot_at(const Evaluation *evaluation, uint32_t number) {
    char *block = g_ptr_array_index(evaluation->blocks, (number - 1) / BLOCK_SLOTS);
    return (Slot *)(block + (number - 1) % BLOCK_SLOTS * evaluation->slot_size);
}

static uint32_t take_slot(Evaluation *evaluation) {
    uint32_t number = evaluation->first_free;
    if (number) {
        evaluation->first_free = slot_at(evaluation, number)->uses;
        return number;
    }
    if (evaluation->slot_count % BLOCK_SLOTS == 0)
        g_ptr_array_add(evaluation->blocks, g_malloc(BLOCK_SLOTS * evaluation->slot_size));
    Slot *slot = slot_at(evaluation, ++evaluation->slot_count);
    number_init(&slot->value.number, evaluation->precision, slot->limbs);
    return evaluation->slot_count;
}

/* The value stays intact until the next slot is taken. */
static const Value *use_value(Evaluation *evaluation, NodeId id) {
    uint32_t number = *word_of(evaluation, id);
    Slot *slot = slot_at(evaluation, number);
    if (--slot->uses == 0) {
        slot->uses = evaluation->first_free;
        evaluation->first_free = number;
    }
    return &slot->value;
}

static bool can_afford(Evaluation *evaluation, const Node *node) {
    if (node->op != OP_CALL || function_is_exact(node->detail))
        return true;
    evaluation->call_work += number_call_cost(node->detail);
    return evaluation->call_work <= CALL_WORK;
}

static void compute_node(Evaluation *evaluation, const Node *node, uint32_t *word) {
    bool is_given = *word & GIVEN;
    uint32_t uses = *word & ~GIVEN;
    *word = take_slot(evaluation);
    Slot *slot = slot_at(evaluation, *word);
    slot->uses = uses;
    if (is_given) {
        operation_take_recorded(&slot->value, node);
        return;
    }
    const Value *inputs[3] = {NULL};
    for (int i = 0; i < op_arity(node->op); i++) {
        NodeId input = needed_input(evaluation->graph, node, i);
        inputs[i] = input ? use_value(evaluation, input) : NULL;
    }
    if (!can_afford(evaluation, node))
        inputs[0] = NULL;
    operation_apply(&slot->value, evaluation->graph, node, inputs);
}

static void compute(Evaluation *evaluation) {
    for (size_t page = 0; page < evaluation->page_count; page++) {
        uint32_t *words = evaluation->pages[page];
        for (size_t i = 0; words && i < PAGE_NODES; i++)
            if (words[i])
                compute_node(evaluation, &evaluation->graph->nodes[page * PAGE_NODES + i], &words[i]);
    }
}

static Exact result_of(Evaluation *evaluation, NodeId id) {
    const Number *number = id ? &use_value(evaluation, id)->number : NULL;
    if (!number || !number_is_trusted(number) || evaluation->graph->nodes[id].op == OP_INTEGER)
        return (Exact){.known = false};
    /* Rounding first keeps our own noise out of `rest`, so that equal values compare equal. */
    MPFR_DECL_INIT(rounded, 128);
    mpfr_set(rounded, number->value, MPFR_RNDN);
    Exact exact = {.known = true, .value = mpfr_get_ld(rounded, MPFR_RNDN)};
    if (isfinite(exact.value)) {
        MPFR_DECL_INIT(leading, 64);
        mpfr_set_ld(leading, exact.value, MPFR_RNDN);
        mpfr_sub(rounded, rounded, leading, MPFR_RNDN);
        exact.rest = mpfr_get_ld(rounded, MPFR_RNDN);
    }
    return exact;
}

void exact_evaluate(const Graph *graph, const NodeId *nodes, size_t count, ExactGiven *given, void *data,
                    Exact *results) {
    Evaluation evaluation = {
        .graph = graph,
        .page_count = graph->count / PAGE_NODES + 1,
        .blocks = g_ptr_array_new_with_free_func(g_free),
    };
    evaluation.pages = g_new0(uint32_t *, evaluation.page_count);
    for (size_t i = 0; i < count; i++)
        if (nodes[i])
            ++*word_of(&evaluation, nodes[i]);
    evaluation.precision = count_uses(&evaluation, given, data) <= SMALL_WORK ? NUMBER_MOST_BITS : USUAL_BITS;
    evaluation.slot_size = sizeof(Slot) + mpfr_custom_get_size(evaluation.precision);
    compute(&evaluation);
    for (size_t i = 0; i < count; i++)
        results[i] = result_of(&evaluation, nodes[i]);

    for (size_t page = 0; page < evaluation.page_count; page++)
        g_free(evaluation.pages[page]);
    g_free(evaluation.pages);
    g_ptr_array_unref(evaluation.blocks);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* the thread may be about to end */
}

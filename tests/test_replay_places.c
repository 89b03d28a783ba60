/* What a recording says besides dataflow: places, operands, modes, predicates, and how the run ended. */
#include "support/replaying.h"

enum { PLENTY = 1 << 20 };

typedef struct {
    Scratch *folder;
    Recording *recording;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = g_new(Fixture, 1);
    fixture->folder = scratch_new();
    build_for_replay(fixture->folder, *state, "places.c");
    fixture->recording = record(fixture->folder, "./program", PLENTY);
    *state = fixture;
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    recording_free(fixture->recording);
    scratch_free(fixture->folder);
    g_free(fixture);
    return 0;
}

static const Graph *graph_of(void **state) {
    return ((Fixture *)*state)->recording->graph;
}

/* The first node of that operation that has the value, or for a comparison has it as an input. */
static const Node *find(const Graph *graph, Op op, double value) {
    for (const Node *node = graph->nodes + 1; node < graph->nodes + graph->count; node++)
        if (node->op == op && (op != OP_COMPARE ? (float)node_value(node) == (float)value
                                                : node_value(&graph->nodes[node->in[0]]) == value ||
                                                      node_value(&graph->nodes[node->in[1]]) == value))
            return node;
    fail_msg("no %s has the value %g", op_name(op), value);
    return graph->nodes;
}

/* The program's own functions in the chain, innermost first, as far as `main`. */
static void assert_chain(const Graph *graph, PlaceId id, const char *expected) {
    g_autoptr(GString) chain = g_string_new(NULL);
    for (; id && !g_str_has_suffix(chain->str, "main"); id = graph_place(graph, id)->caller) {
        const Place *place = graph_place(graph, id);
        if (place->module && strcmp(module_name(place->module), "program") == 0)
            g_string_append_printf(chain, "%s%s", chain->len ? " " : "",
                                   module_symbol_covering(place->module, place->address)->name);
    }
    assert_string_equal(chain->str, expected);
}

static void recursion_is_collapsed(void **state) {
    const Graph *graph = graph_of(state);
    assert_chain(graph, find(graph, OP_ADD, 500.25)->place, "recurse main");
    assert_chain(graph, find(graph, OP_ADD, 0.75)->place, "recurse recurse main");
    assert_int_equal(find(graph, OP_ADD, 0.75)->place, find(graph, OP_ADD, 400.25)->place);
}

static void longjmp_pops_calls(void **state) {
    assert_chain(graph_of(state), find(graph_of(state), OP_MUL, 77)->place, "after_jump main");
}

static void operands_are_described_in_the_order_of_the_inputs(void **state) {
    static const char *const names[] = {"minuend", "subtrahend"};
    const Place *place = graph_place(graph_of(state), find(graph_of(state), OP_SUB, 999)->place);
    assert_true(place->described);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = module_name_operand(place->module, place->address, &place->operands[i]);
        assert_non_null(name);
        assert_string_equal(name, names[i]);
    }
}

static void a_datum_has_one_leaf_that_says_where_it_is(void **state) {
    const Graph *graph = graph_of(state);
    const Node *half = find(graph, OP_INPUT, 0.5), *seven = find(graph, OP_INPUT, 7);
    assert_int_equal(half->detail, SOURCE_CONSTANT);
    assert_int_equal(seven->detail, SOURCE_MEMORY);
    uint64_t address = 0;
    const Module *module = graph_locate(graph, node_address(seven), &address);
    assert_string_equal(module_symbol_covering(module, address)->name, "seven");
    const Node *last = find(graph, OP_ADD, 500.25);
    assert_true(&graph->nodes[last->in[0]] == half || &graph->nodes[last->in[1]] == half);
}

static void modes_are_on_nodes_and_in_the_list(void **state) {
    const Graph *graph = graph_of(state);
    const Node *quotient = find(graph, OP_DIV, 10.0 / 3);
    assert_int_equal(quotient->mode, MODE_UP);
    assert_int_equal(find(graph, OP_SUB, 999)->mode, MODE_NEAREST);
    assert_in_range(graph->mode_changes->len, 2, 4);
    const ModeChange *first = &g_array_index(graph->mode_changes, ModeChange, 0);
    assert_int_equal(first->mode, MODE_UP);
    assert_in_range(first->time, find(graph, OP_SUB, 999) - graph->nodes + 1, quotient - graph->nodes);
    assert_chain(graph, first->place, "round_upward main");
    assert_int_equal(g_array_index(graph->mode_changes, ModeChange, graph->mode_changes->len - 1).mode, MODE_NEAREST);
}

static void assert_singles_out(const Node *comparison, Relation odd_one) {
    for (Relation a = 0; a < RELATIONS; a++)
        for (Relation b = 0; b < a; b++)
            assert_int_equal((comparison->detail >> 2 * a & 3) != (comparison->detail >> 2 * b & 3),
                             a == odd_one || b == odd_one);
}

static void predicates_come_from_the_readers_of_the_flags(void **state) {
    const Graph *graph = graph_of(state);
    const Node *less = find(graph, OP_COMPARE, 101);
    assert_singles_out(less, less->bits);
    assert_singles_out(find(graph, OP_COMPARE, 102), RELATION_EQUAL);
    assert_singles_out(find(graph, OP_COMPARE, 103), RELATION_GREATER);
}

static int line_in_main(const Recording *recording) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    const Place *place = graph_place(recording->graph, recording->end);
    while (place->caller && !(place->module && strcmp(module_name(place->module), "program") == 0))
        place = graph_place(recording->graph, place->caller);
    assert_non_null(place->module);
    module_frames(place->module, place->address, frames);
    assert_string_equal(g_array_index(frames, Frame, 0).function, "main");
    return g_array_index(frames, Frame, 0).line;
}

static void the_end_is_the_exit_or_the_fatal_signal(void **state) {
    Fixture *fixture = *state;
    g_autoptr(Recording) crashed = record(fixture->folder, "./program crash", PLENTY);
    g_autoptr(Recording) aborted = record(fixture->folder, "./program abort", PLENTY);
    assert_int_equal(line_in_main(crashed), line_in_main(fixture->recording) - 1);
    assert_int_equal(line_in_main(aborted), line_in_main(fixture->recording) - 3);
}

static void a_run_that_is_too_long_is_incomplete(void **state) {
    Fixture *fixture = *state;
    g_autoptr(Recording) recording = record(fixture->folder, "./program", 500);
    assert_null(fixture->recording->incomplete);
    assert_contains(recording->incomplete, "500");
    assert_int_equal(recording->graph->count, 500);
}

static int set_up_x86_64(void **state) {
    *state = "gcc -O0";
    return set_up(state);
}

static int set_up_i386(void **state) {
    *state = "gcc -O0 " FLAGS_I386;
    return set_up(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recursion_is_collapsed),
        cmocka_unit_test(longjmp_pops_calls),
        cmocka_unit_test(operands_are_described_in_the_order_of_the_inputs),
        cmocka_unit_test(a_datum_has_one_leaf_that_says_where_it_is),
        cmocka_unit_test(modes_are_on_nodes_and_in_the_list),
        cmocka_unit_test(predicates_come_from_the_readers_of_the_flags),
        cmocka_unit_test(the_end_is_the_exit_or_the_fatal_signal),
        cmocka_unit_test(a_run_that_is_too_long_is_incomplete),
    };
    return cmocka_run_group_tests_name("x86-64", tests, set_up_x86_64, tear_down) +
           cmocka_run_group_tests_name("i386", tests, set_up_i386, tear_down);
}
